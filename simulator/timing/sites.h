/* What each API call of the source did, summed over every time that it ran. A site is known by its
 * number, which counts from 0 in each call. */
#pragma once

#include "simulator/device/event.h"
#include "simulator/replay/pipes.h"

/* Forgets every site. */
void sites_clear(void);

int sites_find(const struct event *event, enum site_kind kind);
/* It stays in place until the sites are cleared. */
const struct site_stats *sites_at(int site);

/* Counts one run of the event's call, and yields its site. */
int sites_count(const struct event *event, enum site_kind kind);
/* Counts scalar accesses like the event's, of `bytes` each. */
void sites_count_elements(int site, const struct event *event, int64_t calls, uint64_t bytes);
/* Ends a run of stepped copies. */
void sites_begin_block(void);

void sites_charge(int number, const struct effect *effect);
/* Turns the cycles charged since the last call into time. */
void sites_settle(double us_per_cycle);

/* Gives the evidence its sites and its bytes of GM, and clears them. */
void sites_end(struct evidence *evidence);
