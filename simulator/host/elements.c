/* Moving and converting elements. */
#include "simulator/host/elements.h"
#include "simulator/device/hollow.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 512 };                 /* elements converted at a time */
enum { HOLLOW_MOVE_LIMIT = 1 << 20 }; /* bytes */

/* Runs STATEMENT with `T` as the C type of an integer dtype. */
#define WITH_INTEGER_TYPE(dtype, STATEMENT)                                                        \
    switch (dtype) {                                                                               \
        INTEGER_CASE(OPTIM_INT8, int8_t, STATEMENT)                                                \
        INTEGER_CASE(OPTIM_BOOL, uint8_t, STATEMENT)                                               \
        INTEGER_CASE(OPTIM_UINT8, uint8_t, STATEMENT)                                              \
        INTEGER_CASE(OPTIM_INT16, int16_t, STATEMENT)                                              \
        INTEGER_CASE(OPTIM_UINT16, uint16_t, STATEMENT)                                            \
        INTEGER_CASE(OPTIM_INT32, int32_t, STATEMENT)                                              \
        INTEGER_CASE(OPTIM_UINT32, uint32_t, STATEMENT)                                            \
        INTEGER_CASE(OPTIM_INT64, int64_t, STATEMENT)                                              \
        INTEGER_CASE(OPTIM_UINT64, uint64_t, STATEMENT)                                            \
    default:                                                                                       \
        g_assert_not_reached();                                                                    \
    }
#define INTEGER_CASE(dtype, type, STATEMENT)                                                       \
    case dtype: {                                                                                  \
        typedef type T;                                                                            \
        for (size_t i = 0; i < count; i++)                                                         \
            STATEMENT;                                                                             \
        break;                                                                                     \
    }

static int64_t truncated(double value)
{
    if (value >= 0x1p63)
        return INT64_MAX;
    if (value <= -0x1p63)
        return INT64_MIN;
    return isnan(value) ? 0 : (int64_t)value;
}

static void load_integers(int64_t *to, const void *from, enum optim_dtype dtype, size_t count)
{
    WITH_INTEGER_TYPE(dtype, to[i] = (int64_t)((const T *)from)[i])
}

static void store_integers(void *to, const int64_t *from, enum optim_dtype dtype, size_t count)
{
    WITH_INTEGER_TYPE(dtype, ((T *)to)[i] = (T)(dtype == OPTIM_BOOL ? from[i] != 0 : from[i]))
}

/* Integers never pass through doubles, which would lose the low bits of large ones. */
static void convert_chunk(void *to, enum optim_dtype to_dtype, const void *from,
                          enum optim_dtype from_dtype, size_t count)
{
    double reals[CHUNK];
    int64_t integers[CHUNK];

    if (dtype_is_float(to_dtype)) {
        dtype_load(reals, from, from_dtype, count);
        dtype_store(to, reals, to_dtype, count);
        return;
    }
    if (dtype_is_float(from_dtype)) {
        dtype_load(reals, from, from_dtype, count);
        for (size_t i = 0; i < count; i++)
            integers[i] = to_dtype == OPTIM_BOOL ? reals[i] != 0 : truncated(reals[i]);
    } else {
        load_integers(integers, from, from_dtype, count);
    }
    store_integers(to, integers, to_dtype, count);
}

void elements_convert(void *to, enum optim_dtype to_dtype, const void *from,
                      enum optim_dtype from_dtype, size_t count)
{
    for (size_t done = 0; done < count; done += CHUNK)
        convert_chunk((char *)to + done * dtype_size(to_dtype), to_dtype,
                      (const char *)from + done * dtype_size(from_dtype), from_dtype,
                      MIN(CHUNK, count - done));
}

/* Evenly spaced elements. */
struct row {
    char *data;
    size_t step; /* in bytes */
    size_t size; /* of an element */
    enum optim_dtype dtype;
};

static struct row last_row(const struct optim_tensor *view)
{
    size_t size = dtype_size(view->dtype);

