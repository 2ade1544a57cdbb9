/* A visitor has a share for each stamp that some block may yet tell from the others. Whenever it
 * gets a new one, those that are history go, and those that no block can ever come after become
 * one. */
#include "simulator/faults/visitors.h"

#include "simulator/observe/address_map.h"

static struct address_map pages;
static struct arena records;
static GPtrArray *all; /* the visitors */
static struct share *spare_shares;
static GPtrArray *cached[SEAT_LIMIT]; /* those with a share of that seat's block in LANE_CACHE */

static void drop_share(struct share **link)
{
    struct share *share = *link;

    *link = share->next;
    page_mask_clear(&share->mask);
    share->next = spare_shares;
    spare_shares = share;
}

static struct share *new_share(void)
{
    struct share *share = spare_shares;

    if (!share)
        return arena_allocate(&records, sizeof *share);
    spare_shares = share->next;
    return share;
}

static void drop_bitmaps(void *visitor)
{
    for (struct share *share = ((struct visitor *)visitor)->shares; share; share = share->next)
        if (share->mask.bits)
            page_mask_clear(&share->mask);
}

void visitors_clear(void)
{
    if (!all)
        return;
    address_map_clear(&pages);
    g_clear_pointer(&all, g_ptr_array_unref);
    arena_clear(&records);
    spare_shares = NULL;
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        g_clear_pointer(&cached[seat], g_ptr_array_unref);
}

struct visitors *visitors_at(uint64_t address)
{
    if (!all)
        all = g_ptr_array_new_with_free_func(drop_bitmaps);
    return address_map_at(&pages, address / PAGE_BYTES, sizeof(struct visitors));
}

static void absorb(struct share *into, struct share *from)
{
    page_mask_merge(&into->mask, &from->mask);
    if (into->stamp.block != from->stamp.block)
        into->stamp.block = SEVERAL_BLOCKS;
    into->stamp.tick = MAX(into->stamp.tick, from->stamp.tick);
}

/* Whether a later share of the same block says all that this one does. */
static bool is_repeated(const struct share *share, const struct share *later)
{
    return later && later->stamp.lane == share->stamp.lane &&
           page_mask_covers(&later->mask, share->mask.start, share->mask.end);
}

/* A visitor's shares in the cache stay, since the running block may be going through them. */
static void tidy(struct visitor *visitor, int running_block)
{
    struct share *untold[LANE_CACHE + 1] = {0};
    const struct share *latest = NULL; /* of the running block */

    for (struct share **link = &visitor->shares; *link;) {
        struct share *share = *link;
        struct share **pool = order_is_untold(&share->stamp) ? &untold[share->stamp.lane] : NULL;
        bool is_own = share->stamp.block == running_block && share->stamp.lane != LANE_CACHE;

        if (pool && *pool)
            absorb(*pool, share);
        if ((pool && *pool) || (is_own && is_repeated(share, latest)) ||
            order_is_history(&share->stamp)) {
            drop_share(link);
            continue;
        }
        if (pool)
            *pool = share;
        if (is_own && !latest)
            latest = share;
        link = &share->next;
    }
}

/* A block has one share in the cache, whatever its ticks, and one for each tick otherwise. */
static struct share **find_share(struct visitor *visitor, const struct stamp *now)
{
    struct share **link = &visitor->shares;

    while (*link && !((*link)->stamp.block == now->block && (*link)->stamp.lane == now->lane &&
                      (now->lane == LANE_CACHE || (*link)->stamp.tick == now->tick)))
        link = &(*link)->next;
    return link;
}

static struct share *running_share(struct visitor *visitor, enum lane lane)
{
    struct stamp now = order_now(lane);
    struct share *share = *find_share(visitor, &now);

    if (share) {
        share->stamp.tick = now.tick;
        return share;
    }
    tidy(visitor, now.block);
    share = new_share();
    *share = (struct share){.next = visitor->shares, .stamp = now};
    if (lane == LANE_CACHE) {
        if (!cached[now.seat])
            cached[now.seat] = g_ptr_array_new();
        g_ptr_array_add(cached[now.seat], visitor);
    }
    return visitor->shares = share;
}

static bool is_same_call(const struct actor *a, const struct actor *b)
{
    return a->site.line == b->site.line && a->site.file == b->site.file && a->api == b->api &&
           a->is_atomic == b->is_atomic;
}

static enum lane lane_of(const struct actor *actor)
{
    if (actor->is_write && actor->is_cached)
        return LANE_CACHE;
    return actor->pipe == PIPE_STORE ? LANE_STORES : LANE_DIRECT;
}

struct page_mask *visitors_enter(struct visitors *page, const struct actor *actor,
                                 bool whole_blocks)
{
    struct visitor **list = actor->is_write ? &page->writers : &page->readers;
    struct visitor *visitor = *list;

    while (visitor &&
           !(is_same_call(&visitor->actor, actor) && visitor->whole_blocks == whole_blocks))
        visitor = visitor->next;
    if (!visitor) {
        visitor = arena_allocate(&records, sizeof *visitor);
        *visitor = (struct visitor){*list, *actor, whole_blocks, NULL};
        g_ptr_array_add(all, visitor);
        *list = visitor;
    }
    return &running_share(visitor, lane_of(actor))->mask;
}

void visitors_clean_line(uint64_t address)
{
    struct stamp now = order_now(LANE_CACHE);
    uint32_t first = (uint32_t)(address % PAGE_BYTES);
    uint32_t beyond = first + CHIP_CACHE_LINE_BYTES;

    for (struct visitor *writer = visitors_at(address)->writers; writer; writer = writer->next) {
        struct share *dirty = *find_share(writer, &now);

        for (uint32_t start = first, end = beyond;
             dirty && page_mask_find(&dirty->mask, &start, &end); start = end, end = beyond) {
            page_mask_add(&running_share(writer, LANE_DIRECT)->mask, start, end);
            page_mask_remove(&dirty->mask, start, end);
        }
    }
}

void visitors_clean_all(void)
{
    struct stamp now = order_now(LANE_CACHE);

    for (guint i = 0; i < LENGTH(cached[now.seat]); i++) {
        struct visitor *writer = cached[now.seat]->pdata[i];
        struct share *clean = running_share(writer, LANE_DIRECT);
        struct share **dirty = find_share(writer, &now);

        page_mask_merge(&clean->mask, &(*dirty)->mask);
        drop_share(dirty);
    }
    visitors_end_block();
}

void visitors_end_block(void)
{
    g_clear_pointer(&cached[order_now(LANE_CACHE).seat], g_ptr_array_unref);
}
