#include "orchestrator/profile/hot_lines.h"

#include "base/files.h"
#include "orchestrator/report/phrases.h"
#include "workspace/encoding.h"
#include "workspace/file_kinds.h"

#include <math.h>
#include <string.h>

#define NEGLIGIBLE 0.005 /* of the time: it rounds to 0% */

static bool runs_on_scalar_unit(const struct site_stats *site)
{
    return site->kind == SITE_SCALAR_GM || site->kind == SITE_SCALAR_UB || site->kind == SITE_SYNC;
}

/* Sums the sites from `*next` on that share its line, and moves it past them. */
static struct hot_line take_line(const struct site_stats **next, const struct site_stats *end)
{
    const struct site_stats *site = *next;
    struct hot_line line = {.at = site->at, .speedup_if_free = NAN};
    g_autoptr(GArray) apis = NULL;
    double longest_stall_us = 0;
    int64_t calls_with_data = 0;

    for (; site != end && site->at.file == line.at.file && site->at.line == line.at.line; site++) {
        strings_add_once(&apis, site->api);
        line.calls += site->calls;
        calls_with_data += site->bytes ? site->calls : 0;
        line.bytes += site->bytes;
        line.busy_us += site->busy_us;
        line.stall_us += site->stall_us;
        line.heat_us += site->busy_us + (runs_on_scalar_unit(site) ? site->stall_us : 0);
        if (site->stall_us > longest_stall_us)
            line.stalled_on = site->stalled_on;
        longest_stall_us = MAX(longest_stall_us, site->stall_us);
    }
    line.calls = calls_with_data ? calls_with_data : line.calls;
    line.apis = strings_join(apis, ", ");
    *next = site;
    return line;
}

static int hottest_first(const void *a, const void *b)
{
    double first = ((const struct hot_line *)a)->heat_us;
    double second = ((const struct hot_line *)b)->heat_us;

    return (first < second) - (first > second);
}

static const char *read_line(const char *root, struct location at)
{
    g_autoptr(GBytes) content = at.file ? file_read(path_join(root, at.file), NULL) : NULL;
    g_autoptr(GString) text = content ? encoding_decode(content) : NULL;
    const char *start = text && at.line > 0 ? text->str : NULL;

    for (int line = 1; start && line < at.line; line++)
        start = strchr(start, '\n') ? strchr(start, '\n') + 1 : NULL;
    if (!start)
        return NULL;
    g_autofree char *line = g_strndup(start, strcspn(start, "\n"));

    return intern(g_strstrip(line));
}

/* An operator's host file and kernel file usually have one name. */
static const char *short_place(const struct evidence *evidence, struct location at)
{
    const char *name = at.file ? name_of(at.file) : NULL;

    EACH (const struct site_stats, site, name != at.file ? evidence->sites : NULL)
        if (site->at.file && site->at.file != at.file &&
            g_strcmp0(name_of(site->at.file), name) == 0)
            return say_location(
                (struct location){path_join(name_of(path_parent(at.file)), name), at.line});
    return say_location((struct location){name, at.line});
}

GArray *hot_lines_find(const struct evidence *evidence, const char *root, guint most)
{
    const struct site_stats *next = array_begin(evidence->sites), *end = array_end(evidence->sites);
    GArray *lines = NULL;

    while (next != end) {
        struct hot_line line = take_line(&next, end);

        if (line.heat_us > 0)
            APPEND(&lines, &line);
    }
    if (!lines)
        return NULL;
    g_array_sort(lines, hottest_first);
    g_array_set_size(lines, MIN(lines->len, most));
    EACH (struct hot_line, line, lines) {
        line->place = short_place(evidence, line->at);
        line->source = read_line(root, line->at);
    }
    return lines;
}

/* In the whole percent that reports show, so that a smaller difference leaves the order alone. */
static double gain_percent(const struct hot_line *line)
{
    return line->speedup_if_free > 1 ? round(100 * (line->speedup_if_free - 1)) : 0;
}

static int largest_gain_first(const void *a, const void *b)
{
    double first = gain_percent(a), second = gain_percent(b);

    return first != second ? (first < second) - (first > second) : hottest_first(a, b);
}

void hot_lines_rank(GArray *lines, double time_us, guint most)
{
    if (!lines)
        return;
    g_array_sort(lines, largest_gain_first);
    g_array_set_size(lines, MIN(lines->len, most));
    for (guint count = lines->len; count > 1; count--) {
        const struct hot_line *last = AT(lines, struct hot_line, count - 1);

        if (gain_percent(last) > 0 || last->heat_us >= NEGLIGIBLE * time_us)
            break;
        g_array_set_size(lines, count - 1);
    }
}
