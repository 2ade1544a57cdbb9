/* Host code in which a number that was fixed depends on the input or on the platform. */
#pragma once

#include "rewrites/knobs/constants.h"
#include "rewrites/rewrites.h"
#include "rewrites/support/patch.h"

/* The name of the TilingContext parameter of the function around `place`; or NULL. */
const char *host_context(const struct syntax *place);
/* The elements of the operator's first tensor, as they can be written at `place`; or NULL. */
const char *host_input_size(const struct syntax *place);

/* The statement before which a variable could take the constant's place: if one function of the
 * host is all that reads it, and never at compile time. Else NULL. */
const struct syntax *constant_first_reader(const struct constant *constant);
/* Declares that variable after `lines`, as `value` of the constant's own type, and uses it. */
void constant_make_variable(struct patch *patch, const struct constant *constant, const char *words,
                            const char *lines, const char *value);

bool constant_takes_rule(const struct constant *constant);
bool constant_write_rule(struct patch *patch, const struct constant *constant,
                         struct size_rule rule);
