/* The vendor's compiler makes a vector call wait for earlier ones whose memory it shares, and the
 * scalar unit wait for any pipe whose memory it shares. To find those waits, each pipe remembers
 * the UB ranges of its latest instructions. They are charged even with the compiler's option off,
 * since a correct kernel then has its own flags in the same places. */
#include "simulator/timing/replay.h"

#include "simulator/observe/flag_order.h"
#include "simulator/observe/spans.h"

enum { RECENT_ACCESSES = 64 };

struct access {
    uint64_t start;
    uint64_t end;
    bool is_write;
    double done;
};

struct core {
    struct pipe_time lanes[PIPE_COUNT]; /* the scalar unit's `free` is the time of the next issue */
    double all_done;                    /* the latest `done` */
    struct flag_order flags;
};

/* A new block need not clear more than `core`. */
static struct seat {
    struct core core;
    struct access accesses[PIPE_COUNT][RECENT_ACCESSES];
    double flag_times[FLAG_SLOTS];
} * seat;

static const struct chip *chip;
static struct core *core;
struct pipe_time *scalar_lane;

#define MODEL(name) (chip->model[MODEL_##name].value)

void replay_resume(int number)
{
    static struct seat *seats[SEAT_LIMIT];

    if (!seats[number])
        seats[number] = g_new(struct seat, 1);
    seat = seats[number];
    core = &seat->core;
    scalar_lane = &core->lanes[PIPE_SCALAR];
}

void replay_begin(const struct chip *on, int number)
{
    chip = on;
    replay_resume(number);
    *core = (struct core){0};
}

struct block_time replay_end(void)
{
    struct block_time time = {.cycles = MAX(core->all_done, scalar_lane->free)};

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        time.pipe_cycles[pipe] = core->lanes[pipe].working;
    return time;
}

static void remember(enum pipe pipe, const struct span *span, double done)
{
    uint64_t count = core->lanes[pipe].access_count++;
    struct access *slot = &seat->accesses[pipe][count % RECENT_ACCESSES];

    if (count >= RECENT_ACCESSES) { /* the oldest joins the next, so that no wait is lost */
        struct access *next = &seat->accesses[pipe][(count + 1) % RECENT_ACCESSES];

        next->start = MIN(next->start, slot->start);
        next->end = MAX(next->end, slot->end);
        next->is_write |= slot->is_write;
    }
    *slot = (struct access){span->address, span_end(span), span->is_write, done};
}

/* Whether `span` depends on an instruction of `pipe` that is done later than `after`. */
static bool depends(const struct span *span, enum pipe pipe, double after)
{
    uint64_t count = core->lanes[pipe].access_count;
    uint64_t end = span_end(span);

    for (uint64_t back = 1; back <= MIN(count, RECENT_ACCESSES); back++) {
        const struct access *access = &seat->accesses[pipe][(count - back) % RECENT_ACCESSES];

        if (access->done <= after)
            break;
        if (access->start < end && span->address < access->end &&
            (access->is_write || span->is_write))
            return true;
    }
    return false;
}

double replay_instruction(const struct event *event, double busy, double latency)
{
    struct pipe_time *lane = &core->lanes[event->pipe];

    replay_scalar(MODEL(CALL_CYCLES));

    double start = MAX(scalar_lane->free, lane->free);

    if (event->pipe == PIPE_VECTOR)
        for (int i = 0; i < event->span_count; i++)
            if (depends(&event->spans[i], PIPE_VECTOR, start))
                start = lane->done;

    double done = MAX(lane->done, start + busy + latency);
    double working = done - MAX(start, lane->done);

    lane->free = start + busy;
    lane->done = done;
    lane->working += working;
    core->all_done = MAX(core->all_done, done);
    for (int i = 0; i < event->span_count; i++)
        if (event->spans[i].space == SPACE_UB)
            remember(event->pipe, &event->spans[i], done);
    return working;
}

/* The scalar unit idles until `ready`; the read-back after that counts as its work. */
static double read_back(double ready)
{
    double resumed = ready + MODEL(READ_BACK_CYCLES);

    if (resumed <= scalar_lane->free)
        return 0;
    scalar_lane->free = MAX(scalar_lane->free, ready);
    return replay_scalar(resumed - scalar_lane->free);
}

/* When everything that was given to `pipe`, waits included, is behind it. */
static double drained(enum pipe pipe)
{
    return MAX(core->lanes[pipe].free, core->lanes[pipe].done);
}

G_GNUC_NO_INLINE static double wait_for_results(const struct span *span, double settled)
{
    double working = 0;

    for (int pipe = PIPE_VECTOR; pipe < PIPE_COUNT; pipe++)
        if (depends(span, pipe, settled))
            working += read_back(drained(pipe));
    return working;
}

double replay_scalar_ub(const struct span *span)
{
    double settled = scalar_lane->free - MODEL(READ_BACK_CYCLES);
    double working = core->all_done > settled ? wait_for_results(span, settled) : 0;

    return working + replay_scalar(MODEL(SCALAR_UB_CYCLES));
}

static double hold_until(enum pipe pipe, double time)
{
    if (pipe == PIPE_SCALAR)
        return read_back(time);
    core->lanes[pipe].free = MAX(core->lanes[pipe].free, time);
    return 0;
}

double replay_done(enum pipe pipe)
{
    return MAX(drained(pipe), scalar_lane->free);
}

void replay_idle_until(double time)
{
    scalar_lane->free = MAX(scalar_lane->free, time);
}

double replay_sync(const struct event *event)
{
    if (event->kind == EVENT_SET_FLAG) {
        int slot = flag_order_set(&core->flags, event);

        if (slot >= 0)
            seat->flag_times[slot] = replay_done(event->pipe);
        return 0;
    }
    if (event->kind == EVENT_WAIT_FLAG) {
        int slot = flag_order_wait(&core->flags, event);

        return slot >= 0 ? hold_until(event->to_pipe, seat->flag_times[slot]) : 0;
    }
    if (event->pipe == PIPE_COUNT)
        return read_back(MAX(core->all_done, scalar_lane->free));
    return event->pipe == PIPE_SCALAR ? 0 : hold_until(event->pipe, drained(event->pipe));
}
