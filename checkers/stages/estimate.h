/* What a fix would gain, worked out from the evidence with the chip's timing constants.
 *
 * A rule says how long the slowest core would take after its fix. Launch, host work and the memory
 * system stay as they are, so that no estimate goes below the bandwidth floor. */
#pragma once

#include "checkers/facts/evidence.h"
#include "checkers/gain.h"

/* Of one whole call, if its slowest core took `core_us` and `added_cores` more were started. At
 * least 1; NaN if the evidence lacks the times. */
double speedup_with_core(const struct chip *chip, const struct evidence *evidence, double core_us,
                         int added_cores);

/* Does it reach the rule's threshold "min_speedup"? */
bool prospect_is_worth_it(const struct check *check, const struct prospect *prospect);
/* How a check ends whose prospect is not. */
enum verdict prospect_verdict(const struct prospect *prospect);

/* The least time that a core needs for its first load and last store. */
double core_latency_us(const struct chip *chip);
/* The time of a site's bytes on its pipe, without any cost per instruction. */
double streaming_us(const struct chip *chip, const struct evidence *evidence,
                    const struct site_stats *site);
/* The time that no overlap can hide. Unlike `pipe_us`, it leaves out the copies' latency. */
double busiest_pipe_us(const struct chip *chip, const struct evidence *evidence);
/* The slowest core's time with the best tiles that are up to `growth` times as long. */
double core_us_with_larger_tiles(const struct chip *chip, const struct evidence *evidence,
                                 double growth);
