/* Markers decide where the trace has them: they need only the order of events on the device. The
 * profiler's Step Id rests on the host's clock, and is missing from a graph's kernels and from some
 * traces altogether. It checks the markers, and stands in where they cannot be told. A trace
 * that shows nothing but the calls needs neither. */
#include "card/calls/attribution.h"

#include "card/profiler/launches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAD_OUT = 2, NO_SAMPLE = -1 };

struct row {
    const char *kernel; /* its name and the shapes of its inputs */
    int step;
    int sample; /* over all the cases */
    int block_dim;
    struct interval ran;
    double ratios[COUNTER_COUNT];
};

static int step_of_sample(int sample)
{
    return 2 * sample + 2;
}

static void add_row(const struct launch_row *launch, void *rows)
{
    struct row row = {.kernel = internf("%s %s", launch->name, launch->shapes),
                      .step = launch->step,
                      .sample = NO_SAMPLE,
                      .block_dim = launch->block_dim,
                      .ran = launch->ran};

    memcpy(row.ratios, launch->ratios, sizeof row.ratios);
    g_array_append_val(rows, row);
}

static int by_start(const void *a, const void *b)
{
    int64_t first = ((const struct row *)a)->ran.start_ns;
    int64_t second = ((const struct row *)b)->ran.start_ns;

    return (first > second) - (first < second);
}

static const char *read_rows(const char *path, GArray *rows)
{
    struct launch_reading reading = {.visit = add_row, .data = rows};
    g_autoptr(GError) error = NULL;
    bool is_read = launches_read(path, &reading, &error);
    g_autoptr(GArray) warnings = reading.warnings;

    if (!is_read)
        return internf("the profiler's file cannot be read: %s", error->message);
    if (LENGTH(warnings))
        return internf("the profiler's file is damaged: %s",
                       AT(warnings, struct profile_warning, 0)->text.in[LANGUAGE_EN]);
    g_array_sort(rows, by_start);
    return rows->len ? NULL : "the profiler recorded no device activity";
}

/* Its name depends on the release, so it is learnt from the end of the window, which has nothing
 * else. NULL if the window does not end as it should. */
static const char *find_marker(const GArray *rows, int sample_count)
{
    const struct row *last = AT(rows, struct row, rows->len - 1);

    if (rows->len <= LEAD_OUT ||
        (last->step >= 0 && last->step <= step_of_sample(sample_count - 1)))
        return NULL;
    for (const struct row *row = last - LEAD_OUT; row < last; row++)
        if (row->kernel != last->kernel || row->step != last->step)
            return NULL;
    return last->kernel;
}

static int count_kernel(const GArray *rows, const char *kernel)
{
    int count = 0;

    EACH (const struct row, row, rows)
        count += row->kernel == kernel;
    return count;
}

/* The two clocks may differ by enough to move a launch into the next step, and no further. */
static const char *assign_by_markers(GArray *rows, const char *marker)
{
    int passed = 0, latest_step = 0;

    EACH (struct row, row, rows) {
        if (row->kernel == marker)
            passed++;
        else if (passed % 2)
            row->sample = passed / 2;
        if (row->step < 0)
            continue;
        if (row->step < latest_step ||
            (row->sample != NO_SAMPLE && abs(row->step - step_of_sample(row->sample)) > 1))
            return "the profiler's steps disagree with the order of the launches";
        latest_step = row->step;
    }
    return NULL;
}

static const char *assign_by_steps(GArray *rows, int sample_count)
{
    EACH (struct row, row, rows) {
        int sample = row->step / 2 - 1;

        if (row->step < 0)
            return "the profiler's rows have neither steps nor clear markers, so they cannot be "
                   "matched to calls";
        if (sample >= 0 && sample < sample_count && row->step == step_of_sample(sample))
            row->sample = sample;
    }
    return NULL;
}

/* Whether the rows from `first` are `calls` repeats of the same `launches` kernels. */
static bool repeats(const GArray *rows, guint first, guint launches, guint calls)
{
    const struct row *row = AT(rows, struct row, first);

    for (guint i = launches; i < launches * calls; i++)
        if (row[i].kernel != row[i - launches].kernel)
            return false;
    return true;
}

