/* Why the pipes of a run take turns. Several signs often stand together, and one fix takes most of
 * what there is to gain, so the rules of stage 5 agree here on which of them speaks. */
#pragma once

#include "checkers/gain.h"

enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_NO_QUEUE,     /* 5.1 */
    OBSTACLE_SINGLE_QUEUE, /* 5.2 */
    OBSTACLE_BARRIER,      /* 5.4 */
    OBSTACLE_COUNT
};

struct overlap {
    enum obstacle chief;
    bool is_seen[OBSTACLE_COUNT];
    struct prospect prospect; /* of removing the chief one */
};
/* The subject must have evidence. */
struct overlap overlap_of(const struct check *check);
/* How a rule ends whose obstacle is not the chief one. */
enum verdict overlap_verdict(const struct overlap *overlap, enum obstacle own);

/* Does a core work through several tiles, with the scalar unit not its limit? */
bool case_could_overlap(const struct evidence *evidence);
bool buffer_streams_singly(const struct evidence *evidence, const struct buffer_stats *buffer);
/* The PIPE_ALL barriers that a core passes with every tile (struct site_stats), the busiest first.
 */
GArray *hot_barriers(const struct check *check, const struct evidence *evidence);
/* The rule's message "times": how long the slowest core and its pipes work in the best case. */
struct text pipe_times(const struct check *check, const struct prospect *prospect);
