/* The shapes that only a change is put to. */
#include "orchestrator/gate/mixed.h"

#include "base/chip.h"
#include "orchestrator/gate/axes.h"
#include "tests/support/playground.h"

#include <string.h>

#define TENSOR(shape) "{'type':'tensor','dtype':'float32','shape':" shape "}"
#define PAIR(a, b) "{'inputs':[" TENSOR(a) "," TENSOR(b) "]}"
/* Fails unless some shape of the rig meets a condition on its tensors `x` and `w`. */
#define SOME(rig, condition)                                                                       \
    do {                                                                                           \
        bool is_met = false;                                                                       \
        EACH (const struct sample, sample, (rig).set.samples) {                                    \
            G_GNUC_UNUSED const int64_t *x = shape_of(sample, 0), *w = shape_of(sample, 1);        \
            is_met |= (condition);                                                                 \
        }                                                                                          \
        assert_true(is_met);                                                                       \
    } while (0)

enum { UB_BYTES = 192 * 1024, SEEDS = 8 };

typedef struct {
    struct domain domain;
    struct sample_set perf, set;
} Rig;

static void rig_clear(Rig *rig)
{
    domain_clear(&rig->domain);
    sample_set_clear(&rig->perf);
    sample_set_clear(&rig->set);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

static void rig_open(Rig *rig, const char *line)
{
    g_autofree char *json = g_strdelimit(g_strdup(line), "'", '"');
    g_autoptr(GBytes) content = g_bytes_new_static(json, strlen(json));

    assert_true(cases_parse(content, "cases", &rig->domain.cases, NULL));
    const struct case_spec *first = array_begin(rig->domain.cases);

    record_copy(&case_spec_type, APPEND(&rig->domain.typical, first), first);
    sample_set_add(&rig->perf, first, SAMPLE_PERF, 0);
}

/* For a change that adds a tile of 8192, and takes `new_ub` bytes where the baseline took 4096. */
static void rig_mix(Rig *rig, uint64_t seed, int64_t new_ub)
{
    static const struct chip chip = {.ub_bytes = UB_BYTES};
    g_autoptr(GArray) evidence = NULL;
    g_autoptr(GArray) literals = NULL;

    sample_set_clear(&rig->set);
    AT(rig->perf.samples, struct sample, 0)->baseline[0].outcome.evidence.ub_peak_bytes = 4096;
    APPEND(&evidence, &(struct evidence){.ub_peak_bytes = new_ub});
    APPEND(&literals, &(int64_t){8192});
    mixed_add(&rig->set,
              &(struct variant_request){&rig->domain, evidence, literals,
                                        (const struct chip *[]){&chip, &chip}, .seed = seed},
              &rig->perf);
}

static const int64_t *shape_of(const struct sample *sample, guint input)
{
    const GArray *tensors = AT(sample->spec.inputs, struct case_input, input)->value.tensors;

    return array_begin(AT(tensors, struct tensor, 0)->shape);
}

static void equal_sizes_come_apart_and_outer_ones_vary_together(void **state)
{
    g_auto(Rig) rig = {0};

    (void)state;
    rig_open(&rig, PAIR("[128,512,7,7]", "[512]"));
    for (int seed = 0; seed < SEEDS; seed++) {
        rig_mix(&rig, seed, 4096);
        SOME(rig, x[0] > 1 && x[1] > 1 && x[2] > 1 && x[3] > 1 && x[2] != x[3]);
        SOME(rig, x[2] == x[3] && x[2] != 7);
        EACH (const struct sample, sample, rig.set.samples) {
            assert_int_equal(shape_of(sample, 0)[1], shape_of(sample, 1)[0]);
            assert_in_range(case_elements(&sample->spec), 2, 1 << 20);
            assert_false(sample_is_ordinary(sample));
        }
    }
}

static void a_square_product_gets_factors_that_are_not(void **state)
{
    g_auto(Rig) rig = {0};

    (void)state;
    rig_open(&rig, PAIR("[64,64]", "[64,64]"));
    rig_mix(&rig, 0, 4096);
    SOME(rig, x[0] != x[1] && x[1] == w[0]);
    SOME(rig, x[0] != x[1] && x[1] == w[1]);
}

static void each_size_in_turn_is_longer_than_the_new_tile(void **state)
{
    g_auto(Rig) rig = {0};

    (void)state;
    rig_open(&rig, PAIR("[128,1024]", "[1024,512]"));
    for (int seed = 0; seed < SEEDS; seed++) {
        rig_mix(&rig, seed, 4096);
        SOME(rig, x[0] > 8192);
        SOME(rig, x[1] > 8192 && x[1] == w[0]);
        SOME(rig, w[1] > 8192);
    }
}

static void a_batch_of_one_varies_also_beside_a_larger_weight(void **state)
{
    g_auto(Rig) rig = {0};

    (void)state;
    rig_open(&rig, PAIR("[1,64]", "[64,32]") "\n" PAIR("[8,64]", "[64,32]"));
    rig_mix(&rig, 0, 4096);
    SOME(rig, x[0] > 8 && x[1] != 64);
    SOME(rig, x[0] > 8192);
}

static void a_size_that_the_baseline_insists_on_mostly_stays(void **state)
{
    g_auto(Rig) rig = {0};
    guint kept = 0;

    (void)state;
    rig_open(&rig, PAIR("[16,300]", "[300]"));
    APPEND(&rig.domain.leeway.rigid, &(int64_t){300});
    rig_mix(&rig, 0, 4096);
    EACH (const struct sample, sample, rig.set.samples)
        kept += shape_of(sample, 0)[1] == 300;
    assert_true(3 * kept > 2 * rig.set.samples->len);
}

static void a_change_that_takes_more_ub_is_tried_where_that_would_not_fit(void **state)
{
    g_auto(Rig) rig = {0};
    struct growth growth = {.axis = 1, .ub_bytes = {2048, 4096}}; /* 4 B for each row */

    (void)state;
    rig_open(&rig, PAIR("[512,8]", "[512,8]"));
    APPEND(&growth.sizes, &(int64_t){8});
    APPEND(&growth.sizes, &(int64_t){512});
    APPEND(&rig.domain.leeway.growths, &growth);
    rig_mix(&rig, 0, 4096);
    guint count = rig.set.samples->len;

    rig_mix(&rig, 0, 8192);
    assert_int_equal(rig.set.samples->len, count + 2);
    SOME(rig, 4 * x[0] + 4096 > UB_BYTES && 4 * x[0] <= UB_BYTES);
    SOME(rig, 8 * x[0] > UB_BYTES && 7 * x[0] < UB_BYTES && x[0] % 512 == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_sizes_come_apart_and_outer_ones_vary_together),
        cmocka_unit_test(a_square_product_gets_factors_that_are_not),
        cmocka_unit_test(each_size_in_turn_is_longer_than_the_new_tile),
        cmocka_unit_test(a_batch_of_one_varies_also_beside_a_larger_weight),
        cmocka_unit_test(a_size_that_the_baseline_insists_on_mostly_stays),
        cmocka_unit_test(a_change_that_takes_more_ub_is_tried_where_that_would_not_fit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
