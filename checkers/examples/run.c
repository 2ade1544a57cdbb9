/* Runs one example, and holds what its rule makes of it to what it says. */
#include "checkers/coverage.h"
#include "checkers/examples/specimen.h"
#include "checkers/guards/checks.h"
#include "checkers/guards/guards.h"

#include <math.h>
#include <string.h>

struct attempt {
    const struct rule_base *rules;
    const struct rule *rule;
    const struct example *example;
    struct specimen *specimen;
    struct text failure; /* the first */
};

static void complain(struct attempt *attempt, struct text words)
{
    if (!attempt->failure.in[LANGUAGE_EN])
        attempt->failure = words;
}

static const char *expectation(const struct attempt *attempt, const char *key)
{
    const struct node *node = node_get(attempt->example->own, key);

    return node ? node->scalar : NULL;
}

static void check_finding(struct attempt *attempt, const struct finding *finding)
{
    const struct example *example = attempt->example;
    const struct node *range = node_get(example->own, "speedup");
    const char *at = expectation(attempt, "at");
    const char *says = expectation(attempt, "says");
    bool is_in_host = g_strcmp0(finding->at.file, SPECIMEN_HOST) == 0;
    struct blank message = WITH_TEXT("message", finding->message);
    double speedup = finding->expected_speedup;
    double bounds[2] = {0};

    if (!example->must_match)
        complain(attempt, SAY("example.found", message));
    for (enum language language = 0; !attempt->rule->pattern && language < LANGUAGE_COUNT;
         language++)
        if (g_regex_match_simple("\\{[a-z_]+\\}", finding->message.in[language], 0, 0))
            complain(attempt,
                     SAY("example.blank", WITH("message", "%s", finding->message.in[language])));
    if (says && !strstr(finding->message.in[LANGUAGE_EN], says))
        complain(attempt, SAY("example.says", message));
    if (at && finding->at.line !=
                  specimen_line(is_in_host ? example->code.host : example->code.kernel, at))
        complain(attempt,
                 SAY("example.place", WITH("place", "%s:%d", finding->at.file, finding->at.line)));
    for (guint i = 0; range && i < G_N_ELEMENTS(bounds); i++)
        node_double(AT(range->children, struct node, i), &bounds[i], NULL);
    if (range ? !(bounds[0] <= speedup && speedup <= bounds[1])
              : !attempt->specimen->subject.evidence_count && !isnan(speedup))
        complain(attempt, SAY("example.gain", WITH("gain", "%.3fx", speedup)));
}

/* Is one of them the rule's? */
static bool check_findings(struct attempt *attempt, const GArray *findings)
{
    EACH (const struct finding, finding, findings)
        if (finding->rule == attempt->rule->id) {
            check_finding(attempt, finding);
            return true;
        }
    if (attempt->example->must_match)
        complain(attempt, text_lookup("example.missed"));
    return false;
}

/* One that must not match is to be clean, unless it says otherwise. A pattern is matched against
 * text, so its examples may be scraps that the reader cannot follow. */
static void check_verdict(struct attempt *attempt, const char *verdict)
{
    const char *wanted = expectation(attempt, "verdict");
    bool is_scrap = attempt->rule->pattern && strcmp(verdict, "unknown") == 0;

    if (!wanted && !attempt->example->must_match && !is_scrap)
        wanted = "clean";
    if (wanted && strcmp(wanted, verdict) != 0)
        complain(attempt, SAY("example.verdict", WITH("verdict", "%s", verdict)));
}

/* A check says nothing of code that was not read, or is for another chip, whatever that holds. */
static void check_is_read(struct attempt *attempt)
{
    g_autoptr(GArray) notes = NULL;

    if (attempt->example->must_match || attempt->rule->pattern ||
        attempt->rule->check == &unread_code_check)
        return;
    coverage_add_notes(&attempt->specimen->subject, &notes);
    EACH (const struct text, note, notes) {
        const char *says = expectation(attempt, "says");

        if (!says || !strstr(note->in[LANGUAGE_EN], says))
            complain(attempt, *note);
    }
}

