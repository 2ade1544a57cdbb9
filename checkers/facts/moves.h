/* Tiles that are loaded, copied from one queue to another and stored, with nothing computed. */
#pragma once

#include "checkers/subject.h"

struct pure_move {
    const struct syntax *call; /* the copy within UB, or an addition of 0 or the like */
    const struct symbol *from, *to;
};

/* Those that the source shows (struct pure_move), in source order; NULL for none. */
GArray *pure_moves(const struct subject *subject);
