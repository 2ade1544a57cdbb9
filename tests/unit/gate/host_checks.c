/* Guesses at an operator's arguments are mended to pass the checks in its host's source. */
#include "checkers/source/dry_run.h"
#include "orchestrator/gate/guess.h"
#include "tests/support/playground.h"
#include "tests/support/sources.h"

#define TORCH(parameters, body) "at::Tensor f(" parameters ") {" body "return x; }"
#define TILING(helpers, body)                                                                      \
    helpers "static ge::graphStatus Tile(gert::TilingContext *c) {"                                \
            "auto x = c->GetInputShape(0)->GetStorageShape();" body "return ge::GRAPH_SUCCESS; }"  \
            "struct F : OpDef { F() { this->AICore().SetTiling(Tile); } };"

/* The plainest guess, mended: its shapes, dtypes, integers and ranges. NULL if it is refused. */
static const char *mended(const char *schema_text, const char *host)
{
    g_autoptr(SourceModel) model = sources_parse(host, "");
    struct schema schema;
    struct case_spec spec;

    assert_true(schema_parse(&schema, schema_text, (struct location){0}, NULL));
    g_autoptr(GPtrArray) entries = dry_run_entries(model, "f", LENGTH(schema.parameters));
    bool passes = guess_case(&(struct host_checks){&schema, entries},
                             (struct guess){.outline.rank = 2}, (struct size){64, 256}, &spec);
    const char *words = internf("%s %s", case_shapes(&spec), case_dtypes(&spec));

    EACH (const struct case_input, input, spec.inputs) {
        if (input->value.integers)
            words = internf("%s %s", words, shape_format(input->value.integers));
        if (input->has_range)
            words = internf("%s %.0f to %.0f", words, input->low, input->high);
    }
    record_clear(&case_spec_type, &spec);
    schema_clear(&schema);
    return passes ? words : NULL;
}

static void each_tensor_gets_its_own_rank_and_dtype(void **state)
{
    (void)state;
    assert_string_equal(mended("f(Tensor x, Tensor s) -> Tensor",
                               TORCH("const at::Tensor &x, const at::Tensor &s",
                                     "TORCH_CHECK(x.dim() == 3, \"3-D\");"
                                     "TORCH_CHECK(s.dim() == 1 && s.size(0) == x.size(1), \"s\");"
                                     "TORCH_CHECK(s.scalar_type() == at::kFloat, \"float\");")),
                        "[2, 32, 256], [32] float16, float32");
}

static void pinned_sizes_carry_their_relations_along(void **state)
{
    (void)state;
    assert_string_equal(
        mended("f(Tensor x, Tensor w) -> Tensor",
               TILING("constexpr int K = 3 * 7; static bool Is(const gert::Shape &s, int i, int n) "
                      "{ if (s.GetDim(i) != n) return false; return true; }",
                      "auto w = c->GetInputShape(1)->GetOriginShape();"
                      "if (w.GetDim(1) != x.GetDim(1)) return ge::GRAPH_FAILED;"
                      "OP_CHECK_IF(!Is(x, 1, K), OP_LOGE(c, \"K\"), return ge::GRAPH_FAILED);"
                      "if (!Is(w, 0, 5) || x.GetDim(0) % 48) return ge::GRAPH_FAILED;")),
        "[96, 21], [5, 21] float16");
}

static void a_dimension_that_is_only_read_must_exist(void **state)
{
    (void)state;
    assert_string_equal(mended("f(Tensor x) -> Tensor", TILING("", "int w = x.GetDim(3);")),
                        "[2, 32, 16, 16] float16");
}

static void attributes_and_lists_are_mended_too(void **state)
{
    (void)state;
    assert_string_equal(mended("f(Tensor x, int dim, int[] pads) -> Tensor",
                               TILING("", "const int64_t *dim = c->GetAttrs()->GetInt(0);"
                                          "if (!dim || *dim != 0) return ge::GRAPH_FAILED;"
                                          "if (c->GetAttrs()->GetListInt(1)->GetSize() != 2)"
                                          "    return ge::GRAPH_FAILED;")),
                        "[64, 256] float16 [0] [0, 0]");
}

static void a_tensor_that_is_optional_only_in_name_is_supplied(void **state)
{
    (void)state;
    assert_string_equal(mended("f(Tensor x, Tensor? y=None) -> Tensor",
                               TORCH("const at::Tensor &x, const c10::optional<at::Tensor> &y",
                                     "TORCH_CHECK(y.has_value(), \"y\");")),
                        "[64, 256], [64, 256] float16");
}

static void indices_suit_every_dimension(void **state)
{
    (void)state;
    assert_string_equal(mended("f(Tensor x, Tensor index) -> Tensor",
                               TORCH("const at::Tensor &x, const at::Tensor &index",
                                     "TORCH_CHECK(index.scalar_type() == at::kLong, \"long\");")),
                        "[64, 256], [64] float16, int64 0 to 63");
}

static void what_cannot_be_known_refuses_nothing(void **state)
{
    (void)state;
    assert_string_equal(
        mended("f(Tensor x) -> Tensor",
               TILING("", "uint64_t ub = 0; platform.GetCoreMemSize(UB, ub);"
                          "if (ub == 0 || x.GetDim(1) > ub) return ge::GRAPH_FAILED;"
                          "while (true) {}")),
        "[64, 256] float16");
}

static void checks_that_contradict_each_other_end_the_search(void **state)
{
    (void)state;
    assert_null(
        mended("f(Tensor x) -> Tensor",
               TILING("", "if (x.GetDim(0) < 9 || x.GetDim(0) > 3) return ge::GRAPH_FAILED;")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tensor_gets_its_own_rank_and_dtype),
        cmocka_unit_test(pinned_sizes_carry_their_relations_along),
        cmocka_unit_test(a_dimension_that_is_only_read_must_exist),
        cmocka_unit_test(attributes_and_lists_are_mended_too),
        cmocka_unit_test(a_tensor_that_is_optional_only_in_name_is_supplied),
        cmocka_unit_test(indices_suit_every_dimension),
        cmocka_unit_test(what_cannot_be_known_refuses_nothing),
        cmocka_unit_test(checks_that_contradict_each_other_end_the_search),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
