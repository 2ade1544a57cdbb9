/* Plain numbers take one pass. One with commas or grouped digits is first rewritten as plain. */
#include "base/decimal.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { LONGEST = 64, LARGEST_EXPONENT = 9999, GROUP = 3 };

static const uint64_t room_for_a_digit = 1000000000000000000;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *take_sign(const char *text, bool *negative)
{
    *negative = *text == '-';
    return text + (*text == '-' || *text == '+');
}

static const char *take_digits(const char *text, bool fraction, uint64_t *digits, int *exponent)
{
    for (; is_digit(*text); text++) {
        bool fits = *digits < room_for_a_digit;

        if (fits)
            *digits = *digits * 10 + (uint64_t)(*text - '0');
        *exponent += !fits - fraction;
    }
    return text;
}

static bool parse_exponent(const char *text, struct decimal *number)
{
    gint64 exponent = 0;

    if (!g_ascii_string_to_signed(text, 10, -LARGEST_EXPONENT, LARGEST_EXPONENT, &exponent, NULL))
        return false;
    number->exponent += (int)exponent;
    return true;
}

static bool parse_plain(const char *text, struct decimal *number)
{
    uint64_t digits = 0;
    int exponent = 0;

    text = take_sign(text, &number->negative);
    if (!is_digit(text[*text == '.']))
        return false;
    text = take_digits(text, false, &digits, &exponent);
    if (*text == '.')
        text = take_digits(text + 1, true, &digits, &exponent);
    number->digits = digits;
    number->exponent = exponent;
    return !*text || ((*text == 'e' || *text == 'E') && parse_exponent(text + 1, number));
}

/* Whether `text` begins like 1,234 or 12 345 678; `*mark` is then what parts the groups. */
static const char *after_groups(const char *text, char *mark)
{
    size_t first = strspn(text, "0123456789");
    const char *at = text + first;

    *mark = *at;
    if (first < 1 || first > GROUP || *text == '0' || !*mark || !strchr(",. '", *mark))
        return NULL;
    while (*at == *mark && strspn(at + 1, "0123456789") == GROUP)
        at += GROUP + 1;
    return at > text + first && *at != *mark ? at : NULL;
}

/* False if it is too long. Spreadsheets part groups with spaces that do not break. */
static bool copy_with_plain_spaces(const char *text, char copy[LONGEST])
{
    for (size_t i = 0; i < LONGEST; i++) {
        bool is_space = g_str_has_prefix(text, "\u00a0") || g_str_has_prefix(text, "\u202f");

        copy[i] = is_space ? ' ' : *text;
        if (!*text)
            return true;
        text = is_space ? g_utf8_next_char(text) : text + 1;
    }
    return false;
}

static bool parse_marked(const char *marked, bool decimal_comma, struct decimal *number)
{
    bool negative = false;
    char plain[LONGEST] = "", *to = plain, mark = 0;
    const char *text = plain;

    if (!copy_with_plain_spaces(marked, plain))
        return false;
    const char *groups_end = after_groups(take_sign(text, &negative), &mark);

    if (groups_end && mark == ',' && *groups_end != '.' &&
        strchr(text, ',') == strrchr(text, ',')) {
        if (!decimal_comma)
            return false;
        groups_end = NULL;
    }
    for (; *text; text++)
        if (!groups_end || text >= groups_end || *text != mark)
            *to++ = *text == ',' ? '.' : *text;
    *to = '\0';
    return parse_plain(plain, number);
}

bool decimal_parse(const char *text, bool decimal_comma, struct decimal *number)
{
    return parse_plain(text, number) || (is_digit(text[*text == '-' || *text == '+']) &&
                                         parse_marked(text, decimal_comma, number));
}

double decimal_to_double(const struct decimal *number)
{
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    unsigned places = (unsigned)ABS(number->exponent);
    double scale = places < G_N_ELEMENTS(tens) ? tens[places] : pow(10, places);
    double size = (double)number->digits;

    if (number->digits)
        size = number->exponent < 0 ? size / scale : size * scale;
    return number->negative ? -size : size;
}

bool decimal_to_fixed(const struct decimal *number, int places, int64_t *fixed)
{
    uint64_t size = number->digits;
    int shift = number->exponent + places;

    for (; shift > 0 && size; shift--)
        if (!g_uint64_checked_mul(&size, size, 10))
            return false;
    for (; shift < 0 && size; shift++)
        size = size / 10 + (shift == -1 && size % 10 >= 5);
    if (size > INT64_MAX)
        return false;
    *fixed = number->negative ? -(int64_t)size : (int64_t)size;
    return true;
}
