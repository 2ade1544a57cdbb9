#include "simulator/replay/vector_work.h"

#define MODEL(name) (chip->model[MODEL_##name].value)

struct cycles vector_work_cycles(const struct vector_work *work, const struct chip *chip)
{
    double computing = work->steps * chip->model[work->rate].value;
    double latency = chip->model[work->latency].value;

    if (work->reduces_further)
        latency += MODEL(REDUCE_FURTHER_CYCLES);
    if (work->is_counted)
        latency += MODEL(COUNTER_MODE_CYCLES);
    return (struct cycles){MAX(computing, work->port_cycles), MODEL(VECTOR_LEAST_CYCLES), latency};
}
