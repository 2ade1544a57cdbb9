/* Sites are found by the pointers in an event, which is quick. One place can come with several
 * pointers to its file's name, so behind that table stands a list by interned names. */
#include "simulator/timing/sites.h"

#include "simulator/observe/address_map.h"
#include "simulator/observe/spans.h"

#include <string.h>

enum { SHORTCUTS = 2048 };

struct site {
    struct site_stats stats;
    int number;
    double stall_us[PIPE_COUNT]; /* by the pipe that it waited for */
    double cycles;               /* this and the next are not yet settled */
    double stall_cycles[PIPE_COUNT];
};

struct shortcut {
    const char *file;
    const char *api;
    int line;
    enum site_kind kind;
    struct site *site; /* NULL if it is free */
};

/* Copies that one site made with nothing between them. */
struct copy_run {
    const struct site *site;
    uint64_t bytes;
    uint64_t addresses[2]; /* of the last one */
    uint64_t steps[2];
    bool has_steps;
};

static GPtrArray *sites;
static struct shortcut shortcuts[SHORTCUTS]; /* open addressing, at most half full */
static int shortcut_count;
static struct copy_run run;
static int64_t gm_bytes[2]; /* read, and written */

static void clear_shortcuts(void)
{
    memset(shortcuts, 0, sizeof(shortcuts));
    shortcut_count = 0;
}

void sites_clear(void)
{
    g_clear_pointer(&sites, g_ptr_array_unref);
    clear_shortcuts();
    gm_bytes[false] = gm_bytes[true] = 0;
    run.site = NULL;
}

static int compare_sites(const void *left, const void *right)
{
    const struct site_stats *a = left;
    const struct site_stats *b = right;

    if (a->at.file != b->at.file)
        return g_strcmp0(a->at.file, b->at.file);
    if (a->at.line != b->at.line)
        return a->at.line < b->at.line ? -1 : 1;
    return a->api != b->api ? g_strcmp0(a->api, b->api) : (int)a->kind - (int)b->kind;
}

static struct site *find_by_name(const struct event *event, enum site_kind kind)
{
    struct site wanted = {.stats = {.at = {intern(event->site.file), event->site.line},
                                    .api = intern(event->api),
                                    .kind = kind,
                                    .dtype = event->dtype}};

    if (!sites)
        sites = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < sites->len; i++)
        if (compare_sites(sites->pdata[i], &wanted.stats) == 0)
            return sites->pdata[i];
    wanted.number = (int)sites->len;
    g_ptr_array_add(sites, g_memdup2(&wanted, sizeof(wanted)));
    return sites->pdata[sites->len - 1];
}

static inline struct shortcut *shortcut_for(const struct event *event, enum site_kind kind)
{
    for (size_t i = address_mix((uintptr_t)event->api * 1024 + (size_t)event->site.line);; i++) {
        struct shortcut *entry = &shortcuts[i % SHORTCUTS];

        if (!entry->site || (entry->line == event->site.line && entry->api == event->api &&
                             entry->file == event->site.file && entry->kind == kind))
            return entry;
    }
}

G_GNUC_NO_INLINE static struct site *add_shortcut(const struct event *event, enum site_kind kind)
{
    struct site *site = find_by_name(event, kind);

    if (shortcut_count == SHORTCUTS / 2)
        clear_shortcuts();
    shortcut_count++;
    *shortcut_for(event, kind) =
        (struct shortcut){event->site.file, event->api, event->site.line, kind, site};
    return site;
}

static struct site *site_of(const struct event *event, enum site_kind kind)
{
    struct site *site = shortcut_for(event, kind)->site;

    return G_LIKELY(site) ? site : add_shortcut(event, kind);
}

int sites_find(const struct event *event, enum site_kind kind)
{
    return site_of(event, kind)->number;
}

const struct site_stats *sites_at(int site)
{
    return &((const struct site *)sites->pdata[site])->stats;
}

