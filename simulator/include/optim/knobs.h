/* Numbers that are written into a library after it is linked. C and C++. */
#pragma once

#include <stdint.h>

/* The driver finds the table by this. */
#define OPTIM_KNOBS_LABEL "optim: a table of knobs"

struct optim_knobs {
    char label[sizeof OPTIM_KNOBS_LABEL];
    int32_t values[8];
};

#ifdef __cplusplus
namespace optim
{
/* Hidden, so that each library has its own; and volatile, so that it is really read. */
__attribute__((visibility("hidden"))) inline volatile optim_knobs knobs = {OPTIM_KNOBS_LABEL, {}};
} // namespace optim

#define OPTIM_KNOB(index) (+::optim::knobs.values[index])
#endif
