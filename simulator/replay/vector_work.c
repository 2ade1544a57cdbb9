#include "simulator/replay/vector_work.h"

#define MODEL(name) (chip->model[MODEL_##name].value)

struct vector_cycles vector_work_cycles(const struct vector_work *work, const struct chip *chip)
{
    double factor = work->turns;

    if (work->sources_conflict)
        factor = MAX(factor, MODEL(BANK_READ_FACTOR));
    if (work->write_conflicts)
        factor = MAX(factor, MODEL(BANK_WRITE_FACTOR));

    double busy = work->repeats * chip->model[work->repeat_cycles].value * factor;

    return (struct vector_cycles){MAX(busy, MODEL(VECTOR_LEAST_CYCLES)),
                                  MODEL(VECTOR_LATENCY_CYCLES)};
}
