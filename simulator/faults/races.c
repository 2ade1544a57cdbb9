/* An access is checked against the shares of its pages that are not ordered before it. A read looks
 * only at the list of writers, which for an input is empty. */
#include "simulator/faults/races.h"

#include "simulator/faults/hazards.h"
#include "simulator/faults/visitors.h"

/* The part of an access that lies in one page, in offsets from `base`. */
struct visit {
    struct actor actor;
    bool whole_blocks;
    struct visitors *page;
    uint64_t base;
    uint32_t start;
    uint32_t end;
    uint64_t run_end; /* an address */
};

struct race_shortcut race_shortcuts[RACE_SHORTCUTS];
uint64_t race_epoch = 1;

static GArray *polls; /* struct optim_site: reads that wait for a flag, and so race by design */

void races_clear(void)
{
    race_epoch++;
    visitors_clear();
    order_clear();
    g_clear_pointer(&polls, g_array_unref);
}

static bool is_poll(struct optim_site site)
{
    EACH (const struct optim_site, poll, polls)
        if (poll->line == site.line && poll->file == site.file)
            return true;
    return false;
}

static uint32_t line_start(uint32_t start)
{
    return start / CHIP_CACHE_LINE_BYTES * CHIP_CACHE_LINE_BYTES;
}

static uint32_t line_end(uint32_t end)
{
    return line_start(end + CHIP_CACHE_LINE_BYTES - 1);
}

/* Whether the running block has just stored these bytes itself, which was judged at the time. */
static bool is_own_data(const struct visitors *page, uint32_t start, uint32_t end)
{
    uint64_t tick = order_now(LANE_DIRECT).tick;

    for (const struct visitor *writer = page->writers; writer; writer = writer->next)
        for (const struct share *share = writer->shares; share; share = share->next)
            if (share->stamp.tick == tick && !writer->actor.is_atomic &&
                page_mask_covers(&share->mask, start, end))
                return true;
    return false;
}

/* Whether a conflict that begins at `start` lies within the last 31 B of a read in whole blocks.
 * What an earlier read did beyond this page is not looked up: the next page is judged by itself. */
static bool is_in_read_tail(const struct visit *visit, const struct visitor *other,
                            const struct share *share, uint32_t start)
{
    if (!visit->actor.is_write)
        return visit->whole_blocks && visit->run_end - (visit->base + start) < CHIP_BLOCK_BYTES;
    return !other->actor.is_write && other->whole_blocks &&
           !page_mask_covers(&share->mask, start, start + CHIP_BLOCK_BYTES);
}

/* If the cores did wait for each other, what is missing is the wait for the store itself. */
static struct conflict conflict_with(enum conflict_kind kind, const struct visit *visit,
                                     const struct visitor *other, const struct share *share)
{
    struct stamp issued = share->stamp;

    issued.lane = LANE_DIRECT;
    return (struct conflict){order_is_before(&issued) ? CONFLICT_UNFINISHED_STORE : kind,
                             visit->actor,
                             other->actor,
                             order_now(LANE_DIRECT).block,
                             share->stamp.block,
                             false};
}

static bool check_bytes(const struct visit *visit, const struct visitor *other,
                        const struct share *share)
{
    bool met = false;

    if ((visit->actor.is_atomic && other->actor.is_atomic) ||
        (!other->actor.is_write && is_poll(other->actor.site)))
        return false;
    for (uint32_t start = visit->start, end = visit->end;
         page_mask_find(&share->mask, &start, &end); start = end, end = visit->end) {
        struct conflict conflict = conflict_with(CONFLICT_CORES, visit, other, share);

        met = true;
        if (!visit->actor.is_write && is_own_data(visit->page, start, end))
            continue;
        conflict.in_read_tail = is_in_read_tail(visit, other, share, start);
        conflict_report_gm(&conflict, visit->base + start, end - start);
    }
    return met;
}

static bool check_lines(const struct visit *visit, const struct visitor *other,
                        const struct share *share)
{
    uint32_t start = line_start(visit->start);
    uint32_t end = line_end(visit->end);

    if ((!visit->actor.is_cached && !other->actor.is_cached) ||
        !page_mask_find(&share->mask, &start, &end))
        return false;

    struct conflict conflict = conflict_with(CONFLICT_CACHE_LINE, visit, other, share);

    conflict_report(&conflict);
    return true;
}

static bool check_overlap(const struct visit *visit, const struct visitor *other,
                          const struct share *share)
{
    uint32_t start = visit->start;
    uint32_t end = visit->end;

    (void)other;
    return page_mask_find(&share->mask, &start, &end);
}

typedef bool check_function(const struct visit *, const struct visitor *, const struct share *);

