/* The file is the steps as they lie in memory. */
#include "simulator/replay/trace.h"

#include "base/error.h"
#include "simulator/replay/replay.h"

#include <string.h>

struct trace {
    GArray *steps;
};

/* How many steps from `first` on leave a core to itself, and so take the same time wherever they
 * run in a launch. */
static size_t own_steps(const struct step *first, const struct step *end)
{
    const struct step *step = first;

    while (step < end && step->kind >= STEP_TRAFFIC && step->kind < STEP_SIGNAL)
        step++;
    return (size_t)(step - first);
}

/* Most cores of a launch do the same, and need to be replayed only once. */
static void add_steps(GArray *steps, const struct step *step, const struct step *end)
{
    static const struct step repeat = {.kind = STEP_BLOCK_REPEAT, .site = NO_SITE};
    const struct step *last = NULL; /* the steps of the block that has just ended */
    size_t last_count = 0;

    while (step < end) {
        bool begins_block = step->kind == STEP_BLOCK;

        g_array_append_vals(steps, step++, 1);

        size_t count = own_steps(step, end);
        bool is_whole = begins_block && step + count < end && step[count].kind == STEP_BLOCK_END;

        if (is_whole && last && count == last_count &&
            memcmp(step, last, count * sizeof *step) == 0)
            g_array_append_val(steps, repeat);
        else
            g_array_append_vals(steps, step, (guint)count);
        last = is_whole ? step : NULL;
        last_count = count;
        step += count;
        if (is_whole)
            g_array_append_vals(steps, step++, 1);
    }
}

struct trace *trace_load(const char *path, GError **err)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);

    if (!file || g_mapped_file_get_length(file) % sizeof(struct step)) {
        (void)fail(err, STATUS_ENVIRONMENT, "cannot read the trace %s: %s", path,
                   file ? "it is cut short; is the disk full?" : error->message);
        return NULL;
    }

    struct trace *trace = g_new(struct trace, 1);
    const struct step *steps = (const void *)g_mapped_file_get_contents(file);

    trace->steps = g_array_new(false, false, sizeof *steps);
    if (steps)
        add_steps(trace->steps, steps, steps + g_mapped_file_get_length(file) / sizeof *steps);
    return trace;
}

void trace_free(struct trace *trace)
{
    if (trace)
        g_array_unref(trace->steps);
    g_free(trace);
}

double trace_time_us(const struct trace *trace, const struct chip *chip)
{
    g_autoptr(Replay) replay = replay_new(chip, PIPE_COUNT);

    replay_steps(replay, (const void *)trace->steps->data, trace->steps->len);
    return replay_time_us(replay);
}
