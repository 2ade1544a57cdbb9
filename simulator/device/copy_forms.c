/* The calls that the vendor's library makes of several copies: slices, the conversions between ND
 * and NZ, and the filling of GM. */
#include "simulator/device/access.h"
#include "simulator/device/atomic.h"
#include "simulator/device/copy.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/machine.h"
#include "simulator/device/polling.h"
#include "simulator/device/sync.h"

enum { MAX_DIMS = 8, MAX_ROWS = 4095, NZ_COLUMNS = 16 };

/* Rows on one side of a copy, in bytes. */
struct rows {
    uint64_t offset;
    uint64_t pitch;
};

/* Room for the tensor of one side, moved to its first row. */
struct view {
    struct optim_global global;
    struct optim_local local;
};

static struct optim_copy_side moved(struct optim_copy_side side, uint64_t offset, struct view *view)
{
    if (side.global) {
        view->global = *side.global;
        view->global.address = (uint8_t *)((uintptr_t)side.global->address + offset);
        return (struct optim_copy_side){.global = &view->global};
    }
    g_assert(side.local);
    view->local = *side.local;
    view->local.address += (uint32_t)offset;
    return (struct optim_copy_side){.local = &view->local};
}

static struct optim_field field(uint64_t value)
{
    return (struct optim_field){(uint32_t)value, (int64_t)value};
}

static struct optim_field gap(struct optim_copy_side side, struct rows rows, uint64_t bytes)
{
    return field(side.global ? rows.pitch - bytes
                             : (rows.pitch - round_up(bytes, BLOCK_BYTES)) / BLOCK_BYTES);
}

/* What a row lacks to a whole block is filled with zeros. */
static void copy_rows(const struct optim_copy_ends *ends, struct rows to, struct rows from,
                      uint64_t count, uint64_t bytes)
{
    uint64_t filler = ends->to.local ? round_up(bytes, BLOCK_BYTES) - bytes : 0;
    struct view views[2];

    for (uint64_t done = 0; done < count; done += MAX_ROWS)
        copy_issue(&(struct optim_copy){
            .form = OPTIM_COPY_PAD,
            .dtype = ends->dtype,
            .to = moved(ends->to, to.offset + done * to.pitch, &views[0]),
            .from = moved(ends->from, from.offset + done * from.pitch, &views[1]),
            .rows = field(MIN(count - done, MAX_ROWS)),
            .length = field(bytes),
            .from_gap = gap(ends->from, from, bytes),
            .to_gap = gap(ends->to, to, bytes),
            .padding = {filler > 0, 0, (uint8_t)(filler / element_bytes(ends->dtype)), 0},
        });
}

/* How many pieces of `length` elements the slice has. */
static uint64_t pieces(const struct optim_slice *slice, uint64_t length)
{
    return ((uint64_t)slice->last - slice->first + 1 + slice->gap) / (length + slice->gap);
}

static uint64_t count_lines(const struct optim_slice *slices, uint32_t dims)
{
    uint64_t lines = 1;

    for (uint32_t dim = 0; dim < dims; dim++) {
        if (slices[dim].last < slices[dim].first || (dim > 0 && slices[dim].blocks != 1) ||
            slices[dim].blocks == 0)
            core_fatal(FAULT_API_LIMIT,
                       "has a bad slice in dimension %" PRIu32 ". It must not end before it "
                       "starts, and only the first has a burstLen other than 1.",
                       dim);
        if (dim + 1 < dims && slices[dim].size == 0)
            machine_unsupported(core->site, "DataCopy of slices whose SliceInfo has no shapeValue");
        lines *= dim > 0 ? pieces(&slices[dim], 1) : 1;
    }
    return lines;
}

/* The pieces of the slice's `line`th run through the innermost dimension. */
static struct rows line_of(const struct optim_slice *slices, uint32_t dims, uint64_t line,
                           uint64_t size)
{
    uint64_t first = slices[0].first;
    uint64_t stride = 1;

    for (uint32_t dim = 1; dim < dims; dim++) {
        const struct optim_slice *slice = &slices[dim];

        stride *= slices[dim - 1].size;
        first += (slice->first + line % pieces(slice, 1) * ((uint64_t)slice->gap + 1)) * stride;
        line /= pieces(slice, 1);
    }
    return (struct rows){first * size,
                         (uint64_t)slices[0].blocks * BLOCK_BYTES + slices[0].gap * size};
}

void optim_copy_slices(struct optim_copy_ends ends, const struct optim_slice *to,
                       const struct optim_slice *from, uint32_t dims, struct optim_site site)
{
    core_enter("DataCopy", site);
    hollow_go_blind();
    if (dims == 0 || dims > MAX_DIMS)
        core_fatal(FAULT_API_LIMIT, "has a dimValue of %" PRIu32 ", which must be from 1 to %d.",
                   dims, MAX_DIMS);

    uint64_t size = element_bytes(ends.dtype);
    uint64_t lines = count_lines(from, dims);
    uint64_t bytes = (uint64_t)from->blocks * BLOCK_BYTES;

    if (count_lines(to, dims) != lines || to->blocks != from->blocks ||
        pieces(to, bytes / size) != pieces(from, bytes / size))
        core_fatal(FAULT_API_LIMIT,
                   "has slices of different shapes on its two sides. Give them the same %s, and as "
                   "many pieces.",
                   "burstLen");
    for (uint64_t line = 0; line < lines; line++)
        copy_rows(&ends, line_of(to, dims, line, size), line_of(from, dims, line, size),
                  pieces(from, bytes / size), bytes);
}

