/* Tensors that come from no TPipe, and what a kernel attaches to a tensor. */
#include "simulator/device/pool.h"

struct optim_local optim_place_tensor(uint32_t address, uint32_t bytes, struct optim_site site)
{
    core_enter("LocalTensor", site);
    pool_check_place(address, bytes);
    return (struct optim_local){address, bytes, BUFFER_BORROWED};
}

/* An allocator that is made in a loop hands out the same places again and again. */
static struct buffer *find_buffer(uint32_t address, uint32_t bytes)
{
    for (uint32_t i = 0; i < core->pool.count; i++)
        if (core->pool.buffers[i].address == address && core->pool.buffers[i].bytes == bytes)
            return &core->pool.buffers[i];
    return NULL;
}

struct optim_local optim_allot_tensor(uint32_t address, uint32_t bytes, struct optim_site site)
{
    core_enter("Alloc", site);
    pool_check_place(address, bytes);

    /* A copy writes its last block whole. */
    uint32_t room = (uint32_t)round_up(address + bytes, BLOCK_BYTES) - address;
    struct buffer *buffer = find_buffer(address, room);

    core->pool.bytes = MAX(core->pool.bytes, address + room);
    if (!buffer && (buffer = pool_lend_buffers(1)))
        pool_lay_buffers(buffer, 1, address, room, false);
    return (struct optim_local){address, bytes,
                                buffer ? pool_tensor(buffer).buffer : BUFFER_BORROWED};
}

int32_t *optim_buffer_tag(const struct optim_local *tensor, struct optim_site site)
{
    struct buffer *buffer = pool_buffer(tensor->buffer);

    core_enter("A user tag", site);
    if (!buffer)
        core_fatal(FAULT_API_LIMIT,
                   "is kept with a buffer, and this tensor has none. Take it from %s.",
                   "a queue or a TBuf");
    return &buffer->tag;
}

const void *optim_lasting_copy(const void *data, uint32_t bytes)
{
    static GHashTable *copies;
    g_autoptr(GBytes) wanted = g_bytes_new(data, bytes);

    if (!copies)
        copies = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    if (!g_hash_table_contains(copies, wanted))
        g_hash_table_add(copies, g_bytes_ref(wanted));
    return g_bytes_get_data(g_hash_table_lookup(copies, wanted), NULL);
}
