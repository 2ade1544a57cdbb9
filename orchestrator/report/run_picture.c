/* The timelines of a run's baseline and result, on one time scale.
 *
 * The SVG file lies beside the record, since the working tree gets only the reports. A viewer that
 * cannot reach it still shows the same as text. */
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/picture.h"
#include "orchestrator/report/reports.h"
#include "workspace/file_kinds.h"

const char *run_picture_path(const struct run *run)
{
    const struct run_picture *picture = &run->picture;
    bool is_current = picture->commit == run_result_commit(run) && picture->case_index >= 0 &&
                      (guint)picture->case_index < LENGTH(run->cases) &&
                      timeline_is_drawable(&picture->before);

    return is_current ? internf(STATE_FOLDER "/runs/%s/%d/timeline.svg", run->op, run->number)
                      : NULL;
}

static struct picture picture_of(const struct run *run)
{
    const struct run_picture *stored = &run->picture;
    const struct run_case *shown = AT(run->cases, struct run_case, stored->case_index);
    struct text which =
        SAY("profile.case", WITH("case", "%d", stored->case_index),
            WITH("shapes", "%s", shown->shapes), WITH("dtypes", "%s", shown->dtypes));
    bool has_after = timeline_is_drawable(&stored->after);

    return (struct picture){
        .title =
            SAY("picture.title",
                WITH_TEXT("what", SAY("profile.focus", WITH("op", "%s", run->op),
                                      WITH_TEXT("case", which), WITH_TEXT("soc", stored->chip)))),
        .calls = {{text_lookup(has_after ? "picture.before" : "picture.baseline"), &stored->before},
                  {text_lookup("picture.after"), has_after ? &stored->after : NULL}},
    };
}

char *run_picture_svg(const struct run *run, enum language language)
{
    struct picture picture = picture_of(run);

    return picture_to_svg(&picture, language);
}

/* From the summary's folder. */
static const char *link_to(const struct run *run, const char *path)
{
    g_auto(GStrv) folders = g_strsplit(run->test_folder, "/", -1);

    for (char **folder = folders; *folder; folder++)
        if (**folder && !g_str_equal(*folder, "."))
            path = internf("../%s", path);
    return path;
}

void add_run_picture(struct document *document, const struct run *run)
{
    if (!run_picture_path(run))
        return;
    struct picture picture = picture_of(run);
    const struct picture_call *end = picture.calls + (picture.calls[1].timeline ? 2 : 1);
    struct time_range range = {0, MAX(picture.calls->timeline->time_us, end[-1].timeline->time_us)};

    add_heading(document, 3, text_lookup("picture.heading"));
    add_image(document, picture.title, link_to(run, run_picture_path(run)));
    add_paragraph(document,
                  say_then(SAY("picture.as_text", WITH("case", "%d", run->picture.case_index),
                               WITH("file", "%s", run_picture_path(run))),
                           text_lookup("picture.marks")));
    for (const struct picture_call *call = picture.calls; call != end; call++) {
        add_paragraph(document,
                      text_join(call->name, text_lookup("join.label"), say_whole(call->timeline)));
        add_text_timeline(document, call->timeline->slowest, range);
    }
}
