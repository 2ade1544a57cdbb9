/* Writes vector calls from the parts of others. Texts are interned. */
#pragma once

#include "rewrites/support/patch.h"

enum { CALL_MAX_ARGUMENTS = 6 };

/* An argument's text, and the old code that it is made of. */
struct argument {
    const char *text; /* NULL if it cannot be written */
    const struct syntax *sources[2];
};

/* What takes the place of `old`. */
struct new_call {
    const struct syntax *old;
    const char *callee;
    struct argument arguments[CALL_MAX_ARGUMENTS];
    size_t count;
};

/* The same call with another name, or with its own for NULL. */
struct new_call call_like(const struct syntax *call, const char *name);
/* NULL if an argument cannot be written. */
const char *call_text(const struct new_call *call);
void call_write(struct patch *patch, const struct new_call *call);

struct argument argument_at(const struct syntax *call, size_t index);
/* The scalar of a call, with the type of the call's elements. */
struct argument scalar_of(const struct syntax *call, size_t index);
/* Its negative. The scalar unit does no arithmetic in half, so the sign goes inside a cast. */
struct argument negated_scalar_of(const struct syntax *call, size_t index);

/* Is it a statement of a block, with a text of its own, whose arguments only read? */
bool is_plain_statement(const struct syntax *call);
/* Do the names in `node` mean the same at `place`, which is later in the same function? */
bool names_reach(const struct syntax *node, const struct syntax *place);
/* Deletes the call's statement, and one of two barriers that would then stand side by side. */
void call_delete(struct patch *patch, const struct syntax *call);