    return (struct row){view->data, view->strides[view->dims - 1] * size, size, view->dtype};
}

static struct row row_from(struct row row, size_t index)
{
    row.data += index * row.step;
    return row;
}

/* Inlined for each size, which makes the copy of an element one load and one store. */
static inline void copy_spaced(struct row to, struct row from, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to.data + i * to.step, from.data + i * from.step, size);
}

static void copy_row(struct row to, struct row from, size_t count)
{
    if (to.step == to.size && from.step == to.size) {
        memcpy(to.data, from.data, count * to.size);
    } else if (to.step == to.size && !from.step) {
        memcpy(to.data, from.data, to.size);
        for (size_t done = 1; done < count; done *= 2)
            memcpy(to.data + done * to.size, to.data, MIN(done, count - done) * to.size);
    } else if (to.size == 1) {
        copy_spaced(to, from, count, 1);
    } else if (to.size == 2) {
        copy_spaced(to, from, count, 2);
    } else if (to.size == 4) {
        copy_spaced(to, from, count, 4);
    } else {
        copy_spaced(to, from, count, 8);
    }
}

static void convert_row(struct row to, struct row from, size_t count)
{
    /* Allocated, so that they may hold elements of any type. */
    g_autofree char *buffers = g_malloc(MIN(count, CHUNK) * (sizeof(double) + to.size));
    struct row gathered = {buffers, from.size, from.size, from.dtype};
    struct row converted = {buffers + MIN(count, CHUNK) * sizeof(double), to.size, to.size,
                            to.dtype};

    for (size_t done = 0; done < count; done += CHUNK) {
        size_t length = MIN(CHUNK, count - done);

        copy_row(gathered, row_from(from, done), length);
        convert_chunk(converted.data, to.dtype, gathered.data, from.dtype, length);
        copy_row(row_from(to, done), converted, length);
    }
}

static void mark_row(struct row row, size_t count, bool written)
{
    if (row.step == row.size) {
        gm_mark(row.data, count * row.size, written);
        return;
    }
    for (size_t i = 0; i < count; i++)
        gm_mark(row_from(row, i).data, row.size, written);
}

/* Returns whether every element of `from` was written. */
static bool pass_on_state(struct row to, struct row from, size_t count)
{
    size_t extent = (count - 1) * from.step + from.size;
    bool all_written = true;

    mark_row(to, count, true);
    if (from.step <= from.size && gm_first_unwritten(from.data, extent) == extent)
        return true;
    for (size_t i = 0; i < count; i++) {
        if (gm_first_unwritten(row_from(from, i).data, from.size) < from.size) {
            gm_mark(row_from(to, i).data, to.size, false);
            all_written = false;
        }
    }
    return all_written;
}

void elements_simplify(struct optim_tensor *lead, struct optim_tensor *other)
{
    const struct optim_tensor old_lead = *lead;
    const struct optim_tensor old_other = *other;
    int order[OPTIM_MAX_DIMS];
    int last = 0;

    tensor_memory_order(lead, order);
    lead->sizes[0] = other->sizes[0] = lead->strides[0] = other->strides[0] = 1;
    for (int place = 0; place < old_lead.dims; place++) {
        int dim = order[place];
        int64_t size = old_lead.sizes[dim];

        if (size == 1)
            continue;
        if (lead->sizes[last] == 1 || (lead->strides[last] == size * old_lead.strides[dim] &&
                                       other->strides[last] == size * old_other.strides[dim]))
            size *= lead->sizes[last];
        else
            last++;
        lead->sizes[last] = other->sizes[last] = size;
        lead->strides[last] = old_lead.strides[dim];
        other->strides[last] = old_other.strides[dim];
    }
    lead->dims = other->dims = last + 1;
}

