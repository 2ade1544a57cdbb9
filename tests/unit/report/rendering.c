/* Documents as Markdown and on a terminal. */
#include "base/display.h"
#include "orchestrator/report/document.h"
#include "tests/support/playground.h"

#include <stdlib.h>

static const char *markdown(const struct document *document, enum language language)
{
    g_autofree char *text = document_to_markdown(document, language);

    return intern(text);
}

static const char *printed(const struct document *document, enum language language)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);

    document_print(document, language, stream);
    fclose(stream);
    const char *result = intern(text);

    free(text);
    return result;
}

static void users_words_never_become_markup(void **state)
{
    static const char *const pairs[][2] = {
        {"rms_norm [8, 16] a < b", "rms_norm [8, 16] a < b\n"},
        {"<img src=x> [a](b) &amp;", "\\<img src=x> [a]\\(b) \\&amp;\n"},
        {"# _a_ *b*\n- c", "\\# \\_a\\_ \\*b\\* - c\n"},
        {"`a<b>*` and ` <i>", "`a<b>*` and \\` \\<i>\n"},
        {"``<i>``", "\\`\\`\\<i>\\`\\`\n"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_auto(Document) document = {0};

        add_paragraph(&document, text_plain(pairs[i][0]));
        assert_string_equal(markdown(&document, LANGUAGE_EN), pairs[i][1]);
    }
}

static void an_item_keeps_its_code_and_paragraphs(void **state)
{
    g_auto(Document) document = {0};

    (void)state;
    add_numbered(&document, text_plain("first"));
    add_item_code(&document, "text", "7 | a | b; // ```\n8 | <i>\n");
    add_item_paragraph(&document, text_plain("- a | <b>"));
    add_numbered(&document, text_plain("second"));
    assert_string_equal(markdown(&document, LANGUAGE_EN),
                        "1. first\n\n   ````text\n   7 | a | b; // ```\n   8 | <i>\n   ````\n\n"
                        "   \\- a \\| \\<b>\n\n2. second\n");
    assert_string_equal(printed(&document, LANGUAGE_EN),
                        "1. first\n       7 | a | b; // ```\n       8 | <i>\n   - a | <b>\n\n"
                        "2. second\n");
}

static void code_cannot_close_its_fence(void **state)
{
    g_auto(Document) document = {0};

    (void)state;
    add_code(&document, "diff", "```\n");
    assert_string_equal(markdown(&document, LANGUAGE_EN), "````diff\n```\n````\n");
}

static void tables_line_up_with_chinese_and_keep_their_cells(void **state)
{
    g_auto(Document) document = {0};

    (void)state;
    add_table(&document);
    add_text_column(&document, "column.decision");
    add_number_column(&document, "column.speedup");
    add_cellf(&document, "保留 a|b");
    add_cellf(&document, "2x");
    add_cellf(&document, "\033[2J");
    add_cellf(&document, "12x");
    assert_string_equal(printed(&document, LANGUAGE_ZH), "决策      提升比\n"
                                                         "--------  ------\n"
                                                         "保留 a|b      2x\n"
                                                         " [2J         12x\n");
    assert_string_equal(markdown(&document, LANGUAGE_ZH), "| 决策      | 提升比 |\n"
                                                          "| --------- | -----: |\n"
                                                          "| 保留 a\\|b |     2x |\n"
                                                          "|  [2J      |    12x |\n");
}

static const char *wrapped(const char *text, int columns)
{
    g_auto(GStrv) lines = display_wrap(text, columns);
    g_autofree char *joined = g_strjoinv("/", lines);

    return intern(joined);
}

static void lines_break_at_spaces_and_between_chinese_characters(void **state)
{
    (void)state;
    assert_string_equal(wrapped("one two three", 7), "one two/three");
    assert_string_equal(wrapped("abcdefgh", 3), "abc/def/gh");
    assert_string_equal(wrapped("性能优化，报告", 8), "性能优/化，报告");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(users_words_never_become_markup),
        cmocka_unit_test(code_cannot_close_its_fence),
        cmocka_unit_test(an_item_keeps_its_code_and_paragraphs),
        cmocka_unit_test(tables_line_up_with_chinese_and_keep_their_cells),
        cmocka_unit_test(lines_break_at_spaces_and_between_chinese_characters),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
