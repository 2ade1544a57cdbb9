/* optim profile */
#include "orchestrator/report/profile.h"

#include "base/files.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/picture.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"
#include "workspace/state.h"

#include <string.h>

/* Where a flag's file goes, through any link; NULL without the flag. */
static const char *output_path(const struct options *options, const char *given)
{
    const char *path = given ? command_path(options, given) : NULL;
    g_autofree char *tidy = path ? g_canonicalize_filename(path, NULL) : NULL;

    return path && layout_real_path(path) ? layout_real_path(path) : intern(tidy);
}

struct output_kind {
    const char *flag;
    const char *ending;
    const char *opening; /* of what optim writes */
};

static bool is_replaceable(const char *path, struct output_kind kind)
{
    g_autoptr(GBytes) content = g_str_has_suffix(path, kind.ending) ? NULL : file_read(path, NULL);
    size_t size = 0;
    const char *bytes = content ? g_bytes_get_data(content, &size) : NULL;

    return size == 0 || g_strstr_len(bytes, (gssize)MIN(size, strlen(kind.opening)), kind.opening);
}

/* The file is replaced, so a slip must not name a source, the cases or a device. */
static bool check_output(const struct options *options, struct output_kind kind, const char *given,
                         GError **err)
{
    const char *path = output_path(options, given), *flag = kind.flag;

    if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!path_is_file(path))
        return fail(err, STATUS_BAD_INPUT, "%s names '%s', which is not a plain file", flag, given);
    if (is_source(path))
        return fail(err, STATUS_BAD_INPUT, "%s would replace the source file %s. Name another file",
                    flag, given);
    return is_replaceable(path, kind) ||
           fail(err, STATUS_BAD_INPUT,
                "%s would replace %s, which is no %s file. Name another file", flag, given,
                kind.ending);
}

static bool check_outputs(const struct options *options, GError **err)
{
    if (options->svg && output_path(options, options->svg) == output_path(options, options->trace))
        return fail(err, STATUS_BAD_INPUT, "--trace and --svg name the same file");
    return check_output(options, (struct output_kind){"--trace", ".json", "{\"traceEvents\""},
                        options->trace, err) &&
           check_output(options, (struct output_kind){"--svg", ".svg", "<svg"}, options->svg, err);
}

/* Writes to `asked`, or else under .optim/: there a failure is only told, as in a project that
 * cannot be written. Sets `*shown_as` if it succeeds. */
static bool write_output(const struct session *session, const char *asked, const char *name,
                         const char *content, const char **shown_as, GError **err)
{
    const struct project *project = &session->project;
    const char *path =
        asked ? asked : state_path(project, internf("profile/%s/%s", session->op.name, name));
    g_autoptr(GError) error = NULL;

    if ((asked || state_create(project, &error)) && file_write_text(path, content, &error))
        *shown_as = path_below(project->root, path) ? path_below(project->root, path) : path;
    else if (asked)
        g_propagate_error(err, g_steal_pointer(&error));
    else
        progress_note(text_plain(error->message));
    return *shown_as || !asked;
}

static bool write_timeline(struct profile_report *report, const struct options *options,
                           GError **err)
{
    const struct session *session = report->session;
    const struct timeline *timeline = &report->profile->timeline;
    struct text focus = say_profile_focus(report);
    struct picture picture = {.title = SAY("picture.title", WITH_TEXT("what", focus)),
                              .calls = {{.timeline = timeline}},
                              .core_list = profile_focus(report->profile)->evidence.core_list,
                              .chip_cores = session->backend.chips[0]->vector_cores};

    if (!timeline_is_drawable(timeline))
        return (!options->trace && !options->svg) ||
               fail(err, STATUS_REJECTED,
                    "there is no timeline to write: the call did nothing on the device, or its "
                    "replay did not finish");
    g_autofree char *trace = timeline_to_trace(timeline, focus, session->language);
    g_autofree char *svg = picture_to_svg(&picture, session->language);

    return write_output(session, output_path(options, options->trace), "trace.json", trace,
                        &report->trace, err) &&
           write_output(session, output_path(options, options->svg), "timeline.svg", svg,
                        &report->svg, err);
}

static bool profile_simulated(struct session *session, const struct options *options, cJSON *json,
                              GError **err)
{
    g_auto(Document) document = {0};
    g_auto(Profile) profile = {0};
    struct profile_report report = {session, &profile, .details_all = options->verbose};

    if (!profile_take(session, (struct profile_request){options->case_index, options->timing_only},
                      &profile, err) ||
        !write_timeline(&report, options, err))
        return false;
    json_add_profile(json, &report);
    report_profile(&document, &report);
    if (!options->json)
        command_print(&document, session->language);
    return true;
}

static bool asks_for_timeline(const struct options *options)
{
    return options->case_index >= 0 || options->trace || options->svg;
}

/* Only the simulator knows lines and timelines. Its profile, as the same chip, follows the measured
 * one whole, under its own title and key. */
static bool profile_beside(const struct session *measured, const struct options *options,
                           cJSON *json, GError **err)
{
    const char *soc = measured->backend.facts.card.soc;
    struct options asked = *options;
    g_auto(Session) session = {0};

    asked.backend = "sim";
    asked.soc = soc ? soc : options->soc;
    asked.ssh = asked.container = asked.conda = asked.cann = NULL;
    asked.device = -1;
    if (!options->json)
        putchar('\n');
    return command_open(&session, &asked, err) &&
           profile_simulated(&session, &asked, cJSON_AddObjectToObject(json, "simulation"), err);
}

bool command_profile(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};

    if (options->from && (asks_for_timeline(options) || options->timing_only))
        return fail(err, STATUS_BAD_INPUT,
                    "--case, --trace, --svg and --timing-only are for an operator, not for --from");
    if (options->from)
        return command_profile_from(options, json, status, err);
    if (!check_outputs(options, err) || !command_open(&session, options, err))
        return false;
    if (options->timing_only &&
        (!session_is_simulated(&session) || session.op.recipe.layout == LAYOUT_PROGRAM))
        return fail(err, STATUS_BAD_INPUT,
                    "--timing-only needs the simulator and an operator with cases. Leave it out");
    if (session_is_simulated(&session))
        return profile_simulated(&session, options, json, err);
    if (!bench_measured(&session, options, json, status, err))
        return false;
    if (asks_for_timeline(options))
        return profile_beside(&session, options, json, err);
    progress_note(text_lookup("profile.ask_simulator"));
    return true;
}
