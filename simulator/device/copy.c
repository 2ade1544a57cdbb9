/* DataCopy and DataCopyPad. Every form comes down to rows of one length, at one pitch on each side.
 */
#include "simulator/device/copy.h"

#include "simulator/device/access.h"
#include "simulator/device/atomic.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/polling.h"

enum { MAX_ROWS = 4095, MAX_ROW_BYTES = 2097151 };

/* A copy in bytes. In UB a row is `left` bytes of padding, its data, and filler. */
struct transfer {
    uint64_t row_bytes;
    uint64_t left;
    bool truncated;
    struct span to;
    struct span from;
};

static void check_field(struct optim_field field, const char *name)
{
    if (field.asked != field.value)
        core_fault_cause(FAULT_API_LIMIT, SEVERITY_ERROR, name,
                         "is given a %s of %" PRId64
                         ", which does not fit its field and becomes %" PRIu32
                         ". Split the copy, or use DataCopyPad with DataCopyExtParams.",
                         name, field.asked, field.value);
}

static void check_padding(const struct optim_copy *copy)
{
    uint32_t size = element_bytes(copy->dtype);
    uint32_t widest = MAX(copy->padding.left, copy->padding.right) * size;

    if (copy->length.value > MAX_ROW_BYTES)
        core_fatal(FAULT_API_LIMIT,
                   "has a blockLen of %" PRIu32 " B, but the limit is %d. Check it for a negative "
                   "value.",
                   copy->length.value, MAX_ROW_BYTES);
    if (copy->length.value % size != 0)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "has a blockLen of %" PRIu32 ", which is no whole number of %" PRIu32
                   " B elements. blockLen counts bytes here: multiply by the element's size.",
                   copy->length.value, size);
    if (widest > BLOCK_BYTES)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "pads a side with %" PRIu32 " B, but the limit is %d. Padding counts elements; "
                   "fill the rest with Duplicate.",
                   widest, BLOCK_BYTES);
    if (size == sizeof(uint64_t) && copy->padding.has_value && copy->padding.bits != 0)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "has a paddingValue other than 0, which the card does not take for %s. Pad with "
                   "0, and set the elements afterwards.",
                   dtype_names[copy->dtype]);
}

static void check_limits(const struct optim_copy *copy)
{
    check_field(copy->rows, "blockCount");
    check_field(copy->length, "blockLen");
    if (copy->rows.value > 1) {
        check_field(copy->from_gap, "srcStride");
        check_field(copy->to_gap, "dstStride");
    }
    if (copy->rows.value > MAX_ROWS)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "has a blockCount of %" PRIu32 ", but the limit is %d. Split the copy.",
                   copy->rows.value, MAX_ROWS);
    if (copy->form == OPTIM_COPY_PAD)
        check_padding(copy);
}

static void lay_out(const struct optim_copy *copy, struct transfer *transfer, bool is_write)
{
    bool in_ub = (is_write ? copy->to : copy->from).local != NULL;
    uint64_t gap = (is_write ? copy->to_gap : copy->from_gap).value;
    uint64_t right = (uint64_t)copy->padding.right * element_bytes(copy->dtype);
    uint64_t bytes = transfer->row_bytes;
    uint64_t room = in_ub ? round_up(transfer->left + bytes + right, BLOCK_BYTES) : bytes;
    struct span *span = is_write ? &transfer->to : &transfer->from;

    span->is_write = is_write;
    span->bytes = is_write ? room : bytes;
    span->count = copy->rows.value;
    span->pitch = room + (in_ub || copy->form != OPTIM_COPY_PAD ? gap * BLOCK_BYTES : gap);
}