/* The fewest launches of a call that would explain the rows from `first`; 0 if none would. */
static guint shortest_call(const GArray *rows, guint first, guint calls)
{
    for (guint launches = 1; first + launches * calls <= rows->len; launches++)
        if (repeats(rows, first, launches, calls))
            return launches;
    return 0;
}

/* Succeeds only if the rows are exactly each case's calls, one like another, and read in no other
 * way. With a row of optim's own, or a lost one, they are not. */
static bool assign_by_repetition(GArray *rows, struct window_plan plan)
{
    guint calls = (guint)(plan.warmup + plan.samples), end = 0;
    g_autofree guint *launches = g_new0(guint, plan.cases + 1);

    for (int i = 0; i < plan.cases; end += launches[i++] * calls)
        if (calls < 2 || !(launches[i] = shortest_call(rows, end, calls)))
            return false;
    if (end != rows->len)
        return false;
    struct row *row = array_begin(rows);

    for (int i = 0; i < plan.cases; i++)
        for (int call = -plan.warmup; call < plan.samples; call++)
            for (guint k = 0; k < launches[i]; k++)
                row++->sample = call < 0 ? NO_SAMPLE : i * plan.samples + call;
    return true;
}

/* More markers than were launched means that a call launches their like. */
static const char *assign(GArray *rows, struct window_plan plan, bool *has_markers)
{
    if (assign_by_repetition(rows, plan))
        return NULL;
    int sample_count = plan.cases * plan.samples;
    const char *marker = find_marker(rows, sample_count);
    int found = count_kernel(rows, marker), launched = 2 * sample_count + LEAD_OUT;

    if (marker && found < launched)
        return internf("the profiler lost launches: it recorded %d of optim's %d markers", found,
                       launched);
    *has_markers = found == launched;
    return *has_markers ? assign_by_markers(rows, marker) : assign_by_steps(rows, sample_count);
}

/* Adds a sample to `time`, and gives its number of launches. */
static int add_sample(const GArray *rows, int sample, struct case_time *time)
{
    g_autoptr(GArray) intervals = NULL;
    const struct row *longest = NULL;

    EACH (const struct row, row, rows) {
        if (row->sample != sample)
            continue;
        APPEND(&intervals, &row->ran);
        if (!longest || row->ran.duration_ps > longest->ran.duration_ps)
            longest = row;
    }
    if (!longest)
        return 0;
    struct coverage coverage = intervals_cover(intervals);
    struct time_sample taken = {
        .device_us = coverage.union_us, .sum_us = coverage.sum_us, .host_us = NAN};

    APPEND(&time->samples, &taken);
    time->block_dim = longest->block_dim;
    g_clear_pointer(&time->pipe_shares, g_array_unref);
    time->pipe_shares = counters_pipe_shares(longest->ratios);
    return (int)intervals->len;
}

/* A lost launch makes a call look faster, and shows only as a count that differs. */
static const char *time_case(const GArray *rows, int first, int samples, int known_launches,
                             struct case_time *time)
{
    time->launches = known_launches;
    for (int i = 0; i < samples; i++) {
        int launches = add_sample(rows, first + i, time);

        if ((i || known_launches) && launches != time->launches)
            return internf("the profiler lost launches: it recorded %d for one call, and %d for "
                           "another just like it",
                           launches, time->launches);
        time->launches = launches;
    }
    EACH (const struct time_sample, sample, time->samples)
        if (!(sample->device_us > 0))
            return "the profiler recorded launches that took no time";
    return NULL;
}

const char *attribute_launches(const char *path, struct window_plan plan, struct case_time *times)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    g_autofree struct case_time *found = g_new0(struct case_time, plan.cases);
    bool has_markers = false;
    const char *doubt = read_rows(path, rows);

    if (!doubt)
        doubt = assign(rows, plan, &has_markers);
    for (int i = 0; !doubt && i < plan.cases; i++) {
        doubt = time_case(rows, plan.samples * i, plan.samples, times[i].launches, &found[i]);
        if (!doubt && !found[i].launches && !has_markers)
            doubt = "the profiler recorded no device activity for a case's calls";
    }
    for (int i = 0; i < plan.cases; i++) {
        if (doubt)
            record_clear(&case_time_type, &found[i]);
        else
            times[i] = found[i];
    }
    return doubt;
}
