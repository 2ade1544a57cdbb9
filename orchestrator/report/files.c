/* The report files in the operator's test folder. */
#include "base/files.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/measured.h"
#include "orchestrator/report/reports.h"
#include "workspace/state.h"

static char *as_markdown(const struct session *session, const struct run *run,
                         void (*build)(struct document *, const struct run *))
{
    g_auto(Document) document = {0};

    if (build)
        build(&document, run);
    else
        report_summary(&document, session->rules, run);
    return document_to_markdown(&document, session->language);
}

static bool is_simulated(const struct run *run)
{
    return run->backend.simulated;
}

static bool is_from_card(const struct run *run)
{
    return run->backend.card.soc != NULL;
}

static bool has_precision_cases(const struct run *run)
{
    return run_result_precision(run)->rows != NULL;
}

static const struct report_file {
    const char *suffix;
    void (*build)(struct document *, const struct run *); /* NULL for the summary */
    cJSON *(*build_json)(const struct run *);
    bool (*is_due)(const struct run *); /* NULL for always */
} files[] = {
    {SUMMARY_SUFFIX, NULL, NULL, NULL},
    {"_baseline_report.md", report_baseline, NULL, NULL},
    {"_simulator_report.md", report_simulator, NULL, is_simulated},
    {"_torch_npu_profiler_report.md", report_profiler, NULL, is_from_card},
    {"_precision_report.md", report_precision, NULL, has_precision_cases},
    {"_precision_report.json", NULL, report_precision_json, has_precision_cases},
};

GArray *reports_paths(const struct run *run)
{
    GArray *paths = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (!files[i].is_due || files[i].is_due(run))
            strings_add(&paths, run_file(run, files[i].suffix));
    if (run_picture_path(run))
        strings_add(&paths, run_picture_path(run));
    EACH (const struct offered_patch, patch, run->patches)
        if (patch->file)
            strings_add(&paths, patch->file);
    return paths;
}

static bool write_picture(const struct session *session, const struct run *run, GError **err)
{
    const char *path = run_picture_path(run);
    g_autofree char *svg = path ? run_picture_svg(run, session->language) : NULL;

    return !svg || file_write_text(path_join(session->project.root, path), svg, err);
}

bool reports_write(const struct session *session, const struct run *run, GError **err)
{
    if (!write_picture(session, run, err))
        return false;
    for (const struct report_file *file = files; file < files + G_N_ELEMENTS(files); file++) {
        if (file->is_due && !file->is_due(run))
            continue;
        g_autoptr(cJSON) json = file->build_json ? file->build_json(run) : NULL;
        g_autofree char *content =
            json ? json_format(json) : as_markdown(session, run, file->build);
        const char *path = run_file(run, file->suffix), *saved_as = NULL;

        if (!state_write_report(&session->project, path, content, !run->backend.simulated,
                                &saved_as, err))
            return false;
        if (saved_as)
            progress_note(
                SAY("progress.saved", WITH("file", "%s", path), WITH("copy", "%s", saved_as)));
    }
    return true;
}
