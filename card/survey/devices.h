/* A machine's chips, and how torch numbers them. */
#pragma once

#include "base/record.h"

enum { DEVICE_HIDDEN = -1 };

struct device_process {
    int pid;
    const char *name;
    double memory_mb;
};

/* One chip. What is unknown is NULL or NaN; of one that only torch sees, `npu` and `chip` are -1.
 */
struct device {
    int number; /* as torch has it, or DEVICE_HIDDEN */
    int npu, chip, logic_id;
    const char *name; /* as npu-smi's table has it: "910B4", or just "Ascend910" */
    const char *smi_soc;
    const char *soc; /* torch's name for it, else npu-smi's */
    const char *health;
    double aicore_percent;
    double memory_used_mb, memory_total_mb;
    GArray *processes; /* struct device_process */
};
extern const struct record_type device_type;

/* One of which nothing is known but its ids. */
struct device device_at(int npu, int chip, int logic_id);
/* Memory says nothing: an idle card has some 3 GB in use. */
bool device_is_busy(const struct device *device);
bool device_is_ailing(const struct device *device);

/* Sorts the list and numbers it, under ASCEND_RT_VISIBLE_DEVICES (`visible`; NULL if not set). */
void devices_number(GArray *devices, const char *visible);
/* Makes the numbers agree with torch, which sees `count` devices of the chip `soc` (may be NULL).
 */
void devices_confirm(GArray **devices, int count, const char *soc);

const struct device *devices_find(const GArray *devices, int number); /* or NULL */
/* The first that is healthy and not busy, else the next best; NULL if torch sees none. */
const struct device *devices_choose(const GArray *devices);
