/* Raw text from a place, as card/scripts/survey.bash gathers it. */
#pragma once

#include "card/link/route.h"

/* All interned: the script sends only short texts. */
struct section {
    const char *name;
    const char *subject; /* the file, variable or query that it is about */
    const char *body;
};

struct gathered {
    GArray *sections;      /* struct section, in the script's order */
    const char *complaint; /* if the script failed or took too long: its last words; else NULL */
};
void gathered_clear(struct gathered *gathered);
typedef struct gathered Gathered; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathered, gathered_clear)

/* Calls one of the script's functions: `words` (NULL-terminated) is its name and arguments. Only a
 * broken route or an interrupt is an error. */
bool gather(struct route *route, const struct place *place, const char *const *words,
            struct gathered *gathered, GError **err);
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The same, with a list of strings as the arguments. */
bool gather_for_each(struct route *route, const struct place *place, const char *function,
                     const GArray *arguments, struct gathered *gathered, GError **err);
/* Asks optim_card/survey.py a question in the place's Python, and gathers `variables` too. */
bool gather_from_python(struct route *route, const struct place *place, const char *question,
                        const char *const *variables, struct gathered *gathered, GError **err);

/* The first section of that name, and of that subject unless it is NULL; or NULL. */
const struct section *gathered_find(const struct gathered *gathered, const char *name,
                                    const char *subject);
/* The body of that section; NULL if it is missing or empty. */
const char *gathered_body(const struct gathered *gathered, const char *name, const char *subject);

/* The value on the line `key=value` or `key : value`, without quotes. NULL if there is none, or if
 * `text` is NULL. */
const char *value_of(const char *text, const char *key);
/* The first group of `pattern` in `text` (may be NULL), which need not be UTF-8; or NULL. */
const char *first_match(const char *text, const char *pattern);
