/* The environment of a measurement, as records and reports hold it. NULL means unknown. */
#pragma once

#include "base/record.h"

struct card_facts {
    const char *ssh; /* as it was given; NULL for this machine */
    const char *container;
    const char *conda; /* its name, else its prefix */
    const char *python;
    const char *python_version;
    const char *cann_folder;
    const char *cann_version;
    const char *driver_version;
    const char *torch_version;
    const char *torch_npu_version;
    const char *soc;   /* "Ascend910B4", "Ascend910_9392" */
    int device;        /* as torch numbers it */
    GArray *variables; /* "NAME=VALUE": those that are set, of the ones that bear on timing */
};
extern const struct record_type card_facts_type;

/* The environment's kind and name: "conda environment ascend in container dev on me@host". */
struct text card_facts_title(const struct card_facts *facts);
