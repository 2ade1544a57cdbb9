/* See waits.h. */
#include "simulator/timing/waits.h"

#include "simulator/observe/channels.h"
#include "simulator/observe/spans.h"
#include "simulator/timing/replay.h"

enum { LINE_BYTES = CHIP_CACHE_LINE_BYTES, RECENT_STORES = 256 };

struct store {
    uint64_t start;
    uint64_t end;
    double done;
};

static GHashTable *channels; /* double */
static struct store stores[RECENT_STORES];
static uint64_t store_count;

void waits_clear(void)
{
    g_clear_pointer(&channels, g_hash_table_unref);
    store_count = 0;
}

void waits_signal(const struct event *event)
{
    double *latest = channel_at(&channels, event, sizeof *latest);

    *latest = MAX(*latest, replay_done(event->pipe));
}

void waits_await(const struct event *event)
{
    replay_idle_until(*(const double *)channel_at(&channels, event, sizeof(double)));
}

void waits_note_store(const struct span *span, enum pipe pipe)
{
    if (!span || span_bytes(span) <= LINE_BYTES)
        stores[store_count++ % RECENT_STORES] = (struct store){
            span ? span->address : 0, span ? span_end(span) : UINT64_MAX, replay_done(pipe)};
}

void waits_poll(const struct span *span)
{
    for (uint64_t i = 0; i < MIN(store_count, RECENT_STORES); i++)
        if (stores[i].start < span_end(span) && span->address < stores[i].end)
            replay_idle_until(stores[i].done);
}
