/* Reads the messages of g++, clang++ and ld. Only the first error counts: the rest often follow
 * from it. */
#include "simulator/driver/diagnostics.h"

#include "base/files.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/tokens.h"

#include <stdlib.h>
#include <string.h>

#define MESSAGE_LIMIT 400
/* Errors that come with a line of the source, which is not to blame for them. */
#define MACHINE_TROUBLE "No space left on device|Disk quota exceeded|^error (writing|closing)"
/* How the compilers say that no form of a function takes the arguments, and which function. */
#define MISMATCHED_CALL "^(no matching (member )?function|too (many|few) arguments|cannot convert)"
#define CALLEE                                                                                     \
    "(?|(?:call to|to function|argument \\d+ of) "                                                 \
    "'[^'(]*?(?<name>\\w+)(?:<[^(]*>)?['(]|'(?<name>\\w+)' declared here)"

/* How the two compilers say that a name is unknown. A row without a scope is for a bare name. */
static const char *const missing_name_patterns[] = {
    "^'(?<name>\\w+)' is not a member of '(?<scope>[^']+)'",
    "^'(?<name>\\w+)' in (?:namespace )?'(?<scope>[^']+)'(?: \\{aka '.*?'\\})? does not name a",
    "^'(?<scope>[^']+)'(?: \\{aka '.*?'\\})? has no member named '(?<name>\\w+)'",
    "^'(?<scope>[\\w:]+)::(?<name>\\w+)' has not been declared",
    "^'(?<name>\\w+)' has not been declared in '(?<scope>[^']+)'",
    "^no (?:member|type|template) named '(?<name>\\w+)' in (?:namespace )?'(?<scope>[^']+)'",
    "^'(?<name>\\w+)' (?:was not declared|has not been declared|does not name a|is not a namesp)",
    "^(?:use of undeclared identifier|unknown type name|no template named) '(?<name>\\w+)'",
    "has incomplete type '(?<scope>[\\w:]+)::(?<name>\\w+)'",
    "^no member named '(?<name>\\w+)' in the global namespace",
};

static const char *const missing_header_patterns[] = {
    "^(?<name>.+): No such file or directory",
    "^'(?<name>.+)' file not found",
};

/* What the vendor's compiler takes and ours cannot, known by the message and the source line. */
static const struct construct {
    const char *message;
    const char *line;
    const char *name;
} constructs[] = {
    /* Ours have one more parameter, for the caller's line. */
    {"unresolved overloaded function type>' to 'void \\(\\*\\)\\(.*AscendC::", "",
     "pointers to Ascend C functions"},
    {"", "\\[\\s*aicore\\s*\\]", "the [aicore] attribute"},
    {"redefinition|cannot be overloaded|cannot be redeclared", "__(gm|ubuf)__",
     "overloads that differ only in __gm__ or __ubuf__"},
};

/* The compiler's first error. */
struct complaint {
    const char *message;
    struct location at;
    const char *callee; /* a function of ours that the arguments of a call do not fit; or NULL */
};

/* The group `name` of the first match, interned; NULL if there is none. Users' text need not be
 * UTF-8. */
static const char *capture(const char *pattern, const char *text, const char *name)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, REGEX_BYTES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, text, 0, &match))
        return NULL;

    g_autofree char *group = g_match_info_fetch_named(match, name);
    return intern(group);
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, REGEX_BYTES, 0);
}

/* The project's file and line that a line of output begins with; no file if it is another's. */
static struct location project_location(const struct attempt *attempt, const char *line)
{
    static const char pattern[] = "^(?:In file included from | +from |\\S*ld(?:\\.\\w+)?: )?"
                                  "(?<file>.+?):(?<line>\\d+)[:,]";
    const char *spelling = capture(pattern, line, "file");
    const char *file = spelling ? project_path(spelling, attempt->fallback) : NULL;

    return (struct location){file,
                             file ? (int)strtol(capture(pattern, line, "line"), NULL, 10) : 0};
}

/* For an error inside a header of ours, the user's line that led there. g++ lists the
 * instantiations before the error and clang++ after it, both innermost first. */
static struct location blame(const struct attempt *attempt, char **lines, const char *error_line)
{
    static const char *const leads[] = {":   (required|recursively required|in 'constexpr')",
                                        ": note: in ", "^(In file included| +) from "};
    struct location at = project_location(attempt, error_line);

    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++)
        for (char **line = lines; *line && !at.file; line++)
            if (matches(leads[i], *line))
                at = project_location(attempt, *line);
    return at.file ? at : (struct location){attempt->source, 0};
}

