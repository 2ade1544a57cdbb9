/* Pictures of a timeline. */
#include "orchestrator/report/picture.h"

#include "simulator/timing/timeline.h"
#include "tests/support/playground.h"

#include <math.h>
#include <string.h>

static const struct site_stats load = {.at = {"a<b>&\"\033\xff.cpp", 7}, .api = "Copy<T>"};

/* MTE2 works for a quarter of each microsecond. */
static struct timeline loop_of(int turns)
{
    struct timeline timeline;

    timeline_begin(2400);
    for (int turn = 0; turn < turns; turn++)
        timeline_add(0, PIPE_LOAD, &load, turn, turn + 0.25);
    timeline_end_part(
        &(struct timeline_part){.name = "</svg>", .core_us = turns, .time_us = turns});
    timeline_end(&timeline);
    return timeline;
}

static void steady_work_is_drawn_level_however_it_was_merged(void **state)
{
    (void)state;
    for (int turns = 101; turns < 200000; turns *= 3) {
        struct timeline timeline = loop_of(turns);
        double shares[64];

        track_shares(tracks_find(timeline.slowest, PIPE_LOAD), (struct time_range){0, turns},
                     shares, 64);
        for (int column = 0; column < 62; column++)
            assert_true(fabs(shares[column] - 0.25) < 0.01);
        record_clear(&timeline_type, &timeline);
    }
}

static void svg_is_small_well_formed_and_keeps_users_words_as_text(void **state)
{
    (void)state;
    for (int turns = 10; turns <= 100000; turns *= 100) {
        struct timeline timeline = loop_of(turns);
        struct picture picture = {text_plain("<script>"), {{.timeline = &timeline}}, NULL, 0};
        g_autofree char *svg = picture_to_svg(&picture, LANGUAGE_EN);
        g_autoptr(GMarkupParseContext) parser =
            g_markup_parse_context_new(&(const GMarkupParser){0}, 0, NULL, NULL);

        assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL));
        assert_true(g_markup_parse_context_end_parse(parser, NULL));
        assert_true(g_utf8_validate(svg, -1, NULL) && !strstr(svg, "<script") && !strchr(svg, 033));
        assert_non_null(strstr(svg, ">Copy&lt;T&gt;"));
        assert_int_equal(strstr(svg, "are merged") != NULL, turns > 10);
        assert_in_range(strlen(svg), 1, 20000);
        record_clear(&timeline_type, &timeline);
    }
}

static void trace_says_what_was_merged_and_loses_no_call(void **state)
{
    struct timeline timeline = loop_of(5000);
    g_autofree char *text = timeline_to_trace(&timeline, text_plain("k"), LANGUAGE_EN);
    g_autoptr(cJSON) trace = cJSON_Parse(text);
    const cJSON *event;
    int calls = 0;

    (void)state;
    cJSON_ArrayForEach(event, cJSON_GetObjectItem(trace, "traceEvents"))
    {
        const cJSON *args = cJSON_GetObjectItem(event, "args");
        const cJSON *merged = cJSON_GetObjectItem(args, "merged");

        if (cJSON_GetObjectItem(event, "pid")->valueint >= 100 &&
            cJSON_HasObjectItem(args, "source"))
            calls += merged ? merged->valueint : 1;
    }
    assert_int_equal(calls, 5000);
    assert_true(g_utf8_validate(text, -1, NULL) && strstr(text, "are merged"));
    record_clear(&timeline_type, &timeline);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_work_is_drawn_level_however_it_was_merged),
        cmocka_unit_test(svg_is_small_well_formed_and_keeps_users_words_as_text),
        cmocka_unit_test(trace_says_what_was_merged_and_loses_no_call),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
