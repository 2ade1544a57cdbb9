/* The observers of the event stream, and what it counts towards the instruction limit. */
#include "simulator/device/event.h"

#include "simulator/device/budget.h"
#include "simulator/device/hollow.h"
#include "simulator/device/polling.h"
#include "simulator/device/scalar_events.h"
#include "simulator/faults/faults.h"
#include "simulator/observe/spans.h"
#include "simulator/timing/timing.h"

enum { CALL_INSTRUCTIONS = 4, BYTES_PER_INSTRUCTION = 64 };

static inline void count(const struct event *event)
{
    uint64_t widest_bytes = 0;

    if (event->kind == EVENT_INSTRUCTION) {
        for (int i = 0; i < event->span_count; i++)
            widest_bytes = MAX(widest_bytes, span_bytes(&event->spans[i]));
        polling_note(event->spans[0].address);
        budget_spend(CALL_INSTRUCTIONS + (int64_t)(widest_bytes / BYTES_PER_INSTRUCTION));
    } else if (event->kind >= EVENT_SCALAR && event->kind <= EVENT_CACHE_CLEAN) {
        budget_spend(1);
    }
}

void event_emit(const struct event *event)
{
    count(event);
    if (event->kind == EVENT_SCALAR)
        event = scalar_event_like(event);
    event_emit_access(event);
    timing_observe(event);
}

void event_emit_access(const struct event *event)
{
    if (faults_are_sought)
        faults_observe(event);
    else if (hollow_is_on)
        hollow_observe(event);
}

void event_emit_cost(const struct event *event)
{
    count(event);
    timing_observe(event);
}
