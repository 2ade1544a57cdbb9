/* Makes the far copy of a msopgen operator ready to be built for the card. */
#pragma once

#include "card/install/install.h"

/* The name that CANN's operator projects have for the card's family of chips, "ascend910b". Fails
 * if the operator's OpDef is plainly not configured for it. */
const char *vendor_compute_unit(const struct installation *installation, const struct op *op,
                                GError **err);

/* Adds the build files to an operator that has none, and sets its presets. */
bool vendor_project_prepare(struct installation *installation, const struct op *op,
                            const char *compute_unit, GError **err);

/* As far_step, for a function of scripts/vendor_package.bash, which the first argument names. */
char *vendor_step(const struct installation *installation, const char *aim,
                  const char *const *arguments, GError **err);
