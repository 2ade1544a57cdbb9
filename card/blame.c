#include "card/blame.h"

#include "base/printout.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXCERPT_BYTES = 600, LAST_LINES = 5 };

/* The codes are those of torch_npu's NPUErrorCodes.h and CANN's rt_error_codes.h. */
static const struct sign {
    int code;
    enum party party;
    enum fault_kind kind;
    const char *meaning;
} signs[] = {
    {507015, PARTY_OPERATOR, FAULT_CRASH, "an AI core faulted"},
    {507016, PARTY_OPERATOR, FAULT_CRASH, "an AI core trapped"},
    {507042, PARTY_OPERATOR, FAULT_CRASH, "an AI core read out of bounds"},
    {507043, PARTY_OPERATOR, FAULT_CRASH, "an AI core wrote out of bounds"},
    {507035, PARTY_OPERATOR, FAULT_CRASH, "a vector core faulted"},
    {507036, PARTY_OPERATOR, FAULT_CRASH, "a vector core trapped"},
    {507044, PARTY_OPERATOR, FAULT_CRASH, "a vector core read out of bounds"},
    {507045, PARTY_OPERATOR, FAULT_CRASH, "a vector core wrote out of bounds"},
    {507014, PARTY_OPERATOR, FAULT_TIMEOUT, "an AI core timed out"},
    {507034, PARTY_OPERATOR, FAULT_TIMEOUT, "a vector core timed out"},
    {507046, PARTY_OPERATOR, FAULT_TIMEOUT, "a stream timed out"},

    {507011, PARTY_UNCLEAR, FAULT_CRASH, "a model's execution failed"},
    {507017, PARTY_UNCLEAR, FAULT_TIMEOUT, "the AI CPU timed out"},
    {507018, PARTY_UNCLEAR, FAULT_CRASH, "the AI CPU faulted"},
    {207001, PARTY_UNCLEAR, FAULT_CRASH, "the card ran out of memory"},
    {207018, PARTY_UNCLEAR, FAULT_CRASH, "the card ran out of memory"},

    {107001, PARTY_ENVIRONMENT, FAULT_CRASH, "there is no such device"},
    {207004, PARTY_ENVIRONMENT, FAULT_CRASH, "the device is unavailable"},
    {207006, PARTY_ENVIRONMENT, FAULT_CRASH, "this user may not use the device"},
    {507008, PARTY_ENVIRONMENT, FAULT_CRASH, "the chip's version cannot be read"},
    {507010, PARTY_ENVIRONMENT, FAULT_CRASH, "the device's scheduler has stopped answering"},
    {507021, PARTY_ENVIRONMENT, FAULT_CRASH, "the profiler failed"},
    {507033, PARTY_ENVIRONMENT, FAULT_CRASH, "the device does not start"},
    {507053, PARTY_ENVIRONMENT, FAULT_CRASH, "the device's memory is faulty"},
    {507054, PARTY_ENVIRONMENT, FAULT_CRASH, "the device's memory is faulty"},
    {507899, PARTY_ENVIRONMENT, FAULT_CRASH, "the driver failed"},
    {507901, PARTY_ENVIRONMENT, FAULT_CRASH, "the host has lost its link to the device"},
};

static const struct sign out_of_memory = {0, PARTY_UNCLEAR, FAULT_CRASH,
                                          "the card ran out of memory"};
static const struct sign crowded_out = {0, PARTY_ENVIRONMENT, FAULT_CRASH,
                                        "other processes hold most of the card's memory"};
static const struct sign runtime_failure = {0, PARTY_UNCLEAR, FAULT_CRASH,
                                            "the card's runtime failed"};

/* torch_npu launches from a thread of its own. When that fails it prints the cause, and raises only
 * this. */
#define QUEUE_FAILURE "The Inner error is reported as above"

/* Cut at a character's boundary, before the C++ stack that torch appends. */
static const char *excerpt(const char *text)
{
    const char *stack = strstr(text, "\nException raised from ");
    size_t length = MIN(stack ? (size_t)(stack - text) : strlen(text), (size_t)EXCERPT_BYTES);

    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);

    return intern(g_strstrip(valid));
}

/* A size in torch_npu's report of a failed allocation; NaN if it is not there. */
static double reported_bytes(const char *text, const char *before, const char *after)
{
    static const char prefixes[] = "bKMG";
    g_autoptr(GRegex) pattern =
        g_regex_new(internf("%s([\\d.]+) (bytes|[KMG]iB)%s", before, after), REGEX_BYTES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(pattern, text, 0, &match))
        return NAN;
    g_autofree char *number = g_match_info_fetch(match, 1);
    g_autofree char *unit = g_match_info_fetch(match, 2);

    return ldexp(g_ascii_strtod(number, NULL), 10 * (int)(strchr(prefixes, *unit) - prefixes));
}

