/* The loops that the vectoriser can take apart. */
#pragma once

#include "checkers/source/flow.h"

/* "for (i = first; i < limit; i += step)", where `i` may also have been set before the loop. */
struct counting {
    const struct syntax *loop;
    const struct symbol *counter;
    const struct syntax *first; /* NULL if it is not known */
    const struct syntax *limit;
    const struct syntax *step;     /* NULL for 1 */
    const struct syntax *cap;      /* of "if (i >= cap) break;" at the top of the body, or NULL */
    const struct syntax *unrolled; /* the loop before it, if this one can do its turns as well */
};
bool counting_of(const struct syntax *loop, struct counting *counting);

/* Does nothing read the counter once the loop has ended? */
bool counting_ends_with_loop(const struct counting *counting);
/* Is the statement a loop that the next one, its tail, makes needless? */
bool is_unrolled_part(const struct syntax *statement);
/* The statements of a body, with or without braces. */
struct syntax_list statements_of(const struct syntax *const *body);
/* The jump that is all that a branch does, if it has that name; or NULL. */
const struct syntax *lone_jump(const struct syntax *branch, const char *name);
/* Does its body divide the counter, and then store a result for each value of it? */
bool counts_flat_index(const struct counting *counting);
