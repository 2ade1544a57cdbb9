/* Finds what each PIPE_ALL barrier is needed for: two instructions on different pipes that share
 * memory, and that no flag orders. The latest barrier between them is given the credit, and from
 * then on counts as that one flag. The scalar unit is left out, since the compiler orders it. */
#include "simulator/habits/watchers.h"

#include "simulator/observe/flag_order.h"
#include "simulator/observe/spans.h"

#include <string.h>

enum { RANGES = 32 };

/* A number of instructions of each pipe. */
struct progress {
    uint64_t of[PIPE_COUNT];
};

struct range {
    uint64_t start, end;
    uint64_t instruction; /* the latest that used it, counted from 1 */
};

/* What one pipe has read, or written, in one space. The oldest first. */
struct ranges {
    int count;
    struct range list[RANGES];
};

struct core {
    struct progress issued;
    struct progress awaited[PIPE_COUNT]; /* by each pipe, through flags */
    struct optim_site barrier;           /* the latest */
    struct progress drained;             /* by it */
    struct progress drained_awaited[PIPE_COUNT];
    struct ranges used[PIPE_COUNT][2][2]; /* by space, and by whether it was written */
    struct flag_order order;
    struct progress flags[FLAG_SLOTS]; /* last, since a new block need not clear them */
};

static struct core *seats[SEAT_LIMIT], *core;

static void join(struct progress *into, const struct progress *other)
{
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        into->of[pipe] = MAX(into->of[pipe], other->of[pipe]);
}

static void drop(struct ranges *ranges, int index)
{
    memmove(&ranges->list[index], &ranges->list[index + 1],
            (size_t)(--ranges->count - index) * sizeof *ranges->list);
}

static void remember(struct ranges *ranges, struct range range)
{
    struct range *list = ranges->list;

    for (int i = ranges->count; i-- > 0;) {
        if (list[i].start == range.start && list[i].end == range.end) {
            drop(ranges, i);
            break;
        }
    }
    /* The oldest joins the next, so that no hazard is lost. */
    if (ranges->count == RANGES) {
        list[1].start = MIN(list[0].start, list[1].start);
        list[1].end = MAX(list[0].end, list[1].end);
        drop(ranges, 0);
    }
    list[ranges->count++] = range;
}

/* Did one of the instructions above `after`, up to `last`, use a part of `span`? */
static bool was_used(const struct ranges *ranges, const struct span *span, uint64_t after,
                     uint64_t last)
{
    for (int i = ranges->count; i-- > 0 && ranges->list[i].instruction > after;) {
        const struct range *range = &ranges->list[i];

        if (range->instruction <= last && range->start < span_end(span) &&
            span->address < range->end)
            return true;
    }
    return false;
}

static bool needs_barrier(const struct event *event, enum pipe from)
{
    uint64_t after = core->awaited[event->pipe].of[from], last = core->drained.of[from];

    for (int i = 0; i < event->span_count && after < last; i++) {
        const struct span *span = &event->spans[i];
        const struct ranges *used = core->used[from][span->space];

        if (was_used(&used[true], span, after, last) ||
            (span->is_write && was_used(&used[false], span, after, last)))
            return true;
    }
    return false;
}

static void add_instruction(const struct event *event)
{
    enum pipe to = event->pipe;
    uint64_t number = ++core->issued.of[to];

    for (enum pipe from = PIPE_VECTOR; from < PIPE_COUNT; from++) {
        if (from == to || !needs_barrier(event, from))
            continue;
        habits_note((struct habit){.kind = HABIT_COVERED,
                                   .at = habits_place(core->barrier),
                                   .other = habits_place(event->site),
                                   .from = (int)from,
                                   .to = (int)to,
                                   .calls = 1});
        join(&core->awaited[to], &core->drained_awaited[from]);
        core->awaited[to].of[from] = core->drained.of[from];
    }
    for (const struct span *span = event->spans; span < event->spans + event->span_count; span++)
        if (span_bytes(span))
            remember(&core->used[to][span->space][span->is_write],
                     (struct range){span->address, span_end(span), number});
}

static void add_flag(const struct event *event)
{
    bool sets = event->kind == EVENT_SET_FLAG;
    int slot = (sets ? flag_order_set : flag_order_wait)(&core->order, event);

    if (slot < 0)
        return;
    if (sets) {
        core->flags[slot] = core->awaited[event->pipe];
        core->flags[slot].of[event->pipe] = core->issued.of[event->pipe];
        return;
    }
    /* Nothing is issued while the scalar unit waits. */
    for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        if (pipe == event->to_pipe || event->to_pipe == PIPE_SCALAR)
            join(&core->awaited[pipe], &core->flags[slot]);
}

static void observe(const struct event *event, const struct step *step)
{
    (void)step;
    switch (event->kind) {
    case EVENT_BLOCK_BEGIN:
        if (!seats[event->seat])
            seats[event->seat] = g_new(struct core, 1);
        memset(seats[event->seat], 0, offsetof(struct core, flags));
        G_GNUC_FALLTHROUGH;
    case EVENT_BLOCK_RESUME:
        core = seats[event->seat];
        break;
    case EVENT_BARRIER:
        if (event->pipe != PIPE_COUNT)
            break;
        core->barrier = event->site;
        core->drained = core->issued;
        memcpy(core->drained_awaited, core->awaited, sizeof core->awaited);
        break;
    case EVENT_SET_FLAG:
    case EVENT_WAIT_FLAG:
        add_flag(event);
        break;
    case EVENT_INSTRUCTION:
        add_instruction(event);
        break;
    default:
        break;
    }
}

static void end(void)
{
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        g_clear_pointer(&seats[seat], g_free);
}

const struct watcher barriers_watcher = {.observe = observe, .end = end};
