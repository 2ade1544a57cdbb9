/* Checks of the clock, on probes whose launches and relative times are known beforehand. */
#include "card/demo/demo.h"
#include "card/self_test/checks.h"

#include <math.h>
#include <string.h>

enum { WARMUPS = 10, SAMPLES = 5 };

/* A case that fails is an error too. */
static bool time_probes(const struct self_test *test, struct caller *caller, enum probe first,
                        int count, struct sweep_request request, GArray **series, GError **err)
{
    GArray *calls = demo_calls(first, count);

    request.calls = array_begin(calls);
    request.count = calls->len;
    request.warmup = WARMUPS;
    request.samples = SAMPLES;
    request.timeout_s = test->card->config->timeout_s;
    request.folder = test->folder;
    bool timed = caller_time(caller, &request, series, err);

    record_list_free(&call_type, &calls);
    EACH (const struct case_time, time, *series)
        timed = timed &&
                (time->status == CASE_PASS || fail(err, STATUS_ENVIRONMENT, "%s", time->message));
    return timed;
}

static const struct case_time *time_of(const struct self_test *test, enum probe probe)
{
    return AT(test->series, struct case_time, probe);
}

/* The sample that was least disturbed. */
static struct time_sample fastest(const struct case_time *time)
{
    struct time_sample best = {.device_us = INFINITY};

    EACH (const struct time_sample, sample, time->samples)
        best = sample->device_us < best.device_us ? *sample : best;
    return best;
}

static bool expect_launches(struct assumption *found, const GArray *series, const char *expected)
{
    g_autoptr(GArray) counts = NULL;

    EACH (const struct case_time, time, series)
        strings_add(&counts, internf("%d", time->launches));
    const char *seen = strings_join(counts, ", ");

    return conclude(
        found, strcmp(seen, expected) == 0,
        SAY("selftest.launches", WITH("seen", "%s", seen), WITH("expected", "%s", expected)));
}

bool check_profiler(struct self_test *test, struct assumption *found, GError **err)
{
    const struct sweep_request request = {.l2_bytes = demo_l2_bytes(test->card)};

    if (!time_probes(test, test->probing, PROBE_SMALL, PROBE_STALLED, request, &test->series, err))
        return false;
    int launches = time_of(test, PROBE_SMALL)->launches;

    return conclude(found, launches == 1,
                    SAY("selftest.launches", WITH("seen", "%d", launches), WITH("expected", "1")));
}

bool check_columns(struct self_test *test, struct assumption *found, GError **err)
{
    const struct case_time *time = time_of(test, PROBE_LARGE);

    (void)err;
    return conclude(found, time->block_dim > 0 && time->pipe_shares,
                    SAY("selftest.columns", WITH("blocks", "%d", time->block_dim),
                        WITH("ratios", "%u", LENGTH(time->pipe_shares))));
}

bool check_attribution(struct self_test *test, struct assumption *found, GError **err)
{
    (void)err;
    return expect_launches(found, test->series, "1, 3, 1");
}

/* An eviction reads several times what the large probe moves. In both times, it would make them
 * nearly equal. */
bool check_eviction_untimed(struct self_test *test, struct assumption *found, GError **err)
{
    double small_us = fastest(time_of(test, PROBE_SMALL)).device_us;
    double large_us = fastest(time_of(test, PROBE_LARGE)).device_us;

    (void)err;
    return conclude(
        found, 2 * small_us < large_us,
        SAY("selftest.sizes", WITH("small", "%.1f", small_us), WITH("large", "%.1f", large_us)));
}

/* In the other process, since two builds have to take turns at the profiler. */
bool check_eviction_works(struct self_test *test, struct assumption *found, GError **err)
{
    const struct sweep_request request = {.l2_bytes = CHIP_BLOCK_BYTES};
    GArray *series = NULL;
    bool timed = time_probes(test, test->cloning, PROBE_LARGE, 1, request, &series, err);
    double cold_us = fastest(time_of(test, PROBE_LARGE)).device_us;
    double warm_us = timed ? fastest(array_begin(series)).device_us : NAN;

    record_list_free(&case_time_type, &series);
    return timed && conclude(found, cold_us > 1.1 * warm_us,
                             SAY("selftest.warmth", WITH("cold", "%.1f", cold_us),
                                 WITH("warm", "%.1f", warm_us)));
}

bool check_host_time(struct self_test *test, struct assumption *found, GError **err)
{
    struct time_sample shown = fastest(time_of(test, PROBE_SMALL));

    (void)err;
    EACH (const struct case_time, time, test->series)
        EACH (const struct time_sample, sample, time->samples)
            shown = sample->host_us > sample->device_us ? shown : *sample;
    return conclude(found, shown.host_us > shown.device_us,
                    SAY("selftest.clocks", WITH("host", "%.1f", shown.host_us),
                        WITH("device", "%.1f", shown.device_us)));
}

bool check_graph(struct self_test *test, struct assumption *found, GError **err)
{
    const struct sweep_request request = {.l2_bytes = demo_l2_bytes(test->card), .graph = true};
    GArray *series = NULL;
    GError *error = NULL;
    bool is_known =
        time_probes(test, test->probing, PROBE_SMALL, PROBE_LARGE, request, &series, &error) &&
        expect_launches(found, series, "1, 3");

    record_list_free(&case_time_type, &series);
    if (is_known)
        return true;
    if (!strstr(error->message, "has no NPUGraph")) {
        g_propagate_error(err, error);
        return false;
    }
    g_error_free(error);
    found->seen = text_lookup("selftest.no_graph");
    return true;
}
