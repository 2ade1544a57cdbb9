/* One case of a profile in detail: its hot lines with their source, and what follows from it. */
#include "base/display.h"
#include "orchestrator/profile/inference.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/picture.h"
#include "orchestrator/report/profile.h"

#include <math.h>

enum { EXCERPT_COLUMNS = 88 };
#define LEAST_STALL 0.005 /* of the time: one that rounds to 0% names no cause */

static struct text say_stall(const struct hot_line *line, double time_us)
{
    double share = line->stall_us / time_us;

    if (!(share >= LEAST_STALL))
        return text_plain("-");
    return SAY("profile.stall", WITH("share", "%s", say_share(share)),
               WITH_TEXT("cause", line->stalled_on == PIPE_SCALAR
                                      ? text_lookup("profile.other_cores")
                                      : text_plain(pipe_names[line->stalled_on])));
}

static void add_lines_table(struct document *document, const struct profile_case *each)
{
    add_table(document);
    add_text_column(document, "column.where");
    add_text_column(document, "column.api");
    add_number_column(document, "column.calls");
    add_number_column(document, "column.per_call");
    add_number_column(document, "column.line_busy");
    add_number_column(document, "column.line_stall");
    add_number_column(document, "column.if_free");
    EACH (const struct hot_line, line, each->lines) {
        add_cellf(document, "%s", line->place);
        add_cellf(document, "%s", line->apis);
        add_cellf(document, "%" G_GINT64_FORMAT, line->calls);
        add_cellf(document, "%s",
                  say_bytes(line->bytes ? (double)line->bytes / (double)line->calls : NAN));
        add_cellf(document, "%s", say_share(line->busy_us / each->evidence.time_us));
        add_cell(document, say_stall(line, each->evidence.time_us));
        add_cellf(document, "%s", say_ratio(line->speedup_if_free));
    }
}

static int in_source_order(const void *a, const void *b)
{
    const struct hot_line *first = a, *second = b;
    int order = g_strcmp0(first->at.file, second->at.file);

    return order ? order : first->at.line - second->at.line;
}

static void add_excerpt(struct document *document, GArray *lines)
{
    g_autoptr(GArray) sorted = g_array_copy(lines);
    g_autoptr(GString) code = g_string_new("");
    const char *file = NULL;

    g_array_sort(sorted, in_source_order);
    EACH (const struct hot_line, line, sorted) {
        if (!line->source)
            continue;
        g_autofree char *clean = display_clean(line->source);
        g_auto(GStrv) parts = display_wrap(clean, EXCERPT_COLUMNS);

        if (line->at.file != file)
            g_string_append_printf(code, "%s\n", line->at.file);
        file = line->at.file;
        g_string_append_printf(code, "%5d | %s%s\n", line->at.line, parts[0],
                               parts[1] ? " ..." : "");
    }
    if (file)
        add_code(document, "text", code->str);
}

static void add_zoom(struct document *document, const struct timeline *timeline)
{
    const struct zoom *zoom = &timeline->zoom;

    if (!zoom->tracks)
        return;
    add_heading(document, 3, SAY("picture.simulated", WITH_TEXT("name", say_zoom(timeline))));
    add_text_timeline(document, zoom->tracks, (struct time_range){zoom->start_us, zoom->end_us});
    add_paragraph(document, text_lookup("picture.marks"));
}

void add_profile_case(struct document *document, const struct profile_report *report,
                      const struct profile_case *each)
{
    const struct evidence *evidence = &each->evidence;
    g_autoptr(GArray) inferences =
        inferences_draw(evidence, report->session->backend.chips[0]->vector_cores);

    add_bullet(document, SAY("profile.traffic", WITH("launches", "%d", evidence->launches),
                             WITH("read", "%s", say_bytes((double)evidence->gm_read_bytes)),
                             WITH("written", "%s", say_bytes((double)evidence->gm_written_bytes))));
    EACH (const struct inference, inference, inferences)
        add_bullet(document, say_labelled("profile.inference", inference->text));
    if (each->lines) {
        add_heading(document, 3, text_lookup("profile.lines"));
        add_lines_table(document, each);
        add_paragraph(document, text_lookup("profile.lines_note"));
        add_excerpt(document, each->lines);
    }
    if (each == profile_focus(report->profile))
        add_zoom(document, &report->profile->timeline);
}
