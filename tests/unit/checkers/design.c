/* design.md against the code: one operator, described in each language, and then changed. */
#include "base/array.h"
#include "base/files.h"
#include "checkers/design_review.h"
#include "workspace/design_file.h"

#include <glib/gstdio.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char host[] =
    "at::Tensor decay(const at::Tensor &x, double rate) {\n"
    "    TORCH_CHECK(x.scalar_type() == at::kHalf || x.scalar_type() == at::kFloat);\n"
    "    uint32_t blockDim = 8;\n"
    "    EXEC_KERNEL_CMD(decay_kernel, blockDim, x);\n"
    "}\n";

static const char kernel[] =
    "constexpr int TILE_LENGTH = 2048;\n"
    "template <typename T> class Kernel {\n"
    "    __aicore__ void Run(LocalTensor<T> x, LocalTensor<float> wide) {\n"
    "        pipe.InitBuffer(inQueue, 2, TILE_LENGTH * sizeof(T));\n"
    "        pipe.InitBuffer(wideBuf, TILE_LENGTH * 4);\n"
    "        DataCopy(x, xGm, 64);\n"
    "        Cast(wide, x, mode, 64); Exp(wide, wide, 64);\n"
    "    }\n"
    "    TQue<TPosition::VECIN, 1> inQueue;\n"
    "    TBuf<TPosition::VECCALC> wideBuf;\n"
    "};\n"
    "__global__ __aicore__ void decay_kernel(GM_ADDR x) { Kernel<half> k; k.Run(a, b); }\n";

/* They say the same things on the same lines. */
static const char *const documents[] = {
    "```cpp\n"
    "at::Tensor decay(const at::Tensor &x, double rate);\n"
    "Exp(wide, wide, n);\n"
    "```\n"
    "Supported dtypes: float16, float32\n"
    "**Operator type**: elementwise\n"
    "### Block-level tiling\n"
    "The tensor is split between 8 cores.\n"
    "### UB-level tiling\n"
    "A core works in tiles of 2048 elements.\n"
    "float16 is widened to float32. Double buffering hides the copies.\n"
    "TILE_LENGTH = 2048\n"
    "| Buffer | Size (bytes) | Count |\n"
    "|---|---|---|\n"
    "| inQueue | TILE_LENGTH * sizeof(T) | 2 |\n"
    "| wideBuf | TILE_LENGTH * 4 | 1 |\n",

    "```cpp\n"
    "at::Tensor decay(const at::Tensor &x, double rate);\n"
    "Exp(wide, wide, n);\n"
    "```\n"
    "支持的数据类型：float16、float32\n"
    "**算子类型**: 逐元素\n"
    "### 3.2 Block级Tiling（核间切分）\n"
    "数据均分到 8 个核。\n"
    "### 3.3 UB级Tiling（核内切分）\n"
    "每次处理 2048 个元素。\n"
    "float16 升精度到 float32，并使用 double buffer。\n"
    "TILE_LENGTH = 2048\n"
    "| Buffer名称 | 大小(字节) | 数量 |\n"
    "|---|---|---|\n"
    "| inQueue | TILE_LENGTH * dtypeSize | BUFFER_NUM(2) |\n"
    "| wideBuf (fp16时) | TILE_LENGTH * 4 | 1 |\n"};

/* `old` becomes `new` in the code, and `more` is added to the document. */
struct change {
    const char *old, *new, *more;
    const char *found; /* each as "topic design-line code-line" */
};

static void read_document(struct design_notes *design, const char *text)
{
    g_autofree char *folder = g_dir_make_tmp("optim-design-XXXXXX", NULL);
    const char *file = path_join(folder, "design.md");

    assert_true(g_file_set_contents(file, text, -1, NULL));
    design_file_read(design, folder, ".");
    assert_int_equal(g_remove(file), 0);
    assert_int_equal(g_rmdir(folder), 0);
}

