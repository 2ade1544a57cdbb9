/* A timeline as one SVG file, with no script, font or link from elsewhere.
 *
 * It brings its own background, so it reads on any page; a viewer that knows of a dark page gets
 * dark colours. A pipe's work is drawn call by call where those can be told apart, and else as its
 * busy share along time. */
#include "base/display.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/picture.h"

#include <math.h>

enum {
    WIDTH = 900,
    MARGIN = 16,
    PLOT_LEFT = 72,
    PLOT_WIDTH = 768,
    LINE_HEIGHT = 17,
    ROW_HEIGHT = 20,
    ROW_GAP = 3,
    BARS_HEIGHT = 56,
    SHARE_COLUMNS = 128,
    MOST_TICKS = 8,
};
#define THINNEST 0.2        /* of what is drawn, in pixels */
#define CHARACTER_WIDTH 6.6 /* a generous mean, in the small font */

static const char style[] =
    "text{font-family:system-ui,'Segoe UI',Helvetica,Arial,sans-serif;font-size:11px;fill:#57606a}"
    ".title{font-size:15px}.title,.heading{font-weight:600;fill:#1f2328}.heading{font-size:12px}"
    ".label{fill:#111;pointer-events:none}.end{text-anchor:end}.middle{text-anchor:middle}"
    ".page{fill:#fff;stroke:#d0d7de}.row{fill:#f0f2f5}.tick{fill:#c4cbd3}.mark{fill:#1f2328}"
    ".call{stroke:#fff;stroke-width:.5}"
    "@media(prefers-color-scheme:dark){text{fill:#9da7b3}.title,.heading,.mark{fill:#e6edf3}"
    ".page{fill:#0d1117;stroke:#30363d}.row{fill:#1b222c}.tick{fill:#3d444d}"
    ".call{stroke:#0d1117}}";

/* Each carries dark text, and stands out on both pages. */
static const char *const pipe_colours[PIPE_COUNT] = {"#f0a830", "#3cc28c", "#56aef0", "#c490ec"};
static const char *const phase_colours[PHASE_COUNT] = {"#9aa4b0", "#a9d3d9", "#f08a80", "#d9c56c"};

struct canvas {
    GString *out;
    enum language language;
    double y;                /* of what comes next */
    struct time_range range; /* across the plot */
};

static const char *escaped(const char *words)
{
    g_autofree char *clean = display_clean(words);
    g_autofree char *markup = g_markup_escape_text(clean, -1);

    return intern(markup);
}

static double text_width(const char *words)
{
    g_autofree char *clean = display_clean(words);

    return CHARACTER_WIDTH * display_width(clean);
}

static void draw_text(const struct canvas *canvas, double x, double y, const char *class,
                      const char *words)
{
    g_string_append_printf(canvas->out, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">%s</text>\n", x,
                           y, class, escaped(words));
}

struct box {
    double x, y, width, height;
};

/* `paint` is attributes. `tip` may be NULL. */
static void draw_box(const struct canvas *canvas, struct box box, const char *paint,
                     const char *tip)
{
    g_string_append_printf(canvas->out,
                           "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s", box.x,
                           box.y, box.width, box.height, paint);
    if (tip)
        g_string_append_printf(canvas->out, "><title>%s</title></rect>\n", escaped(tip));
    else
        g_string_append(canvas->out, "/>\n");
}

static const char *filled(const char *colour)
{
    return internf("fill=\"%s\"", colour);
}

static void draw_lines(struct canvas *canvas, const char *class, struct text text, int columns)
{
    g_autofree char *clean = display_clean(text.in[canvas->language]);
    g_auto(GStrv) lines = display_wrap(clean, columns);

    for (char **line = lines; *line; line++) {
        canvas->y += LINE_HEIGHT;
        draw_text(canvas, MARGIN, canvas->y - 4, class, *line);
    }
}

static void draw_heading(struct canvas *canvas, struct text name, struct text text)
{
    canvas->y += LINE_HEIGHT / 2.0;
    draw_lines(canvas, "heading", text_join(name, text_lookup("join.label"), text), 115);
    canvas->y += ROW_GAP;
}

