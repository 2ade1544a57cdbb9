/* Words for people, in every language at once, so that a stored run can be shown in either.
 *
 * Names, paths and sentences are interned: they live as long as the process, have no owner and
 * are copied by assignment. Anything that grows with the input, like a file's content, is not. */
#pragma once

#include <glib.h>

enum language { LANGUAGE_EN, LANGUAGE_ZH, LANGUAGE_COUNT };
extern const char *const language_names[]; /* "en", "zh"; NULL-terminated */

struct text {
    const char *in[LANGUAGE_COUNT]; /* all NULL for no text */
};

/* Flags of a GRegex over text that need not be UTF-8. With G_REGEX_RAW alone, the byte 0x85 inside
 * a Chinese character would end a line. */
#define REGEX_BYTES (G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF)

const char *intern(const char *string); /* NULL stays NULL */
const char *internf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same words in every language. */
struct text text_plain(const char *words);

/* One value for a "{name}" in a template. */
struct blank {
    const char *name;
    struct text value;
};
#define WITH(name, ...) ((struct blank){name, text_plain(internf(__VA_ARGS__))})
#define WITH_TEXT(name, text) ((struct blank){name, text})

/* Fills a template. Values are never scanned again, so users' braces stay text. */
struct text text_fill(struct text template, const struct blank *blanks, size_t count);

/* The catalogue's entry for `key`, from the YAML files in messages/. */
struct text text_lookup(const char *key);

/* SAY("plan.cores", WITH("count", "%d", 48)): a catalogue entry with its blanks filled. */
#define SAY(key, ...)                                                                              \
    text_fill(text_lookup(key), (const struct blank[]){__VA_ARGS__},                               \
              sizeof((const struct blank[]){__VA_ARGS__}) / sizeof(struct blank))

/* The parts that are not empty, with `separator` between them. */
struct text text_join(struct text first, struct text separator, struct text second);

/* "512 B", "16 KiB", "1.5 MiB". Interned. */
const char *text_bytes(double bytes);

/* Of `candidates` (strings), up to three that `word` may be a slip for, as "a, b"; or NULL. */
const char *text_near_misses(const char *word, const GArray *candidates);
