/* Habits in GM. Each 512 B line remembers who used it last; what L2 held and where cores met comes
 * from the timing model's step. */
#include "simulator/habits/habits.h"
#include "simulator/observe/address_map.h"
#include "simulator/observe/gm_lines.h"
#include "simulator/observe/spans.h"
#include "simulator/timing/sites.h"

/* The masks have a bit for each 32 B. Sites are counted from 1, so that 0 is none. */
struct line {
    uint32_t owner;     /* the block that used it last */
    uint32_t stored_at; /* that block's `stored_blocks` before its last store here */
    uint16_t loaded;    /* by that block, and not overwritten since */
    uint16_t stored;    /* by that block */
    uint16_t used;      /* by anyone */
    uint16_t cached;    /* loaded through L2 by anyone, and not overwritten since */
    uint16_t once;      /* loaded by `once_site`, as long as no byte of the line was used twice */
    uint16_t once_site; /* SPOILED after that */
    uint16_t load_site, store_site;
};
enum { SPOILED = UINT16_MAX };

struct block {
    uint32_t serial;        /* among all of the call's, from 1; 0 is the host */
    uint32_t stored_blocks; /* of 32 B, so far */
};

/* Bytes of one copy, and the earlier site that the first of them met. */
struct meeting {
    int64_t bytes;
    uint16_t site;
};

struct visit {
    struct block *block;
    uint16_t site;
    bool is_cached;
    bool is_input;
    bool is_plain_store; /* a core's own values, and no atomic sum */
    uint32_t stored_at;
    struct meeting parked, again, cached, replaced;
};

/* One habit of a site. Adding it up here spares each copy a search of all habits. */
struct tally {
    enum habit_kind kind;
    uint16_t other;
    int64_t calls, bytes;
};

struct site_notes {
    int64_t once_bytes;
    GArray *tallies;
};

static struct {
    uint32_t kept_blocks; /* the most that a core could have kept in UB, beside what it works on */
    struct address_map lines;
    GArray *sites; /* struct site_notes */
    struct block blocks[SEAT_LIMIT];
    uint32_t serial;
    int seat;
} gm;

static void begin(const struct chip *chip)
{
    gm.kept_blocks = (uint32_t)(chip->ub_bytes / 2 / CHIP_BLOCK_BYTES);
    gm.sites = g_array_new(FALSE, TRUE, sizeof(struct site_notes));
}

static struct site_notes *notes_of(uint16_t site)
{
    return AT(gm.sites, struct site_notes, site);
}

static void count(uint16_t site, enum habit_kind kind, uint16_t other, int64_t bytes)
{
    if (bytes <= 0)
        return;
    EACH (struct tally, tally, notes_of(site)->tallies) {
        if (tally->kind == kind && tally->other == other) {
            tally->calls++;
            tally->bytes += bytes;
            return;
        }
    }
    APPEND(&notes_of(site)->tallies, (&(struct tally){kind, other, 1, bytes}));
}

static void meet(struct meeting *meeting, unsigned mask, uint16_t site)
{
    if (mask && !meeting->bytes)
        meeting->site = site;
    meeting->bytes += (int64_t)line_piece_bytes(mask);
}

static void spoil(struct line *line)
{
    if (line->once)
        notes_of(line->once_site)->once_bytes -= (int64_t)line_piece_bytes(line->once);
    line->once = 0;
    line->once_site = SPOILED;
}

/* Neighbours may share a piece that they both only touch, so `whole` ones alone count as met. */
static void load_line(struct line *line, uint16_t touched, uint16_t whole, struct visit *visit)
{
    if (line->used & whole) {
        if (visit->block->stored_blocks - line->stored_at <= gm.kept_blocks)
            meet(&visit->parked, line->stored & whole, line->store_site);
        meet(&visit->again, line->loaded & whole, line->load_site);
        meet(&visit->cached, line->cached & whole, line->load_site);
        spoil(line);
    } else if (visit->is_input && visit->is_cached &&
               (!line->once_site || line->once_site == visit->site)) {
        notes_of(visit->site)->once_bytes += (int64_t)line_piece_bytes(touched & ~line->once);
        line->once |= touched;
        line->once_site = visit->site;
    }
    line->loaded |= touched;
    line->cached = visit->is_cached ? line->cached | touched : 0;
    line->load_site = visit->site;
}

static void store_line(struct line *line, uint16_t touched, uint16_t whole, struct visit *visit)
{
    meet(&visit->replaced, line->stored & line->loaded & whole, line->store_site);
    spoil(line);
    line->loaded &= (uint16_t)~touched;
    line->cached &= (uint16_t)~touched;
    line->stored = visit->is_plain_store ? line->stored | touched : 0;
    line->stored_at = visit->stored_at;
    line->store_site = visit->site;
}