static double x_of(const struct canvas *canvas, double time_us)
{
    struct time_range range = canvas->range;
    double part = (time_us - range.start_us) / (range.end_us - range.start_us);

    return PLOT_LEFT + PLOT_WIDTH * (part > 0 ? MIN(part, 1) : 0);
}

static void begin_row(const struct canvas *canvas, const char *name, double height)
{
    draw_text(canvas, PLOT_LEFT - 8, canvas->y + height / 2 + 4, "end", name);
    draw_box(canvas, (struct box){PLOT_LEFT, canvas->y, PLOT_WIDTH, height}, "class=\"row\"", NULL);
}

/* With the first of the labels (NULL-terminated) that fits. */
static void draw_span(const struct canvas *canvas, struct time_range span, const char *colour,
                      const char *tip, const char *const *labels)
{
    double x = x_of(canvas, span.start_us), width = x_of(canvas, span.end_us) - x;

    draw_box(canvas, (struct box){x, canvas->y, MAX(width, 2 * THINNEST), ROW_HEIGHT},
             internf("%s%s", filled(colour), width > 3 ? " class=\"call\"" : ""),
             internf("%s (%.3f us)", tip, span.end_us - span.start_us));
    while (*labels && text_width(*labels) + 4 > width)
        labels++;
    if (*labels)
        draw_text(canvas, x + width / 2, canvas->y + 14, "label middle", *labels);
}

static void draw_phases(struct canvas *canvas, const struct timeline *timeline)
{
    g_autoptr(GArray) phases = timeline_phases(timeline);

    begin_row(canvas, text_lookup("picture.call").in[canvas->language], ROW_HEIGHT);
    EACH (const struct phase, phase, phases) {
        const char *kind = say_phase(phase->kind).in[canvas->language];
        bool is_named = phase->kind == PHASE_CORES || phase->kind == PHASE_HOST;

        /* Many of those would tint the row beyond their share. */
        if (x_of(canvas, phase->range.end_us) - x_of(canvas, phase->range.start_us) < THINNEST)
            continue;
        draw_span(canvas, phase->range, phase_colours[phase->kind],
                  internf("%s: %s", phase->name, kind),
                  (const char *const[]){is_named ? phase->name : kind, NULL});
    }
    canvas->y += ROW_HEIGHT + ROW_GAP;
}

static void draw_calls(const struct canvas *canvas, const struct timeline *timeline,
                       const struct track *track)
{
    EACH (const struct slice, slice, track->slices) {
        const struct timeline_site *site = timeline_site_of(timeline, slice);
        const char *api = site && site->api ? site->api : "-";
        struct location at = site ? site->at : (struct location){0};

        draw_span(canvas, (struct time_range){slice->start_us, slice->end_us},
                  pipe_colours[track->pipe], internf("%s %s", api, say_location(at)),
                  (const char *const[]){internf("%s :%d", api, at.line), api, NULL});
    }
}

static void draw_shares(const struct canvas *canvas, const struct track *track)
{
    double shares[SHARE_COLUMNS], bottom = canvas->y + ROW_HEIGHT, top = bottom;

    track_shares(track, canvas->range, shares, SHARE_COLUMNS);
    g_string_append_printf(canvas->out, "<path %s d=\"M%d %.1f", filled(pipe_colours[track->pipe]),
                           PLOT_LEFT, bottom);
    for (int column = 0; column < SHARE_COLUMNS; column++) {
        double next = bottom - ceil(2 * ROW_HEIGHT * shares[column] - 0.01) / 2;

        if (next != top)
            g_string_append_printf(canvas->out, "H%dV%.1f",
                                   PLOT_LEFT + column * PLOT_WIDTH / SHARE_COLUMNS, next);
        top = next;
    }
    g_string_append_printf(canvas->out, "H%dV%.1fZ\"/>\n", PLOT_LEFT + PLOT_WIDTH, bottom);
}