/* Whether the process wanted under half of the card's memory, and others held more than half. */
static bool is_crowded_out(const char *text)
{
    double total = reported_bytes(text, "", " total capacity");
    double own = reported_bytes(text, "", " reserved in total");

    return own + reported_bytes(text, "Tried to allocate ", "") < total / 2 &&
           own + reported_bytes(text, "", " free") < total / 2;
}

/* aclnn's codes for arguments that it does not take, and for a tiling function's refusal. */
static bool is_refusal(int code)
{
    return code == 161001 || code == 161002 || code == 561002;
}

static struct sign sign_of_code(int code)
{
    struct sign unlisted = code / 1000 == 507 ? runtime_failure : (struct sign){0};

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (signs[i].code == code)
            return signs[i];
    unlisted.code = code;
    return unlisted;
}

/* A fault brings errors in its wake, and an exception may name several. */
static struct sign find_sign(const char *text)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("(?:error ?code(?: is)?|runtime result)[ :=]*(\\d{6})\\b",
                    G_REGEX_CASELESS | REGEX_BYTES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    struct sign found = {0};
    bool is_refused = false;

    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        struct sign sign = sign_of_code((int)strtol(digits, NULL, 10));

        is_refused |= is_refusal(sign.code);
        if (sign.party > found.party)
            found = sign;
    }
    if (found.party != PARTY_OPERATOR && is_crowded_out(text))
        return crowded_out;
    if (found.party == PARTY_HOST_CODE && strstr(text, "NPU out of memory"))
        return out_of_memory;
    if (found.party == PARTY_HOST_CODE &&
        ((!is_refused && strstr(text, "NPU function error")) || strstr(text, QUEUE_FAILURE)))
        return runtime_failure;
    return found;
}

/* What the core said of its fault, without the registers that follow on the line. */
static const char *core_report(const char *text)
{
    const char *start = strstr(text, "errorStr:");

    if (!start)
        return NULL;
    g_autofree char *line = g_strndup(start, strcspn(start, "\n"));
    char *registers = strstr(line, "fixp_error");

    if (registers)
        *registers = '\0';
    return excerpt(line);
}

static struct blame blame_sign(struct sign sign, const char *text, const char *otherwise)
{
    const char *code = sign.code ? internf(" (error code %d)", sign.code) : "";
    const char *report = core_report(text);

    return (struct blame){
        sign.party,
        {.kind = sign.kind,
         .severity = SEVERITY_ERROR,
         .message = internf("%s%s: %s", sign.meaning, code, report ? report : otherwise),
         .cause = intern(sign.meaning)}};
}

struct blame blame_exception(const char *text, const char *printed)
{
    g_autofree char *both = g_strconcat(text, "\n", printed, NULL);
    struct sign sign = find_sign(strstr(text, QUEUE_FAILURE) ? both : text);

    if (sign.party == PARTY_HOST_CODE)
        return (struct blame){PARTY_HOST_CODE, {.message = excerpt(text)}};
    return blame_sign(sign, both, excerpt(text));
}

static const char *describe_death(const struct process_result *result)
{
    if (!result->signal)
        return internf("the process ended, with status %d", result->exit_code);
    return internf("the process was killed by signal %d%s", result->signal,
                   result->signal == SIGKILL ? "; it may have run out of memory" : "");
}

struct blame blame_silence(const struct process_result *result, double timeout_s)
{
    const char *printed = result->errors ? result->errors->str : "";
    const char *words = printout_tail(printed, LAST_LINES);
    struct sign sign = find_sign(printed);
    struct blame blame = {PARTY_OPERATOR, {.kind = FAULT_CRASH, .severity = SEVERITY_ERROR}};

    if (result->timed_out) {
        blame.fault.kind = FAULT_TIMEOUT;
        blame.fault.cause = intern("no answer");
        blame.fault.message =
            internf("it did not finish within %g s, and its process was ended", timeout_s);
    } else if (sign.party != PARTY_HOST_CODE) {
        blame = blame_sign(sign, printed, words);
    } else {
        blame.fault.cause = intern("the process ended");
        blame.fault.message = internf("%s%s%s", describe_death(result), *words ? ": " : "", words);
    }
    return blame;
}
