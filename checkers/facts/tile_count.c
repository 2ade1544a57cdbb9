#include "checkers/facts/tile_count.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/loops.h"
#include "checkers/source/flow.h"

/* The variables and constants (const struct symbol *) that make a copying loop of the kernel run a
 * fixed number of turns. */
static GHashTable *fixed_trip_counts(const struct source_model *source)
{
    struct syntax_list loops = source_nodes(source, SYNTAX_FOR);
    GHashTable *symbols = g_hash_table_new(NULL, NULL);
    struct counted_loop counted;
    int64_t turns = 0;

    for (size_t i = 0; i < loops.count; i++) {
        if (!flow_counted_loop(loops.items[i], &counted) || !loop_copies(loops.items[i]) ||
            !is_literal_value(counted.limit, &turns))
            continue;
        g_autoptr(GPtrArray) slice = flow_slice(counted.limit);
        for (guint n = 0; n < slice->len; n++) {
            const struct syntax *node = slice->pdata[n];
            if (node->symbol)
                g_hash_table_add(symbols, (void *)node->symbol);
        }
    }
    return symbols;
}

/* By how much "share / tileNum / BUFFER_NUM" divides a share that is not constant; else 1. */
static int64_t tile_count_of(const struct syntax *node, GHashTable *trip_counts)
{
    const struct syntax *divisor = NULL;
    const struct syntax *rounded = NULL;
    int64_t count = 1;
    int64_t value = 0;

    if (split_rounding(node->parent, &rounded, &divisor))
        return 1;
    while (count < INT32_MAX && split_division(node, &node, &divisor) &&
           g_hash_table_contains(trip_counts, syntax_uncast(divisor)->symbol) &&
           is_literal_value(divisor, &value) && value > 0 && value < INT32_MAX)
        count *= value;
    return count > 1 && !flow_constant(node, &value) ? count : 1;
}

const struct syntax *fixed_count_division(const struct source_model *source, int64_t *count)
{
    g_autoptr(GArray) buffers = ub_buffers(source);
    g_autoptr(GHashTable) trip_counts = fixed_trip_counts(source);

    EACH (const struct ub_buffer, buffer, g_hash_table_size(trip_counts) ? buffers : NULL) {
        g_autoptr(GPtrArray) slice = flow_slice(buffer->bytes);
        for (guint i = 0; i < slice->len; i++) {
            *count = tile_count_of(slice->pdata[i], trip_counts);
            if (*count > 1)
                return slice->pdata[i];
        }
    }
    return NULL;
}