/* Calls that follow each other at once read as one block, so they may be narrower. */
static bool can_tell_calls(const struct canvas *canvas, const struct track *track)
{
    const struct slice *first = array_begin(track->slices), *end = array_end(track->slices);
    double width = x_of(canvas, end[-1].end_us) - x_of(canvas, first->start_us);
    int gaps = 0;

    for (const struct slice *slice = first; slice != end; slice++) {
        if (slice->count > 1)
            return false;
        gaps += slice > first && slice->start_us > slice[-1].end_us;
    }
    return gaps <= width * SHARE_COLUMNS / PLOT_WIDTH && track->slices->len <= 1 + width / 1.5;
}

/* At the right stands each pipe's busy share of `busy_in`. */
static void draw_pipes(struct canvas *canvas, const struct timeline *timeline, const GArray *tracks,
                       struct time_range busy_in)
{
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        const struct track *track = tracks_find(tracks, (enum pipe)pipe);
        double shares[SHARE_COLUMNS], busy = 0;

        begin_row(canvas, pipe_names[pipe], ROW_HEIGHT);
        if (track && track->slices && can_tell_calls(canvas, track))
            draw_calls(canvas, timeline, track);
        else if (track)
            draw_shares(canvas, track);
        track_shares(track, busy_in, shares, SHARE_COLUMNS);
        for (int column = 0; column < SHARE_COLUMNS; column++)
            busy += shares[column] / SHARE_COLUMNS;
        draw_text(canvas, WIDTH - MARGIN, canvas->y + 14, "end", say_share(busy));
        canvas->y += ROW_HEIGHT + ROW_GAP;
    }
}

/* Ticks are 1, 2 or 5 times a power of ten apart. */
static void draw_axis(struct canvas *canvas)
{
    double least = (canvas->range.end_us - canvas->range.start_us) / MOST_TICKS;
    double power = pow(10, floor(log10(least)));
    double step = power * (least <= power       ? 1
                           : least <= 2 * power ? 2
                           : least <= 5 * power ? 5
                                                : 10);
    int decimals = step < 1 && step > 0 ? (int)ceil(-log10(step) - 0.01) : 0;

    for (int i = 0; i <= MOST_TICKS; i++) {
        double time_us = step * (ceil(canvas->range.start_us / step) + i);

        if (!(time_us <= canvas->range.end_us))
            break;
        draw_box(canvas, (struct box){x_of(canvas, time_us) - 0.5, canvas->y - ROW_GAP, 1, 7},
                 "class=\"tick\"", NULL);
        draw_text(canvas, x_of(canvas, time_us), canvas->y + 15, "middle",
                  internf("%.*f", decimals, time_us));
    }
    draw_text(canvas, WIDTH - MARGIN, canvas->y + 15, "end", "us");
    canvas->y += ROW_HEIGHT;
}

/* One that shows what the whole call already does is left out. */
static bool needs_zoom(const struct timeline *timeline, double scale_us)
{
    const struct zoom *zoom = &timeline->zoom;

    return zoom->tracks && zoom->end_us > zoom->start_us &&
           zoom->end_us - zoom->start_us < 0.75 * scale_us;
}

static void draw_whole(struct canvas *canvas, const struct picture_call *call, double scale_us)
{
    const struct timeline *timeline = call->timeline;

    canvas->range = (struct time_range){0, scale_us};
    draw_heading(canvas, call->name, say_whole(timeline));
    draw_phases(canvas, timeline);
    draw_pipes(canvas, timeline, timeline->slowest, (struct time_range){0, timeline->time_us});
    if (needs_zoom(timeline, scale_us)) {
        double x = x_of(canvas, timeline->zoom.start_us);

        draw_box(canvas,
                 (struct box){x, canvas->y - 2, MAX(x_of(canvas, timeline->zoom.end_us) - x, 3), 3},
                 "class=\"mark\"", NULL);
    }
    draw_axis(canvas);
}

