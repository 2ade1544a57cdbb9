/* A bounded cache of folders and of notes, each named by a digest of what made it and shared
 * between processes.
 *
 * It lives in $OPTIM_CACHE_DIR, else in optim/ below the user's cache folder, else (if that is full
 * or cannot be written) under TMPDIR. An entry appears whole or not at all. Safe on any thread. */
#pragma once

#include "base/error.h"

/* The entry's folder, marked as just used; or NULL. */
const char *cache_find(const char *key);
/* A new empty folder to fill and then hand to cache_publish, or to remove. */
const char *cache_draft(GError **err);
/* Makes `draft` the entry for `key` and returns its folder. If one is there already, it wins. */
const char *cache_publish(const char *draft, const char *key, GError **err);
/* Drops an entry that turned out to be damaged. */
void cache_forget(const char *key);
/* Drops the least recently used entries above `limit_bytes`, except those of the last hour. A
 * process that has published none leaves that to the others. */
void cache_trim(gint64 limit_bytes);

/* A note is one file, which is read whole, and so may be dropped at any time. */
GBytes *cache_read_note(const char *key);
/* Writes it if it can. The least recently used ones go, to keep all of them under `limit_bytes`. */
void cache_write_note(const char *key, const void *data, size_t size, gint64 limit_bytes);
