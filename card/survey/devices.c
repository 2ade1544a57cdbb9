#include "card/survey/devices.h"

#include <math.h>

static const struct field process_fields[] = {
    FIELD(struct device_process, pid, INT, NULL),
    FIELD(struct device_process, name, STRING, NULL),
    FIELD(struct device_process, memory_mb, DOUBLE, NULL),
};
static const struct record_type process_type = RECORD_TYPE(struct device_process, process_fields);

/* The ids are left to whoever shows them, because any may be unknown. */
static const struct field device_fields[] = {
    FIELD(struct device, name, STRING, NULL),
    FIELD(struct device, soc, STRING, NULL),
    FIELD(struct device, health, STRING, NULL),
    FIELD(struct device, aicore_percent, DOUBLE, NULL),
    FIELD(struct device, memory_used_mb, DOUBLE, NULL),
    FIELD(struct device, memory_total_mb, DOUBLE, NULL),
    FIELD_LIST(struct device, processes, RECORD, &process_type),
};
const struct record_type device_type = RECORD_TYPE(struct device, device_fields);

struct device device_at(int npu, int chip, int logic_id)
{
    return (struct device){.number = DEVICE_HIDDEN,
                           .npu = npu,
                           .chip = chip,
                           .logic_id = logic_id,
                           .aicore_percent = NAN,
                           .memory_used_mb = NAN,
                           .memory_total_mb = NAN};
}

bool device_is_busy(const struct device *device)
{
    return LENGTH(device->processes) || device->aicore_percent > 0;
}

bool device_is_ailing(const struct device *device)
{
    return device->health && g_ascii_strcasecmp(device->health, "OK") != 0;
}

static int by_logic_id(const void *first, const void *second)
{
    int a = ((const struct device *)first)->logic_id;
    int b = ((const struct device *)second)->logic_id;

    return (a > b) - (a < b);
}

/* The runtime counts the chips that it can open from 0, whatever their ids: a container that was
 * given only chip 7 has device 0. As in torch_npu's _parse_visible_devices, the variable ends at
 * its first entry that is no such device. */
void devices_number(GArray *devices, const char *visible)
{
    int number = 0;

    if (devices)
        g_array_sort(devices, by_logic_id);
    EACH (struct device, device, devices)
        device->number = visible ? DEVICE_HIDDEN : number++;
    while (visible && g_ascii_isdigit(*visible)) {
        char *end = NULL;
        guint64 position = g_ascii_strtoull(visible, &end, 10);

        if (position >= LENGTH(devices) ||
            AT(devices, struct device, position)->number != DEVICE_HIDDEN)
            break;
        AT(devices, struct device, position)->number = number++;
        visible = *end == ',' ? end + 1 : NULL;
    }
}

void devices_confirm(GArray **devices, int count, const char *soc)
{
    for (int number = 0; number < count; number++)
        if (!devices_find(*devices, number)) {
            struct device unlisted = device_at(-1, -1, G_MAXINT);

            unlisted.number = number;
            APPEND(devices, &unlisted);
        }
    EACH (struct device, device, *devices) {
        if (device->number >= count)
            device->number = DEVICE_HIDDEN;
        if (soc && device->number != DEVICE_HIDDEN)
            device->soc = soc;
    }
}

const struct device *devices_find(const GArray *devices, int number)
{
    EACH (const struct device, device, devices)
        if (device->number == number)
            return device;
    return NULL;
}

/* Another process spoils a measurement for certain; an alarm often concerns only a network port. */
static int unfitness(const struct device *device)
{
    return 2 * device_is_busy(device) + device_is_ailing(device);
}

const struct device *devices_choose(const GArray *devices)
{
    const struct device *best = devices_find(devices, 0);
    const struct device *next = NULL;

    for (int number = 1; best && (next = devices_find(devices, number)); number++)
        if (unfitness(next) < unfitness(best))
            best = next;
    return best;
}
