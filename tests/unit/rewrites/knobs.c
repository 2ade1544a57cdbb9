/* The knob search offers the constants that tune a kernel, with values that fit, and no others. */
#include "rewrites/knobs/knobs.h"
#include "rewrites/knobs/ub_size.h"
#include "tests/support/simulate.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { LENGTH_IN_FLOATS = 1 << 20 };

/* The blanks: declarations; the buffers' length; the copies' length; the factor. */
static const char kernel_template[] =
    "#include \"kernel_operator.h\"\n"
    "using namespace AscendC;\n"
    "constexpr int SLOTS = 2;\n"
    "%s\n"
    "extern \"C\" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, int64_t share, int64_t "
    "given)\n"
    "{\n"
    "    TPipe pipe;\n"
    "    TQue<TPosition::VECIN, 1> in;\n"
    "    TQue<TPosition::VECOUT, 1> out;\n"
    "    GlobalTensor<float> xGm, yGm;\n"
    "    xGm.SetGlobalBuffer((__gm__ float *)x + share * GetBlockIdx());\n"
    "    yGm.SetGlobalBuffer((__gm__ float *)y + share * GetBlockIdx());\n"
    "    int64_t room = %s;\n"
    "    int64_t tile = %s;\n"
    "    pipe.InitBuffer(in, SLOTS, room * sizeof(float));\n"
    "    pipe.InitBuffer(out, SLOTS, room * sizeof(float));\n"
    "    for (int64_t at = 0; at < share; at += tile) {\n"
    "        int64_t count = share - at < tile ? share - at : tile;\n"
    "        LocalTensor<float> a = in.AllocTensor<float>();\n"
    "        DataCopy(a, xGm[at], count);\n"
    "        in.EnQue(a);\n"
    "        a = in.DeQue<float>();\n"
    "        LocalTensor<float> b = out.AllocTensor<float>();\n"
    "        Muls(b, a, %s, count);\n"
    "        in.FreeTensor(a);\n"
    "        out.EnQue(b);\n"
    "        b = out.DeQue<float>();\n"
    "        DataCopy(yGm[at], b, count);\n"
    "        out.FreeTensor(b);\n"
    "    }\n"
    "}\n";

/* The blank: code that defines `given`, and may change `cores`. */
static const char host_template[] =
    "#include \"aclrtlaunch_scale.h\"\n"
    "#include \"fixture.h\"\n"
    "at::Tensor scale(const at::Tensor &x)\n"
    "{\n"
    "    auto platform = platform_ascendc::PlatformAscendCManager::GetInstance();\n"
    "    uint64_t ub = 0;\n"
    "    platform->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);\n"
    "    int64_t cores = 4;\n"
    "    %s\n"
    "    at::Tensor y = at::empty_like(x);\n"
    "    int64_t share = x.numel() / cores;\n"
    "    ACLRT_LAUNCH_KERNEL(scale)(cores, 0, x.data_ptr(), y.data_ptr(), share, given);\n"
    "    return y;\n"
    "}\n"
    "REGISTER(\"op(Tensor x) -> Tensor\", scale)\n";

struct operator_texts {
    const char *host, *declarations, *room, *tile, *factor;
};

struct trial {
    struct simulation *simulation;
    struct source_model *model;
    struct subject subject;
    GArray *ideas;
};

static const struct outcome *run(struct simulation *simulation)
{
    static float input[LENGTH_IN_FLOATS];
    const struct outcome *outcome =
        SIMULATE(simulation, ARRAY(OPTIM_FLOAT32, input, LENGTH_IN_FLOATS));

    assert_clean(outcome);
    return outcome;
}

static const char *or_else(const char *text, const char *usual)
{
    return text ? text : usual;
}

static void trial_start(struct trial *trial, struct operator_texts texts, bool with_evidence)
{
    const char *host = internf(host_template, or_else(texts.host, "int64_t given = 0;"));
    const char *kernel =
        internf(kernel_template, or_else(texts.declarations, ""), or_else(texts.room, "given"),
                or_else(texts.tile, "room"), or_else(texts.factor, "2.0f"));

    *trial = (struct trial){.model = sources_parse(host, kernel),
                            .ideas = g_array_new(false, false, sizeof(struct idea))};
    trial->subject =
        (struct subject){.source = trial->model, .chip = chip_find(CHIP_DEFAULT, NULL)};
    if (with_evidence) {
        trial->simulation = simulate_sources(kernel, host);
        trial->subject.evidence = &run(trial->simulation)->evidence;
        trial->subject.evidence_count = 1;
    }
    knobs_find(&trial->ideas, &trial->subject, &(struct review){0});
}

