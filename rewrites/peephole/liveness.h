/* Who reads what a step writes, and what lies between two steps. Every answer errs towards more
 * readers and more writers. */
#pragma once

#include "rewrites/peephole/place.h"

struct reading {
    const struct step *step;
    const struct access *access;
};

/* Appends each struct reading that may see what `writer` puts in `place`. False if there may be
 * others, or if they are many. */
bool find_readings(const struct ub_map *map, const struct step *writer, const struct place *place,
                   GArray **readings);

/* What is to stay the same between two steps. Each part may be NULL. */
struct keeping {
    const struct place *place;
    const struct amount *amount;
    bool is_read_later; /* the place must also not be released to another pipe */
};
/* Does every way to `to` come from `from`, and keep it all in between? */
bool is_kept_between(const struct ub_map *map, const struct step *from, const struct step *to,
                     struct keeping keeping);

bool step_may_write(const struct ub_map *map, const struct step *step, const struct place *place);
/* "PipeBarrier<PIPE_V>()", in either spelling. */
bool is_vector_barrier(const struct syntax *call);
