/* TransDataTo5HD, which transposes 16 blocks from anywhere to anywhere, and Transpose. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/footprint.h"
#include "simulator/device/hollow.h"
#include "simulator/device/vector.h"

enum {
    BLOCKS = OPTIM_TRANSPOSED_BLOCKS,
    SQUARE_BYTES = BLOCKS * BLOCK_BYTES,
    MAX_CHANNELS = 4095,
    MAX_PIXELS = 4095,
};

static void check_type(enum optim_dtype dtype, unsigned types, const char *names)
{
    if (!(types >> dtype & 1))
        core_fatal(FAULT_API_LIMIT, "takes only %s on A2 chips, and not %s. Use ReinterpretCast.",
                   names, dtype_names[dtype]);
}

/* asc-devkit's table of vector rates has 256 B a cycle. Of bytes, half a block is moved. */
static struct event transposition_event(enum optim_dtype dtype, int64_t squares)
{
    return CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = dtype,
                      .repeats = squares * (element_bytes(dtype) == 1 ? 1 : 2));
}

static void transpose_rows(uint8_t *to, const uint8_t *from, size_t rows, size_t columns,
                           enum optim_dtype dtype)
{
    size_t size = element_bytes(dtype);

    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            element_move(to + (column * rows + row) * size, from + (row * columns + column) * size,
                         dtype);
}

/* The way of one block through the repeats. A single repeat starts one stride on. */
static struct span block_span(const struct optim_local *block, uint32_t repeats, uint32_t stride,
                              uint32_t bytes, bool is_high, bool is_write)
{
    uint32_t skipped = repeats == 1 ? stride * BLOCK_BYTES : 0;
    struct optim_local first = vector_view(block, skipped);
    struct span span = {
        SPACE_UB, is_write, false, 0, BLOCK_BYTES, repeats, (uint64_t)stride * BLOCK_BYTES};

    access_operand(&span, &first, BLOCK_BYTES, is_write ? "destination" : "source");
    span.address += is_high ? BLOCK_BYTES - bytes : 0;
    span.bytes = bytes;
    return span;
}

/* The whole list as one span, which shows the distance between its first two blocks. */
static struct span outline(const struct span *spans)
{
    uint64_t start = UINT64_MAX, end = 0, pitch = spans[1].address - spans[0].address;

    for (int i = 0; i < BLOCKS; i++) {
        start = MIN(start, spans[i].address);
        end = MAX(end, spans[i].address + span_extent(&spans[i]));
    }
    if (pitch <= BLOCK_BYTES || pitch >= end - start)
        return ub_span(start, end - start, spans[0].is_write);
    return (struct span){SPACE_UB, spans[0].is_write, false,
                         start,    BLOCK_BYTES,       (end - start - 1) / pitch + 1,
                         pitch};
}

/* Of the two outlines, the one whose stride has more factors of two meets fewer groups of banks. */
static struct operand_path slower_path(const struct span *outlines)
{
    uint64_t stride = 1;

    for (int i = 0; i < 2; i++)
        if (outlines[i].count > 1)
            stride = MAX(stride, (outlines[i].pitch & -outlines[i].pitch) / BLOCK_BYTES);
    return (struct operand_path){0, (uint16_t)stride, 0, REPEAT_BLOCKS, false};
}

static void transpose_repeats(const struct span *to, const struct span *from,
                              enum optim_dtype dtype)
{
    g_auto(Footprint) written = footprint_over(0, core->ub_bytes, BLOCK_BYTES / 2);
    uint8_t rows[SQUARE_BYTES], columns[SQUARE_BYTES];
    size_t bytes = to->bytes;
    bool overtakes = false;

    for (uint64_t repeat = 0; repeat < to->count; repeat++) {
        for (size_t i = 0; i < BLOCKS; i++) {
            overtakes |= footprint_has(&written, from[i].address + repeat * from[i].pitch);
            memcpy(rows + i * bytes, core->ub + from[i].address + repeat * from[i].pitch, bytes);
        }
        transpose_rows(columns, rows, BLOCKS, bytes / element_bytes(dtype), dtype);
        for (size_t i = 0; i < BLOCKS; i++) {
            footprint_add(&written, to[i].address + repeat * to[i].pitch);
            memcpy(core->ub + to[i].address + repeat * to[i].pitch, columns + i * bytes, bytes);
        }
    }
    if (overtakes)
        access_report_overlap("source");
}