static void trial_end(struct trial *trial)
{
    g_clear_pointer(&trial->ideas, ideas_free);
    source_model_free(trial->model);
    g_clear_pointer(&trial->simulation, simulation_free);
}

/* The ids and values of all ideas, as "knob:A=2,4 knob:B=8". */
static const char *offers(const struct trial *trial)
{
    const char *text = "";

    EACH (struct idea, idea, trial->ideas) {
        text = internf("%s%s%s", text, *text ? " " : "", idea->id);
        for (guint i = 0; i < idea->knobs[0].values->len; i++)
            text = internf("%s%c%" G_GINT64_FORMAT, text, i ? ',' : '=',
                           *AT(idea->knobs[0].values, int64_t, i));
    }
    return text;
}

/* The host's and the kernel's text with the first idea's first value. */
static struct plan render_best(const struct trial *trial, const char *texts[2])
{
    const struct idea *idea = AT(trial->ideas, struct idea, 0);
    GArray *changes = NULL;
    struct plan plan;

    assert_true(idea->render(idea, AT(idea->knobs[0].values, int64_t, 0), &changes, &plan));
    for (size_t i = 0; i < 2; i++) {
        texts[i] = source_file_at(trial->model, i)->text;
        EACH (struct file_change, change, changes)
            if (change->path == source_file_at(trial->model, i)->path)
                texts[i] = internf("%.*s", (int)g_bytes_get_size(change->content),
                                   (const char *)g_bytes_get_data(change->content, NULL));
    }
    file_changes_free(&changes);
    return plan;
}

static void assert_best_is_faster(const struct trial *trial)
{
    const char *texts[2];

    render_best(trial, texts);
    g_autoptr(Simulation) changed = simulate_sources(texts[1], texts[0]);

    assert_true(run(changed)->evidence.time_us < 0.9 * trial->subject.evidence->time_us);
}

static void a_small_tile_grows_within_ub_and_the_plan_says_why(void **state)
{
    (void)state;
    struct trial trial;
    const char *texts[2];

    trial_start(&trial, (struct operator_texts){.host = "int64_t given = 256;"}, true);
    assert_true(g_str_has_prefix(offers(&trial), "knob:given="));
    assert_int_equal(trial.ideas->len, 1);
    EACH (int64_t, value, AT(trial.ideas, struct idea, 0)->knobs[0].values)
        assert_in_range(*value * 4 * sizeof(float), 8192, trial.subject.chip->ub_bytes);
    struct plan plan = render_best(&trial, texts);

    assert_string_equal(AT(trial.ideas, struct idea, 0)->rule, "2.1");
    assert_non_null(strstr(plan.change.in[LANGUAGE_EN], "given goes from 256 to"));
    assert_non_null(strstr(plan.hypothesis.in[LANGUAGE_EN], "2048 copies of 1 KiB"));
    assert_non_null(strstr(plan.hypothesis.in[LANGUAGE_ZH], "2048"));
    assert_best_is_faster(&trial);
    trial_end(&trial);
}

static double time_with_host(const struct trial *trial, GArray *changes)
{
    size_t size = 0;
    const char *host = g_bytes_get_data(AT(changes, struct file_change, 0)->content, &size);
    g_autoptr(Simulation) changed =
        simulate_sources(source_file_at(trial->model, 1)->text, internf("%.*s", (int)size, host));

    file_changes_free(&changes);
    return run(changed)->evidence.time_us;
}

static void a_rule_on_the_size_and_a_query_for_ub_build_and_gain(void **state)
{
    (void)state;
    struct trial trial;
    struct plan plan;
    GArray *by_size = NULL, *queried = NULL;

    trial_start(&trial,
                (struct operator_texts){.host = "constexpr int64_t UB_BYTES = 16 * 1024;\n"
                                                "    int64_t given = UB_BYTES / 16;"},
                true);
    ub_size_find(&trial.ideas, &trial.subject, &(struct review){0});
    const struct idea *query = AT(trial.ideas, struct idea, trial.ideas->len - 1);
    double before_us = trial.subject.evidence->time_us;

    assert_string_equal(query->id, "ub-size");
    assert_true(query->render(query, array_begin(query->knobs[0].values), &queried, &plan));
    assert_true(time_with_host(&trial, queried) < 0.9 * before_us);
    EACH (const struct idea, idea, trial.ideas)
        if (g_str_equal(idea->id, "knob:UB_BYTES"))
            idea->render_rule(idea, (struct size_rule){2 * LENGTH_IN_FLOATS, 65536, 8192}, &by_size,
                              &plan);
    assert_non_null(by_size);
    assert_true(time_with_host(&trial, by_size) < 0.9 * before_us);
    trial_end(&trial);
}

