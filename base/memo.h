/* Results that are remembered between runs, in the cache, under a digest of all that made them.
 *
 * Remembering is never needed: a memo that cannot be written, or that is damaged or has been
 * dropped, is just not found. So is everything for a key that is NULL. Safe on any thread. */
#pragma once

#include "base/pack.h"

#define MEMO_LIMIT_BYTES ((gint64)256 << 20) /* of all of them */
#define MEMO_LARGEST_BYTES ((size_t)32 << 20)

/* The key for some facts and this very program; NULL if any of the facts is. */
#define MEMO_KEY(...)                                                                              \
    memo_key((const char *[]){__VA_ARGS__}, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))
const char *memo_key(const char *const *facts, size_t count);

/* `folder` is as in pack.h. Recalling overwrites `record`, which must own nothing. */
void memo_keep(const char *key, const struct record_type *type, const void *record,
               const char *folder);
bool memo_recall(const char *key, const struct record_type *type, void *record, const char *folder);

/* The same for files (strings) below `folder`. */
void memo_keep_files(const char *key, const GArray *paths, const char *folder);
bool memo_recall_files(const char *key, const char *folder);

/* The same for the mere fact that something is so. */
void memo_mark(const char *key);
bool memo_is_marked(const char *key);

/* How often this process has asked for a record. */
struct memo_tally {
    int found;
    int missed;
};
struct memo_tally memo_tally(void);
