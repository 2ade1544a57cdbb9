#include "simulator/replay/vector_work.h"

#define MODEL(name) (chip->model[MODEL_##name].value)

struct vector_cycles vector_work_cycles(const struct vector_work *work, const struct chip *chip)
{
    double computing = work->steps * chip->model[work->rate].value;
    double least = MAX(work->port_cycles, MODEL(VECTOR_LEAST_CYCLES));
    double latency = chip->model[work->latency].value;

    if (work->reduces_further)
        latency += MODEL(REDUCE_FURTHER_CYCLES);
    if (work->is_counted)
        latency += MODEL(COUNTER_MODE_CYCLES);
    return (struct vector_cycles){MAX(computing, least), latency};
}
