/* Happens-before, with a vector clock for each pipe.
 *
 * A pipe's clock says how many instructions of every pipe are certain to be done before its next
 * one starts. Flags and barriers pass clocks on. An instruction also inherits the scalar unit's,
 * which issued it. A pipe does not wait for itself: two copies on one pipe may overtake each other.
 * Two such loads into the same UB are a fault once something reads what they leave.
 *
 * Unless its option is off, the vendor's compiler orders vector calls among themselves and the
 * scalar unit against everything. Such a wait is no fault, and what it orders counts as ordered. */
#include "simulator/faults/hazards.h"

#include "simulator/faults/conflict.h"
#include "simulator/faults/ub_shadow.h"
#include "simulator/observe/flag_order.h"
#include "simulator/observe/spans.h"

enum {
    RECENT_COPIES = 256, /* an older copy on the same core is taken to be done */
};

struct clock {
    uint64_t done[PIPE_COUNT];
};

/* The GM side of a copy. */
struct gm_copy {
    uint64_t end;
    struct span runs;
    struct actor actor;
    bool whole_blocks;
};

struct core {
    int block;
    bool auto_sync_off;
    struct clock issued;
    struct clock clocks[PIPE_COUNT];
    struct clock signalled; /* to other cores */
    struct flag_order flags;
};

/* A new block need not clear more than `core`. */
static struct seat {
    struct core core;
    struct clock flag_clocks[FLAG_SLOTS];
    struct gm_copy loads[RECENT_COPIES]; /* by serial */
    struct gm_copy stores[RECENT_COPIES];
} * seat;

static struct core *core;

struct safe_window safe_windows[2][SAFE_WINDOWS];
uint64_t safe_epoch;

void hazards_run_block(const struct event *event, bool auto_sync_off)
{
    static struct seat *seats[SEAT_LIMIT];

    if (!seats[event->seat])
        seats[event->seat] = g_new(struct seat, 1);
    seat = seats[event->seat];
    core = &seat->core;
    ub_shadow_use(event->seat);
    safe_epoch++;
    if (event->kind == EVENT_BLOCK_BEGIN) {
        *core = (struct core){.block = (int)event->number, .auto_sync_off = auto_sync_off};
        ub_shadow_clear();
    }
}

static inline void join(struct clock *into, const struct clock *from)
{
#pragma GCC unroll 4
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        into->done[pipe] = MAX(into->done[pipe], from->done[pipe]);
}

/* What is certain once `pipe` has finished all that it was given. */
static inline struct clock drained(enum pipe pipe)
{
    const struct clock *own = &core->clocks[pipe], *scalar = &core->clocks[PIPE_SCALAR];
    struct clock clock;

#pragma GCC unroll 4
    for (enum pipe other = 0; other < PIPE_COUNT; other++)
        clock.done[other] =
            other == pipe ? core->issued.done[other] : MAX(own->done[other], scalar->done[other]);
    return clock;
}

static void wait_for(enum pipe waiter, enum pipe pipe)
{
    struct clock clock = drained(pipe);

    join(&core->clocks[waiter], &clock);
}

bool hazards_stores_are_done(enum pipe pipe)
{
    return drained(pipe).done[PIPE_STORE] == core->issued.done[PIPE_STORE];
}

void hazards_sync(const struct event *event)
{
    if (event->kind == EVENT_SET_FLAG) {
        int slot = flag_order_set(&core->flags, event);

        if (slot >= 0)
            seat->flag_clocks[slot] = drained(event->pipe);
    } else if (event->kind == EVENT_WAIT_FLAG) {
        int slot = flag_order_wait(&core->flags, event);

        if (slot >= 0)
            join(&core->clocks[event->to_pipe], &seat->flag_clocks[slot]);
    } else if (event->kind == EVENT_SIGNAL) {
        struct clock clock = drained(event->pipe);

        join(&core->signalled, &clock);
    } else if (event->kind == EVENT_AWAIT) {
        /* A core's own signal is among those that it waits for. */
        join(&core->clocks[PIPE_SCALAR], &core->signalled);
    } else if (event->pipe == PIPE_COUNT) {
        core->clocks[PIPE_SCALAR] = core->issued;
    } else {
        wait_for(event->pipe, event->pipe);
    }
}

