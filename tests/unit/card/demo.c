/* What the user types gets into a generated demo as data, and never as code. */
#include "card/demo/demo.h"

#include "card/demo/literals.h"
#include "tests/support/playground.h"

#include <string.h>

static GArray *words(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "|", -1);
    GArray *list = NULL;

    for (char **part = parts; *part; part++)
        strings_add(&list, *part);
    return list;
}

/* The lists are parted by `|`. Gives the code of the case. */
static const char *generate(const char *name, const char *shapes, const char *dtypes,
                            const char *values, GError **err)
{
    g_autoptr(GArray) shape_list = words(shapes);
    g_autoptr(GArray) dtype_list = words(dtypes);
    g_autoptr(GArray) value_list = words(values);
    g_auto(Demo) demo = {0};
    const struct demo_wish wish = {name, shape_list, dtype_list, value_list, NULL};

    return demo_generate(&demo, &wish, err) ? strstr(demo.code, "    ") : NULL;
}

static void values_become_literals(void **state)
{
    static const char *const rows[][2] = {
        {"-1", "-1"},
        {"007", "7"},
        {"1e-5", "1e-05"},
        {"2.", "2.0"},
        {"-inf", "float(\"-inf\")"},
        {"true", "True"},
        {"None", "None"},
        {"none", "\"none\""},
        {"(3,)", "[3]"},
        {"1, 2", "[1, 2]"},
        {"'12'", "\"12\""},
        {"torch.half", "torch.float16"},
        {"ij,jk->ik", "\"ij,jk->ik\""},
        {"[1, exit()]", "\"[1, exit()]\""},
        {"a\"); exit(\\\n", "\"a\\\"); exit(\\\\\\n\""},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_string_equal(typed_literal(NULL, rows[i][0]), rows[i][1]);
}

static void flags_become_one_call(void **state)
{
    (void)state;
    assert_string_equal(
        generate("F.embedding", "[4, 6]|50x8", "long|bf16", "from=1|dtype=fp32|3|a b=c", NULL),
        "    x0 = torch.randint(0, 4, [4, 6], dtype=torch.int64).to(device)\n"
        "    x1 = torch.randn([50, 8], dtype=torch.bfloat16).to(device)\n"
        "    return lambda: torch.nn.functional.embedding(x0, x1, 3, \"a b=c\", **{\"from\": 1}, "
        "dtype=torch.float32)\n");
}

static void bad_flags_are_refused_by_name(void **state)
{
    static const char *const rows[][5] = {
        {"torch.add(exit())", "", "", "", "not the name of a torch operator"},
        {"os.system", "", "", "", "not the name"},
        {"torch.add\n", "", "", "", "not the name"},
        {"torch.lambda", "", "", "", "not the name"},
        {"add", "8x", "", "", "--shape is '8x'"},
        {"add", "-1x4", "", "", "--shape"},
        {"add", "9999999999x9999999999", "", "", "more than a card holds"},
        {"add", "8", "float17", "", "--dtype is 'float17'"},
        {"add", "8", "half|half", "", "one --shape"},
        {"add", "8", "", "alpha=1|alpha=2", "alpha is given twice"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        GError *error = NULL;

        assert_null(generate(rows[i][0], rows[i][1], rows[i][2], rows[i][3], &error));
        expect_error(&error, STATUS_BAD_INPUT, 0, rows[i][4]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_become_literals),
        cmocka_unit_test(flags_become_one_call),
        cmocka_unit_test(bad_flags_are_refused_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
