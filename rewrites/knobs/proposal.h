/* A few moves of the same constants, as an idea with its plan. */
#pragma once

#include "rewrites/knobs/promise.h"
#include "rewrites/rewrites.h"

struct option {
    struct move move;
    struct promise promise;
};

/* Takes over `options` (struct option: one or more, the best first) and keeps a reference to
 * `constants`, into which they point. The idea's one knob is the first constant. */
struct idea proposal_idea(const struct subject *subject, GArray *constants, GArray *options);

/* "TILE goes from 256 to 1024 (op.cpp:7)", after `before` if that is any text; and as a title. */
struct text constant_say_change(struct text before, const struct constant *constant, int64_t value);
struct text constant_say_title(const struct constant *constant, int64_t value);
/* Writes the rule, and gives `plan` its title and its change. */
bool constant_render_rule(const struct subject *subject, const struct constant *constant,
                          struct size_rule rule, GArray **changes, struct plan *plan);
