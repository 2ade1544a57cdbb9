/* What host libraries register, as they register it. It lasts as long as the process. */
#pragma once

#include "base/record.h"
#include "simulator/include/optim/opdef/abi.h"

struct optim_interface {
    GPtrArray *inputs;     /* struct optim_port */
    GPtrArray *outputs;    /* struct optim_port */
    GPtrArray *attributes; /* struct optim_attribute */
    GHashTable *settings;  /* interned strings */
};

/* One AddConfig. */
struct configuration {
    const char *soc;
    struct optim_interface *interface;
};

struct registration {
    const char *type;
    struct optim_callback steps[OPTIM_STEP_COUNT]; /* the last of each; no `invoke` if none */
    GArray *configurers;                           /* struct optim_callback */
    struct optim_interface *interface;             /* once the OpDef is constructed */
    GArray *configurations;                        /* struct configuration */
    GArray *host_reads;                            /* size_t: inputs named by IMPL_OP */
    GArray *private_attributes;                    /* const void *: their values */
};

/* An empty one, if nothing is registered under that type. */
struct registration *registry_find(const char *type);
/* The types that have an OP_ADD (interned strings). */
GArray *registry_defined_types(void);

/* Lays a configuration's interface over a copy of the OpDef's. */
void interface_override(struct optim_interface *interface, const struct optim_interface *with);
