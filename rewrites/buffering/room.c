/* Bounds the doubled buffers by numbers where the source has them, and else by proportion: if every
 * stream's longest tile is halved, two slots take what one did. */
#include "rewrites/buffering/room.h"

#include "checkers/facts/workload.h"
#include "rewrites/buffering/pace.h"
#include "rewrites/buffering/unused.h"
#include "rewrites/support/footprint.h"

#include <math.h>

/* Streams that are this small together fit into what a shorter tile frees of the scratch. */
enum { SMALL_STREAM_BYTES = 1024 };

/* What dividing the paces does to a product. */
struct shrinkage {
    double most;          /* as it is */
    bool is_bounded;      /* that is divided, too */
    bool is_proportional; /* so is a value that the old code had room for */
};

static struct shrinkage shrinkage_of(const struct product *product, GPtrArray *paces)
{
    for (size_t i = 0; i < product->count; i++) {
        const struct syntax *factor = product->factors[i];
        struct pacing pacing = pacing_of(factor, paces);
        struct product rest = *product;
        bool is_alone = true;

        if (pacing.following == FOLLOWS_NEVER)
            continue;
        if (pacing.following != FOLLOWS_ALWAYS)
            break;
        if (!isnan(constant_of(factor)))
            return (struct shrinkage){product_most(product), true, true};
        rest.factors[i] = rest.factors[--rest.count];
        for (size_t j = 0; j < rest.count; j++)
            is_alone &= !is_caller_sized(rest.factors[j]);
        if (!pacing.has_constant)
            return (struct shrinkage){product_most(product), false, is_alone};
        if (!pacing.has_budget && !pacing.is_multiplied &&
            pacing.floor * MAX_TILE_DIVISOR <= pacing.largest)
            return (struct shrinkage){(double)pacing.largest * product_most(&rest), true, false};
        break;
    }
    return (struct shrinkage){.most = product_most(product)};
}

static double sum_most(const GArray *bytes)
{
    g_autoptr(GPtrArray) paces = g_ptr_array_new();
    double most = 0;

    EACH (const struct product, product, bytes)
        most += fmin(product_most(product), shrinkage_of(product, paces).most);
    return most;
}

/* The part of some bytes that follows the paces, and a bound of the rest. */
struct split {
    double bounded, unmoved;
    bool has_proportional;
    double disproportional;
};

/* Only the streams' paces are divided: `known` gets no others unless `may_add`. */
static struct split split_of(const GArray *bytes, GPtrArray *known, bool may_add)
{
    struct split split = {0};

    EACH (const struct product, product, bytes) {
        guint count = known->len;
        struct shrinkage shrinkage = shrinkage_of(product, known);
        double most = shrinkage.most;

        if (!may_add && known->len > count) {
            g_ptr_array_set_size(known, (gint)count);
            shrinkage = (struct shrinkage){0};
        }
        *(shrinkage.is_bounded ? &split.bounded : &split.unmoved) += most;
        split.has_proportional |= shrinkage.is_proportional;
        split.disproportional += shrinkage.is_proportional ? 0 : most;
    }
    return split;
}

static GPtrArray *select_calls(const GPtrArray *calls, const GPtrArray *set, bool is_in)
{
    GPtrArray *chosen = g_ptr_array_new();

    for (guint i = 0; i < calls->len; i++)
        if (!g_ptr_array_find((GPtrArray *)set, calls->pdata[i], NULL) == !is_in)
            g_ptr_array_add(chosen, calls->pdata[i]);
    return chosen;
}

static int64_t sure_divisor(const struct room *room, const GPtrArray *calls,
                            const GPtrArray *doubled, GPtrArray *paces)
{
    g_autoptr(GPtrArray) streams = select_calls(calls, doubled, true);
    g_autoptr(GPtrArray) others = select_calls(calls, doubled, false);
    g_autoptr(GArray) stream_bytes = bytes_of(streams, doubled, room->place);
    g_autoptr(GArray) other_bytes = bytes_of(others, doubled, room->place);
    struct split moved = split_of(stream_bytes, paces, true);
    struct split kept = split_of(other_bytes, paces, false);

    if (moved.has_proportional &&
        moved.disproportional <= (kept.has_proportional ? SMALL_STREAM_BYTES : 0))
        return 2;
    for (int64_t divisor = 2; divisor <= MAX_TILE_DIVISOR; divisor *= 2)
        if ((moved.bounded + kept.bounded) / (double)divisor + moved.unmoved + kept.unmoved <=
            (double)room->limit)
            return divisor;
    return 0;
}

/* The statement that holds the first stream, in the innermost block that holds them all. */
static const struct syntax *place_of(const GPtrArray *streams)
{
    const struct syntax *place = streams->pdata[0];

    while (place->parent->kind != SYNTAX_BLOCK ||
           !syntax_contains(place->parent, streams->pdata[streams->len - 1]))
        place = place->parent;
    return place;
}

/* A test would then always come out the same. */
static bool is_fixed(const GArray *bytes)
{
    EACH (const struct product, product, bytes)
        for (size_t i = 0; i < product->count; i++)
            if (isnan(constant_of(product->factors[i])))
                return false;
    return true;
}

struct room room_of(const struct arena *arena, const GPtrArray *doubled, const struct chip *chip,
                    GPtrArray *paces, GPtrArray *unused)
{
    struct room room = {arena, 1, .place = place_of(arena->streams)};
    g_autoptr(GArray) all = bytes_of(arena->calls, doubled, room.place);

    /* Every slot is rounded up to whole blocks. */
    room.limit = footprint_limit(room.place->file->model, chip) -
                 CHIP_BLOCK_BYTES * (int64_t)(arena->calls->len + arena->streams->len);
    if (sum_most(all) <= (double)room.limit)
        return room;
    for (guint i = 0; i < arena->calls->len; i++)
        if (can_give_back(arena->calls->pdata[i]) &&
            !g_ptr_array_find(unused, arena->calls->pdata[i], NULL))
            g_ptr_array_add(unused, arena->calls->pdata[i]);

    g_autoptr(GPtrArray) calls = select_calls(arena->calls, unused, false);
    g_autoptr(GArray) bytes = bytes_of(calls, doubled, room.place);

    if (sum_most(bytes) <= (double)room.limit)
        return room;
    room.divisor = sure_divisor(&room, calls, doubled, paces);
    if (is_fixed(bytes) || !bytes_test(bytes, room.limit, room.place, &room.test))
        room.test.value = NULL;
    return room;
}
