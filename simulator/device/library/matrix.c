#include "simulator/device/library/matrix.h"

#include "simulator/device/access.h"
#include "simulator/device/sync.h"
#include "simulator/device/vector.h"

enum { MAX_OPERANDS = 12 };

/* The call that is under way. No other core runs before it ends. */
static struct {
    struct span operands[MAX_OPERANDS];
    const char *roles[MAX_OPERANDS];
    int count;
    int timed_count; /* of those that the timing model has been shown */
    struct span destination;
    GPtrArray *memory;
} call;

void matrix_begin(const char *api, struct optim_site site)
{
    core_enter(api, site);
    vector_forget_mask();
    call.count = call.timed_count = 0;
    call.destination = (struct span){0};
    if (!call.memory)
        call.memory = g_ptr_array_new_with_free_func(g_aligned_free);
    g_ptr_array_set_size(call.memory, 0);
}

void *matrix_allocate(size_t bytes)
{
    void *memory = g_aligned_alloc0(bytes / BLOCK_BYTES + 1, BLOCK_BYTES, BLOCK_BYTES);

    g_ptr_array_add(call.memory, memory);
    return memory;
}

static struct span span_of(struct matrix matrix, bool is_write)
{
    uint64_t size = element_bytes(matrix.dtype);
    struct optim_rows rows = matrix.rows;
    struct span span = {SPACE_UB, is_write, .address = matrix.address, .count = rows.count};

    span.bytes = rows.width * size;
    span.pitch = rows.pitch * size;
    if (rows.width == rows.pitch || rows.count == 1) {
        span.bytes = span.pitch = span_extent(&span);
        span.count = 1;
    }
    return span;
}

static void show_to_checks(struct span span)
{
    event_emit_access(
        &CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .span_count = 1, .spans = {span}));
}

static struct matrix declare(const struct optim_local *tensor, struct matrix matrix, bool is_write)
{
    if (!tensor || matrix.rows.count == 0 || matrix.rows.width == 0)
        return (struct matrix){.dtype = matrix.dtype};
    matrix.address = tensor->address;

    struct span span = span_of(matrix, is_write);

    access_operand(&span, tensor, BLOCK_BYTES, matrix.role);
    show_to_checks(span);
    g_assert(call.count < MAX_OPERANDS);
    call.roles[call.count] = matrix.role;
    call.operands[call.count++] = span;
    if (is_write && call.destination.count == 0)
        call.destination = span;
    return matrix;
}

struct matrix matrix_read(const struct optim_local *tensor, enum optim_dtype dtype,
                          struct optim_rows rows, const char *role)
{
    return declare(tensor, (struct matrix){0, dtype, rows, role}, false);
}

struct matrix matrix_written(const struct optim_local *tensor, enum optim_dtype dtype,
                             struct optim_rows rows, const char *role)
{
    return declare(tensor, (struct matrix){0, dtype, rows, role}, true);
}

void matrix_check_sharing(struct matrix to, struct matrix from, enum sharing sharing)
{
    struct span written = span_of(to, true), read = span_of(from, false);

    if (to.rows.count == 0 || from.rows.count == 0 || !spans_meet(&written, &read) ||
        (sharing == SHARING_IN_PLACE && to.address == from.address))
        return;
    if (sharing == SHARING_UNPROMISED)
        core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
                   "has a %s that overlaps its %s, which the reference forbids. Use another "
                   "buffer.",
                   to.role, from.role);
    else
        access_report_overlap(from.role);
}

struct optim_local scratch_find(const struct optim_local *given)
{
    return given ? *given : optim_spare_ub();
}

void scratch_lacks(const struct optim_local *given, uint64_t bytes)
{
    core_fatal(FAULT_BUFFER_OVERFLOW,
               "needs %" PRIu64 " B of scratch or more, but %s %" PRIu32
               " B. Leave it more: with too little it also works in many small pieces.",
               bytes, given ? "its temporary buffer has" : "the kernel's buffers leave it only",
               scratch_find(given).bytes);
}

static void fill_with_poison(struct span span)
{
    for (uint64_t i = 0; i < span.count; i++)
        memset(core->ub + span.address + i * span.pitch, core->poison, span.bytes);
}

void scratch_use(const struct optim_local *given, uint64_t bytes)
{
    struct optim_local scratch = scratch_find(given);
    int operand_count = call.count;

    if (bytes == 0)
        return;
    if (bytes > (given ? core->ub_bytes : scratch.bytes))
        scratch_lacks(given, bytes);

    struct span span = span_of(
        matrix_written(&scratch, OPTIM_UINT8, one_row((uint32_t)bytes), "temporary buffer"), true);

    for (int i = 0; i < operand_count; i++)
        if (spans_meet(&span, &call.operands[i]))
            core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                       "has a temporary buffer that overlaps its %s. Give it a buffer of its own.",
                       call.roles[i]);
    fill_with_poison(span);
}

uint32_t scratch_use_for_rows(const struct optim_local *given, uint64_t row_bytes, uint32_t rows)
{
    uint64_t fitting = row_bytes ? MIN(scratch_find(given).bytes / row_bytes, rows) : rows;

    if (fitting == 0)
        scratch_lacks(given, row_bytes);
    scratch_use(given, fitting * row_bytes);
    return (uint32_t)fitting;
}

