/* Scalar accesses are too many for a step each. Those of one event are summed up until something
 * else happens, and their order does not matter to the time. */
#pragma once

#include "simulator/arithmetic.h"
#include "simulator/replay/step.h"
#include "simulator/timing/dependence.h"

enum { TALLIES = 256, TALLY_CHARGES = 8 };

struct tally {
    const struct event *event; /* NULL if it is not in use */
    uint64_t bytes;            /* of each access */
    int64_t calls;
    enum model_constant call_cycles; /* what each costs */
    int site;
    uint64_t arithmetic[ARITHMETIC_COUNT]; /* that led up to the accesses */
    struct window clear;                   /* of UB: such an access there waits for nothing */
    struct step_traffic traffic;
    int charge_count;
    struct charge {
        enum model_constant cycles;
        int64_t times;
    } charges[TALLY_CHARGES]; /* on top of `call_cycles` */
};

extern struct tally tallies[TALLIES]; /* by the event's number */

/* Turns all into steps. It has to come before any other step. */
void tallies_empty(void);
void tally_begin(struct tally *tally, const struct event *event, enum model_constant call_cycles);

SCALAR_PATH struct tally *tally_of(const struct event *event, enum model_constant call_cycles)
{
    struct tally *tally = &tallies[(uint64_t)event->number % TALLIES];

    if (G_UNLIKELY(tally->event != event || tally->bytes != event->spans[0].bytes))
        tally_begin(tally, event, call_cycles);
    return tally;
}

/* Counts an access, with the kernel's arithmetic since the event before it. */
SCALAR_PATH void tally_count(struct tally *tally)
{
    /* One at a time, as the kernel stored them: a wider load would wait for those stores. */
    volatile uint64_t *counters = optim_arithmetic;

    tally->calls++;
#pragma GCC unroll 4
    for (int kind = 0; kind < ARITHMETIC_COUNT; kind++) {
        tally->arithmetic[kind] += counters[kind];
        counters[kind] = 0;
    }
}

static inline void tally_charge(struct tally *tally, enum model_constant cycles)
{
    int i = 0;

    while (i < tally->charge_count && tally->charges[i].cycles != cycles)
        i++;
    if (i == tally->charge_count) {
        g_assert(i < TALLY_CHARGES);
        tally->charges[tally->charge_count++] = (struct charge){cycles, 0};
    }
    tally->charges[i].times++;
}

/* Adds a step, after those of the tallies. */
void step_add(const struct step *step);
/* The same for work of the scalar unit. */
void step_add_scalar(int site, enum model_constant cycles, double times);
/* The same for a store on `pipe` that may set a flag that another core waits for. NULL is all that
 * the data cache held. */
void step_add_store(const struct span *span, enum pipe pipe);
