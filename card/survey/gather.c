#include "card/survey/gather.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/printout.h"

/* A first import of torch from a cold network disk takes minutes. */
enum { SHELL_TIMEOUT_S = 60, PYTHON_TIMEOUT_S = 300 };

void gathered_clear(struct gathered *gathered)
{
    g_clear_pointer(&gathered->sections, g_array_unref);
    gathered->complaint = NULL;
}

/* What a program printed between two sections has no fields, and is dropped. */
static GArray *split_sections(const char *output)
{
    g_auto(GStrv) parts = g_strsplit(output, "\036", -1);
    GArray *sections = NULL;

    for (char **part = parts; *part; part++) {
        g_auto(GStrv) fields = g_strsplit(*part, "\037", 3);

        if (g_strv_length(fields) == 3) {
            struct section section = {intern(fields[0]), intern(fields[1]), intern(fields[2])};

            APPEND(&sections, &section);
        }
    }
    return sections;
}

static const char *complaint_of(const struct process_result *result, int timeout_s)
{
    const char *words = printout_tail(result->errors->str, PRINTOUT_LINES);

    if (result->timed_out)
        return internf("no answer in %d s", timeout_s);
    if (result->signal)
        return internf("%s%s%s", words, *words ? "\n" : "", g_strsignal(result->signal));
    if (result->exit_code)
        return *words ? words : internf("exit status %d", result->exit_code);
    return NULL;
}

static const char *shipped_text(const char *name, GError **err)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = file_read(paths_data(name), &error);

    if (!content)
        error_set(err, STATUS_ENVIRONMENT, error_location(error), "%s; install optim again",
                  error->message);
    return content ? intern(g_bytes_get_data(content, NULL)) : NULL;
}

static bool gather_within(struct route *route, const struct place *place, const char *const *words,
                          int timeout_s, struct gathered *gathered, GError **err)
{
    const char *script = shipped_text("card/survey.bash", err);
    g_auto(ProcessResult) result = {0};

    if (!script || !route_run(route, place, script, words, timeout_s, &result, err))
        return false;
    gathered->sections = split_sections(result.out->str);
    gathered->complaint = complaint_of(&result, timeout_s);
    return true;
}

bool gather(struct route *route, const struct place *place, const char *const *words,
            struct gathered *gathered, GError **err)
{
    return gather_within(route, place, words, SHELL_TIMEOUT_S, gathered, err);
}

bool gather_for_each(struct route *route, const struct place *place, const char *function,
                     const GArray *arguments, struct gathered *gathered, GError **err)
{
    g_autoptr(GArray) words = NULL;

    strings_add(&words, function);
    EACH (const char *, argument, arguments)
        strings_add(&words, *argument);
    strings_add(&words, NULL);
    return gather(route, place, array_begin(words), gathered, err);
}

bool gather_from_python(struct route *route, const struct place *place, const char *question,
                        const char *const *variables, struct gathered *gathered, GError **err)
{
    const char *source = shipped_text("python/optim_card/survey.py", err);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    if (!source)
        return false;
    g_strv_builder_add_many(builder, "python", source, question, NULL);
    g_strv_builder_addv(builder, (const char **)variables);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    return gather_within(route, place, (const char *const *)words, PYTHON_TIMEOUT_S, gathered, err);
}

const struct section *gathered_find(const struct gathered *gathered, const char *name,
                                    const char *subject)
{
    EACH (const struct section, section, gathered->sections)
        if (g_str_equal(section->name, name) &&
            (!subject || g_str_equal(section->subject, subject)))
            return section;
    return NULL;
}

const char *gathered_body(const struct gathered *gathered, const char *name, const char *subject)
{
    const struct section *section = gathered_find(gathered, name, subject);

    return section && *section->body ? section->body : NULL;
}

/* Taken as bytes, many a Chinese character holds a space (0xA0) or a line's end (0x85). */
const char *first_match(const char *text, const char *pattern)
{
    GRegexCompileFlags flags = G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF |
                               (text && g_utf8_validate(text, -1, NULL) ? 0 : G_REGEX_RAW);
    g_autoptr(GRegex) regex = g_regex_new(pattern, flags, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!text || !g_regex_match(regex, text, 0, &match))
        return NULL;
    g_autofree char *group = g_match_info_fetch(match, 1);

    return intern(group);
}

const char *value_of(const char *text, const char *key)
{
    return first_match(
        text, internf("^(?:\xEF\xBB\xBF)?[ \t]*%s[ \t]*[=:][ \t\"]*([^\"\r\n]*[^\" \t\r\n])", key));
}
