/* The host's core count: how it is written, and how to take it from the platform instead. */
#pragma once

#include "rewrites/support/algebra.h"
#include "rewrites/support/patch.h"

struct core_count {
    const struct launch *launch; /* the first; all have the same block_dim */
    /* The number that holds the count down, as the launching function spells it, and its value.
     * NULL if the platform is asked already, or there is no such number. */
    const struct syntax *limit;
    int64_t value;
    bool is_fixed; /* the count is the limit itself, not the smaller of it and something else */
    /* The number by which the kernel knows a fixed count without asking; NULL if it has none. */
    const struct syntax *twin;
    const struct syntax *copy;  /* blockDim, spelled out again for a tiling field; may be NULL */
    const struct syntax *query; /* the call that asks the platform; may be NULL */
};

/* False unless all launches are in one function and agree on their count. One that takes a single
 * core in a branch of its own is passed over, and so is any beside a SetBlockDim. */
bool core_count_find(struct core_count *count, const struct source_model *model);
/* Would the expression's value change with the count? */
bool core_count_reaches(const struct core_count *count, const struct syntax *expression);
/* The "n" of "n == 0 ? 1 : n" and "max(n, 1)"; else the node without its casts. */
const struct syntax *unguarded(const struct syntax *node);
/* Is it the number of blocks of the launch, whenever that is not zero? */
bool core_count_is(const struct core_count *count, const struct syntax *expression);

/* Would the launch take any higher limit as it is, if that is no more than `work`? Not if something
 * else holds the count down as well, as the tiles do in "min(tiles, 8)". */
bool core_count_takes_limit(const struct core_count *count, struct algebra *algebra,
                            struct polynomial work);

/* Lines for `place` that declare `name` as the number of vector cores. */
const char *platform_query(struct patch *patch, const struct core_count *count,
                           const struct syntax *place, const char *type, const char *name);

/* The counts that a split of the work is right for. */
struct count_rule {
    enum {
        COUNT_ANY,
        COUNT_BUSY, /* ceiling shares, rounded up to `grain` items, must leave no core empty */
        COUNT_EVEN, /* every core must get the same multiple of `grain` items */
    } kind;
    int64_t grain;
};

/* What bounds a fixed count once it is raised. */
struct core_demand {
    struct algebra *algebra;
    struct polynomial work;      /* in items; it bounds nothing if the host has no name for it */
    int64_t least_work;          /* for one core */
    const char *least_work_name; /* in words, for the constant: "min core length" */
    const struct syntax *user;   /* new host code that needs the count; may be NULL */
    struct count_rule rule;      /* all but COUNT_ANY need a name for the work */
};

/* Replaces the limit. Returns the name that then holds it, or NULL if that cannot be done. */
const char *core_count_raise(struct patch *patch, const struct core_count *count,
                             const struct core_demand *demand);