static bool judge_change(struct attempt *attempt, GError **err)
{
    const struct node *folder = example_setting(attempt->example, "folder");
    g_auto(Specimen) before = {0};

    if (!specimen_make(&before, attempt->example, false, err))
        return false;
    struct guard_input input = {&before.subject, &attempt->specimen->subject,
                                attempt->example->paths, folder ? folder->scalar : ".", false};
    g_autoptr(GArray) breaches = guards_judge(attempt->rules, &input);

    /* A guard that could not look refuses at no place, which is not what an example shows. */
    EACH (const struct finding, breach, breaches)
        if (breach->rule == attempt->rule->id && attempt->rule->pattern && !breach->at.file)
            complain(attempt, breach->message);
    check_verdict(attempt, check_findings(attempt, breaches) ? "found" : "clean");
    return true;
}

/* An example's `what_if` is the speedup of every replay, or a map of them by kind of scenario. */
static void answer_questions(struct attempt *attempt)
{
    const struct node *answers = example_setting(attempt->example, "what_if");
    struct specimen *specimen = attempt->specimen;
    GArray *questions = NULL;
    struct review review;

    if (!answers)
        return;
    specimen->subject.questions = &questions;
    review_run_one(&review, attempt->rules, attempt->rule, &specimen->subject);
    specimen->subject.questions = NULL;
    EACH (const struct question, question, questions) {
        const char *name = question->scenario.name;
        const char *kind = internf("%.*s", (int)strcspn(name, " "), name);
        const struct node *answer = answers->kind == NODE_MAP ? node_get(answers, kind) : answers;
        double speedup = 1;

        if (!answer || !node_double(answer, &speedup, NULL))
            complain(attempt, SAY("example.asks", WITH("scenario", "%s", name)));
        APPEND(&specimen->evidence.scenarios,
               (&(struct scenario_time){name, specimen->evidence.time_us / speedup}));
    }
    questions_free(&questions);
    record_clear(&review_type, &review);
}

static void review_alone(struct attempt *attempt)
{
    struct review review;

    answer_questions(attempt);
    review_run_one(&review, attempt->rules, attempt->rule, &attempt->specimen->subject);

    /* A minor rule's finding is out of sight, but it is found. */
    bool is_minor =
        review.negligible && isnan(AT(review.negligible, struct finding, 0)->expected_speedup);
    const GArray *findings = is_minor ? review.negligible : review.findings;
    const char *verdict = findings                ? "found"
                          : review.not_applicable ? "not_applicable"
                          : review.unknown        ? "unknown"
                                                  : "clean";

    EACH (const struct text, note, review.notes)
        complain(attempt, *note);
    check_findings(attempt, findings);
    check_verdict(attempt, verdict);
    record_clear(&review_type, &review);
}

static bool run(struct attempt *attempt, GError **err)
{
    const struct node *node = node_get(attempt->example->own, "fault");
    struct fault fault;

    if (node) {
        if (!specimen_read_fault(node, &fault, err))
            return false;
        if (attempt->example->must_match !=
            (guard_of_fault(attempt->rules, &fault) == attempt->rule))
            complain(attempt, text_lookup("example.wrong_guard"));
        return true;
    }
    if (!specimen_make(attempt->specimen, attempt->example, true, err))
        return false;
    check_is_read(attempt);
    if (attempt->rule->stage == STAGE_GUARDS)
        return judge_change(attempt, err);
    review_alone(attempt);
    return true;
}

struct text example_run(const struct rule_base *rules, const struct rule *rule,
                        const struct example *example)
{
    g_auto(Specimen) specimen = {0};
    g_autoptr(GError) error = NULL;
    struct attempt attempt = {rules, rule, example, .specimen = &specimen};

    return run(&attempt, &error) ? attempt.failure : text_plain(error->message);
}
