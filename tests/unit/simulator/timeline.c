/* The timeline of a call: exact while it fits, and bounded without losing work when it does not. */
#include "simulator/timing/timeline.h"

#include "base/random.h"
#include "tests/support/playground.h"

#include <math.h>

static const struct site_stats load = {.at = {"k.cpp", 10}, .api = "DataCopy"};
static const struct site_stats add = {.at = {"k.cpp", 20}, .api = "Add"};

/* Each turn takes 1 µs: a load of 0.5, and then an addition of 0.25. */
static void run_turns(int core, int turns)
{
    for (int turn = 0; turn < turns; turn++) {
        timeline_add(core, PIPE_LOAD, &load, turn, turn + 0.5);
        timeline_add(core, PIPE_VECTOR, &add, turn + 0.5, turn + 0.75);
    }
}

static void end_launch(double core_us, int slowest)
{
    timeline_end_part(&(struct timeline_part){.name = "kernel",
                                              .launch_us = 2,
                                              .core_us = core_us,
                                              .time_us = 2 + core_us + 1,
                                              .slowest_core = slowest});
}

/* Also checks that the slices of each track are in order. */
static struct slice sum_tracks(const GArray *tracks, guint *slices)
{
    struct slice sum = {0};

    EACH (const struct track, track, tracks) {
        double end_us = 0;

        EACH (const struct slice, slice, track->slices) {
            assert_true(slice->start_us >= end_us);
            assert_true(slice->busy_us <= slice->end_us - slice->start_us + 1e-5);
            end_us = slice->end_us;
            sum.busy_us += slice->busy_us;
            sum.count += slice->count;
            ++*slices;
        }
    }
    return sum;
}

static void short_call_is_exact_and_follows_its_parts(void **state)
{
    struct timeline timeline;

    (void)state;
    timeline_begin(1000);
    timeline_end_part(&(struct timeline_part){.name = "zeros", .is_host_work = true, .time_us = 5});
    run_turns(0, 2);
    run_turns(1, 3);
    end_launch(3, 1);
    timeline_end(&timeline);

    const struct track *loads = AT(timeline.slowest, struct track, 1);
    const struct slice *last = AT(loads->slices, struct slice, 2);

    assert_true(timeline.time_us == 11 && timeline.part_count == 2 && timeline.core_count == 2);
    assert_true(AT(timeline.parts, struct timeline_part, 1)->start_us == 5);
    assert_true(loads->pipe == PIPE_LOAD && last->start_us == 9 && last->end_us == 9.5);
    assert_int_equal(timeline_site_of(&timeline, last)->at.line, 10);
    assert_true(timeline.cores->len == 4 && !tracks_are_merged(timeline.cores));
    assert_true(timeline.zoom.turns == 0 && timeline.zoom.start_us == 7);
    record_clear(&timeline_type, &timeline);
}

static void zoom_shows_exact_turns_from_the_middle_of_the_slowest_core(void **state)
{
    (void)state;
    for (int turns = 100; turns <= 100000; turns *= 10) {
        struct timeline timeline;
        guint slices = 0;

        timeline_begin(2000);
        run_turns(0, 10);
        run_turns(1, turns);
        end_launch(turns, 1);
        run_turns(0, 50);
        end_launch(50, 0);
        timeline_end(&timeline);

        const struct zoom *zoom = &timeline.zoom;

        assert_true(zoom->turns == 4 && zoom->end_us - zoom->start_us == 4);
        assert_in_range(zoom->start_us - 2, turns / 4, turns / 2);
        assert_int_equal(AT(zoom->tracks, struct track, 0)->core, 1);
        assert_true(sum_tracks(zoom->tracks, &slices).busy_us == 3 && slices == 8);
        record_clear(&timeline_type, &timeline);
    }
}

static void any_call_keeps_to_the_limit_and_loses_no_work(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct random random = random_stream(seed, 0);
        int limit = 12 + (int)(random_next(&random) % 3000), launches = seed % 4 ? 2 : 400;
        int cores = 1 + (int)(random_next(&random) % 48);
        double slowest_us = 0, all_us = 0;
        struct timeline timeline;
        guint slices = 0;

        timeline_begin(limit);
        for (int launch = 0; launch < launches; launch++) {
            double end_us = 0;

            for (int core = 0; core < cores; core++) {
                double now_us = 0;

                for (int i = 0; i < 4000 / launches; i++) {
                    double busy_us = ldexp(1, (int)(random_next(&random) % 12) - 6);

                    timeline_add(core, (enum pipe)(i % 3), &add, now_us, now_us + busy_us);
                    now_us += busy_us;
                }
                slowest_us += core == 0 ? now_us : 0;
                all_us += now_us;
                end_us = MAX(end_us, now_us);
            }
            end_launch(end_us, 0);
        }
        timeline_end(&timeline);
        assert_true(sum_tracks(timeline.slowest, &slices).busy_us == slowest_us);
        assert_true(sum_tracks(timeline.cores, &slices).busy_us == all_us || !timeline.cores);
        sum_tracks(timeline.zoom.tracks, &slices);
        assert_in_range(slices, 1, limit);
        assert_true(tracks_are_merged(timeline.slowest));
        assert_true(timeline.part_count == launches && (int)timeline.parts->len <= limit / 12);
        record_clear(&timeline_type, &timeline);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_call_is_exact_and_follows_its_parts),
        cmocka_unit_test(zoom_shows_exact_turns_from_the_middle_of_the_slowest_core),
        cmocka_unit_test(any_call_keeps_to_the_limit_and_loses_no_work),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