/* Steps both views to their next row; false after the last. */
static bool next_row(struct optim_tensor *to, struct optim_tensor *from, int64_t *position)
{
    for (int dim = to->dims - 2; dim >= 0; dim--) {
        int64_t steps = position[dim] + 1 < to->sizes[dim] ? 1 : -position[dim];

        position[dim] += steps;
        view_advance(to, steps * to->strides[dim]);
        view_advance(from, steps * from->strides[dim]);
        if (steps > 0)
            return true;
    }
    return false;
}

/* One look at the whole range saves one at each row, unless the range is mostly gaps. */
static bool is_surely_written(const struct optim_tensor *view)
{
    size_t extent = tensor_extent(view);

    if (!view->on_device)
        return true;
    return extent / 256 <= (size_t)optim_tensor_elements(view) &&
           gm_first_unwritten(view->data, extent) == extent;
}

/* Whether a move is carried out. A hollow call keeps only small and known data on the device. */
static bool moves_data(const struct optim_tensor *to, const struct optim_tensor *from)
{
    if (!hollow_is_on)
        return true;
    if (!to->on_device) {
        if (from->on_device)
            hollow_require_gm(from->data, tensor_extent(from));
        return true;
    }

    struct span source = {SPACE_GM, .address = (uintptr_t)from->data, .bytes = tensor_extent(from),
                          .count = 1};
    bool moves =
        tensor_extent(to) <= HOLLOW_MOVE_LIMIT && (!from->on_device || hollow_knows(&source));

    if (!moves)
        hollow_mark_gm(to->data, tensor_extent(to), false);
    return moves;
}

static void move_row(struct row to, struct row from, size_t count, bool to_device)
{
    (to.dtype == from.dtype ? copy_row : convert_row)(to, from, count);
    if (to_device)
        hollow_learn(&(struct span){SPACE_GM, .address = (uintptr_t)to.data, .bytes = to.size,
                                    .count = count, .pitch = to.step});
}

void elements_move(const struct optim_tensor *to, const struct optim_tensor *from)
{
    struct optim_tensor target = *to;
    struct optim_tensor source = *from;
    int64_t position[OPTIM_MAX_DIMS] = {0};
    bool moves;
    bool source_written;
    bool all_written = true;
    size_t count;

    if (!optim_tensor_elements(to))
        return;
    moves = moves_data(to, from);
    if (moves && (to->storage->is_closed || from->storage->is_closed))
        storages_open_as_they_are();
    source_written = is_surely_written(from);
    if (!source_written) {
        gm_settle(from->data);
        gm_settle(to->data);
    }
    elements_simplify(&target, &source);
    count = (size_t)target.sizes[target.dims - 1];
    do {
        struct row to_row = last_row(&target);
        struct row from_row = last_row(&source);

        if (moves)
            move_row(to_row, from_row, count, to->on_device);
        if (to->on_device && source_written)
            mark_row(to_row, count, true);
        else if (to->on_device)
            all_written &= pass_on_state(to_row, from_row, count);
    } while (next_row(&target, &source, position));
    if (!all_written)
        to->storage->inherited = storage_culprit(from->storage);
}

void elements_fill(const struct optim_tensor *to, struct optim_scalar value)
{
    g_autofree char *element = g_malloc(sizeof(double));
    struct optim_tensor constant = *to;

    elements_convert(element, to->dtype, &value.as, value.dtype, 1);
    constant.data = element;
    constant.on_device = false;
    memset(constant.strides, 0, sizeof constant.strides);
    elements_move(to, &constant);
}

struct optim_tensor *elements_apart(const struct optim_tensor *from, const struct optim_tensor *to,
                                    struct optim_caller by)
{
    uintptr_t source = (uintptr_t)from->data;
    uintptr_t target = (uintptr_t)to->data;
    struct optim_tensor *copy;

    if (source >= target + tensor_extent(to) || target >= source + tensor_extent(from))
        return tensor_share(from);
    copy = optim_tensor_empty(tensor_sizes(from), tensor_placement(from), by);
    if (copy)
        elements_move(copy, from);
    return copy;
}
