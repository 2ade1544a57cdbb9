/* What all the ways of waiting for another core have in common. */
#pragma once

#include "simulator/device/scheduler.h"

/* The observers pass on all that was ever signalled on a channel. So each use of a flag has one of
 * its own, which comes round again only when every core is past it. */
enum channel_kind { CHANNEL_ALL, CHANNEL_PAIR, CHANNEL_SOFT, CHANNEL_FLAG, CHANNEL_TURN };

static inline int64_t channel_of(enum channel_kind kind, uint64_t flag, uint64_t use)
{
    return (int64_t)((flag * 32 + use % 32) * 8 + kind);
}

/* Starts the call `api`. Blocks that wait for each other must all be on the chip at once. */
void meeting_enter(const char *api, struct optim_site site);
void meeting_signal(enum optim_pipe pipe, int64_t channel);
/* Once the wait is over. */
void meeting_await(int64_t channel, int trips_to_gm);

void hard_flags_clear(void);
void soft_flags_clear(void);