void matrix_spoil(struct matrix matrix)
{
    show_to_checks(span_of(matrix, true));
    fill_with_poison(span_of(matrix, true));
}

static struct span outline(struct span span)
{
    span.bytes = span.pitch = span_extent(&span);
    span.count = 1;
    return span;
}

/* An instruction counts as writing the destination, so that the next one and whatever needs the
 * result wait for it. The first ones also carry the other operands. */
static void emit_cost(struct event event, bool is_awaited)
{
    event.spans[event.span_count] = outline(call.destination);
    event.spans[event.span_count++].is_write = is_awaited;
    while (event.span_count < EVENT_MAX_SPANS && call.timed_count < call.count)
        event.spans[event.span_count++] = outline(call.operands[call.timed_count++]);
    event_emit_cost(&event);
}

struct event step_event(struct step step, uint64_t repeats)
{
    struct optim_vector model = {step.operation, step.dtype, step.dtype, .to = NULL};
    struct event event = vector_event(&model, (int64_t)repeats);
    uint16_t stride = (uint16_t)MAX(step.block_stride, 1);

    event.is_counted = true;
    event.paths[0] =
        (struct operand_path){0, stride, (uint16_t)(stride * REPEAT_BLOCKS), REPEAT_BLOCKS, false};
    if (step.has_two_sources)
        event.paths[1] =
            (struct operand_path){2 * REPEAT_BLOCKS, 1, REPEAT_BLOCKS, REPEAT_BLOCKS, false};
    return event;
}

void charge_step(struct step step)
{
    /* After its first step a call works in place, and a strided write then meets the reads. */
    bool meets_reads = step.block_stride > 0 && call.timed_count > 0;

    for (uint64_t i = 0; i < step.instructions; i++) {
        struct event event = step_event(step, MAX(1, (step.repeats + i) / step.instructions));

        if (meets_reads) {
            event.paths[2] = event.paths[0];
            event.paths[2].is_write = true;
        }
        emit_cost(event, !step.is_pipelined || i + 1 == step.instructions);
    }
    if (step.instructions > 0)
        sync_drain_vector();
}

void charge(enum optim_operation operation, enum optim_dtype dtype, uint64_t instructions,
            uint64_t repeats)
{
    charge_step((struct step){operation, dtype, instructions, .repeats = repeats});
}

void charge_sorting(uint32_t records)
{
    emit_cost(sorting_event(OPTIM_FLOAT32, records, 0), true);
    sync_drain_vector();
}

void charge_compactions(int instructions, uint64_t bytes)
{
    for (int i = 1; i <= instructions; i++)
        emit_cost(compaction_event(OPTIM_FLOAT32, divide_up(bytes, REPEAT_BYTES)),
                  i == instructions);
    sync_drain_vector();
}

void charge_moves(uint64_t instructions, uint64_t bytes)
{
    charge(OPTIM_OP_Adds, OPTIM_FLOAT32, instructions,
           instructions * divide_up(bytes, REPEAT_BYTES));
}

void charge_read_back(void)
{
    sync_hand_over(OPTIM_PIPE_V, OPTIM_PIPE_S);
    sync_hand_over(OPTIM_PIPE_S, OPTIM_PIPE_V);
}

bool rows_have_work(struct optim_rows rows, enum optim_dtype dtype)
{
    if (rows.count == 0 || rows.width == 0)
        return false;
    if (rows.width > rows.pitch)
        core_fatal(FAULT_API_LIMIT,
                   "is to use %" PRIu32 " elements of rows that have %" PRIu32
                   ". Check the order of the lengths in its shape.",
                   rows.width, rows.pitch);
    if (rows.count > 1 && rows.pitch % block_lanes(dtype) != 0)
        core_fatal(FAULT_MISALIGNED,
                   "has rows of %" PRIu32 " elements, which are not whole blocks of 32 B. Pad each "
                   "row to a multiple of %" PRIu32 " elements.",
                   rows.pitch, block_lanes(dtype));
    return true;
}

void rows_check_basic(struct optim_rows rows)
{
    if (rows.pitch % (REPEAT_BYTES / sizeof(float)) != 0)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "has isBasicBlock set, but its rows of %" PRIu32 " elements are no multiple of "
                   "64. Leave it false for this shape.",
                   rows.pitch);
}

struct matrix matrix_rows(struct matrix matrix, uint32_t first, uint32_t count)
{
    if (matrix.rows.count == 0)
        return matrix;
    matrix.address += first * matrix.rows.pitch * element_bytes(matrix.dtype);
    matrix.rows.count = MIN(count, matrix.rows.count - first);
    return matrix;
}

struct matrix matrix_columns(struct matrix matrix, uint32_t first, uint32_t count)
{
    if (matrix.rows.count == 0)
        return matrix;
    matrix.address += first * element_bytes(matrix.dtype);
    matrix.rows.width = MIN(count, matrix.rows.width - first);
    return matrix;
}