static const char *disagreements_after(const struct change *change, const char *document)
{
    g_autoptr(GString) host_text = g_string_new(host);
    g_autoptr(GString) kernel_text = g_string_new(kernel);
    g_autoptr(GArray) lines = NULL;
    struct design_notes design;

    if (change->old)
        assert_true(g_string_replace(host_text, change->old, change->new, 0) +
                    g_string_replace(kernel_text, change->old, change->new, 0));
    read_document(&design, internf("%s%s", document, change->more ? change->more : ""));

    struct source_text texts[] = {{"op_host/op.cpp", host_text->str, .is_host = true},
                                  {"op_kernel/op.cpp", kernel_text->str, .is_kernel = true}};
    g_autoptr(SourceModel) source = source_model_parse(texts, G_N_ELEMENTS(texts));
    g_autoptr(GArray) found = design_disagreements(
        &(struct subject){source, &design, .chip = chip_find(CHIP_DEFAULT, NULL)});

    EACH (const struct disagreement, each, found) {
        strings_add(&lines, internf("%s %d %d", each->topic, each->design.line, each->code.line));
        for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
            assert_null(strchr(each->message.in[language], '{'));
            assert_non_null(strstr(each->message.in[language], each->code.file));
        }
    }
    record_clear(&design_notes_type, &design);
    return lines ? strings_join(lines, ", ") : "";
}

static void expect_each(const struct change *changes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(documents); j++)
            assert_string_equal(disagreements_after(&changes[i], documents[j]), changes[i].found);
}

static void each_difference_is_found_with_both_places(void **state)
{
    static const struct change changes[] = {
        {"double rate", "double rate, bool inplace", .found = "interface 2 1"},
        {"Exp(", "Ln(", .found = "call 3 12"},
        {"at::kFloat", "at::kBFloat16", .found = "dtype 5 2"},
        {"DataCopy(", "ReduceSum(wide, wide, wide, 64); DataCopy(", .found = "type 6 6"},
        {"= 8", "= 40", .found = "cores 8 3"},
        {"= 8", "= platform->GetCoreNumAiv()", .found = "cores 8 3"},
        {"= 2048", "= 4096", .found = "size 10 4, constant 12 1"},
        {"Cast(wide, x, mode, 64); Exp(wide, wide", "Exp(x, x", .found = "widening 11 7"},
        {"inQueue, 2", "inQueue, 1", .found = "slots 15 4"},
        {"TILE_LENGTH * 4", "TILE_LENGTH * 8", .found = "size 16 5"},
        {"wideBuf", "workBuf", .found = "buffer 15 5, buffer 16 4"},
    };

    (void)state;
    expect_each(changes, G_N_ELEMENTS(changes));
}

static void a_chips_core_count_agrees_with_asking_the_platform(void **state)
{
    static const struct change asks = {"= 8", .new = "= platform->GetCoreNumAiv()"};
    static const char *const counts[] = {"20 cores", "24 cores", "40 cores", "48 cores"};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(GString) document = g_string_new(documents[0]);

        assert_int_equal(g_string_replace(document, "8 cores", counts[i], 1), 1);
        assert_string_equal(disagreements_after(&asks, document->str), "");
    }
}

static void what_agrees_or_is_in_doubt_is_passed_over(void **state)
{
    static const struct change changes[] = {
        {.found = ""},
        {"rate", "factor", .found = ""},
        {"inQueue", "in_queue_", .found = ""},
        {"inQueue, 2", "inQueue, depth", .found = ""},
        {"TILE_LENGTH * 4", "sizeof(float) * TILE_LENGTH", .found = ""},
        {"DataCopy(", "pipe.InitBuffer(maskBuf, 32); DataCopy(",
         "\nbfloat16:\n\n| Buffer | Size |\n|---|---|\n| maskBuf | 32 |\n", ""},
        {.more = "\n## Future work\n```\nTanh(y, x, n);\n```\n", .found = ""},
        {.more = "\n- [ ] bfloat16\n后续可以考虑不使用 double buffer。\n", .found = ""},
    };

    (void)state;
    expect_each(changes, G_N_ELEMENTS(changes));
}

static void a_cube_operator_needs_cube_work(void **state)
{
    static const char document[] = "# decay\nOperator type: matmul\n";

    (void)state;
    assert_string_equal(disagreements_after(&(struct change){0}, document), "type 2 12");
    assert_string_equal(disagreements_after(&(struct change){"Exp(", .new = "Mmad("}, document),
                        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_difference_is_found_with_both_places),
        cmocka_unit_test(a_chips_core_count_agrees_with_asking_the_platform),
        cmocka_unit_test(what_agrees_or_is_in_doubt_is_passed_over),
        cmocka_unit_test(a_cube_operator_needs_cube_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
