/* What each API call of the source did, summed over every time that it ran. */
#pragma once

#include "simulator/device/event.h"

/* Forgets every site. */
void sites_clear(void);

/* Counts one run of the event's call, which kept its pipe at work for `cycles`. */
void sites_count(const struct event *event, enum site_kind kind, double cycles);
/* Ends a run of stepped copies. */
void sites_begin_block(void);
/* Turns the cycles counted since the last call into time. */
void sites_settle(double us_per_cycle);

/* The list for struct evidence. */
GArray *sites_list(void);

/* Scalar accesses of one event and size that are not yet in their site's figures. */
struct scalar_tally {
    const struct event *event;
    uint64_t bytes; /* of each */
    int64_t calls;
    double cycles;
    struct site *site;
};

enum { SCALAR_TALLIES = 256 };
extern struct scalar_tally scalar_tallies[SCALAR_TALLIES]; /* by the event's number */
extern bool sites_saw_scalar;                              /* since the last sites_count */

void sites_begin_tally(struct scalar_tally *tally, const struct event *event, double cycles);

SCALAR_PATH void sites_count_scalar(const struct event *event, double cycles)
{
    struct scalar_tally *tally = &scalar_tallies[(uint64_t)event->number % SCALAR_TALLIES];

    sites_saw_scalar = true;
    if (G_UNLIKELY(tally->event != event || tally->bytes != event->spans[0].bytes)) {
        sites_begin_tally(tally, event, cycles);
        return;
    }
    tally->calls++;
    tally->cycles += cycles;
}
