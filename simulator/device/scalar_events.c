/* See scalar_events.h. */
#include "simulator/device/scalar_events.h"

struct scalar_event *scalar_events[SCALAR_EVENT_BUCKETS];

struct event *scalar_event_add(const struct optim_site *site, const char *api, uint32_t traits)
{
    static int64_t count;
    struct scalar_event **bucket = scalar_event_bucket(site->line, traits);
    struct scalar_event *added = g_new(struct scalar_event, 1);

    *added = (struct scalar_event){
        .event = {.kind = EVENT_SCALAR,
                  .site = *site,
                  .api = api,
                  .pipe = PIPE_SCALAR,
                  .number = count++,
                  .dtype = (enum optim_dtype)(traits / TRAIT_DTYPE),
                  .is_uncached = traits & TRAIT_UNCACHED,
                  .span_count = 1,
                  .spans = {{.space = traits & TRAIT_UB ? SPACE_UB : SPACE_GM,
                             .is_write = traits & TRAIT_WRITE,
                             .count = 1}}},
        .traits = traits,
        .next = *bucket,
    };
    *bucket = added;
    return &added->event;
}

const struct event *scalar_event_like(const struct event *event)
{
    const struct span *span = &event->spans[0];
    uint32_t traits = event->dtype * TRAIT_DTYPE + (span->is_write ? TRAIT_WRITE : 0) +
                      (span->space == SPACE_UB ? TRAIT_UB : 0) +
                      (event->is_uncached ? TRAIT_UNCACHED : 0);
    struct event *twin = scalar_event(&event->site, event->api, traits);

    twin->spans[0] = *span;
    return twin;
}
