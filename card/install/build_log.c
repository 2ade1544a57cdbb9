/* Knows the messages of g++, of clang (CANN's compiler is one), of the linkers and of CMake. Only
 * the first error counts: the rest often follow from it. */
#include "card/install/build_log.h"

#include "base/files.h"
#include "base/printout.h"
#include "base/text.h"
#include "workspace/file_kinds.h"

#include <stdlib.h>
#include <string.h>

#define PLACE "([^\\s:'\"(\\[]+):(\\d+)[:, ]"
#define COMPILER_ERROR ":\\d+(?::\\d+)?: (?:fatal )?error: (.*)"
#define LINKER_ERROR "((?:undefined reference to|multiple definition of|undefined symbol:) .*)"

/* A line that shows the machine to be at fault. */
struct sign {
    const char *pattern; /* its first group is quoted */
    const char *advice;
};

/* These come with a line of the source, which is not to blame for them. */
static const struct sign machine_signs[] = {
    {"(No space left on device|Disk quota exceeded)",
     "Free some space on the card's machine, or point its TMPDIR at a larger disk"},
    {"(Killed signal terminated program.*|virtual memory exhausted|Cannot allocate memory|"
     "unable to execute command: Killed)",
     "Free some memory on the card's machine, or build with fewer jobs"},
    {"(Python\\.h(?:: No such file|' file not found))",
     "Choose an environment whose Python has its headers"},
    {0},
};

/* These count only if no compiler complained, since a build may get by without what they name. */
static const struct sign tool_signs[] = {
    {"optim did not run: (pip .*)",
     "optim installs nothing into your environment: run that command yourself, or choose an "
     "environment that has the package"},
    {"(\\S+: command not found)", "Install that program, or choose an environment that has it"},
    {"(No module named .*|invalid command 'bdist_wheel')",
     "Choose an environment that has the package, or install it yourself"},
    {"(CMake \\S+ or higher is required.*)", "Put a newer CMake on PATH"},
    {"(No CMAKE_\\w+_COMPILER could be found|CMAKE_MAKE_PROGRAM is not set)",
     "Install a C++ compiler and make, or choose an environment that has them"},
    {"(\\S*set_env\\.sh: No such file|ascendc_kernel_cmake does not exist|"
     "Cannot find an Ascend toolkit.*)",
     "Name a complete CANN toolkit with --cann"},
    {"(SOC_VERSION \\S+ does not support)", "Name a CANN that knows this chip with --cann"},
    {0},
};

/* Group `group` of the first match, interned; NULL if there is none. */
static const char *capture(const char *pattern, const char *text, int group)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *found =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, group) : NULL;

    return intern(found);
}

/* How many of the folders of the project's `file` are also on `path`. */
static int shared_folders(const char *file, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path_parent(file), "/", -1);
    int count = 0;

    for (char **part = parts; *part; part++)
        count += strstr(path, internf("/%s/", *part)) != NULL;
    return count;
}

/* The project's file that a tool calls `spelling`. A build may work from another folder, or on a
 * copy of the file, so a namesake will do if one fits best. */
static const char *project_file(const struct build_log *log, const char *spelling)
{
    g_autofree char *path = g_canonicalize_filename(spelling, log->tree);
    const char *inside = path_below(log->tree, path);
    const char *best = NULL;
    int best_count = -1;

    if (inside && strings_contain(log->files, inside))
        return inside;
    if (!inside && g_path_is_absolute(spelling))
        return NULL;
    EACH (const char *, file, log->files) {
        int count = strcmp(name_of(*file), name_of(path)) == 0 ? shared_folders(*file, path) : -1;

        if (count >= best_count)
            best = count > best_count ? *file : NULL;
        best_count = MAX(count, best_count);
    }
    return best;
}

static struct location place_in(const struct build_log *log, const char *line)
{
    const char *spelling = capture(PLACE, line, 1);
    const char *file = spelling ? project_file(log, spelling) : NULL;

    return (struct location){file, file ? (int)strtol(capture(PLACE, line, 2), NULL, 10) : 0};
}

static bool starts_diagnostic(const char *line)
{
    return strstr(line, " error: ") || strstr(line, " warning: ");
}

/* For an error in a header of the vendor's, the line of the project that led there. clang lists
 * instantiations after the error and g++ before it, the innermost first. */
static struct location blame(const struct build_log *log, char **lines, char **error)
{
    struct location at = place_in(log, *error);
    char **first = error;

    for (char **line = error + 1; !at.file && *line && !starts_diagnostic(*line); line++)
        at = place_in(log, *line);
    while (first > lines && !starts_diagnostic(first[-1]))
        first--;
    for (char **line = first; !at.file && line < error; line++)
        if (strstr(*line, "required "))
            at = place_in(log, *line);
    for (char **line = error; !at.file && line > first; line--)
        if (strstr(line[-1], " from "))
            at = place_in(log, line[-1]);
    return at;
}

struct complaint {
    const char *message; /* NULL for none */
    struct location at;
};

static struct complaint compiler_complaint(const struct build_log *log, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        const char *message = strstr(*line, "error: ") ? capture(COMPILER_ERROR, *line, 1) : NULL;

        if (message)
            return (struct complaint){message, blame(log, lines, line)};
    }
    return (struct complaint){.message = capture(LINKER_ERROR, text, 1)};
}

/* CMake gives the place on one line, and its words, indented, on the next ones. */
static struct complaint cmake_complaint(const struct build_log *log, const char *text)
{
    static const char pattern[] = "CMake Error (at .*)\\n((?:\\n?  .*\\n){1,4})";
    const char *place = capture(pattern, text, 1);

    if (!place)
        return (struct complaint){0};
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *words =
        g_regex_replace_literal(spaces, capture(pattern, text, 2), -1, 0, " ", 0, NULL);

    return (struct complaint){internf("CMake: %s", g_strstrip(words)), place_in(log, place)};
}

static bool check_signs(const struct sign *signs, const char *text, GError **err)
{
    for (const struct sign *sign = signs; sign->pattern; sign++) {
        const char *seen = capture(sign->pattern, text, 1);

        if (seen)
            return fail(err, STATUS_ENVIRONMENT,
                        "the project cannot be built in this environment (%s). %s",
                        printout_shorten(seen), sign->advice);
    }
    return true;
}

bool build_log_blames_source(const struct build_log *log)
{
    g_autofree char *text = printout_plain(log->text);

    return compiler_complaint(log, text).at.file != NULL;
}

bool build_log_fail(const struct build_log *log, const char *ending, GError **err)
{
    g_autofree char *text = printout_plain(log->text);
    struct complaint complaint = compiler_complaint(log, text);

    if (!check_signs(machine_signs, text, err) ||
        (!complaint.message && !check_signs(tool_signs, text, err)))
        return false;
    if (!complaint.message)
        complaint = cmake_complaint(log, text);
    if (!complaint.message)
        return fail(err, STATUS_BAD_INPUT, "%s", printout_after(ending, text));
    return fail_at(err, STATUS_BAD_INPUT, complaint.at.file, complaint.at.line, "%s",
                   printout_shorten(complaint.message));
}
