/* What the ACL runtime and the platform classes offer: raw memory, and the facts of the chip. */
#include "simulator/host/runtime.h"

#include "simulator/device/machine.h"
#include "simulator/faults/faults.h"
#include "simulator/include/optim/host/runtime_abi.h"
#include "simulator/timing/timing.h"

/* For an operator, moving raw memory is part of its work. */
static const struct runtime_client operator_client = {optim_tensor_copy, optim_tensor_fill, NULL};
static const struct runtime_client *client = &operator_client;

void runtime_serve(const struct runtime_client *new_client)
{
    client = new_client;
}

void *optim_device_allocate(size_t bytes, struct optim_caller by)
{
    struct optim_storage *storage =
        bytes ? storage_new(bytes, /*on_device=*/true, GM_TEMPORARY, by.api, by.site) : NULL;

    if (!storage)
        return NULL;
    storage->is_raw = true;
    storage_disclose(storage);
    return storage->base;
}

bool optim_device_free(void *base)
{
    struct optim_storage *storage = storage_holding(base, 1);

    if (!storage || storage->base != base || !storage->is_raw)
        return false;
    storage->is_raw = false;
    storage_release(storage);
    return true;
}

static struct optim_tensor *bytes_at(const void *address, size_t bytes, struct optim_caller by)
{
    struct optim_placement placement = {OPTIM_UINT8, gm_contains(address)};
    struct optim_ints sizes = {&(int64_t){(int64_t)bytes}, 1};

    if (placement.on_device && bytes && !storage_holding(address, bytes)) {
        fault_report(FAULT_OUT_OF_BOUNDS, SEVERITY_ERROR, by.site,
                     "%s covers %zu bytes that do not lie within one device allocation; check the "
                     "count, and that the tensor is still alive",
                     by.api, bytes);
        return NULL;
    }
    return address ? optim_tensor_from_blob((void *)address, sizes, NULL, placement, by) : NULL;
}

void optim_memory_expect(const void *address, bool on_device, struct optim_caller by)
{
    if (address && gm_contains(address) != on_device)
        fault_report(FAULT_API_LIMIT, SEVERITY_WARNING, by.site,
                     "%s is given %s memory where its kind names the %s; correct the kind", by.api,
                     on_device ? "host" : "device", on_device ? "device" : "host");
}

bool optim_memory_copy(void *to, const void *from, size_t bytes, struct optim_caller by)
{
    g_autoptr(OptimTensor) target = bytes_at(to, bytes, by);
    g_autoptr(OptimTensor) source = bytes_at(from, bytes, by);

    return target && source && client->copy(target, source, by);
}

bool optim_memory_set(void *to, int byte, size_t bytes, struct optim_caller by)
{
    g_autoptr(OptimTensor) target = bytes_at(to, bytes, by);

    if (target)
        client->fill(target, (struct optim_scalar){OPTIM_INT64, {.integer = byte}}, by);
    return target != NULL;
}

void optim_device_synchronize(void)
{
    if (client->on_synchronize)
        client->on_synchronize();
}

double optim_device_time_us(void)
{
    return timing_elapsed_us();
}

struct optim_platform optim_platform_facts(void)
{
    const struct chip *chip = machine_settings()->chip;

    return (struct optim_platform){chip->name, chip->cube_cores, chip->vector_cores, chip->ub_bytes,
                                   chip->l2_bytes};
}
