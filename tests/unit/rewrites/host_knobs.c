/* Knobs that are written as host code: rules on the size, the size of UB, and the user's own. */
#include "base/stated_knob.h"
#include "rewrites/knobs/knobs.h"
#include "rewrites/knobs/stated.h"
#include "rewrites/knobs/tiling.h"
#include "rewrites/knobs/ub_size.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* The blanks: declarations, and code that defines `tile`. */
static const char host_template[] =
    "#include \"register/op_def_registry.h\"\n"
    "BEGIN_TILING_DATA_DEF(ScaleTiling)\n"
    "TILING_DATA_FIELD_DEF(uint32_t, length);\n"
    "END_TILING_DATA_DEF;\n"
    "%s\n"
    "static ge::graphStatus TilingFunc(gert::TilingContext *context)\n"
    "{\n"
    "    ScaleTiling tiling;\n"
    "    uint32_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();\n"
    "    %s\n"
    "    tiling.set_length(tile);\n"
    "    context->SetBlockDim(1);\n"
    "    return ge::GRAPH_SUCCESS;\n"
    "}\n";

/* The blank: declarations. Its loop cannot be counted. */
static const char kernel_template[] =
    "%s\n"
    "extern \"C\" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR workspace, GM_ADDR tiling)\n"
    "{\n"
    "    GET_TILING_DATA(data, tiling);\n"
    "    pipe.InitBuffer(in, 2, data.length * sizeof(float));\n"
    "}\n";

struct trial {
    struct source_model *model;
    struct evidence evidence;
    struct subject subject;
    GArray *ideas;
};

/* One core takes two turns, far from the speed of memory. */
static void trial_start(struct trial *trial, const char *declarations, const char *code,
                        const char *kernel_declarations, int64_t slot_bytes)
{
    *trial = (struct trial){.model = sources_parse(internf(host_template, declarations, code),
                                                   internf(kernel_template, kernel_declarations)),
                            .evidence = {.time_us = 20,
                                         .block_dim = 1,
                                         .cores_busy = 1,
                                         .ub_peak_bytes = 2 * slot_bytes},
                            .ideas = g_array_new(false, false, sizeof(struct idea))};
    APPEND(&trial->evidence.buffers,
           (&(struct buffer_stats){
               .slots = 2, .slot_bytes = slot_bytes, .turns = 2, .copied_in = true}));
    APPEND(&trial->evidence.sites, (&(struct site_stats){.kind = SITE_COPY_IN, .calls = 2}));
    trial->subject = (struct subject){.source = trial->model,
                                      .chip = chip_find(CHIP_DEFAULT, NULL),
                                      .evidence = &trial->evidence,
                                      .evidence_count = 1};
    ub_size_find(&trial->ideas, &trial->subject, &(struct review){0});
    knobs_find(&trial->ideas, &trial->subject, &(struct review){0});
}

static void trial_end(struct trial *trial)
{
    ideas_free(trial->ideas);
    source_model_free(trial->model);
    record_clear(&evidence_type, &trial->evidence);
}

static const struct idea *idea_named(const struct trial *trial, const char *id)
{
    EACH (const struct idea, idea, trial->ideas)
        if (strcmp(idea->id, id) == 0)
            return idea;
    return NULL;
}

/* The changed files with the rule, or else with `values`, with single spaces for all blanks. */
static const char *written(const struct trial *trial, const char *id, const struct size_rule *rule,
                           const int64_t *values)
{
    const struct idea *idea = idea_named(trial, id);
    g_autoptr(GString) text = g_string_new(NULL);
    GArray *changes = NULL;
    struct plan plan = {0};

    assert_non_null(idea);
    assert_true(!rule || idea->render_rule);
    assert_true(rule ? idea->render_rule(idea, *rule, &changes, &plan)
                     : idea->render(idea, values ? values : array_begin(idea->knobs[0].values),
                                    &changes, &plan));
    assert_null(strchr(plan.change.in[LANGUAGE_EN], '{'));
    EACH (const struct file_change, change, changes)
        g_string_append_len(text, g_bytes_get_data(change->content, NULL),
                            (gssize)g_bytes_get_size(change->content));
    file_changes_free(&changes);
    g_strdelimit(text->str, "\n", ' ');
    while (g_string_replace(text, "  ", " ", 0))
        ;
    return intern(text->str);
}

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in: %s", part, text);
}

