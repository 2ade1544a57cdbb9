/* Runs a library function: shares out its scratch, checks its operands against each other, and
 * gives its recipe one piece after another. */
#include "simulator/device/library/pieces.h"

#include "simulator/device/access.h"
#include "simulator/device/hollow.h"
#include "simulator/device/library/matrix.h"
#include "simulator/device/sync.h"
#include "simulator/device/vector.h"

#include <math.h>

enum {
    MAX_PARTS = 13,
    PIECE_UNIT = 32,    /* elements */
    POWER_HEADER = 256, /* bytes of scratch that hold the constants of Power on floats */
};

/* The use that a call makes of its scratch. */
struct plan {
    bool widens;
    enum optim_dtype dtype;
    uint32_t part_count;
    int64_t piece_count; /* elements in a part */
    struct optim_local parts[MAX_PARTS];
};

void piece_issue(const struct piece *piece, struct optim_vector instruction)
{
    instruction.count = piece->count;
    vector_issue(&instruction);
    sync_drain_vector();
}

void piece_step(const struct piece *piece, enum optim_operation operation,
                const struct optim_local *to, const struct optim_local *a,
                const struct optim_local *b, float scalar)
{
    piece_issue(piece, (struct optim_vector){operation,
                                             piece->dtype,
                                             piece->dtype,
                                             to,
                                             {a, b},
                                             .scalar = element_of_real(scalar, piece->dtype)});
}

static struct span span_of(const struct piece *piece, const struct optim_local *tensor,
                           bool is_write)
{
    uint64_t bytes = (uint64_t)piece->count * element_bytes(piece->dtype);

    return (struct span){SPACE_UB,       is_write,   .address = tensor->address,
                         .bytes = bytes, .count = 1, .pitch = bytes};
}

/* The operands are those of the whole call, which have been checked. */
void piece_charge(const struct piece *piece, enum optim_operation operation, int instructions,
                  int64_t count)
{
    struct optim_vector model = {operation, piece->dtype, piece->dtype, .to = NULL};
    uint64_t repeats = divide_up((uint64_t)count * element_bytes(piece->dtype), REPEAT_BYTES);
    struct event event =
        step_event((struct step){operation, piece->dtype,
                                 .has_two_sources = vector_form(&model) == OPTIM_FORM_BINARY},
                   repeats);

    event.span_count = 2;
    for (int i = 0; i < instructions; i++) {
        event.spans[0] =
            span_of(piece, i + 1 < instructions ? piece->temporary[0] : piece->to, true);
        event.spans[1] = span_of(piece, piece->from[piece->from[1] ? i % 2 : 0], false);
        event_emit(&event);
        sync_drain_vector();
    }
}

void piece_map(const struct piece *piece, double (*function)(double))
{
    enum optim_dtype dtype = piece->dtype;
    struct span results = span_of(piece, piece->to, true);

    if (hollow_may_skip()) {
        hollow_forget(&results);
        return;
    }
    for (int64_t i = 0; i < piece->count; i++) {
        int64_t offset = i * element_bytes(dtype);
        uint64_t bits = element_load(core->ub + piece->from[0]->address + offset, dtype);
        double result = function(element_to_real(bits, dtype));

        element_store(core->ub + piece->to->address + offset, dtype,
                      isnan(result) ? element_of_real(optim_bits_float(INT32_MAX), dtype)
                                    : element_of_real((float)result, dtype));
    }
}

/* Which source of Power is a scalar, or -1. It is spread over a part of the scratch. */
static int scalar_index(const struct optim_library *call)
{
    if (call->function != OPTIM_FN_Power)
        return -1;
    return !call->from[0] ? 0 : !call->from[1] ? 1 : -1;
}

static uint32_t count_parts(const struct optim_library *call, bool widens)
{
    const struct recipe *recipe = &recipes[call->function];

    if (widens)
        return recipe->widened_parts;
    if (call->function == OPTIM_FN_Power)
        return recipe->parts + (call->dtype == OPTIM_INT32 ? 2U : 0U) +
               (scalar_index(call) >= 0 ? 1U : 0U);
    return recipe->parts - (call->reuses_source && recipe->may_reuse_source ? 1U : 0U);
}

static void share_scratch(struct plan *plan, const struct optim_library *call)
{
    struct optim_local scratch = scratch_find(call->scratch);
    bool has_header = call->function == OPTIM_FN_Power && dtype_is_float(call->dtype);
    uint32_t header = has_header ? POWER_HEADER : 0;
    uint32_t unit = call->function == OPTIM_FN_Sigmoid ? 1 : PIECE_UNIT;
    uint32_t size = element_bytes(plan->dtype);
    uint32_t least = header + plan->part_count * unit * size;

    if (scratch.bytes < least)
        scratch_lacks(call->scratch, least);

    uint32_t count = (scratch.bytes - header) / size / plan->part_count / unit * unit;

    if (call->scratch)
        access_operand(&(struct span){.is_write = true}, call->scratch, BLOCK_BYTES,
                       "temporary buffer");
    plan->piece_count = count;
    for (uint32_t i = 0; i < plan->part_count; i++)
        plan->parts[i] = vector_view(&scratch, header + i * count * size);
}

static struct plan make_plan(const struct optim_library *call)
{
    const struct recipe *recipe = &recipes[call->function];
    bool is_short = dtype_is_float(call->dtype) && call->dtype != OPTIM_FLOAT32;
    bool widens = is_short && recipe->widened_parts > 0 &&
                  (call->high_precision || !recipe->widens_on_request);
    struct plan plan = {.widens = widens,
                        .dtype = widens ? OPTIM_FLOAT32 : call->dtype,
                        .part_count = count_parts(call, widens),
                        .piece_count = call->count};

