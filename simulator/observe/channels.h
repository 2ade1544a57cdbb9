/* What an observer keeps for each channel of EVENT_SIGNAL and EVENT_AWAIT. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Zeroed at first. `*channels` starts as NULL, and owns the entries. */
static inline void *channel_at(GHashTable **channels, int64_t number, size_t entry_size)
{
    if (!*channels)
        *channels = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    void *entry = g_hash_table_lookup(*channels, GSIZE_TO_POINTER(number));

    if (!entry) {
        entry = g_malloc0(entry_size);
        g_hash_table_insert(*channels, GSIZE_TO_POINTER(number), entry);
    }
    return entry;
}