static void a_small_size_of_ub_gives_way_to_the_platforms(void **state G_GNUC_UNUSED)
{
    struct trial trial;

    trial_start(&trial, "constexpr uint32_t UB_BYTES = 64 * 1024;", "uint32_t tile = UB_BYTES / 8;",
                "", 32768);
    const char *text = written(&trial, "ub-size", NULL, NULL);

    assert_has(text, "PlatformAscendC(context->GetPlatformInfo());");
    assert_has(text, "const uint32_t usableUbSize = platformUbSize - UB_RESERVE_BYTES; "
                     "uint32_t tile = usableUbSize / 8;");
    assert_null(strstr(text, "UB_BYTES"));
    trial_end(&trial);
}

static void a_size_of_ub_stays_if_it_is_shared_or_cannot_grow(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *declarations, *kernel_declarations;
        int64_t slot_bytes;
    } rows[] = {
        {"constexpr uint32_t UB_BYTES = 65536;", "constexpr uint32_t UB_BYTES = 65536;", 32768},
        {"constexpr uint32_t UB_BYTES = 65536, HALF = UB_BYTES / 2;", "", 32768},
        {"constexpr uint32_t UB_BYTES = 65536;", "", 90000},
        {"constexpr uint16_t UB_BYTES = 32768;", "", 16384},
        {"constexpr uint32_t UB_BYTES = 65536;\n#ifdef OLD\nint all = UB_BYTES;\n#endif", "",
         32768},
        {"constexpr uint32_t UB_BYTES = 184 * 1024;", "", 90000},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct trial trial;

        trial_start(&trial, rows[i].declarations, "uint32_t tile = UB_BYTES / 8;",
                    rows[i].kernel_declarations, rows[i].slot_bytes);
        assert_null(idea_named(&trial, "ub-size"));
        trial_end(&trial);
    }
}

static void a_length_that_cannot_be_followed_is_timed_and_takes_a_rule(void **state G_GNUC_UNUSED)
{
    const struct size_rule rule = {65536, 512, 8192};
    struct trial trial;

    trial_start(&trial, "const uint32_t TILE_LEN = 2048;", "uint32_t tile = TILE_LEN;", "", 8192);
    assert_has(written(&trial, "knob:TILE_LEN", NULL, NULL), "TILE_LEN = 4096;");
    const char *text = written(&trial, "knob:TILE_LEN", &rule, NULL);

    assert_has(text, " TILE_LEN = 8192;");
    assert_has(text, "SMALL_TILE_LEN = 512;");
    assert_has(text, "SMALL_INPUT_LENGTH = 65536;");
    assert_has(text, "chosenTileLen = total < SMALL_INPUT_LENGTH ? SMALL_TILE_LEN : TILE_LEN; "
                     "uint32_t tile = chosenTileLen;");
    trial_end(&trial);

    trial_start(&trial, "", "uint32_t tile = 2048U;", "", 8192);
    assert_has(written(&trial, "knob:tile", &rule, NULL),
               "uint32_t tile = total < SMALL_INPUT_LENGTH ? 512U : 8192U;");
    trial_end(&trial);

    trial_start(&trial, "const uint32_t TILE_LEN = 2048;", "uint32_t tile = TILE_LEN;",
                "constexpr uint32_t TILE_LEN = 2048;", 8192);
    assert_null(idea_named(&trial, "knob:TILE_LEN")->render_rule);
    trial_end(&trial);
}

static void a_knob_keeps_to_its_type_and_to_its_twins(void **state G_GNUC_UNUSED)
{
    struct trial trial;

    trial_start(&trial, "const int16_t TILE_LEN = 16384;", "uint32_t tile = TILE_LEN;",
                "const int n = 16384, kMaxTileLen = 16384;", 16384);
    assert_has(written(&trial, "knob:TILE_LEN", NULL, NULL), "n = 16384, kMaxTileLen = 8192;");
    trial_end(&trial);

    trial_start(&trial, "const uint32_t TILE_LEN = 2048;", "uint32_t tile = TILE_LEN;",
                "#if __CCE_AICORE__ == 220\nconst int TILE_LEN = 2048;\n"
                "#else\nconst int TILE_LEN = 2048;\n#endif",
                8192);
    assert_null(idea_named(&trial, "knob:TILE_LEN"));
    trial_end(&trial);
}

