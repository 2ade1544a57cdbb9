/* Tables as programs and spreadsheets save them, and the numbers in them. */
#include "base/csv_file.h"

#include "base/random.h"
#include "tests/support/playground.h"

#include <string.h>

static bool has_name_and_time(const csv_file *file)
{
    return csv_column(file, "name") != CSV_NO_COLUMN &&
           csv_column(file, "time_us") != CSV_NO_COLUMN;
}

/* "line:name=time" for each row, with its surplus of cells if it is ragged. NULL on an error. */
static const char *rows_of(const char *bytes, size_t size, GError **err)
{
    assert_true(file_write("t.csv", bytes, size, NULL));
    g_autoptr(csv_file) file = csv_open("t.csv", has_name_and_time, "name and time_us", err);
    g_autoptr(GString) rows = g_string_new("");

    if (!file)
        return NULL;
    int name = csv_column(file, "name"), time = csv_column(file, "time_us");

    while (csv_next(file)) {
        g_string_append_printf(rows, "%s%d:%s=%g", rows->len ? " " : "", csv_location(file).line,
                               csv_cell(file, name), csv_number(file, time));
        if (csv_surplus(file))
            g_string_append_printf(rows, "(%+d)", csv_surplus(file));
    }
    return csv_finish(file, err) ? intern(rows->str) : NULL;
}

static void the_same_table_is_read_however_it_was_saved(void **state)
{
    static const char *const cases[][2] = {
        {"name,time_us\na,1.5\nb,2\n", "2:a=1.5 3:b=2"},
        {"\xef\xbb\xbfname,time_us\r\na,1.5\r\nb,2", "2:a=1.5 3:b=2"},
        {"name,time_us\ra,1.5\rb,2\r", "2:a=1.5 3:b=2"},
        {" Time （µs） ,other, NAME\n1.5\t,x, a\n\"2\t\",y,b\n", "2:a=1.5 3:b=2"},
        {"name;time_us\na;1,5\nb;1.234,5\n", "2:a=1.5 3:b=1234.5"},
        {"name\ttime_us\na,b\t1,250\n\t2\n", "2:a,b=1.25 3:=2"},
        {"sep=,\nMy times, today\n\nname,time_us,\n,,\na,1,\n\nb,2,,\n", "6:a=1 8:b=2"},
        {"name,time_us\na,1\n\xef\xbb\xbfname,time_us\nb,2\n", "2:a=1 4:b=2"},
        {"name,time_us\n\"\"\"a,\nb\"\"\",1\n5\" disk,2\n", "2:\"a,\nb\"=1 4:5\" disk=2"},
        {"name,time_us\na\nb,2,3\nc,N/A\n", "2:a=nan(-1) 3:b=2(+1) 4:c=nan"},
        {"name,time_us", ""},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(rows_of(cases[i][0], strlen(cases[i][0]), NULL), cases[i][1]);
}

/* Rows of every length, so that reads end inside quotes, line ends and characters. */
static void a_long_table_is_read_whole_in_each_encoding(void **state)
{
    static const char *const charsets[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    g_autoptr(GString) text = g_string_new("\xef\xbb\xbfname,time_us\r\n");
    g_autoptr(GString) expected = g_string_new("");
    struct random random = {1};

    (void)state;
    for (int i = 0; i < 40000; i++) {
        int width = (int)random_between(&random, 1, 9);

        g_string_append_printf(text, "\"\"\"核𝛑%0*d\"\"\",%d\r\n", width, i, i);
        g_string_append_printf(expected, "%s%d:\"核𝛑%0*d\"=%d", i ? " " : "", i + 2, width, i, i);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++) {
        size_t size = 0;
        g_autofree char *bytes = g_convert(text->str, -1, charsets[i], "UTF-8", NULL, &size, NULL);

        assert_ptr_equal(rows_of(bytes, size, NULL), intern(expected->str));
    }
}

static void expect_refusal(const char *bytes, size_t size, int line, const char *words)
{
    GError *error = NULL;

    assert_null(rows_of(bytes, size, &error));
    expect_error(&error, STATUS_BAD_INPUT, line, words);
}
#define EXPECT_REFUSAL(text, line, words) expect_refusal(text, sizeof(text) - 1, line, words)

static void what_is_no_such_table_is_refused_with_its_line(void **state)
{
    g_autofree char *filler = g_strnfill(2 << 20, 'x');
    g_autofree char *endless = g_strconcat("name,time_us\na,1\n\"", filler, NULL);

    (void)state;
    EXPECT_REFUSAL("", 0, "empty");
    EXPECT_REFUSAL("\xef\xbb\xbf\n\n", 0, "empty");
    EXPECT_REFUSAL("\ncity,people\nOslo,7\n", 2, "begins \"city,people\"");
    EXPECT_REFUSAL("name,time_us\na,1\n\"b,2\nc,3\n", 3, "never closed");
    EXPECT_REFUSAL("PK\3\4\0\0name,time_us\n", 0, "not text");
    EXPECT_REFUSAL("\xff\xfen\0a\0m", 1, "UTF-16");
    expect_refusal(endless, strlen(endless), 3, "longer than");
}

static void numbers_are_exact_and_never_guessed(void **state)
{
    static const struct {
        const char *text;
        int64_t thousandths;
    } numbers[] = {
        {"1790000000123456.789", 1790000000123456789},
        {"1790000000123456.7", 1790000000123456700},
        {"1790000000123456.78900000001", 1790000000123456789},
        {"0.0005", 1},
        {"-.5", -500},
        {"+7.", 7000},
        {"2.5E-2", 25},
        {"1e3", 1000000},
        {"12,5", 12500},
        {"0,125", 125},
        {"1,234.5", 1234500},
        {"1.234,5", 1234500},
        {"1 234,5", 1234500},
        {"1\u00a0234,5", 1234500},
        {"1,234,567", 1234567000},
    };
    static const char *const refused[] = {"",   "-",  ".",    "nan",   "inf",   "0x10",
                                          "1e", "1x", "1..2", "1,234", "1,2,3", "1 2"};
    struct decimal number;
    int64_t fixed = 0;

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        assert_true(decimal_parse(numbers[i].text, false, &number));
        assert_true(decimal_to_fixed(&number, 3, &fixed));
        assert_int_equal(fixed, numbers[i].thousandths);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_false(decimal_parse(refused[i], false, &number));
    assert_true(decimal_parse("1e16", false, &number));
    assert_false(decimal_to_fixed(&number, 3, &fixed));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(the_same_table_is_read_however_it_was_saved),
        PLAYGROUND_TEST(a_long_table_is_read_whole_in_each_encoding),
        PLAYGROUND_TEST(what_is_no_such_table_is_refused_with_its_line),
        cmocka_unit_test(numbers_are_exact_and_never_guessed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
