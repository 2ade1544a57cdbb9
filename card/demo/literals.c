#include "card/demo/literals.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define ELEMENT_LIMIT (INT64_C(1) << 34)

bool is_python_name(const char *word)
{
    return g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*\\z", word, REGEX_BYTES, 0);
}

bool is_reserved_word(const char *word)
{
    static const char words[] =
        " False None True and as assert async await break class continue def del elif else except "
        "finally for from global if import in is lambda nonlocal not or pass raise return try "
        "while with yield ";

    return strstr(words, internf(" %s ", word)) != NULL;
}

/* JSON's escapes are among Python's. */
const char *string_literal(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(cJSON) json = cJSON_CreateString(valid);
    g_autofree char *printed = cJSON_PrintUnformatted(json);

    return intern(printed);
}

static const char *real_literal(double real)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isfinite(real))
        return isnan(real) ? "float(\"nan\")" : real > 0 ? "float(\"inf\")" : "float(\"-inf\")";
    g_ascii_formatd(digits, sizeof digits, "%.15g", real);
    if (g_ascii_strtod(digits, NULL) != real)
        g_ascii_dtostr(digits, sizeof digits, real);
    return internf("%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

/* NULL unless it is a number, a truth value or None. */
static const char *scalar_literal(const char *text)
{
    static const char *const words[][2] = {{"True", "true"}, {"False", "false"}, {"None", "null"}};
    gint64 integer = 0;
    char *end = NULL;
    double real = g_ascii_strtod(text, &end);

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strcmp(text, words[i][0]) == 0 || strcmp(text, words[i][1]) == 0)
            return words[i][0];
    if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &integer, NULL))
        return internf("%" G_GINT64_FORMAT, integer);
    return *text && !*end ? real_literal(real) : NULL;
}

/* What lies between one of the `pairs` of characters; NULL if the text is in none. */
static const char *enclosed(const char *text, const char *pairs)
{
    size_t length = strlen(text);

    for (; length >= 2 && *pairs; pairs += 2)
        if (text[0] == pairs[0] && text[length - 1] == pairs[1])
            return internf("%.*s", (int)length - 2, text + 1);
    return NULL;
}

/* "[1, 2]", "(1,)" or "1,2"; NULL for anything else. */
static const char *list_literal(const char *text)
{
    const char *inside = enclosed(text, "[]()");
    g_auto(GStrv) words = g_strsplit(inside ? inside : text, ",", -1);
    g_autoptr(GArray) items = NULL;

    if (!inside && !strchr(text, ','))
        return NULL;
    for (char **word = words; *word; word++) {
        const char *item = scalar_literal(g_strstrip(*word));

        if (item)
            strings_add(&items, item);
        else if (**word || word[1])
            return NULL;
    }
    return internf("[%s]", strings_join(items, ", "));
}

static const char *dtype_or_string_literal(const char *name, const char *text)
{
    enum optim_dtype dtype;
    bool means_dtype = g_str_has_prefix(text, "torch.") || (name && strstr(name, "dtype"));

    return means_dtype && dtype_parse(text, &dtype) ? internf("torch.%s", dtype_names[dtype])
                                                    : string_literal(text);
}

const char *typed_literal(const char *name, const char *text)
{
    const char *quoted = enclosed(text, "''\"\"");
    const char *literal = quoted ? string_literal(quoted) : scalar_literal(text);

    literal = literal ? literal : list_literal(text);
    return literal ? intern(literal) : dtype_or_string_literal(name, text);
}

static const char *tensor_expression(const struct case_input *input, const struct tensor *tensor,
                                     int64_t bound)
{
    const char *shape = shape_format(tensor->shape), *dtype = dtype_names[tensor->dtype];
    double low = input->has_range ? input->low : 0;
    double end =
        input->has_range ? input->high + 1 : MIN((double)bound, dtype_highest(tensor->dtype) + 1);

    if (!dtype_is_float(tensor->dtype))
        return internf("torch.randint(%.0f, %.0f, %s, dtype=torch.%s).to(device)", low, end, shape,
                       dtype);
    if (input->has_range)
        return internf("torch.empty(%s).uniform_(%s, %s).to(torch.%s).to(device)", shape,
                       real_literal(input->low), real_literal(input->high), dtype);
    return internf("torch.randn(%s, dtype=torch.%s).to(device)", shape, dtype);
}

const char *input_expression(const struct case_input *input, int64_t bound)
{
    const struct value *value = &input->value;
    bool is_list = value->kind == VALUE_TENSOR_LIST || value->kind == VALUE_INT_LIST ||
                   value->kind == VALUE_FLOAT_LIST;
    g_autoptr(GArray) items = NULL;

    if (value->kind == VALUE_NONE)
        return "None";
    if (value->kind == VALUE_STRING)
        return dtype_or_string_literal(value->name, value->string);
    if (value->kind == VALUE_BOOL)
        return *AT(value->integers, int64_t, 0) ? "True" : "False";
    EACH (const struct tensor, tensor, value->tensors)
        strings_add(&items, tensor_expression(input, tensor, bound));
    EACH (const int64_t, integer, value->integers)
        strings_add(&items, internf("%" G_GINT64_FORMAT, *integer));
    EACH (const double, real, value->reals)
        strings_add(&items, real_literal(*real));
    return internf(is_list ? "[%s]" : "%s", strings_join(items, ", "));
}

bool shape_parse(const char *text, GArray **shape, GError **err)
{
    const char *inside = enclosed(text, "[]()");
    g_auto(GStrv) words = g_strsplit_set(inside ? inside : text, "xX*,", -1);
    bool is_shape = inside || *words;

    for (char **word = words; is_shape && *word; word++) {
        gint64 size = 0;

        if (g_ascii_string_to_signed(g_strstrip(*word), 10, 0, G_MAXINT64, &size, NULL))
            APPEND(shape, &size);
        else
            is_shape = inside && !**word && !word[1]; /* as in "(8,)" */
    }
    if (!is_shape)
        return fail(err, STATUS_BAD_INPUT, "--shape is '%s'; write sizes such as 8x1024", text);
    return shape_elements(*shape) <= ELEMENT_LIMIT ||
           fail(err, STATUS_BAD_INPUT, "--shape %s is more than a card holds", text);
}