static bool is_done_before(const struct ub_access *earlier, const struct actor *now)
{
    return earlier->serial <= core->clocks[now->pipe].done[earlier->actor.pipe];
}

static void order_after(const struct actor *now, const struct ub_access *earlier)
{
    enum pipe pipe = earlier->actor.pipe;

    if (is_done_before(earlier, now))
        return;
    /* The scalar unit keeps its own order, and the vector unit reads before it writes. */
    if (pipe == now->pipe && (pipe == PIPE_SCALAR || !earlier->actor.is_write))
        return;
    if (!core->auto_sync_off &&
        (now->pipe == PIPE_SCALAR || (now->pipe == PIPE_VECTOR && pipe == PIPE_VECTOR)))
        wait_for(now->pipe, pipe);
    else
        conflict_report(
            &(struct conflict){CONFLICT_PIPES_IN_UB, *now, earlier->actor, .block = core->block});
}

static void check_history(const struct actor *now, const struct ub_history *history,
                          struct actor *rival)
{
    const struct ub_access *write = &history->write;

    if (!now->is_write && history->rival.api)
        conflict_report(&(struct conflict){CONFLICT_PIPES_IN_UB, write->actor, history->rival,
                                           .block = core->block});
    if (now->pipe != PIPE_LOAD || write->actor.pipe != PIPE_LOAD)
        order_after(now, write);
    else if (!is_done_before(write, now))
        *rival = write->actor;
    if (now->is_write)
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            order_after(now, &history->reads[pipe]);
}

/* For a load, `rival` is set to an unfinished one that it overlaps. */
static void check_ub(const struct event *event, const struct span *span, struct actor *rival)
{
    struct actor now = actor_of(event, span);
    struct span runs = span_joined(span);

    for (uint64_t i = 0; i < runs.count; i++) {
        uint64_t at = runs.address + i * runs.pitch;

        for (uint64_t end = at + runs.bytes; at < end;)
            check_history(&now, ub_shadow_at(at, end, &at), rival);
    }
}

static void record_ub(const struct event *event, const struct span *span, uint64_t serial,
                      const struct actor *rival)
{
    struct ub_access access = {actor_of(event, span), serial};
    struct span runs = span_joined(span);

    for (uint64_t i = 0; i < runs.count; i++) {
        uint64_t start = runs.address + i * runs.pitch;

        ub_shadow_record(start, start + runs.bytes, &access, rival);
    }
}

/* The index of the first run that ends after `address`. */
static uint64_t first_run_after(const struct span *runs, uint64_t address)
{
    uint64_t first_end = runs->address + runs->bytes;

    return address < first_end ? 0 : (address - first_end) / MAX(runs->pitch, 1) + 1;
}

/* How many of the latest copies on `pipe` may still be running when `waiter` goes on. */
static uint64_t unordered_copies(enum pipe waiter, enum pipe pipe)
{
    return MIN(core->issued.done[pipe] - core->clocks[waiter].done[pipe], RECENT_COPIES);
}

void hazards_each_running_store(uint64_t start, uint64_t end, store_visitor *visit)
{
    if (!core->auto_sync_off)
        return;
    for (uint64_t back = unordered_copies(PIPE_SCALAR, PIPE_STORE); back-- > 0;) {
        const struct gm_copy *copy =
            &seat->stores[(core->issued.done[PIPE_STORE] - back) % RECENT_COPIES];
        const struct span *runs = &copy->runs;

        if (copy->end <= start)
            continue;
        for (uint64_t i = first_run_after(runs, start);
             i < runs->count && runs->address + i * runs->pitch < end; i++) {
            uint64_t run = runs->address + i * runs->pitch;

            visit(&copy->actor, MAX(start, run), MIN(end, run + runs->bytes));
        }
    }
}

