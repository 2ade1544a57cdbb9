/* The register that SetDeqScale sets, and CastDeq. A word of it has a float scale in its low half,
 * of which ten bits of fraction count, a signed offset, and whether the results are signed. */
#include "simulator/device/element.h"
#include "simulator/device/vector.h"

#include <math.h>

enum { OFFSET_SHIFT = 37, OFFSET_SIGN = 1 << 8, SIGNED_SHIFT = 46, IGNORED_FRACTION = 0x1fff };

void optim_set_deq_scale(float scale)
{
    core->state.vector.deq = (struct deq_register){DEQ_SCALE, .scale = scale};
}

uint64_t optim_deq_word(float scale, int16_t offset, bool is_signed)
{
    return optim_float_bits(scale) | (uint64_t)(offset & (2 * OFFSET_SIGN - 1)) << OFFSET_SHIFT |
           (uint64_t)is_signed << SIGNED_SHIFT;
}

void optim_set_deq_word(uint64_t word)
{
    core->state.vector.deq = (struct deq_register){DEQ_WORD, .word = word};
}

void optim_set_deq_table(const struct optim_local *words)
{
    core->state.vector.deq = (struct deq_register){DEQ_TABLE, .table = *words};
}

bool is_requantising(const struct optim_vector *call)
{
    return vector_form(call) == OPTIM_FORM_REQUANTISE && call->from_dtype == OPTIM_INT16;
}

static enum deq_kind kind_needed(const struct optim_vector *call)
{
    if (is_requantising(call))
        return call->mode & OPTIM_DEQ_BY_LANE ? DEQ_TABLE : DEQ_WORD;
    return call->from_dtype == OPTIM_INT32 && call->to_dtype == OPTIM_FLOAT16 ? DEQ_SCALE
                                                                              : DEQ_UNSET;
}

void deq_check(const struct optim_vector *call)
{
    static const char *const setters[] = {[DEQ_SCALE] = "SetDeqScale((half)1)",
                                          [DEQ_WORD] = "SetDeqScale(scale, offset, signMode)",
                                          [DEQ_TABLE] = "SetDeqScale(tensor, VdeqInfo)"};
    enum deq_kind needed = kind_needed(call);

    if (needed != DEQ_UNSET && core->state.vector.deq.kind != needed)
        core_fault(FAULT_UNINITIALIZED, SEVERITY_ERROR,
                   "from %s to %s multiplies by a scale that nothing has set. Call %s first.",
                   dtype_names[call->from_dtype], dtype_names[call->to_dtype], setters[needed]);
}

static uint8_t requantised(int16_t value, uint64_t word)
{
    double scale = element_to_real(word & ~(uint64_t)IGNORED_FRACTION, OPTIM_FLOAT32);
    int offset = (int)((word >> OFFSET_SHIFT & (2 * OFFSET_SIGN - 1)) ^ OFFSET_SIGN) - OFFSET_SIGN;
    int lowest = word >> SIGNED_SHIFT & 1 ? INT8_MIN : 0;
    double exact = value * scale + offset;

    return isnan(exact) ? 0 : (uint8_t)(int)rint(CLAMP(exact, lowest, lowest + UINT8_MAX));
}

void requantise_compute(const struct optim_vector *call)
{
    const struct deq_register *deq = &core->state.vector.deq;

    if (!is_requantising(call)) {
        cast_compute(call);
        return;
    }
    for (size_t i = 0; i < (size_t)call->count; i++) {
        const uint8_t *entry =
            core->ub + deq->table.address + i % DEQ_TABLE_WORDS * sizeof deq->word;
        uint64_t value = element_load(core->ub + call->from[0]->address + i * 2, OPTIM_INT16);

        core->ub[call->to->address + i] = requantised(
            (int16_t)value, deq->kind == DEQ_TABLE ? element_load(entry, OPTIM_UINT64) : deq->word);
    }
}
