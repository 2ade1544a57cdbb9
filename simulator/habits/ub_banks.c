/* Notes the vector calls that conflicts between UB's banks make slower. */
#include "simulator/habits/watchers.h"

#include "simulator/observe/spans.h"

static const struct chip *chip;

static void begin(const struct chip *model)
{
    chip = model;
}

/* A slow operation hides some stalls, so not all of them cost time. */
static double lost_share(struct vector_work work)
{
    double busy = cycles_busy(vector_work_cycles(&work, chip));

    work.port_cycles -= work.bank_cycles;
    return 1 - cycles_busy(vector_work_cycles(&work, chip)) / busy;
}

static void observe(const struct event *event, const struct step *step)
{
    double share = step && step->kind == STEP_VECTOR && step->vector.bank_cycles > 0
                       ? lost_share(step->vector)
                       : 0;
    uint64_t widest = 0;

    if (share <= 0)
        return;
    for (int i = 0; i < event->span_count; i++)
        widest = MAX(widest, span_bytes(&event->spans[i]));
    habits_note((struct habit){.kind = HABIT_BANK_CONFLICT,
                               .at = habits_place(event->site),
                               .calls = 1,
                               .bytes = (int64_t)(share * (double)widest)});
}

const struct watcher banks_watcher = {.begin = begin, .observe = observe};
