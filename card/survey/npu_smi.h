/* Reads what npu-smi prints. Widths change with its version and columns with the chip, so cells are
 * found by their borders and titles. Any text may be NULL. */
#pragma once

#include "card/survey/devices.h"

/* The chips (struct device; not yet numbered) of `npu-smi info` and `npu-smi info -m`. Either text
 * is enough to list them. Free with record_list_free. */
GArray *npu_smi_devices(const char *overview, const char *mapping);
const char *npu_smi_version(const char *overview);
/* From `npu-smi info -t board`: "Ascend910B4", "Ascend910_9392"; or NULL. */
const char *npu_smi_soc(const char *board);
/* Whether it failed as it does when another container holds the card. */
bool npu_smi_says_held(const char *output);
