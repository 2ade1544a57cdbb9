/* Which bytes of UB each step of a course reads and writes. */
#pragma once

#include "rewrites/peephole/amount.h"

/* Methods that give a view of their receiver, and those that take a slot from it. */
#define VIEWS "Get GetWithOffset ReinterpretCast"
#define SLOTS "AllocTensor DeQue"

/* Queues and buffers, as bits. The first stands for every tensor whose source is not seen. */
struct buffer_set {
    uint64_t words[4];
};

struct place {
    struct buffer_set buffers; /* that it may be in */
    /* A TBuf, a slot that one call took, or a variable that holds several views in turn. NULL if
     * there is none, and then the place is never known to be the same as another. */
    const struct variable *base;
    const struct amount *offset, *length; /* in bytes */
    const struct variable *element;       /* as type_variable() gives it */
};

enum effect {
    EFFECT_READS = 1,
    EFFECT_WRITES = 2, /* perhaps, or a part */
    EFFECT_FILLS = 4,  /* and surely all of it */
    EFFECT_TAKES = 8,  /* a slot from the queue */
    EFFECT_FREES = 16,
    EFFECT_HANDS_OVER = 32,
};

struct access {
    struct place place;
    unsigned effects;
    const struct syntax *operand;
};

struct ub_map {
    struct course *course;
    GPtrArray *accesses;  /* for each step, struct access */
    GPtrArray *buffers;   /* the name of each bit */
    GHashTable *holdings; /* the buffers of each variable that was asked about */
    /* Those that are not in UB, or that may be used in ways that no access shows. */
    struct buffer_set exposed;
    bool sets_mask; /* and so may rely on a call with a count to reset it */
    bool may_see_sign_of_zero;
};

/* NULL if there is no course, or if the kernel lays tensors over each other by address. */
struct ub_map *ub_map_new(const struct source_model *source);
void ub_map_free(struct ub_map *map);
typedef struct ub_map UbMap; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UbMap, ub_map_free)

const GArray *accesses_of(const struct ub_map *map, const struct step *step);
/* That of one argument of the step's call, or NULL. */
const struct access *access_of(const struct ub_map *map, const struct step *step, size_t argument);
/* A vector call with a count, in which each element of the result comes from the same element of
 * the sources. */
bool is_element_wise(const struct syntax *call);

/* Adds those that it may be in. False if it is not seen to be a tensor, a queue or a buffer. */
bool add_buffers_of(struct ub_map *map, struct expression expression, struct buffer_set *set);
void buffer_set_add(struct buffer_set *set, const struct buffer_set *more);
bool buffer_sets_meet(const struct buffer_set *a, const struct buffer_set *b);
/* Its base, offset and element. */
struct place place_of(struct course *course, struct expression tensor);

/* Do the accesses show all that happens to it? */
bool place_is_private(const struct ub_map *map, const struct place *place);
bool places_share_buffer(const struct ub_map *map, const struct place *a, const struct place *b);
bool step_moves(const struct step *step, const struct place *place);
/* These hold only of two places that no step has moved in between. */
bool places_may_overlap(const struct ub_map *map, const struct place *a, const struct place *b);
bool places_start_alike(const struct ub_map *map, const struct place *a, const struct place *b);
bool place_covers(const struct ub_map *map, const struct place *outer, const struct place *inner);
