#include "base/text.h"

#include "base/array.h"

#include <stdbool.h>
#include <string.h>

const char *const language_names[] = {"en", "zh", NULL};

const char *intern(const char *string)
{
    /* Not g_intern_string, which leaks its table each time that it grows. */
    static GMutex lock;
    static GStringChunk *strings;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lock);

    if (!strings)
        strings = g_string_chunk_new(1 << 16);
    return string ? g_string_chunk_insert_const(strings, string) : NULL;
}

const char *internf(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *string = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return intern(string);
}

struct text text_plain(const char *words)
{
    struct text text;

    for (int language = 0; language < LANGUAGE_COUNT; language++)
        text.in[language] = intern(words);
    return text;
}

/* The blank whose "{name}" starts at `at`, or NULL. */
static const struct blank *blank_at(const char *at, const struct blank *blanks, size_t count)
{
    for (size_t i = 0; *at == '{' && i < count; i++) {
        size_t length = strlen(blanks[i].name);

        if (strncmp(at + 1, blanks[i].name, length) == 0 && at[length + 1] == '}')
            return &blanks[i];
    }
    return NULL;
}

struct text text_fill(struct text template, const struct blank *blanks, size_t count)
{
    struct text filled = {0};

    for (int language = 0; language < LANGUAGE_COUNT && template.in[language]; language++) {
        g_autoptr(GString) words = g_string_new("");

        for (const char *at = template.in[language]; *at; at++) {
            const struct blank *blank = blank_at(at, blanks, count);

            if (!blank) {
                g_string_append_c(words, *at);
                continue;
            }
            if (blank->value.in[language])
                g_string_append(words, blank->value.in[language]);
            at += strlen(blank->name) + 1;
        }
        filled.in[language] = intern(words->str);
    }
    return filled;
}

struct text text_join(struct text first, struct text separator, struct text second)
{
    if (!first.in[0] || !*first.in[0])
        return second;
    if (!second.in[0] || !*second.in[0])
        return first;
    for (int language = 0; language < LANGUAGE_COUNT; language++)
        first.in[language] =
            internf("%s%s%s", first.in[language], separator.in[language], second.in[language]);
    return first;
}

const char *text_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;

    for (; bytes >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    return internf(bytes >= 100 || unit == 0 ? "%.0f %s" : "%.3g %s", bytes, units[unit]);
}

/* Insertions, deletions and substitutions between two words, whatever their case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);

    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;

        for (size_t j = 1; j <= length; j++) {
            size_t substitute = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));

            diagonal = row[j];
            row[j] = MIN(substitute, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *text_near_misses(const char *word, const GArray *candidates)
{
    size_t limit = MIN(strlen(word) / 4 + 1 + (strlen(word) > 3), 4);
    g_autoptr(GArray) near = NULL;
    size_t furthest = limit;

    /* Nearest first, and none that is much further. One word inside the other counts as the
     * furthest kind of slip. */
    for (size_t distance = 0; distance <= limit; distance++)
        EACH (const char *, candidate, candidates) {
            bool inside = (strlen(word) > 2 && strstr(*candidate, word)) ||
                          (strlen(*candidate) > 2 && strstr(word, *candidate));
            bool is_slip = distance <= furthest && edit_distance(word, *candidate) == distance;

            if (LENGTH(near) < 3 && (is_slip || (distance == limit && inside))) {
                strings_add_once(&near, *candidate);
                furthest = MIN(furthest, distance + 1);
            }
        }
    return near ? strings_join(near, ", ") : NULL;
}
