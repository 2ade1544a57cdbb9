/* Sites are found by the pointers in an event, which is quick. One place can come with several
 * pointers to its file's name, so behind that table stands a list by interned names. */
#include "simulator/timing/sites.h"

#include "simulator/observe/spans.h"

#include <string.h>

enum { SHORTCUTS = 2048 };

struct site {
    struct site_stats stats;
    double cycles; /* not yet in `stats` */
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

struct scalar_tally scalar_tallies[SCALAR_TALLIES];
bool sites_saw_scalar;

static void clear_shortcuts(void)
{
    memset(shortcuts, 0, sizeof(shortcuts));
    shortcut_count = 0;
}

void sites_clear(void)
{
    g_clear_pointer(&sites, g_ptr_array_unref);
    clear_shortcuts();
    memset(scalar_tallies, 0, sizeof scalar_tallies);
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
    g_ptr_array_add(sites, g_memdup2(&wanted, sizeof(wanted)));
    return sites->pdata[sites->len - 1];
}

static inline struct shortcut *shortcut_for(const struct event *event, enum site_kind kind)
{
    for (size_t i = (size_t)event->site.line * 7 + (uintptr_t)event->api;; i++) {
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

static void count_calls(struct site *site, int64_t calls, uint64_t bytes, double cycles)
{
    site->cycles += cycles;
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

void sites_count(const struct event *event, enum site_kind kind, double cycles)
{
    const struct span *span = measured_span(event, kind);
    uint64_t bytes = kind == SITE_SYNC || !event->span_count ? 0 : span_bytes(span);
    struct site *site = site_of(event, kind);

    count_calls(site, 1, bytes, cycles);
    if (sites_saw_scalar)
        run.site = NULL;
    sites_saw_scalar = false;
    site->stats.max_repeat = MAX(site->stats.max_repeat, event->asked_repeats);
    if (kind != SITE_COPY_IN && kind != SITE_COPY_OUT && kind != SITE_COPY_LOCAL) {
        run.site = NULL;
        return;
    }
    site->stats.bursts += bytes ? (int64_t)span->count : 0;
    site->stats.truncated_calls += event->truncated;
    site->stats.stepped_calls += continues_run(site, event, bytes);
}

static void empty_tally(struct scalar_tally *tally)
{
    if (tally->event)
        count_calls(tally->site, tally->calls, tally->bytes, tally->cycles);
    tally->event = NULL;
}

void sites_begin_tally(struct scalar_tally *tally, const struct event *event, double cycles)
{
    const struct span *span = &event->spans[0];
    struct site *site = site_of(event, span->space == SPACE_GM ? SITE_SCALAR_GM : SITE_SCALAR_UB);

    empty_tally(tally);
    *tally = (struct scalar_tally){event, span->bytes, 1, cycles, site};
}

void sites_begin_block(void)
{
    run.site = NULL;
}

void sites_settle(double us_per_cycle)
{
    for (int i = 0; i < SCALAR_TALLIES; i++)
        empty_tally(&scalar_tallies[i]);
    for (guint i = 0; i < LENGTH(sites); i++) {
        struct site *site = sites->pdata[i];

        site->stats.busy_us += site->cycles * us_per_cycle;
        site->cycles = 0;
    }
}

GArray *sites_list(void)
{
    GArray *list = NULL;

    for (guint i = 0; i < LENGTH(sites); i++)
        APPEND(&list, &((const struct site *)sites->pdata[i])->stats);
    if (list)
        g_array_sort(list, compare_sites);
    return list;
}
