/* See address_map.h. */
#include "simulator/observe/address_map.h"

char *address_map_chunk(struct address_map *map, uint64_t number, size_t entry_size)
{
    if (!map->chunks)
        map->chunks = g_hash_table_new(NULL, NULL);

    char *entries = g_hash_table_lookup(map->chunks, GSIZE_TO_POINTER(number));

    if (!entries) {
        entries = arena_allocate(&map->arena, MAP_CHUNK_ENTRIES * entry_size);
        g_hash_table_insert(map->chunks, GSIZE_TO_POINTER(number), entries);
    }
    return entries;
}

void address_map_clear(struct address_map *map)
{
    g_clear_pointer(&map->chunks, g_hash_table_unref);
    arena_clear(&map->arena);
    *map = (struct address_map){0};
}
