/* The events of scalar accesses. Some kernels make billions, so there is one for each place in the
 * source and way of access, which is made once and lasts as long as the process: only its span
 * changes. An observer may therefore know a place by its event's address, or by its `number`. */
#pragma once

#include "simulator/device/event.h"

struct scalar_event {
    struct event event;
    uint32_t traits;
    struct scalar_event *next;
};

enum { SCALAR_EVENT_BUCKETS = 4096 };
enum { TRAIT_WRITE = 1, TRAIT_UB = 2, TRAIT_UNCACHED = 4, TRAIT_DTYPE = 8 /* times the dtype */ };

extern struct scalar_event *scalar_events[SCALAR_EVENT_BUCKETS];

static inline struct scalar_event **scalar_event_bucket(int line, uint32_t traits)
{
    return &scalar_events[((uint32_t)line * 4 + traits % 4) % SCALAR_EVENT_BUCKETS];
}

struct event *scalar_event_add(const struct optim_site *site, const char *api, uint32_t traits);

SCALAR_PATH struct event *scalar_event(const struct optim_site *site, const char *api,
                                       uint32_t traits)
{
    for (struct scalar_event *known = *scalar_event_bucket(site->line, traits); G_LIKELY(known);
         known = known->next)
        if (G_LIKELY(known->traits == traits && known->event.site.line == site->line &&
                     known->event.site.file == site->file && known->event.api == api))
            return &known->event;
    return scalar_event_add(site, api, traits);
}

/* The lasting twin of an EVENT_SCALAR that was made by other means. */
const struct event *scalar_event_like(const struct event *event);