/* `transfer` starts as zeros. */
static void plan_transfer(const struct optim_copy *copy, struct transfer *transfer)
{
    uint64_t size = element_bytes(copy->dtype);

    transfer->row_bytes = copy->length.value;
    transfer->left = copy->padding.left * size;
    if (copy->form == OPTIM_COPY_BLOCKS)
        transfer->row_bytes *= BLOCK_BYTES;
    if (copy->form == OPTIM_COPY_COUNT) {
        transfer->truncated = transfer->row_bytes * size % BLOCK_BYTES != 0;
        transfer->row_bytes = transfer->row_bytes * size / BLOCK_BYTES * BLOCK_BYTES;
    }
    lay_out(copy, transfer, true);
    lay_out(copy, transfer, false);
}

/* Checks one side, completes its span, and gives its first byte. */
static uint8_t *reach(struct span *span, struct optim_copy_side side, const char *role)
{
    if (side.local) {
        access_operand(span, side.local, BLOCK_BYTES, role);
        return core->ub + span->address;
    }

    uint8_t *address = side.global->address;

    span->space = SPACE_GM;
    span->address = (uintptr_t)address;
    span->is_argument = access_gm(address, span_extent(span), span->is_write)->role == GM_ARGUMENT;
    return address;
}

static struct span row_of(const struct span *span, uint64_t index)
{
    return (struct span){
        .address = span->address + index * span->pitch, .bytes = span->bytes, .count = 1};
}

/* Within UB, rows move in order: none may land on a source row that has yet to move. */
static void check_overlap(const struct transfer *transfer)
{
    uint64_t later = 0;

    for (uint64_t i = 0; i < transfer->to.count; i++) {
        struct span to = row_of(&transfer->to, i);
        struct span from = row_of(&transfer->from, i);

        access_check_overlap(&to, &from, transfer->row_bytes);
        while (later <= i || row_of(&transfer->from, later).address + from.bytes <= to.address)
            later++;
        if (later < transfer->from.count &&
            row_of(&transfer->from, later).address < to.address + to.bytes)
            core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                       "writes its row %" PRIu64 " over row %" PRIu64 " of its source, which it "
                       "has yet to read. Use another buffer.",
                       i, later);
    }
}

static bool has_stray_padding(const struct optim_padding *padding)
{
    return (padding->left || padding->right) && !padding->has_value &&
           !core->state.copying.has_padding;
}

void optim_set_padding(uint64_t bits)
{
    core->state.copying.has_padding = true;
    core->state.copying.padding_bits = bits;
}

/* With no padding asked for, the card repeats the row's first element. With padding it takes the
 * value from a register, which a copy that has a value sets. Without SetPadValue, that is anything
 * at all. */
static void pad_row(const struct optim_copy *copy, const struct transfer *transfer, uint8_t *row)
{
    const struct optim_padding *padding = &copy->padding;
    uint64_t data_end = transfer->left + transfer->row_bytes;
    uint64_t bits = has_stray_padding(padding) ? core->poison * (UINT64_MAX / UINT8_MAX)
                                               : core->state.copying.padding_bits;

    if (padding->left == 0 && padding->right == 0)
        bits = element_load(row, copy->dtype);
    element_fill(row, transfer->left, copy->dtype, bits);
    element_fill(row + data_end, transfer->to.bytes - data_end, copy->dtype, bits);
}

static void move_rows(const struct optim_copy *copy, const struct transfer *transfer, uint8_t *to,
                      const uint8_t *from)
{
    for (uint64_t i = 0; i < transfer->to.count; i++) {
        uint8_t *row = to + i * transfer->to.pitch;

        memmove(row + transfer->left, from + i * transfer->from.pitch, transfer->row_bytes);
        if (transfer->to.bytes > transfer->row_bytes)
            pad_row(copy, transfer, row);
    }
    hollow_learn(&transfer->to);
}

static void combine_rows(const struct transfer *transfer, uint8_t *to, const uint8_t *from)
{
    for (uint64_t i = 0; i < transfer->to.count; i++)
        atomic_store(to + i * transfer->to.pitch, from + i * transfer->from.pitch,
                     transfer->row_bytes);
}

