/* The TPipe outside the class: who declares it, and how it gets to its users. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ID "pipe-in-entry"

static void a_pipe_that_one_method_uses_becomes_its_parameter(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "rows"});
    assert_rewritten(draft, ID);
    assert_says(draft, "TPipe *pipe)");
    assert_says(draft, "pipe->InitBuffer(out,");
    assert_says(draft, "    TPipe pipe;\n    Affine op;\n    op.Run(x, y, rows, width, &pipe);");
    assert_lacks(draft, "TPipe pipe;\n    TQue");
    assert_false(draft_rewrite(draft, ID));
}

static void keys_share_one_pipe_and_templates_follow(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{3, 5}, {4, 5}};
    g_autoptr(Draft) draft = draft_new((struct variant){
        "keyed",
        {"this->in_.EnQue(a);", "this->in_.EnQue(a);\nthis->pipe_.FetchEventID(HardEvent::V_S);"}});
    assert_rewritten(draft, ID);
    assert_says(draft, "{\n    AscendC::TPipe pipe;\n    if (key == 0) {\n        Ops::");
    assert_says(draft, "TPipe *pipe_ = nullptr;");
    assert_says(draft, "pipe_ = pipeIn;\n    total_");
    assert_says(draft, "this->pipe_->FetchEventID");
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void objects_that_follow_each_other_get_a_pipe_each(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"keyed", {"} else {\n        Ops", "}\n    {\n        Ops"}});
    assert_rewritten(draft, ID);
    assert_says(draft, "TPipe pipe;\n        Ops::Affine<float, false>");
    assert_says(draft, "TPipe pipe;\n        Ops::Affine<float, true>");
}

static void a_constructor_that_needs_the_pipe_is_given_it(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "rows", {"void Run(", "Affine(", "Affine op;\n    op.Run(", "Affine op("}});
    assert_rewritten(draft, ID);
    assert_says(draft, "Affine op(x, y, rows, width, &pipe);");
}

#define MACRO                                                                                      \
    "#define RUN(Kernel) do { \\\n  Kernel op; \\\n  op.Run(x, y, rows, width); } while (0)\n"
#define CALLS "Affine op;\n    op.Run(x, y, rows, width);"

static void a_macro_that_makes_the_object_makes_the_pipe(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "rows", {CALLS, "if (rows) RUN(Affine); else RUN(Affine);", "extern", MACRO "extern"}});
    assert_rewritten(draft, ID);
    assert_says(draft,
                "  AscendC::TPipe pipe; \\\n  Kernel op; \\\n  op.Run(x, y, rows, width, &pipe);");
    assert_not_offered((struct variant){"rows",
                                        {CALLS, "RUN(Affine); RUN(Other);", "extern",
                                         "struct Other {};\n" MACRO "extern"}},
                       ID);
}

static void the_pipe_is_handed_on_as_before(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "rows", {"for (uint32_t row", "ByPointer(&pipe); ByReference(pipe);\nfor (uint32_t row"}});
    assert_rewritten(draft, ID);
    assert_says(draft, "ByPointer(pipe); ByReference(*pipe);");
}

static void a_class_with_unseen_objects_is_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"rows", {"Affine op;", "Launch<Affine>(); Affine op;"}},
        {"rows", {"Affine op;", "\n#if __CCE_AICORE__ == 200\nAffine old;\n#endif\nAffine op;"}},
        {"rows", {"op.Run(x, y, rows, width);", "if (rows) { op.Run(x, y, rows, width); }"}},
        {"rows", {"op.Run(x, y, rows, width);", "op.Run(x, y, 1, 1); op.Run(x, y, rows, width);"}},
        {"rows", {"uint32_t width)\n    {", "uint32_t width = 8)\n    {"}},
        {"rows",
         {"op.Run(x, y, rows, width);",
          "\n#if ORIG_DTYPE_X == DT_FLOAT\nop.Run(x, y, rows, width);\n"
          "#else\nop.Run(y, x, rows, width);\n#endif"}},
        {"rows", {"Affine op;", "Affine pair[2]; Affine op;"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], ID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipe_that_one_method_uses_becomes_its_parameter),
        cmocka_unit_test(keys_share_one_pipe_and_templates_follow),
        cmocka_unit_test(objects_that_follow_each_other_get_a_pipe_each),
        cmocka_unit_test(a_constructor_that_needs_the_pipe_is_given_it),
        cmocka_unit_test(a_macro_that_makes_the_object_makes_the_pipe),
        cmocka_unit_test(the_pipe_is_handed_on_as_before),
        cmocka_unit_test(a_class_with_unseen_objects_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
