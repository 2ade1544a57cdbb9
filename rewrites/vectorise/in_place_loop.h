/* What the files that replace one loop by single calls share. */
#pragma once

#include "checkers/facts/ascendc.h"
#include "rewrites/support/patch.h"
#include "rewrites/vectorise/counting.h"
#include "rewrites/vectorise/memory.h"

struct replacer {
    const struct subject *subject;
    struct memories memories;
    struct patch *patch;
    GPtrArray *shortened; /* the loops that stay, for what the calls before them leave */
    GHashTable *reserves; /* class to the member that says whether Select has room */
};

/* in_place_stores.c, in_place_bits.c. Each edits nothing unless it yields true. */

bool replace_stores(struct replacer *replacer, const struct counting *counting);
bool replace_bit_tests(struct replacer *replacer, const struct counting *counting);

/* in_place_terms.c */

/* "for (T i = 0; i < limit; ++i)", with a limit that stays as it is. */
bool counts_from_zero(const struct syntax *loop, const struct syntax *outermost,
                      struct counting *counting);
/* Has it one value throughout the loop, which stores to tensors and does nothing else? */
bool is_fixed_in(const struct syntax *expression, const struct syntax *loop);
/* The same, and it can be worked out for a loop that has no turns. */
bool is_harmless_in(const struct syntax *expression, const struct syntax *loop);
/* Does it only give names to values? */
bool only_names_values(const struct syntax *statement);
/* What an expression is, behind the loop's names and the casts that keep an index or a `type`. */
const struct syntax *index_behind(const struct syntax *expression, const struct syntax *loop);
const struct syntax *value_behind(const struct syntax *expression, const struct syntax *loop,
                                  struct number_type type);
bool is_counter(const struct syntax *expression, const struct counting *counting,
                const struct syntax *outermost);
/* The SetValue or "tensor(i) = " on a UB tensor that a statement is. */
bool is_local_store(const struct syntax *statement, struct element_access *store);

/* The type of a tensor's elements; without a name if `place` cannot name it. */
struct number_type element_type(const struct syntax *tensor, const struct syntax *place);
bool is_same_type(struct number_type a, struct number_type b);
/* Is it 16 or 32 bits wide in every instance? */
bool fits_vector_lanes(struct number_type type);
const char *quote_bare(struct patch *patch, const struct syntax *node);
const char *quote_as(struct patch *patch, const struct syntax *value, struct number_type type);

/* in_place_order.c */

/* Puts full barriers around calls that take the loop's place, unless the kernel's queues or
 * barriers already order them against its copies. `tensors` are those that the calls name. */
const char *ordered_calls(const struct replacer *replacer, const struct syntax *loop,
                          const GPtrArray *tensors, const char *calls);
