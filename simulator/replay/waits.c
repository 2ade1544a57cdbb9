#include "simulator/replay/waits.h"

#include "simulator/observe/channels.h"

void waits_clear(struct waits *waits)
{
    g_clear_pointer(&waits->channels, g_hash_table_unref);
    waits->store_count = 0;
}

static double *latest_signal(struct waits *waits, const struct step *step)
{
    return channel_at(&waits->channels, step->channel, sizeof(double));
}

void waits_note(struct waits *waits, const struct step *step, double time)
{
    if (step->kind == STEP_STORED) {
        waits->stores[waits->store_count++ % RECENT_STORES] =
            (struct flag_store){step->range.start, step->range.end, time};
        return;
    }

    double *latest = latest_signal(waits, step);

    *latest = MAX(*latest, time);
}

double waits_end(struct waits *waits, const struct step *step)
{
    double time = 0;

    if (step->kind == STEP_AWAIT)
        return *latest_signal(waits, step);
    for (uint64_t i = 0; i < MIN(waits->store_count, RECENT_STORES); i++) {
        const struct flag_store *store = &waits->stores[i];

        if (store->start < step->range.end && step->range.start < store->end)
            time = MAX(time, store->done);
    }
    return time;
}
