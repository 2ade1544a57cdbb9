/* A sparse array, for what an observer knows about each line or page of GM. Its memory follows
 * the addresses that were used, never the number of accesses. */
#pragma once

#include "simulator/observe/arena.h"

#include <stdint.h>

enum { MAP_CHUNK_ENTRIES = 4096, MAP_RECENT_CHUNKS = 256 };

/* All zero is an empty map. */
struct address_map {
    GHashTable *chunks; /* by index / MAP_CHUNK_ENTRIES */
    struct arena arena;
    struct map_chunk {
        uint64_t number;
        char *entries;
    } recent[MAP_RECENT_CHUNKS];
};

/* For an index into a table: tensors are often a power of two apart. */
static inline uint64_t address_mix(uint64_t key)
{
    return key * 0x9e3779b97f4a7c15U >> 48;
}

char *address_map_chunk(struct address_map *map, uint64_t number, size_t entry_size);

/* The entry at `index`, zeroed at first. It stays in place until the map is cleared. */
static inline void *address_map_at(struct address_map *map, uint64_t index, size_t entry_size)
{
    uint64_t number = index / MAP_CHUNK_ENTRIES;
    struct map_chunk *chunk = &map->recent[address_mix(number) % MAP_RECENT_CHUNKS];

    if (G_UNLIKELY(!chunk->entries || chunk->number != number))
        *chunk = (struct map_chunk){number, address_map_chunk(map, number, entry_size)};
    return chunk->entries + index % MAP_CHUNK_ENTRIES * entry_size;
}

void address_map_clear(struct address_map *map);