static void the_start_of_a_product_is_no_knob(void **state)
{
    (void)state;
    static const char *const steps[] = {"given *= 16;", "given = given * 16;", "given += 16;"};
    struct trial trial;

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const char *host = internf("int64_t given = 16; for (int i = 0; i < 1; i++) %s", steps[i]);
        trial_start(&trial, (struct operator_texts){.host = host}, false);
        assert_null(strstr(offers(&trial), "knob:given"));
        trial_end(&trial);
    }
}

static void a_constant_that_names_a_unit_is_no_knob(void **state)
{
    (void)state;
    static const char *const names[] = {"CHUNK", "CACHE_LINE", "kAlign"};
    struct trial trial;

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *host =
            internf("constexpr int %s = 256; int64_t given = %s;", names[i], names[i]);
        trial_start(&trial, (struct operator_texts){.host = host}, false);
        assert_int_equal(trial.ideas->len, i == 0);
        trial_end(&trial);
    }
}

static void a_bare_literal_goes_by_its_variable(void **state)
{
    (void)state;
    struct trial trial;

    trial_start(&trial, (struct operator_texts){.host = "int64_t given = ub / 256;"}, true);
    assert_true(g_str_has_prefix(offers(&trial), "knob:given="));
    trial_end(&trial);
}

static void a_length_moves_only_with_its_buffer(void **state)
{
    (void)state;
    struct trial trial;

    trial_start(&trial,
                (struct operator_texts){.declarations = "constexpr int ROOM = 128, STEP = 128;",
                                        .room = "ROOM",
                                        .tile = "STEP"},
                true);
    assert_true(g_str_has_prefix(offers(&trial), "knob:ROOM:STEP="));
    assert_int_equal(trial.ideas->len, 1);
    assert_best_is_faster(&trial);
    trial_end(&trial);
}

static void a_core_cap_is_raised_only_under_a_platform_query(void **state)
{
    (void)state;
    struct trial trial;

    trial_start(&trial,
                (struct operator_texts){.host =
                                            "int64_t given = ub / 16; cores = "
                                            "platform->GetCoreNumAiv(); if (cores > 2) cores = 2;"},
                true);
    assert_true(g_str_has_prefix(offers(&trial), "knob:cores="));
    assert_string_equal(AT(trial.ideas, struct idea, 0)->rule, "1.1");
    trial_end(&trial);
}

static void a_least_length_for_a_core_goes_the_ways_that_a_case_wants(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int value, cores;
        double core_us;
        const char *offers;
    } rows[] = {
        {"LEAST", 1024, 48, 1, "knob:LEAST=2048,4096,8192,16384"},
        {"LEAST", 1024, 32, 1, "knob:LEAST=2048,4096,512,8192,256,16384"},
        {"LEAST", 1024, 32, 9, "knob:LEAST=512,256"},
        {"PER_CORE", 64, 48, 1, "knob:PER_CORE=2048,4096,512,8192,256,16384"},
        {"BLOCK", 256, 48, 1, ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct evidence evidence = {.time_us = 3 + rows[i].core_us,
                                    .launch_us = 3,
                                    .core_us = rows[i].core_us,
                                    .block_dim = rows[i].cores,
                                    .cores_busy = rows[i].cores};
        const char *host = internf("const int %s = %d; int64_t given = ub / sizeof(double); "
                                   "cores = std::min(platform->GetCoreNumAiv(), x.numel() / %s);",
                                   rows[i].name, rows[i].value, rows[i].name);
        struct trial trial;

        trial_start(&trial, (struct operator_texts){.host = host}, false);
        trial.subject.evidence = &evidence;
        trial.subject.evidence_count = 1;
        assert_string_equal(offers(&trial), "");
        knobs_find(&trial.ideas, &trial.subject, &(struct review){0});
        assert_string_equal(offers(&trial), rows[i].offers);
        trial_end(&trial);
    }
}

static void a_tile_for_one_dtype_grows_though_another_fills_ub(void **state)
{
    (void)state;
    struct trial trial;

    trial_start(&trial,
                (struct operator_texts){
                    .host =
                        "const int64_t FLOAT_TILE = 1024; int64_t given = ub / sizeof(double) / 2;"
                        "if (x.scalar_type() == at::kFloat) given = std::min(given, FLOAT_TILE);"},
                true);
    struct evidence both[] = {*trial.subject.evidence, *trial.subject.evidence};
    g_autoptr(GArray) full = g_array_copy(both[1].buffers);

    EACH (struct buffer_stats, buffer, full)
        buffer->slot_bytes = trial.subject.chip->ub_bytes / 4;
    both[1].buffers = full;
    both[1].ub_peak_bytes = trial.subject.chip->ub_bytes;
    trial.subject.evidence = both;
    trial.subject.evidence_count = 2;
    ideas_free(trial.ideas);
    trial.ideas = g_array_new(false, false, sizeof(struct idea));
    knobs_find(&trial.ideas, &trial.subject, &(struct review){0});
    assert_non_null(strstr(offers(&trial), "knob:FLOAT_TILE=2048,4096,8192,11776,512"));
    trial_end(&trial);
}

