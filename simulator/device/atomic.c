/* The mode is a register of the core: an operation and a type, which last until they are set again.
 * Blocks combine their values in the order in which they run here; a card promises no order. */
#include "simulator/device/atomic.h"

#include "simulator/device/element.h"
#include "simulator/device/global_memory.h"
#include "simulator/device/hollow.h"
#include "simulator/device/scheduler.h"

#include <math.h>

static const char *const calls[] = {"SetAtomicNone", "SetAtomicAdd", "SetAtomicMax",
                                    "SetAtomicMin"};

void optim_set_atomic(enum optim_atomic operation, struct optim_site site)
{
    core->state.copying.atomic = operation;
    core->state.copying.atomic_site = site;
}

void optim_set_atomic_type(enum optim_dtype dtype)
{
    core->state.copying.has_atomic_type = true;
    core->state.copying.atomic_type = dtype;
}

static bool is_real(enum optim_dtype dtype)
{
    return dtype == OPTIM_FLOAT16 || dtype == OPTIM_BFLOAT16 || dtype == OPTIM_FLOAT32;
}

void atomic_check_store(enum optim_dtype dtype)
{
    const struct copy_modes *modes = &core->state.copying;
    enum optim_dtype type = modes->atomic_type;

    if (!modes->has_atomic_type ||
        !(is_real(type) || type == OPTIM_INT8 || type == OPTIM_INT16 || type == OPTIM_INT32))
        core_fatal(FAULT_API_LIMIT,
                   "is atomic in %s (%s:%d), but A2 combines only int8, int16, int32, half, "
                   "bfloat16 and float. Cast to one of those.",
                   modes->has_atomic_type ? dtype_names[type] : "no type",
                   SITE_ARGS(modes->atomic_site));
    /* Unsigned integers are added as signed ones on purpose, and anything may travel as bytes. */
    if (type != dtype && element_bytes(dtype) > 1 &&
        (is_real(type) || is_real(dtype) || element_bytes(type) != element_bytes(dtype)))
        core_fault(
            FAULT_API_LIMIT, SEVERITY_WARNING,
            "stores %s, which %s at %s:%d has it combine as %s. Set the type that is stored, "
            "or call SetAtomicNone first.",
            dtype_names[dtype], calls[modes->atomic], SITE_ARGS(modes->atomic_site),
            dtype_names[type]);
}

static float widen(uint64_t bits, enum optim_dtype dtype)
{
    return dtype == OPTIM_BFLOAT16 ? optim_bfloat16_widen((uint16_t)bits)
                                   : element_to_real(bits, dtype);
}

static uint64_t combine_reals(uint64_t old, uint64_t given, enum optim_atomic operation,
                              enum optim_dtype dtype)
{
    float a = widen(old, dtype);
    float b = widen(given, dtype);

    if (operation == OPTIM_ATOMIC_ADD)
        return dtype == OPTIM_BFLOAT16 ? optim_bfloat16_narrow(a + b)
                                       : element_of_real(a + b, dtype);
    return isnan(b) || (operation == OPTIM_ATOMIC_MAX ? b > a : b < a) ? given : old;
}

static uint64_t combine_integers(uint64_t old, uint64_t given, enum optim_atomic operation,
                                 enum optim_dtype dtype)
{
    /* With its sign bit turned over, a signed number compares as an unsigned one. */
    uint64_t sign = UINT64_C(1) << (8 * element_bytes(dtype) - 1);

    if (operation == OPTIM_ATOMIC_ADD)
        return old + given;
    return ((given ^ sign) > (old ^ sign)) == (operation == OPTIM_ATOMIC_MAX) ? given : old;
}

/* The bytes that only round a row up to a block may well be left unwritten, and so may a part of
 * the workspace that is never used. They stay marked so, and show if they reach a result. */
static void check_written(uint8_t *to, uint64_t bytes)
{
    uint64_t first = gm_first_unwritten(to, bytes);
    bool in_workspace = gm_same_tensor(to, scheduler_launch()->extras.user_workspace);

    if (first == bytes || (first > 0 && bytes - first < BLOCK_BYTES))
        return;
    core_fault_cause(FAULT_UNINITIALIZED, in_workspace ? SEVERITY_WARNING : SEVERITY_ERROR,
                     "atomic on unwritten GM",
                     "combines its values (%s at %s:%d) with GM that nothing has written. Fill it "
                     "first: with InitGlobalMemory and SyncAll, or in the host code.",
                     calls[core->state.copying.atomic], SITE_ARGS(core->state.copying.atomic_site));
    if (!in_workspace)
        gm_mark(to, bytes, true);
}

void atomic_store(uint8_t *to, const uint8_t *from, uint64_t bytes)
{
    enum optim_atomic operation = core->state.copying.atomic;
    enum optim_dtype dtype = core->state.copying.atomic_type;
    uint32_t size = element_bytes(dtype);

    gm_settle(to);
    check_written(to, bytes);
    if (hollow_may_skip())
        return;
    for (uint64_t at = 0; at + size <= bytes; at += size) {
        uint64_t old = element_load(to + at, dtype);
        uint64_t given = element_load(from + at, dtype);

        element_store(to + at, dtype,
                      is_real(dtype) ? combine_reals(old, given, operation, dtype)
                                     : combine_integers(old, given, operation, dtype));
    }
}

void atomic_check_leftover(void)
{
    if (!atomic_is_on())
        return;
    core_enter(calls[core->state.copying.atomic], core->state.copying.atomic_site);
    core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
               "is still in force when the kernel ends, so the stores of the next kernel may be "
               "atomic too. Call %s after the last store.",
               calls[OPTIM_ATOMIC_NONE]);
}