static void draw_zoom(struct canvas *canvas, const struct picture_call *call)
{
    const struct zoom *zoom = &call->timeline->zoom;

    canvas->range = (struct time_range){zoom->start_us, zoom->end_us};
    draw_heading(canvas, call->name,
                 SAY("picture.zoom", WITH_TEXT("what", say_zoom(call->timeline)),
                     WITH("time", "%s", say_time(zoom->end_us - zoom->start_us))));
    draw_pipes(canvas, call->timeline, zoom->tracks, canvas->range);
    draw_axis(canvas);
}

static void draw_cores(struct canvas *canvas, const GArray *core_list, int chip_cores)
{
    double longest_us = 0, pitch = (double)PLOT_WIDTH / MAX(chip_cores, (int)core_list->len);

    EACH (const double, time_us, core_list)
        longest_us = MAX(longest_us, *time_us);
    draw_heading(canvas, (struct text){0},
                 SAY("picture.cores", WITH("used", "%u", core_list->len),
                     WITH("cores", "%d", chip_cores), WITH("time", "%s", say_time(longest_us))));
    begin_row(canvas, "", BARS_HEIGHT);
    for (guint core = 0; core < core_list->len && longest_us > 0; core++) {
        double time_us = *AT(core_list, double, core), height = BARS_HEIGHT * time_us / longest_us;

        draw_box(canvas,
                 (struct box){PLOT_LEFT + core * pitch + 1, canvas->y + BARS_HEIGHT - height,
                              pitch - 2, height},
                 filled(phase_colours[PHASE_CORES]), internf("%u: %s us", core, say_time(time_us)));
    }
    canvas->y += BARS_HEIGHT;
    for (int core = 0; core < chip_cores; core += 8)
        draw_text(canvas, PLOT_LEFT + (core + 0.5) * pitch, canvas->y + 14, "middle",
                  internf("%d", core));
    canvas->y += ROW_HEIGHT;
}

static void draw_legend(struct canvas *canvas, struct text omissions)
{
    double x = MARGIN;

    canvas->y += LINE_HEIGHT / 2.0;
    for (int kind = 0; kind < PHASE_COUNT; kind++) {
        const char *words = say_phase((enum phase_kind)kind).in[canvas->language];

        draw_box(canvas, (struct box){x, canvas->y + 3, 11, 11}, filled(phase_colours[kind]), NULL);
        draw_text(canvas, x + 16, canvas->y + 13, "legend", words);
        x += 32 + text_width(words);
    }
    canvas->y += LINE_HEIGHT + ROW_GAP;
    draw_lines(canvas, "legend", say_then(text_lookup("picture.legend"), omissions), 140);
}

char *picture_to_svg(const struct picture *picture, enum language language)
{
    g_autoptr(GString) body = g_string_new("");
    struct canvas canvas = {body, language, .y = MARGIN};
    const struct picture_call *calls = picture->calls, *end = calls + (calls[1].timeline ? 2 : 1);
    double scale_us = MAX(calls->timeline->time_us, end[-1].timeline->time_us);
    struct text omissions = {0};

    draw_lines(&canvas, "title", picture->title, 92);
    for (const struct picture_call *call = calls; call != end; call++) {
        draw_whole(&canvas, call, scale_us);
        if (!omissions.in[0])
            omissions = say_omissions(call->timeline, call->timeline->slowest);
    }
    for (const struct picture_call *call = calls; call != end; call++)
        if (needs_zoom(call->timeline, scale_us))
            draw_zoom(&canvas, call);
    if (picture->core_list)
        draw_cores(&canvas, picture->core_list, picture->chip_cores);
    draw_legend(&canvas, omissions);

    int height = (int)canvas.y + MARGIN;

    return g_strdup_printf(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" role=\"img\">\n<title>%s</title>\n<style>%s</style>\n"
        "<rect x=\".5\" y=\".5\" width=\"%d\" height=\"%d\" rx=\"6\" class=\"page\"/>\n%s</svg>\n",
        WIDTH, height, WIDTH, height, escaped(picture->title.in[language]), style, WIDTH - 1,
        height - 1, body->str);
}