/* `notes` are the lines after the error, where both compilers list the candidates. */
static const char *mismatched_callee(const struct attempt *attempt, const char *message,
                                     char **notes)
{
    const char *name = NULL;
    bool is_ours = false;

    if (!matches(MISMATCHED_CALL, message))
        return NULL;
    for (char **line = notes; *line; line++)
        is_ours |= g_str_has_prefix(*line, attempt->toolchain->include_dir);
    name = capture(CALLEE, message, "name");
    for (char **line = notes; *line && !name; line++)
        name = capture(CALLEE, *line, "name");
    return is_ours ? name : NULL;
}

static bool find_complaint(const struct attempt *attempt, char **lines, struct complaint *complaint)
{
    for (char **line = lines; *line; line++) {
        const char *message =
            capture("^.+?:\\d+(?::\\d+)?: (?:fatal )?error: (?<message>.*)", *line, "message");

        if (message) {
            *complaint = (struct complaint){message, blame(attempt, lines, *line),
                                            mismatched_callee(attempt, message, line + 1)};
            return true;
        }
    }
    return false;
}

/* "const class at::Tensor" gives "at::Tensor", and "AscendC::TQue<...>" gives "AscendC::TQue". */
static const char *plain_scope(const char *type)
{
    const char *scope = capture(
        "^(?:using \\w+ = )?(?:(?:const|class|struct|enum) )*(?<scope>[\\w:]+)", type, "scope");

    return scope ? scope : type;
}

static bool is_vendors(const struct attempt *attempt, const char *scope, const char *name)
{
    return vendor_names_have(attempt->toolchain->vendor_names, scope, name);
}

static const char *bare_scope(const struct attempt *attempt)
{
    return attempt->side == SIDE_KERNEL ? SCOPE_KERNEL : SCOPE_HOST;
}

static bool is_vendors_bare(const struct attempt *attempt, const char *name)
{
    return is_vendors(attempt, bare_scope(attempt), name) ||
           (attempt->is_mixed && is_vendors(attempt, SCOPE_HOST, name));
}

static const char *missing_name(const struct attempt *attempt, const char *message)
{
    for (size_t i = 0; i < G_N_ELEMENTS(missing_name_patterns); i++) {
        const char *name = capture(missing_name_patterns[i], message, "name");
        const char *type = capture(missing_name_patterns[i], message, "scope");

        if (!name)
            continue;
        /* We have it, in a namespace that the source forgot. */
        if (!type && strstr(message, internf("::%s'?", name)))
            return NULL;
        if (!(type ? is_vendors(attempt, plain_scope(type), name) : is_vendors_bare(attempt, name)))
            return NULL;
        return type ? internf("%s::%s", plain_scope(type), name) : name;
    }
    return NULL;
}

static const char *missing_header(const char *message)
{
    const char *name = NULL;

    for (size_t i = 0; !name && i < G_N_ELEMENTS(missing_header_patterns); i++)
        name = capture(missing_header_patterns[i], message, "name");
    return name;
}

/* The source from the start of a line to the end of the file. */
static char *source_from(const struct attempt *attempt, struct location at)
{
    g_autoptr(GBytes) text = file_read(path_join(attempt->root, at.file), NULL);
    const char *line = text ? g_bytes_get_data(text, NULL) : NULL;

    for (int number = 1; line && number < at.line; number++)
        if ((line = strchr(line, '\n')))
            line++;
    return g_strdup(line ? line : "");
}

static const char *source_line(const struct attempt *attempt, struct location at)
{
    g_autofree char *source = source_from(attempt, at);

    return internf("%.*s", (int)strcspn(source, "\n"), source);
}

/* `text` follows the opening parenthesis of a call. */
static int count_arguments(const char *text)
{
    int count = text[strspn(text, " \t\r\n")] != ')';

    for (int depth = 0; *text && depth >= 0; text++) {
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
        count += depth == 0 && *text == ',';
    }
    return count;
}

/* A form that we lack is told from a mistake by the number of its arguments. */
static const char *missing_overload(const struct attempt *attempt,
                                    const struct complaint *complaint)
{
    if (!complaint->callee)
        return NULL;

    g_autofree char *source = source_from(attempt, complaint->at);
    const char *call = capture(
        internf("^(?<name>.*?\\b%s\\s*(?:<[^()]*>)?\\s*\\()", complaint->callee), source, "name");
    int count = call ? count_arguments(source + strlen(call)) : 0;

    if (!call || !is_vendors(attempt, SCOPE_OVERLOAD, internf("%s/%d", complaint->callee, count)))
        return NULL;
    return internf("this form of %s, with %d argument%s", complaint->callee, count,
                   count == 1 ? "" : "s");
}

/* Whether `name` is still at `at` once the same command has only preprocessed. */
static bool outlasts_preprocessing(const struct attempt *attempt, const char *name,
                                   struct location at)
{
    g_autoptr(GArray) command = NULL;
    g_auto(ProcessResult) result = {0};