static void count_calls(struct site *site, int64_t calls, uint64_t bytes)
{
    site->stats.calls += calls;
    site->stats.bytes += calls * (int64_t)bytes;
    site->stats.max_bytes = MAX(site->stats.max_bytes, (int64_t)bytes);
}

/* The second copy of a run sets the steps, which the later ones have to keep. */
static bool continues_run(const struct site *site, const struct event *event, uint64_t bytes)
{
    bool follows = run.site == site && run.bytes == bytes;
    bool is_steady = follows;

    for (int i = 0; i < 2; i++) {
        uint64_t step = event->spans[i].address - run.addresses[i];

        is_steady &= !run.has_steps || step == run.steps[i];
        run.addresses[i] = event->spans[i].address;
        run.steps[i] = step;
    }
    run.site = site;
    run.bytes = bytes;
    run.has_steps = follows;
    return is_steady;
}

/* What a copy moves to or from GM, or else the widest operand. */
static const struct span *measured_span(const struct event *event, enum site_kind kind)
{
    const struct span *widest = &event->spans[0];

    if (kind == SITE_COPY_IN || kind == SITE_COPY_OUT)
        return span_in(event, SPACE_GM);
    for (int i = 1; i < event->span_count; i++)
        if (span_bytes(&event->spans[i]) > span_bytes(widest))
            widest = &event->spans[i];
    return widest;
}

int sites_count(const struct event *event, enum site_kind kind)
{
    const struct span *span = measured_span(event, kind);
    uint64_t bytes = kind == SITE_SYNC || !event->span_count ? 0 : span_bytes(span);
    struct site *site = site_of(event, kind);

    count_calls(site, 1, bytes);
    site->stats.max_repeat = MAX(site->stats.max_repeat, event->asked_repeats);
    if (kind != SITE_COPY_IN && kind != SITE_COPY_OUT && kind != SITE_COPY_LOCAL) {
        run.site = NULL;
        return site->number;
    }
    if (kind != SITE_COPY_LOCAL)
        gm_bytes[span->is_write] += (int64_t)bytes;
    site->stats.bursts += bytes ? (int64_t)span->count : 0;
    site->stats.truncated_calls += event->truncated;
    site->stats.stepped_calls += continues_run(site, event, bytes);
    return site->number;
}

void sites_count_elements(int site, const struct event *event, int64_t calls, uint64_t bytes)
{
    count_calls(sites->pdata[site], calls, bytes);
    if (event->spans[0].space == SPACE_GM)
        gm_bytes[event->spans[0].is_write] += calls * (int64_t)bytes;
    run.site = NULL;
}

void sites_begin_block(void)
{
    run.site = NULL;
}

void sites_charge(int number, const struct effect *effect)
{
    struct site *site = sites->pdata[number];

    site->cycles += effect->end - effect->start;
    site->stall_cycles[effect->stalled_on] += effect->stall;
}

void sites_settle(double us_per_cycle)
{
    for (guint i = 0; i < LENGTH(sites); i++) {
        struct site *site = sites->pdata[i];

        site->stats.busy_us += site->cycles * us_per_cycle;
        site->cycles = 0;
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
            site->stall_us[pipe] += site->stall_cycles[pipe] * us_per_cycle;
            site->stall_cycles[pipe] = 0;
        }
    }
}

void sites_end(struct evidence *evidence)
{
    for (guint i = 0; i < LENGTH(sites); i++) {
        const struct site *site = sites->pdata[i];
        struct site_stats *stats = APPEND(&evidence->sites, &site->stats);

        for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++) {
            stats->stall_us += site->stall_us[pipe];
            if (site->stall_us[pipe] > site->stall_us[stats->stalled_on])
                stats->stalled_on = pipe;
        }
    }
    if (evidence->sites)
        g_array_sort(evidence->sites, compare_sites);
    evidence->gm_read_bytes = gm_bytes[false];
    evidence->gm_written_bytes = gm_bytes[true];
    sites_clear();
}