/* A2 has no instruction for this. The library that stands in for one keeps to the documented layout
 * only for a single matrix whose strips are dense, and one block wide. */
void optim_copy_to_nz(struct optim_copy_ends ends, struct optim_matrices matrices,
                      struct optim_site site)
{
    uint64_t size = element_bytes(ends.dtype);
    uint64_t row_bytes = matrices.columns * size;

    core_enter("DataCopy", site);
    hollow_go_blind();
    if (matrices.count > 1 || matrices.nd_matrix_stride || matrices.nz_matrix_stride ||
        matrices.nz_row_stride != 1 || ends.dtype == OPTIM_FLOAT32)
        machine_unsupported(site, "DataCopy from ND to NZ in UB for floats, with a matrix stride, "
                                  "or with a dstNzNStride other than 1");
    for (uint64_t at = 0; at < row_bytes * matrices.count; at += BLOCK_BYTES)
        copy_rows(&ends, (struct rows){at * matrices.nz_strip_stride, BLOCK_BYTES},
                  (struct rows){at, matrices.nd_row_stride * size}, matrices.rows,
                  MIN(row_bytes - at, BLOCK_BYTES));
}

void optim_copy_from_nz(struct optim_copy_ends ends, struct optim_matrices matrices,
                        struct optim_site site)
{
    uint64_t size = element_bytes(ends.dtype);
    uint64_t strip_bytes = NZ_COLUMNS * size;

    core_enter("DataCopy", site);
    hollow_go_blind();
    if (matrices.columns % NZ_COLUMNS != 0)
        core_fatal(FAULT_API_LIMIT, "has a dValue of %" PRIu32 ", which must be a multiple of %d.",
                   matrices.columns, NZ_COLUMNS);
    for (uint64_t matrix = 0; matrix < matrices.count; matrix++)
        for (uint64_t strip = 0; strip < matrices.columns / NZ_COLUMNS; strip++) {
            uint64_t nd = matrix * matrices.nd_matrix_stride * size + strip * strip_bytes;
            uint64_t nz_row =
                matrix * matrices.nz_matrix_stride * NZ_COLUMNS + strip * matrices.nz_strip_stride;

            copy_rows(&ends, (struct rows){nd, matrices.nd_row_stride * size},
                      (struct rows){nz_row * strip_bytes, strip_bytes}, matrices.rows, strip_bytes);
        }
}

/* The library fills spare UB once, with a single Duplicate, and stores that again and again. */
static const struct fill {
    const char *api;
    uint64_t store_bytes;
    bool drains; /* it ends with a barrier on its pipe */
} fills[] = {
    [OPTIM_FILL_OUTPUT] = {"InitOutput", UINT64_C(255) * BLOCK_BYTES, false},
    [OPTIM_FILL_MEMORY] = {"InitGlobalMemory", UINT64_C(255) * REPEAT_BYTES, true},
    [OPTIM_FILL] = {"Fill", UINT64_C(255) * REPEAT_BYTES, true},
};

static void store_constant(const struct optim_global *tensor, uint64_t offset, uint64_t bytes,
                           enum optim_dtype dtype, uint64_t bits)
{
    uint8_t *to = (uint8_t *)((uintptr_t)tensor->address + offset);
    struct span span = {SPACE_GM, true, false, (uintptr_t)to, bytes, 1, bytes};

    polling_write(&span, dtype);
    span.is_argument = access_gm(to, bytes, true)->role == GM_ARGUMENT;

    struct event event = CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_STORE, .dtype = dtype,
                                    .is_atomic = atomic_is_on(), .is_uncached = tensor->bypasses_l2,
                                    .span_count = 1, .spans = {span});

    event_emit(&event);
    if (!atomic_is_on()) {
        if (!hollow_skips(&event)) {
            element_fill(to, bytes, dtype, bits);
            hollow_learn(&span);
        }
        gm_mark(to, bytes, true);
        return;
    }

    uint8_t values[REPEAT_BYTES];

    atomic_check_store(dtype);
    element_fill(values, sizeof values, dtype, bits);
    for (uint64_t at = 0; at < bytes; at += sizeof values)
        atomic_store(to + at, values, MIN(bytes - at, sizeof values));
}

void optim_fill_global(enum optim_fill form, const struct optim_global *to, uint64_t count,
                       enum optim_dtype dtype, uint64_t bits, struct optim_site site)
{
    const struct fill *fill = &fills[form];
    uint64_t bytes = count * element_bytes(dtype);

    core_enter(fill->api, site);
    hollow_go_blind();
    if (core->pool.bytes >= core->ub_bytes)
        core_fatal(FAULT_BUFFER_OVERFLOW,
                   "needs spare UB for its value, but the buffers take all %" PRIu32
                   " B. Call it before InitBuffer, or leave some room.",
                   core->ub_bytes);

    uint64_t step = MIN(fill->store_bytes, core->ub_bytes - core->pool.bytes);

    sync_hand_over(OPTIM_PIPE_V, OPTIM_PIPE_MTE3);
    for (uint64_t at = 0; at < bytes; at += step)
        store_constant(to, at, MIN(bytes - at, step), dtype, bits);
    if (fill->drains)
        sync_hand_over(OPTIM_PIPE_MTE3, OPTIM_PIPE_MTE3);
}