    for (guint i = 0; i < attempt->command->len; i++) {
        if (strcmp(*AT(attempt->command, const char *, i), "-o") == 0)
            i++;
        else
            strings_add(&command, *AT(attempt->command, const char *, i));
    }
    strings_add(&command, "-E");
    if (!tool_run(command, attempt->root, 0, &result, NULL))
        return false;
    for (struct token token = token_first(result.out->str); *token.start; token_advance(&token))
        if (token.at.line == at.line && token_is(&token, name) &&
            project_path(token.at.file, attempt->fallback) == at.file)
            return true;
    return false;
}

/* The compiler takes an unknown macro for a function, and stumbles over its arguments instead. */
static const char *missing_macro(const struct attempt *attempt, const struct complaint *complaint)
{
    const char *name = capture("^\\s*(?<name>[A-Z][A-Z_0-9]+)\\s*\\(",
                               source_line(attempt, complaint->at), "name");

    if (!name || !is_vendors_bare(attempt, name) ||
        !outlasts_preprocessing(attempt, name, complaint->at))
        return NULL;
    return name;
}

static const char *foreign_construct(const struct attempt *attempt,
                                     const struct complaint *complaint)
{
    const char *line = source_line(attempt, complaint->at);

    for (size_t i = 0; i < G_N_ELEMENTS(constructs); i++)
        if (matches(constructs[i].message, complaint->message) && matches(constructs[i].line, line))
            return constructs[i].name;
    return NULL;
}

/* What the simulator lacks, if that is the cause; else NULL. */
static const char *unsupported(const struct attempt *attempt, const struct complaint *complaint)
{
    const char *header = missing_header(complaint->message);
    const char *what = capture("optim-unsupported: (?<name>[^\"]+)", complaint->message, "name");

    if (header && is_vendors(attempt, SCOPE_HEADER, header))
        return internf("the header %s", header);
    if (!what)
        what = missing_name(attempt, complaint->message);
    if (!what)
        what = missing_macro(attempt, complaint);
    if (!what)
        what = missing_overload(attempt, complaint);
    return what ? what : foreign_construct(attempt, complaint);
}

/* A tool's words, cut short and safe to print. */
static const char *brief(const char *message)
{
    g_autoptr(GString) text = g_string_new(message);

    g_string_replace(text, PROJECT_ALIAS, "", 0);
    if (text->len > MESSAGE_LIMIT)
        g_string_append(g_string_truncate(text, MESSAGE_LIMIT), "...");

    g_autofree char *valid = g_utf8_make_valid(g_strstrip(text->str), -1);
    return intern(valid);
}

static const char *advice(const struct complaint *complaint)
{
    const char *header = missing_header(complaint->message);

    if (complaint->callee)
        return internf(" (if this builds for a card, the simulator lacks that form of %s)",
                       complaint->callee);
    if (!header)
        return "";
    if (g_str_has_prefix(header, "aclrtlaunch_"))
        return " (no kernel source of the operator defines a __global__ entry of that name)";
    return " (is its folder among the operator's include folders?)";
}

bool fail_compile(const struct attempt *attempt, const char *output, GError **err)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    struct complaint complaint;

    if (!find_complaint(attempt, lines, &complaint) || matches(MACHINE_TROUBLE, complaint.message))
        return fail(err, STATUS_ENVIRONMENT, "the compiler failed on %s: %s", attempt->source,
                    brief(output));

    const char *what = unsupported(attempt, &complaint);
    if (what)
        error_set(err, STATUS_UNSUPPORTED, complaint.at, UNSUPPORTED_PREFIX "%s", what);
    else
        error_set(err, STATUS_BAD_INPUT, complaint.at, "compile error: %s%s",
                  brief(complaint.message), advice(&complaint));
    return false;
}

bool fail_link(const struct attempt *attempt, const char *output, GError **err)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);

    for (char **line = lines; *line; line++) {
        const char *symbol = capture("multiple definition of [`'](?<name>.+?)'", *line, "name");
        struct location at = project_location(attempt, *line);

        if (symbol)
            return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                           "link error: %s is defined more than once", brief(symbol));
    }
    return fail(err, STATUS_ENVIRONMENT, "the linker failed: %s", brief(output));
}

bool check_undefined_symbols(const struct attempt *attempt, const char *output, GError **err)
{
    static const char pattern[] =
        "(?m)^(?<line>.*undefined (?:reference to [`']|symbol: )(?!optim_|aclrtlaunch_)"
        "(?<name>[^'\\n]+))";
    const char *symbol = capture(pattern, output, "name");

    if (!symbol)
        return true;

    struct location at = project_location(attempt, capture(pattern, output, "line"));
    if (is_vendors_bare(attempt, symbol))
        return fail_at(err, STATUS_UNSUPPORTED, at.file, at.line, UNSUPPORTED_PREFIX "%s", symbol);
    return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                   "link error: %s is used, but none of the operator's %s sources defines it",
                   brief(symbol), bare_scope(attempt));
}