/* Reports where the run of `now` at `start` meets the runs of `earlier`. */
static void check_gm_run(const struct gm_copy *now, uint64_t start, const struct gm_copy *earlier)
{
    const struct span *runs = &earlier->runs;
    const struct gm_copy *read = now->actor.is_write ? earlier : now;
    uint64_t end = start + now->runs.bytes;

    for (uint64_t i = first_run_after(runs, start);
         i < runs->count && runs->address + i * runs->pitch < end; i++) {
        uint64_t other = runs->address + i * runs->pitch;
        uint64_t from = MAX(start, other);
        uint64_t read_end = read == now ? end : other + runs->bytes;
        struct conflict conflict = {CONFLICT_PIPES_IN_GM, now->actor, earlier->actor,
                                    .block = core->block,
                                    .in_read_tail = !read->actor.is_write && read->whole_blocks &&
                                                    read_end - from < CHIP_BLOCK_BYTES};

        conflict_report_gm(&conflict, from, MIN(end, other + runs->bytes) - from);
    }
}

static void check_gm(const struct gm_copy *now, enum pipe pipe, const struct gm_copy *copies)
{
    uint64_t last = core->issued.done[pipe];
    uint64_t unordered = unordered_copies(now->actor.pipe, pipe);

    for (uint64_t back = 0; back < unordered; back++) {
        const struct gm_copy *earlier = &copies[(last - back) % RECENT_COPIES];

        if (earlier->runs.address < now->end && now->runs.address < earlier->end &&
            !(now->actor.is_atomic && earlier->actor.is_atomic))
            for (uint64_t i = 0; i < now->runs.count; i++)
                check_gm_run(now, now->runs.address + i * now->runs.pitch, earlier);
    }
}

static void use_gm(const struct event *event, const struct span *span, uint64_t serial)
{
    struct gm_copy copy = {.end = span_end(span),
                           .runs = span_joined(span),
                           .actor = actor_of(event, span),
                           .whole_blocks = span->bytes % CHIP_BLOCK_BYTES == 0};

    if (span_bytes(span) == 0)
        copy.end = 0;
    check_gm(&copy, PIPE_STORE, seat->stores);
    if (span->is_write)
        check_gm(&copy, PIPE_LOAD, seat->loads);
    (span->is_write ? seat->stores : seat->loads)[serial % RECENT_COPIES] = copy;
}

void hazards_instruction(const struct event *event)
{
    uint64_t serial = core->issued.done[event->pipe] + 1;
    struct actor rival = {0};

    safe_epoch++;
    join(&core->clocks[event->pipe], &core->clocks[PIPE_SCALAR]);
    for (int i = 0; i < event->span_count; i++)
        if (event->spans[i].space == SPACE_UB)
            check_ub(event, &event->spans[i], &rival);
        else
            use_gm(event, &event->spans[i], serial);
    /* Only now, and the destination last, so that a call in place does not meet itself. */
    for (int i = event->span_count - 1; i >= 0; i--)
        if (event->spans[i].space == SPACE_UB)
            record_ub(event, &event->spans[i], serial, &rival);
    core->issued.done[event->pipe] = serial;
}

/* A scalar read is over before anything later is issued, so it needs no record. Nor does a write,
 * where the compiler orders it. */
void hazards_check_scalar(const struct event *event, struct safe_window *window)
{
    const struct span *span = &event->spans[0];
    struct actor rival = {0};

    check_ub(event, span, &rival);
    if (span->is_write && core->auto_sync_off) {
        record_ub(event, span, ++core->issued.done[PIPE_SCALAR], &rival);
        return;
    }
    *window = (struct safe_window){.epoch = safe_epoch, .start = span->address};
    ub_shadow_at(span->address, (span->address / WINDOW_SPACING + 1) * WINDOW_SPACING,
                 &window->end);
}