static const char *values_of(const struct trial *trial, const char *id)
{
    const struct idea *idea = idea_named(trial, id);
    g_autoptr(GArray) values = NULL;

    EACH (const int64_t, value, idea ? idea->knobs[0].values : NULL)
        strings_add(&values, internf("%" G_GINT64_FORMAT, *value));
    return values ? strings_join(values, " ") : "";
}

static void a_tile_that_cannot_be_followed_grows_until_ub_is_full(void **state G_GNUC_UNUSED)
{
    static const struct {
        int64_t length;
        const char *code, *values;
    } rows[] = {
        {512, "uint32_t tile = TILE_LEN;", "1024 2048 4096 8192 16384 23552 256"},
        {16384, "uint32_t tile = TILE_LEN;", "23552 8192"},
        {22528, "uint32_t tile = TILE_LEN;", ""},
        {22528, "uint32_t tile = total > TILE_LEN ? TILE_LEN : 8;", "45056 11264 90112 5632"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct trial trial;

        trial_start(&trial, internf("const uint32_t TILE_LEN = %d;", (int)rows[i].length),
                    rows[i].code, "", rows[i].length * 4);
        assert_string_equal(values_of(&trial, "knob:TILE_LEN"), rows[i].values);
        trial_end(&trial);
    }
}

static void a_buffer_grows_only_into_the_room_that_its_test_leaves(void **state G_GNUC_UNUSED)
{
    static const char *const rows[][2] = {
        {"40", "4096 8192 1024"}, {"100", "4096 1024"}, {"160", "1024"}};

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct trial trial;

        trial_start(
            &trial, "", "uint32_t tile = total;",
            internf("constexpr int TILE_LEN = 2048, MAX_BYTES = %s * 1024;\n"
                    "__aicore__ void Room() { pipe.InitBuffer(tiles, TILE_LEN * 16); }\n"
                    "__global__ __aicore__ void other(int n) { if (n <= MAX_BYTES) Room(); }",
                    rows[i][0]),
            8192);
        assert_string_equal(values_of(&trial, "knob:TILE_LEN"), rows[i][1]);
        trial_end(&trial);
    }
}

static void reserves_ub_sizes_and_named_values_are_no_knobs(void **state G_GNUC_UNUSED)
{
    static const char query[] = "uint64_t ub = 0; platform.GetCoreMemSize(CoreMemType::UB, ub);";
    static const struct {
        const char *declaration, *code;
        guint ideas;
    } rows[] = {
        {"SPARE = 8192", "uint32_t tile = (total - SPARE) / 8;", 1},
        {"SPARE = 8192", "uint32_t tile = (ub - SPARE) / 8;", 0},
        {"SPARE = 8192", "ub -= SPARE; uint32_t tile = ub / 8;", 0},
        {"UB_ROOM = 196608", "uint32_t tile = UB_ROOM / 8;", 0},
        {"NUM_2048 = 2048", "uint32_t tile = NUM_2048;", 0},
        {"LEN_2 = 2048", "uint32_t tile = LEN_2;", 1},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct trial trial;

        trial_start(&trial, internf("const uint32_t %s;", rows[i].declaration),
                    internf("%s %s", query, rows[i].code), "", 100);
        assert_int_equal(trial.ideas->len, rows[i].ideas);
        trial_end(&trial);
    }
}

static void a_value_is_followed_through_a_reference_parameter(void **state G_GNUC_UNUSED)
{
    struct trial trial;

    trial_start(&trial,
                "static void Ask(uint64_t &ub) { platform.GetCoreMemSize(CoreMemType::UB, ub); }\n"
                "static void Cut(uint64_t ub, uint32_t &part) { part = ub / 12; }",
                "uint64_t ub; uint32_t tile; Ask(ub); Cut(ub, tile);", "", 100);
    struct tiling tiling;

    tiling_find(&tiling, &trial.subject);
    g_autoptr(Probe) probe = probe_new(tiling.prober, &(struct move){0}, 7);

    assert_int_equal(probe_value(probe, AT(tiling.sizes, struct size, 0)->amount),
                     trial.subject.chip->ub_bytes / 3);
    tiling_clear(&tiling);
    trial_end(&trial);
}