/* Checks the visit against what other blocks did, and says whether it met any of that. */
static inline bool check_others(const struct visit *visit, const struct visitor *list,
                                check_function *check)
{
    bool met = false;

    for (const struct visitor *other = list; other; other = other->next)
        for (const struct share *share = other->shares; share; share = share->next)
            if (share->mask.start < line_end(visit->end) &&
                line_start(visit->start) < share->mask.end && !order_is_before(&share->stamp))
                met |= check(visit, other, share);
    return met;
}

static struct page_mask *check_and_record(const struct visit *visit)
{
    bool met_writer = check_others(visit, visit->page->writers, check_bytes);

    if (visit->actor.is_write) {
        check_others(visit, visit->page->readers, check_bytes);
        /* Cores that store the same values to the same bytes lose nothing with their lines. */
        if (!met_writer)
            check_others(visit, visit->page->writers, check_lines);
    }

    struct page_mask *mask = visitors_enter(visit->page, &visit->actor, visit->whole_blocks);

    page_mask_add(mask, visit->start, visit->end);
    return mask;
}

static struct page_mask *catch_up(const struct visit *visit)
{
    if (check_others(visit, visit->page->writers, check_overlap))
        order_catch_up();
    return NULL;
}

/* Hands the span to `act` a page at a time, and yields what that did last. */
static inline struct page_mask *visit_span(const struct event *event, const struct span *span,
                                           struct page_mask *(*act)(const struct visit *))
{
    struct span runs = span_joined(span);
    struct visit visit = {.actor = actor_of(event, span),
                          .whole_blocks = event->kind == EVENT_INSTRUCTION &&
                                          span->bytes % CHIP_BLOCK_BYTES == 0};
    struct page_mask *mask = NULL;

    for (uint64_t i = 0; i < runs.count; i++) {
        uint64_t start = runs.address + i * runs.pitch;

        visit.run_end = start + runs.bytes;
        for (visit.base = start / PAGE_BYTES * PAGE_BYTES; visit.base < visit.run_end;
             visit.base += PAGE_BYTES) {
            visit.page = visitors_at(visit.base);
            visit.start = (uint32_t)(MAX(start, visit.base) - visit.base);
            visit.end = (uint32_t)MIN(visit.run_end - visit.base, PAGE_BYTES);
            mask = act(&visit);
        }
    }
    return mask;
}

void races_copy(const struct event *event, const struct span *span)
{
    visit_span(event, span, check_and_record);
}

void races_follow(const struct event *event)
{
    switch (event->kind) {
    case EVENT_LAUNCH_BEGIN:
        order_begin_launch((int)event->number);
        break;
    case EVENT_BLOCK_END:
        visitors_end_block();
        G_GNUC_FALLTHROUGH;
    case EVENT_BLOCK_BEGIN:
    case EVENT_BLOCK_RESUME:
        order_follow(event);
        break;
    case EVENT_SIGNAL:
        order_signal(event, hazards_stores_are_done(event->pipe));
        break;
    case EVENT_AWAIT:
        order_await(event);
        break;
    case EVENT_POLL:
        if (!is_poll(event->site))
            APPEND(&polls, &event->site);
        visit_span(event, &event->spans[0], catch_up);
        break;
    case EVENT_CACHE_CLEAN:
        if (event->span_count)
            visitors_clean_line(event->spans[0].address);
        else
            visitors_clean_all();
        break;
    default:
        return;
    }
    race_epoch++;
}

/* Narrows the shortcut to the side of the mask's lines on which `address` lies. */
static void steer_clear(struct race_shortcut *shortcut, const struct page_mask *mask,
                        uint64_t address)
{
    uint64_t base = address / PAGE_BYTES * PAGE_BYTES;
    uint64_t start = base + line_start(mask->start);

    if (address < start)
        shortcut->end = MIN(shortcut->end, start);
    else
        shortcut->start = MAX(shortcut->start, base + line_end(mask->end));
}

static void steer_clear_of_others(struct race_shortcut *shortcut, const struct visitor *list,
                                  uint64_t address)
{
    for (const struct visitor *other = list; other; other = other->next)
        for (const struct share *share = other->shares; share; share = share->next)
            if (!order_is_before(&share->stamp))
                steer_clear(shortcut, &share->mask, address);
}

void races_check_scalar(const struct event *event, struct race_shortcut *shortcut)
{
    const struct span *span = &event->spans[0];
    uint64_t last = span->address + span->bytes - 1;
    uint64_t base = last / PAGE_BYTES * PAGE_BYTES;
    struct page_mask *mask = visit_span(event, span, check_and_record);
    const struct visitors *page = visitors_at(last);

    *shortcut = (struct race_shortcut){event, race_epoch, base, base + PAGE_BYTES, mask};
    steer_clear_of_others(shortcut, page->writers, last);
    if (span->is_write)
        steer_clear_of_others(shortcut, page->readers, last);
}
