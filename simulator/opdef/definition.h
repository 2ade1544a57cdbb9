/* An operator as it is defined for A2 chips: its OpDef with their configuration laid over it. */
#pragma once

#include "simulator/opdef/registry.h"

/* An input or an output, with what each combination gives it. */
struct defined_port {
    struct optim_port declared;
    GArray *dtypes;  /* int */
    GArray *formats; /* int */
};

struct definition {
    const struct registration *registration;
    const struct optim_interface *interface;
    struct optim_site site; /* of its OP_ADD */
    GArray *inputs;         /* struct defined_port */
    GArray *outputs;        /* struct defined_port */
    guint combinations;
};

/* Constructs the OpDef when it is first asked for. The result lasts as long as the process. Bad
 * input if there is no such operator, if it has no tiling function, or if its lists do not fit
 * together. */
const struct definition *definition_find(const char *type, GError **err);

const char *definition_setting(const struct definition *definition, const char *key);
/* The position of the input of that name, or -1. */
int definition_input(const struct definition *definition, const char *name);
/* Warns if no AddConfig names the chip that is simulated. */
void definition_check_chip(const struct definition *definition);