    if (plan.part_count > 0)
        share_scratch(&plan, call);
    return plan;
}

static void check_against_scratch(const struct plan *plan, const struct span *operand,
                                  int64_t count)
{
    uint64_t bytes = (uint64_t)MIN(count, plan->piece_count) * element_bytes(plan->dtype);

    for (uint32_t i = 0; i < plan->part_count; i++)
        if (spans_meet(operand, &(struct span){
                                    .address = plan->parts[i].address, .bytes = bytes, .count = 1}))
            core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                       "has a temporary buffer that overlaps its %s. Give it a buffer of its own.",
                       operand->is_write ? "destination" : "source");
}

static void check_against_source(const struct optim_library *call, const struct plan *plan,
                                 const struct span *to, const struct span *from)
{
    const struct recipe *recipe = &recipes[call->function];
    bool coincides = to->address == from->address;
    bool works_on_copy = plan->widens;

    if (!spans_meet(to, from) || (coincides && recipe->in_place == IN_PLACE_ALLOWED))
        return;
    if (coincides && (works_on_copy || recipe->in_place == IN_PLACE_UNPROMISED))
        core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
                   "has its source as its destination. %s Use another buffer.",
                   "Its instructions survive that, but the reference forbids it.");
    else
        access_report_overlap("source");
}

static void check_operands(const struct optim_library *call, const struct plan *plan)
{
    uint64_t bytes = (uint64_t)call->count * element_bytes(call->dtype);
    struct span to = {.is_write = true, .bytes = bytes, .count = 1};

    access_operand(&to, call->to, BLOCK_BYTES, "destination");
    check_against_scratch(plan, &to, call->count);
    for (int i = 0; i < 2; i++) {
        struct span from = {.bytes = bytes, .count = 1};

        if (!call->from[i])
            continue;
        access_operand(&from, call->from[i], BLOCK_BYTES, "source");
        check_against_scratch(plan, &from, call->count);
        check_against_source(call, plan, &to, &from);
    }
}

/* Where a source lies if it is widened or a scalar. */
static const struct optim_local *part_of_source(const struct plan *plan, int index)
{
    return &plan->parts[(int)plan->part_count - 1 - (plan->widens ? index : 0)];
}

/* The whole part is filled, however few elements the call has. */
static void spread_scalar(const struct optim_library *call, const struct plan *plan)
{
    uint64_t bits = call->scalar;

    if (plan->widens)
        bits = element_of_real(element_to_real(bits, call->dtype), plan->dtype);
    piece_issue(&(struct piece){.count = plan->piece_count},
                (struct optim_vector){OPTIM_OP_Duplicate, plan->dtype, plan->dtype,
                                      part_of_source(plan, scalar_index(call)), .scalar = bits});
}

static enum optim_rounding narrowing(const struct optim_library *call)
{
    if (call->dtype == OPTIM_BFLOAT16)
        return OPTIM_ROUND_RINT;
    return call->function == OPTIM_FN_Erf || call->function == OPTIM_FN_Erfc ? OPTIM_ROUND_ROUND
                                                                             : OPTIM_ROUND_NONE;
}

static void run_widened(const struct plan *plan, struct piece *piece)
{
    const struct optim_library *call = piece->call;
    const struct recipe *recipe = &recipes[call->function];
    const struct optim_local *to = piece->to;

    for (int i = 0; i < 2; i++) {
        if (!call->from[i])
            continue;
        piece_issue(piece,
                    (struct optim_vector){OPTIM_OP_Cast, OPTIM_FLOAT32, call->dtype,
                                          part_of_source(plan, i), .from = {piece->from[i]}});
        piece->from[i] = part_of_source(plan, i);
    }
    piece->to = part_of_source(plan, recipe->in_place != IN_PLACE_WRONG ? 0
                                     : piece->from[1]                   ? 2
                                                                        : 1);
    recipe->run(piece);
    piece_issue(piece, (struct optim_vector){OPTIM_OP_Cast, call->dtype, OPTIM_FLOAT32, to,
                                             .from = {piece->to}, .rounding = narrowing(call)});
}

static void run_piece(const struct optim_library *call, const struct plan *plan, int64_t first)
{
    uint32_t offset = (uint32_t)first * element_bytes(call->dtype);
    struct optim_local to = vector_view(call->to, offset);
    struct optim_local from[2];
    struct piece piece = {call, plan->dtype, MIN(call->count - first, plan->piece_count), &to,
                          .temporary = {&plan->parts[0], &plan->parts[1], &plan->parts[2],
                                        &plan->parts[3], &plan->parts[4]}};

    for (int i = 0; i < 2; i++) {
        if (!call->from[i])
            continue;
        from[i] = vector_view(call->from[i], offset);
        piece.from[i] = &from[i];
    }
    if (scalar_index(call) >= 0)
        piece.from[scalar_index(call)] = part_of_source(plan, scalar_index(call));
    if (plan->widens)
        run_widened(plan, &piece);
    else
        recipes[call->function].run(&piece);
}

void optim_library(const struct optim_library *call, struct optim_site site)
{
    core_enter(recipes[call->function].name, site);
    if (call->function != OPTIM_FN_Power || call->dtype != OPTIM_INT32) /* exponents cost time */
        hollow_go_blind();
    vector_forget_mask();
    if (!vector_has_work(call->count))
        return;

    struct plan plan = make_plan(call);

    check_operands(call, &plan);
    if (scalar_index(call) >= 0)
        spread_scalar(call, &plan);
    for (int64_t first = 0; first < call->count; first += plan.piece_count)
        run_piece(call, &plan, first);
}