static void use_run(uint64_t start, uint64_t end, bool is_write, struct visit *visit)
{
    for (uint64_t base = start - start % GM_LINE_BYTES; base < end; base += GM_LINE_BYTES) {
        struct line *line = address_map_at(&gm.lines, base / GM_LINE_BYTES, sizeof *line);
        uint64_t from = MAX(start, base) - base;
        uint64_t to = MIN(end - base, GM_LINE_BYTES);
        uint16_t touched = line_pieces(from, to);
        uint16_t whole = line_whole_pieces(from, to);

        if (line->owner != visit->block->serial) {
            line->owner = visit->block->serial;
            line->loaded = line->stored = 0;
        }
        if (is_write)
            store_line(line, touched, whole, visit);
        else
            load_line(line, touched, whole, visit);
        line->used |= touched;
    }
}

/* Yields the bytes of the bursts that start inside a line and leave it. One that stays inside
 * costs the same wherever it starts. */
static int64_t use_span(const struct span *span, struct visit *visit)
{
    struct span bursts = span->pitch == span->bytes ? span_joined(span) : *span;
    uint64_t unaligned = 0;

    for (uint64_t i = 0; i < bursts.count && bursts.bytes; i++) {
        uint64_t start = bursts.address + i * bursts.pitch;

        use_run(start, start + bursts.bytes, span->is_write, visit);
        if (start % GM_LINE_BYTES && start % GM_LINE_BYTES + bursts.bytes > GM_LINE_BYTES)
            unaligned += bursts.bytes;
    }
    return (int64_t)unaligned;
}

static void observe_copy(const struct event *event, const struct step *step)
{
    const struct span *span = span_in(event, SPACE_GM);
    struct block *block = &gm.blocks[gm.seat];
    uint16_t site = (uint16_t)(step->site + 1);
    struct visit visit = {.block = block,
                          .site = site,
                          .is_cached = !event->is_uncached,
                          .is_input = span->is_argument,
                          .is_plain_store = !event->is_atomic,
                          .stored_at = block->stored_blocks};

    if (site >= gm.sites->len)
        g_array_set_size(gm.sites, site + 1U);
    if (span->is_write)
        block->stored_blocks += (uint32_t)(span_bytes(span) / CHIP_BLOCK_BYTES);
    count(site, HABIT_UNALIGNED, 0, use_span(span, &visit));
    count(site, HABIT_CONTESTED, 0, (int64_t)MIN(step->copy.contested, span_bytes(span)));
    count(site, HABIT_PARKED, visit.parked.site, visit.parked.bytes);
    count(site, HABIT_READ_AGAIN, visit.again.site, visit.again.bytes);
    count(site, HABIT_REPLACED, visit.replaced.site, visit.replaced.bytes);
    if (visit.is_cached)
        count(site, HABIT_EVICTED, visit.cached.site, visit.cached.bytes - step->copy.hit);
}

/* What the host's tensor calls touch is used, and no block's own any more. */
static void observe_host(const struct event *event)
{
    for (int i = 0; i < event->span_count; i++) {
        struct span span = event->spans[i];

        span.is_write = true;
        use_span(&span, &(struct visit){.block = &(struct block){0}});
    }
}

static void observe(const struct event *event, const struct step *step)
{
    if (event->kind == EVENT_BLOCK_BEGIN)
        gm.blocks[event->seat] = (struct block){.serial = ++gm.serial};
    if (event->kind == EVENT_BLOCK_BEGIN || event->kind == EVENT_BLOCK_RESUME)
        gm.seat = event->seat;
    else if (event->kind == EVENT_HOST_WORK)
        observe_host(event);
    else if (step && step->kind == STEP_COPY && step->site + 1 < SPOILED)
        observe_copy(event, step);
}

static struct location place_of(guint site)
{
    return site ? sites_at((int)site - 1)->at : (struct location){0};
}

static void note_site(guint site, const struct site_notes *notes)
{
    const struct site_stats *stats = sites_at((int)site - 1);

    EACH (const struct tally, tally, notes->tallies)
        habits_note((struct habit){.kind = tally->kind,
                                   .at = stats->at,
                                   .other = place_of(tally->other),
                                   .calls = tally->calls,
                                   .bytes = tally->bytes});
    if (notes->once_bytes > 0)
        habits_note((struct habit){.kind = HABIT_READ_ONCE,
                                   .at = stats->at,
                                   .calls = stats->calls,
                                   .bytes = MIN(notes->once_bytes, stats->bytes)});
}

static void end(void)
{
    for (guint site = 1; site < gm.sites->len; site++) {
        note_site(site, notes_of((uint16_t)site));
        g_clear_pointer(&notes_of((uint16_t)site)->tallies, g_array_unref);
    }
    g_clear_pointer(&gm.sites, g_array_unref);
    address_map_clear(&gm.lines);
    gm.serial = 0;
    gm.seat = 0;
}

const struct watcher gm_watcher = {.begin = begin, .observe = observe, .end = end};
