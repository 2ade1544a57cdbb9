/* Plays the steps of one call on one chip, as they come and in constant memory:
 *
 *     call   = its launches + the device work of its host code
 *     launch = start-up + its slowest core and its traffic, in contention (contention.h)
 *
 * Replays share nothing, so each may run on a thread of its own. */
#pragma once

#include "simulator/replay/pipes.h"
#include "simulator/replay/traffic.h"

/* The blocks that one core has run. */
struct core_time {
    double cycles;
    double pipe_cycles[PIPE_COUNT];
};

/* A launch, or a piece of host work, which has no cores. */
struct launch_time {
    double time_us;
    double launch_us;
    double core_us;
    struct memory_time memory;
    int core_count;
    int slowest;
    struct core_time cores[CHIP_CORE_LIMIT];
};

struct replay;

/* It keeps a copy of the chip. All that runs on `free_pipe` is free; PIPE_COUNT for none. */
struct replay *replay_new(const struct chip *chip, enum pipe free_pipe);
void replay_free(struct replay *replay);
typedef struct replay Replay; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

/* The effect is in cycles since the running block began. A step that `is_free` takes no time, moves
 * no bytes and makes nothing wait, though what waited for it still waits for what it waited for. */
struct effect replay_step(struct replay *replay, const struct step *step, bool is_free);
void replay_steps(struct replay *replay, const struct step *steps, size_t count);

/* For scenarios. Work of the scalar unit has the weight of `work`. */
void replay_weighted(struct replay *replay, const struct step *step, struct weight weight);
/* From now on so many cores share each launch evenly, but for the time that it takes in
 * `undivided`, which each of them spends. That replay is given a launch's end first. */
void replay_share(struct replay *replay, int cores, const struct replay *undivided);
/* Those of the running block. */
struct pipes *replay_pipes(struct replay *replay);

/* The core of the running block, and when the block began on it. */
int replay_core(const struct replay *replay);
double replay_block_start(const struct replay *replay);

/* When the scalar unit issued the instruction that was the last step. */
struct effect replay_issue(const struct replay *replay);

/* That which the last step ended. */
const struct launch_time *replay_ended(const struct replay *replay);
/* Of all that has ended. */
double replay_time_us(const struct replay *replay);
