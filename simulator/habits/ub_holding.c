/* Notes a FreeTensor that comes late. Its flag is set once the vector unit has done all that it was
 * given before, so the next load into that slot also waits for calls that have no use for it. */
#include "simulator/habits/watchers.h"

#include "simulator/observe/spans.h"

#include <string.h>

enum { SLOTS = 64 }; /* all that the device allows */

/* Of the vector work between DeQue and FreeTensor, the part after the last use that makes a habit.
 */
#define LATE_SHARE 0.25

/* One that DeQue has handed out. */
struct slot {
    struct span place;
    double taken; /* the core's `work` at that time, and at the last use */
    double used;
    struct optim_site last_use; /* by a vector call */
};

struct core {
    double work; /* the cycles of its vector calls so far */
    int count;
    struct slot slots[SLOTS];
};

static const struct chip *chip;
static struct core *seats[SEAT_LIMIT], *core;

static void begin(const struct chip *model)
{
    chip = model;
}

static void use(const struct span *span, const struct optim_site *vector_call)
{
    for (struct slot *slot = core->slots; slot < core->slots + core->count; slot++) {
        if (!spans_meet(&slot->place, span))
            continue;
        slot->used = core->work;
        if (vector_call)
            slot->last_use = *vector_call;
    }
}

static void touch(const struct span *element)
{
    use(element, NULL);
}

static void add_instruction(const struct event *event, const struct step *step)
{
    bool is_vector = step->kind == STEP_VECTOR;

    if (is_vector)
        core->work += cycles_busy(vector_work_cycles(&step->vector, chip));
    for (int i = 0; i < event->span_count; i++)
        use(&event->spans[i], is_vector ? &event->site : NULL);
}

static void judge_release(const struct event *event, const struct slot *slot)
{
    if (slot->last_use.line && core->work - slot->used >= LATE_SHARE * (core->work - slot->taken))
        habits_note((struct habit){.kind = HABIT_HELD,
                                   .at = habits_place(event->site),
                                   .other = habits_place(slot->last_use),
                                   .calls = 1,
                                   .bytes = (int64_t)slot->place.bytes});
}

static void add_queue_call(const struct event *event)
{
    for (struct slot *slot = core->slots; slot < core->slots + core->count; slot++) {
        if (slot->place.address != event->spans[0].address)
            continue;
        if (strcmp(event->api, "FreeTensor") == 0)
            judge_release(event, slot);
        *slot = core->slots[--core->count];
        break;
    }
    if (strcmp(event->api, "DeQue") == 0 && core->count < SLOTS)
        core->slots[core->count++] = (struct slot){event->spans[0], core->work, core->work, {0}};
}

static void observe(const struct event *event, const struct step *step)
{
    switch (event->kind) {
    case EVENT_BLOCK_BEGIN:
        if (!seats[event->seat])
            seats[event->seat] = g_new0(struct core, 1);
        seats[event->seat]->count = 0;
        G_GNUC_FALLTHROUGH;
    case EVENT_BLOCK_RESUME:
        core = seats[event->seat];
        break;
    case EVENT_PIPE_INIT:
        core->count = 0;
        break;
    case EVENT_QUEUE_CALL:
        add_queue_call(event);
        break;
    case EVENT_INSTRUCTION:
        add_instruction(event, step);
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

const struct watcher holding_watcher = {
    .begin = begin, .observe = observe, .touch = touch, .end = end};
