/* Integer expressions as text, with what the source shows of their values. Sums and products leave
 * out zeros and ones, and have no parentheses that they can do without. */
#pragma once

#include "checkers/source/model.h"

#include <stdint.h>

enum grip { BINDS_AS_NAME, BINDS_AS_PRODUCT, BINDS_AS_SUM, BINDS_LOOSELY };

struct phrase {
    const char *text; /* interned */
    enum grip grip;
    const struct syntax *node; /* if it is just that */
    bool is_wide;              /* it has 64 bits */
    double value;              /* NaN unless the source fixes it */
    double most;               /* INFINITY unless the source bounds it */
};

struct phrase phrase_of(const struct syntax *node);
struct phrase phrase_number(int64_t number);
/* One that binds as a name does. `value` may be NaN. */
struct phrase phrase_named(const char *text, double value, double most);
/* `sign` is "+", "-", "*" or "/". */
struct phrase phrase_combine(struct phrase a, char sign, struct phrase b);
/* It as an operand, in parentheses if it binds less than `least`. */
const char *phrase_operand(struct phrase phrase, enum grip least);
/* In a static_cast, unless it is a number or has that type. */
struct phrase phrase_cast(struct phrase phrase, const char *type);

bool phrase_is(struct phrase phrase, const char *text);
/* Does the source show that a <= b? */
bool phrase_is_at_most(struct phrase a, struct phrase b);
bool is_wide_type(const char *name);