static void a_full_ub_and_a_bare_core_count_leave_nothing_to_try(void **state)
{
    (void)state;
    struct trial trial;

    trial_start(&trial, (struct operator_texts){.host = "int64_t given = ub / 16 / 8 * 8;"}, true);
    assert_string_equal(offers(&trial), "");
    trial_end(&trial);
}

static void without_evidence_only_tiling_constants_are_offered(void **state)
{
    (void)state;
    static const struct {
        struct operator_texts texts;
        const char *offers;
    } rows[] = {
        {{.host = "const int PARTS = 8; int64_t given = x.numel() / cores / PARTS;"}, ""},
        {{.host = "const int PARTS = 8; int64_t given = (x.numel() + PARTS - 1) / PARTS;"},
         "knob:PARTS=16"},
        {{.host = "const int ROWS = 8; int64_t given = ROWS * (x.size(1) / 1024);"}, "knob:ROWS=4"},
        {{.declarations = "#define TILE 512", .room = "TILE"}, "knob:TILE=1024,256"},
        {{.declarations = "#define TILE 512", .room = "TILE", .factor = "1.0f / TILE"}, ""},
        {{.host = "int64_t given = 512; if (!x.numel()) return at::empty({given});"}, ""},
        {{.room = "SLOTS * given"}, ""},
        {{.declarations = "#define TILE 20480", .room = "TILE"}, "knob:TILE=10240"},
        {{.host = "const int PARTS = 8; int64_t given = (4095 - tiling.GetDataSize()) / PARTS;"},
         "knob:given=8190 knob:PARTS=4,16"},
        {{.host = "const int BLOCK = 32, SIZE = 4, N = 9; int64_t given = N * (BLOCK / SIZE);"},
         "knob:N=18"},
        {{.host = "int64_t given = 0; cores = x.dim() == 1 ? 2 : platform->GetCoreNumAiv();",
          .room = "share / given"},
         ""},
        {{.host = "const int UNIT = 32; int64_t given = (x.numel() + UNIT - 1) / UNIT * UNIT;"},
         ""},
        {{.host = "int64_t given = x.numel() / 8 * 8;"}, ""},
        {{.host = "const int typeSize = 4; int64_t given = x.numel() / cores / typeSize;"}, ""},
        {{.host = "const int A = 512, B = 512; int64_t given = std::min(A, B);"},
         "knob:A:B=1024,256 knob:A=256 knob:B=256"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct trial trial;

        trial_start(&trial, rows[i].texts, false);
        assert_string_equal(offers(&trial), rows[i].offers);
        trial_end(&trial);
    }
}

static void twins_move_as_one_and_keep_their_spelling(void **state)
{
    (void)state;
    struct trial trial;
    const char *texts[2];

    trial_start(&trial,
                (struct operator_texts){
                    .host = "const int kTileSize = 2 * 1024; int64_t given = kTileSize;",
                    .declarations = "#define TILE_SIZE 0x800U // floats",
                    .room = "TILE_SIZE",
                    .tile = "given"},
                false);
    render_best(&trial, texts);
    assert_non_null(strstr(texts[0], "kTileSize = 4 * 1024;"));
    assert_non_null(strstr(texts[1], "#define TILE_SIZE 0x1000U // floats"));
    trial_end(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_tile_grows_within_ub_and_the_plan_says_why),
        cmocka_unit_test(a_rule_on_the_size_and_a_query_for_ub_build_and_gain),
        cmocka_unit_test(the_start_of_a_product_is_no_knob),
        cmocka_unit_test(a_constant_that_names_a_unit_is_no_knob),
        cmocka_unit_test(a_bare_literal_goes_by_its_variable),
        cmocka_unit_test(a_length_moves_only_with_its_buffer),
        cmocka_unit_test(a_core_cap_is_raised_only_under_a_platform_query),
        cmocka_unit_test(a_least_length_for_a_core_goes_the_ways_that_a_case_wants),
        cmocka_unit_test(a_tile_for_one_dtype_grows_though_another_fills_ub),
        cmocka_unit_test(a_full_ub_and_a_bare_core_count_leave_nothing_to_try),
        cmocka_unit_test(without_evidence_only_tiling_constants_are_offered),
        cmocka_unit_test(twins_move_as_one_and_keep_their_spelling),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
