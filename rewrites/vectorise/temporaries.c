/* Hands out tiles, each to as many holders as still need it. */
#include "rewrites/vectorise/calls.h"

struct place tile_take(struct writer *writer)
{
    guint tile = 0;

    while (tile < writer->holders->len && *AT(writer->holders, int, tile))
        tile++;
    if (tile == writer->holders->len)
        g_array_set_size(writer->holders, tile + 1);
    *AT(writer->holders, int, tile) = 1;
    writer->parts |= PART(PART_AT);
    return (struct place){internf("%s.At(%u)", writer->names->object, tile), (int)tile, false};
}

void tile_drop(struct writer *writer, struct place place)
{
    if (place.tile >= 0)
        --*AT(writer->holders, int, place.tile);
}

bool is_last_holder(const struct writer *writer, struct place place)
{
    return place.tile >= 0 && *AT(writer->holders, int, place.tile) == 1;
}

struct place variable_place(const struct writer *writer, const struct tile_variable *variable)
{
    int tile = GPOINTER_TO_INT(g_hash_table_lookup(writer->variables, variable)) - 1;

    return (struct place){variable->name ? variable->name
                                         : internf("%s.At(%d)", writer->names->object, tile),
                          -1, tile < 0};
}

const char *count_of(const struct writer *writer, unsigned axes)
{
    if (writer->whole)
        return writer->whole;
    if (axes == ALONG_BOTH)
        return internf("%s * %s", writer->axes[row_axis(writer->nest)]->count,
                       writer->names->columns);
    return writer->axes[line_axis(writer->nest, axes)]->count;
}

const char *tile_as(struct place tile, struct number_type type)
{
    return internf("%s.ReinterpretCast<%s>()", tile.text, type.name);
}
