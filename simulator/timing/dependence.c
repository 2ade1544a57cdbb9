/* Each pipe remembers the UB ranges of its latest instructions. */
#include "simulator/timing/dependence.h"

#include "simulator/observe/spans.h"
#include "simulator/replay/step.h"

/* An instruction has at least one access, so a step can name any that is remembered. A vector call
 * that is further back than the window has its result, however short those after it are. */
enum { RECENT_ACCESSES = STEP_BACK_LIMIT, VECTOR_WINDOW = 12 };

struct access {
    uint64_t start;
    uint64_t end;
    uint64_t instruction; /* counted from 1 */
    bool is_write;
};

struct history {
    uint64_t instructions;
    uint64_t awaited; /* the scalar unit has waited for this many */
    uint64_t count;
    struct access accesses[RECENT_ACCESSES];
};

static struct seat {
    struct history pipes[PIPE_COUNT];
    uint64_t vector_barrier; /* the vector calls before the last one */
} seats[SEAT_LIMIT], *seat;

void dependence_resume_block(int number)
{
    seat = &seats[number];
}

void dependence_begin_block(int number)
{
    dependence_resume_block(number);
    seat->vector_barrier = 0;
    for (struct history *pipe = seat->pipes; pipe < seat->pipes + PIPE_COUNT; pipe++)
        pipe->instructions = pipe->awaited = pipe->count = 0;
}

static void remember(struct history *history, const struct span *span)
{
    uint64_t count = history->count++;
    struct access *slot = &history->accesses[count % RECENT_ACCESSES];

    /* The oldest joins the next, so that no wait is lost. */
    if (count >= RECENT_ACCESSES && slot->instruction > history->awaited) {
        struct access *next = &history->accesses[(count + 1) % RECENT_ACCESSES];

        next->start = MIN(next->start, slot->start);
        next->end = MAX(next->end, slot->end);
        next->is_write |= slot->is_write;
    }
    *slot = (struct access){span->address, span_end(span), history->instructions, span->is_write};
}

/* The latest instruction above `after` that `span` depends on, or 0. Those later than that narrow
 * `clear`. */
static uint64_t latest_conflict(const struct history *history, const struct span *span,
                                uint64_t after, struct window *clear)
{
    uint64_t end = span_end(span);

    for (uint64_t back = 1; back <= MIN(history->count, RECENT_ACCESSES); back++) {
        const struct access *access = &history->accesses[(history->count - back) % RECENT_ACCESSES];

        if (access->instruction <= after)
            break;
        if (!access->is_write && !span->is_write)
            continue;
        if (access->end <= span->address)
            clear->start = MAX(clear->start, access->end);
        else if (access->start >= end)
            clear->end = MIN(clear->end, access->start);
        else
            return access->instruction;
    }
    return 0;
}

static int distance(const struct history *history, uint64_t instruction)
{
    return instruction ? (int)MIN(history->instructions + 1 - instruction, STEP_BACK_LIMIT) : 0;
}

static int vector_dependence(const struct event *call)
{
    const struct history *history = &seat->pipes[PIPE_VECTOR];
    uint64_t done = history->instructions - MIN(history->instructions, VECTOR_WINDOW);
    uint64_t latest = 0;
    struct window unused = {0};

    done = MAX(done, seat->vector_barrier);
    for (int i = 0; i < call->span_count && MAX(done, latest) < history->instructions; i++) {
        uint64_t found = latest_conflict(history, &call->spans[i], MAX(done, latest), &unused);

        latest = MAX(latest, found);
    }
    return distance(history, latest);
}

int dependence_add(const struct event *instruction)
{
    struct history *history = &seat->pipes[instruction->pipe];
    int back = instruction->pipe == PIPE_VECTOR ? vector_dependence(instruction) : 0;

    history->instructions++;
    for (int i = 0; i < instruction->span_count; i++)
        if (instruction->spans[i].space == SPACE_UB)
            remember(history, &instruction->spans[i]);
    return back;
}

int dependence_across(const struct event *instruction, enum pipe pipe, bool writes)
{
    const struct history *history = &seat->pipes[pipe];
    uint64_t latest = 0;
    struct window unused = {0};

    for (int i = 0; i < instruction->span_count; i++) {
        const struct span *span = &instruction->spans[i];
        uint64_t found = span->space == SPACE_UB && span->is_write == writes
                             ? latest_conflict(history, span, latest, &unused)
                             : 0;

        latest = MAX(latest, found);
    }
    return distance(history, latest);
}

void dependence_barrier(enum pipe pipe)
{
    if (pipe == PIPE_VECTOR || pipe == PIPE_COUNT)
        seat->vector_barrier = seat->pipes[PIPE_VECTOR].instructions;
    for (int i = 0; i < PIPE_COUNT && pipe == PIPE_COUNT; i++)
        seat->pipes[i].awaited = seat->pipes[i].instructions;
}

int dependence_of_element(const struct span *element, enum pipe pipe, struct window *clear)
{
    struct history *history = &seat->pipes[pipe];
    uint64_t latest = latest_conflict(history, element, history->awaited, clear);

    history->awaited = MAX(history->awaited, latest);
    return distance(history, latest);
}