static void mark_rows(const struct span *stored)
{
    struct span runs = span_joined(stored);

    for (uint64_t i = 0; i < runs.count; i++)
        gm_mark((const void *)(runs.address + i * runs.pitch), runs.bytes, true);
}

static bool bypasses_l2(struct optim_copy_side side)
{
    return side.global && side.global->bypasses_l2;
}

static const struct event *copy_event(const struct optim_copy *copy,
                                      const struct transfer *transfer)
{
    static struct event event = {.kind = EVENT_INSTRUCTION, .span_count = 2};

    core_stamp_event(&event);
    event.dtype = copy->dtype;
    event.truncated = transfer->truncated;
    event.spans[0] = transfer->to;
    event.spans[1] = transfer->from;
    event.repeats = 0;
    event.pipe = copy->from.global ? PIPE_LOAD : copy->to.global ? PIPE_STORE : PIPE_VECTOR;
    event.number = (int64_t)transfer->left;
    event.has_stray_padding = has_stray_padding(&copy->padding);
    event.is_atomic = event.pipe == PIPE_STORE && atomic_is_on();
    event.is_uncached = bypasses_l2(copy->from) || bypasses_l2(copy->to);
    event.is_lanewise = event.pipe == PIPE_VECTOR;
    if (event.pipe == PIPE_VECTOR)
        event.repeats = (int64_t)(round_up(transfer->row_bytes, REPEAT_BYTES) / REPEAT_BYTES *
                                  transfer->to.count);
    return &event;
}

/* It touches no memory, but is still issued, and counts among its site's truncated calls. */
static void copy_nothing(const struct optim_copy *copy)
{
    struct transfer nothing = {
        .truncated = true,
        .to = {.space = copy->to.local ? SPACE_UB : SPACE_GM, .is_write = true},
        .from = {.space = copy->from.local ? SPACE_UB : SPACE_GM},
    };

    core_fault(FAULT_MISALIGNED, SEVERITY_WARNING,
               "moves nothing: its %" PRIu32 " elements are less than a block of %d B, and it "
               "rounds down. Use DataCopyPad.",
               copy->length.value, BLOCK_BYTES);
    event_emit(copy_event(copy, &nothing));
}

void copy_issue(const struct optim_copy *copy)
{
    struct transfer transfer = {0};

    check_limits(copy);
    plan_transfer(copy, &transfer);
    if (transfer.truncated && transfer.row_bytes == 0)
        copy_nothing(copy);
    if (transfer.row_bytes == 0 || copy->rows.value == 0)
        return;

    bool is_plain_load =
        !copy->from.local && transfer.to.count == 1 && transfer.to.bytes == transfer.row_bytes;

    if (is_plain_load)
        lazy_loads_drop(copy->to.local->address, transfer.row_bytes);

    const uint8_t *from = reach(&transfer.from, copy->from, "source");
    uint8_t *to = reach(&transfer.to, copy->to, "destination");

    if (copy->to.local && copy->from.local)
        check_overlap(&transfer);
    if (copy->from.global)
        polling_read(&transfer.from, READ_COPIED);
    if (copy->to.global)
        polling_write(&transfer.to, copy->dtype);
    if (copy->to.global && atomic_is_on())
        atomic_check_store(copy->dtype);
    if (copy->padding.has_value)
        core->state.copying.padding_bits = copy->padding.bits;

    const struct event *event = copy_event(copy, &transfer);
    bool skips = hollow_skips(event) ||
                 (is_plain_load && lazy_load(copy->to.local->address, from, transfer.row_bytes));

    event_emit(event);
    if (event->is_atomic)
        combine_rows(&transfer, to, from);
    else if (!skips)
        move_rows(copy, &transfer, to, from);
    if (copy->to.global && !event->is_atomic)
        mark_rows(&transfer.to);
}

void optim_copy(const struct optim_copy *copy, struct optim_site site)
{
    core_enter(copy->form == OPTIM_COPY_PAD ? "DataCopyPad" : "DataCopy", site);
    hollow_go_blind();
    copy_issue(copy);
}