void optim_transpose_blocks(const struct optim_transposition *call, struct optim_site site)
{
    core_enter(call->api, site);
    hollow_go_blind();
    check_type(call->dtype, (OPTIM_WORDS & ~OPTIM_TYPE(BFLOAT16)) | OPTIM_BYTES,
               "half, float and integers of up to 32 bits");

    uint32_t repeats = (uint32_t)narrow_repeats((int32_t)call->repeats);
    uint32_t to_stride = narrow_field(call->to_stride, UINT16_MAX, "repeat stride");
    uint32_t from_stride = narrow_field(call->from_stride, UINT16_MAX, "repeat stride");
    uint32_t bytes = element_bytes(call->dtype) == 1 ? BLOCK_BYTES / 2 : BLOCK_BYTES;
    struct event event = transposition_event(call->dtype, repeats);
    struct span to[BLOCKS], from[BLOCKS];

    if (repeats == 0)
        return;
    for (int i = 0; i < BLOCKS; i++) {
        from[i] =
            block_span(&call->from[i], repeats, from_stride, bytes, call->from_high_half, false);
        to[i] = block_span(&call->to[i], repeats, to_stride, bytes, call->to_high_half, true);
    }
    event.span_count = 1;
    for (int i = 0; i < 2 * BLOCKS; i++) {
        event.spans[0] = i < BLOCKS ? from[i] : to[i - BLOCKS];
        event_emit_access(&event);
    }
    if (!hollow_may_skip())
        transpose_repeats(to, from, call->dtype);
    event.spans[0] = outline(to);
    event.spans[1] = outline(from);
    event.paths[0] = slower_path(event.spans);
    event.span_count = 2;
    event.asked_repeats = call->repeats;
    event_emit_cost(&event);
}

void optim_transpose_square(const struct optim_local *to, const struct optim_local *from,
                            enum optim_dtype dtype, struct optim_site site)
{
    core_enter("Transpose", site);
    hollow_go_blind();
    check_type(dtype, OPTIM_SHORTS | OPTIM_HALVES | OPTIM_TYPE(BFLOAT16), "16-bit types");

    struct event event = transposition_event(dtype, 1);
    const struct span *written = vector_operand(&event, to, SQUARE_BYTES, true, "destination");
    const struct span *read = vector_operand(&event, from, SQUARE_BYTES, false, "source");
    uint8_t rows[SQUARE_BYTES];

    if (to->address != from->address)
        access_check_apart(written, read, "source");
    event_emit(&event);
    memcpy(rows, core->ub + from->address, sizeof rows);
    transpose_rows(core->ub + to->address, rows, BLOCKS, BLOCKS, dtype);
}

static uint64_t image_work_bytes(const struct optim_images *call)
{
    uint64_t squares = call->makes_channels_last ? call->channels + 2 : call->channels * 2 + 1;

    return squares * SQUARE_BYTES * (element_bytes(call->dtype) == 1 ? 2 : 1);
}

static void check_images(const struct optim_images *call)
{
    check_type(call->dtype, (OPTIM_WORDS & ~OPTIM_TYPE(BFLOAT16)) | OPTIM_BYTES,
               "half, float and integers of up to 32 bits");
    if (call->channels > MAX_CHANNELS || call->pixels > MAX_PIXELS)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "has %" PRIu32 " channels of %" PRIu32 " pixels, but takes at most %d of each. "
                   "Split the images.",
                   call->channels, call->pixels, MAX_PIXELS);
    if (call->pixels * element_bytes(call->dtype) % BLOCK_BYTES != 0)
        core_fault(FAULT_MISALIGNED, SEVERITY_ERROR,
                   "has channels of %" PRIu32 " B. Pad hSize x wSize to a multiple of %d B.",
                   call->pixels * element_bytes(call->dtype), BLOCK_BYTES);
}

/* The card spreads each element over a block of the work tensor, and copies those one by one. */
static void charge_elements(const struct optim_images *call, uint64_t count)
{
    struct event copy =
        CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = call->dtype, .repeats = 1,
                   .span_count = 1, .spans = {ub_span(call->work->address, BLOCK_BYTES, true)});

    for (uint64_t i = 0; i < count; i++)
        event_emit_cost(&copy);
}

void optim_transpose_images(const struct optim_images *call, struct optim_site site)
{
    core_enter("Transpose", site);
    hollow_go_blind();

    uint64_t elements = (uint64_t)call->channels * call->pixels;
    uint64_t bytes = elements * element_bytes(call->dtype);
    struct event event = CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = call->dtype,
                                    .repeats = (int64_t)(call->count * bytes / REPEAT_BYTES));

    if (call->count * bytes == 0)
        return;
    check_images(call);

    const struct span *to =
        vector_operand(&event, call->to, call->count * bytes, true, "destination");

    access_check_apart(to, vector_operand(&event, call->from, to->bytes, false, "source"),
                       "source");
    if (call->channels > 1) {
        const struct span *work =
            vector_operand(&event, call->work, image_work_bytes(call), true, "work tensor");

        access_check_apart(to, work, "work tensor");
        charge_elements(call, call->count * elements);
        memset(core->ub + work->address, core->poison, work->bytes);
    }
    event_emit(&event);
    for (uint64_t at = 0; at < to->bytes && !hollow_may_skip(); at += bytes)
        transpose_rows(core->ub + to->address + at, core->ub + call->from->address + at,
                       call->makes_channels_last ? call->channels : call->pixels,
                       call->makes_channels_last ? call->pixels : call->channels, call->dtype);
}