static void a_threshold_that_chooses_a_size_is_a_knob(void **state G_GNUC_UNUSED)
{
    struct trial trial;

    trial_start(&trial, "const uint32_t SPLIT_LIMIT = 4096, MOST = 8192;",
                "if (total > MOST) return 1; uint32_t tile = total; if (total > SPLIT_LIMIT) tile "
                "= total / 4;",
                "", 100);
    assert_non_null(idea_named(&trial, "knob:SPLIT_LIMIT"));
    assert_null(idea_named(&trial, "knob:MOST"));
    trial_end(&trial);
}

static void the_users_knobs_replace_the_searchs_own(void **state G_GNUC_UNUSED)
{
    g_autoptr(GArray) values = NULL;
    g_autoptr(GArray) stated = NULL;
    struct trial trial;

    APPEND(&values, &(int64_t){96});
    APPEND(&stated, (&(struct stated_knob){.name = "TILE_LEN"}));
    APPEND(&stated, (&(struct stated_knob){"DEPTH", .values = values}));
    trial_start(&trial, "const uint32_t TILE_LEN = 2048, DEPTH = 3;", "uint32_t tile = TILE_LEN;",
                "#define DEPTH 3", 8192);
    assert_true(stated_knobs_check(trial.model, stated, NULL));
    stated_knobs_offer(trial.ideas, &trial.subject, stated);
    assert_int_equal(trial.ideas->len, 1);
    const char *text = written(&trial, "stated:DEPTH", NULL, (const int64_t[]){96});

    assert_has(text, "2048, DEPTH = 96;");
    assert_has(text, "#define DEPTH 96");
    trial_end(&trial);
}

static void a_users_knob_must_name_one_number(void **state G_GNUC_UNUSED)
{
    static const char *const rows[][2] = {
        {"TILE_LNE", "Did you mean TILE_LEN?"},
        {"total", "whole number"},
        {"FLAG", "cannot hold 96"},
        {"DEPTH", "is 3 at op_host/op.cpp:5, and 4 at op_kernel/op.cpp:1"},
    };
    g_autoptr(GArray) values = NULL;
    struct trial trial;

    APPEND(&values, &(int64_t){96});
    trial_start(&trial, "const uint32_t TILE_LEN = 2048, DEPTH = 3;", "uint32_t tile = TILE_LEN;",
                "const int DEPTH = 4; bool FLAG = 1;", 8192);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GArray) stated = NULL;
        g_autoptr(GError) error = NULL;

        APPEND(&stated, (&(struct stated_knob){rows[i][0], values, {"optim.yaml", 7}}));
        assert_false(stated_knobs_check(trial.model, stated, &error));
        assert_int_equal(error_location(error).line, 7);
        assert_has(error->message, rows[i][1]);
    }
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_size_of_ub_gives_way_to_the_platforms),
        cmocka_unit_test(a_size_of_ub_stays_if_it_is_shared_or_cannot_grow),
        cmocka_unit_test(a_length_that_cannot_be_followed_is_timed_and_takes_a_rule),
        cmocka_unit_test(a_knob_keeps_to_its_type_and_to_its_twins),
        cmocka_unit_test(a_tile_that_cannot_be_followed_grows_until_ub_is_full),
        cmocka_unit_test(a_buffer_grows_only_into_the_room_that_its_test_leaves),
        cmocka_unit_test(reserves_ub_sizes_and_named_values_are_no_knobs),
        cmocka_unit_test(a_value_is_followed_through_a_reference_parameter),
        cmocka_unit_test(a_threshold_that_chooses_a_size_is_a_knob),
        cmocka_unit_test(the_users_knobs_replace_the_searchs_own),
        cmocka_unit_test(a_users_knob_must_name_one_number),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
