/* The value of a scalar expression at one step of a course, in terms of variables. Equal amounts
 * are the same pointer, and have one value for as long as no step changes them. NULL is a value
 * that is not known; every function takes it. As in flow.h, sizes are not negative and do not
 * overflow. */
#pragma once

#include "rewrites/peephole/course.h"

#include <stdint.h>

struct amount {
    const char *operation; /* interned; NULL for a number or a variable */
    const struct amount *left, *right;
    const struct variable *variable;
    int64_t number;
};

const struct amount *amount_of(struct course *course, struct expression expression);
const struct amount *amount_number(struct course *course, int64_t number);
const struct amount *amount_variable(struct course *course, const struct variable *variable);
const struct amount *amount_combine(struct course *course, const struct amount *left,
                                    const char *operation, const struct amount *right);

/* A type, told from others as far as the source shows, and the bytes that a value of it takes. */
const struct variable *type_variable(struct course *course, struct expression written);
const struct amount *amount_of_type(struct course *course, const struct variable *type);

bool step_changes(const struct step *step, const struct amount *amount);
/* The step that gives a variable the only value that it ever has; NULL if there is none. */
const struct step *sole_setting(const struct course *course, const struct variable *variable);
/* Does it stay as it is for as long as the target of `setting` may be read? */
bool amount_outlasts(const struct course *course, const struct amount *amount,
                     const struct step *setting);

/* Is a + b <= c + d, whatever the variables are? */
bool amounts_fit(const struct amount *a, const struct amount *b, const struct amount *c,
                 const struct amount *d);
