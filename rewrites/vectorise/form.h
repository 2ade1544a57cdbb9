/* One way to vectorise a kernel class, ready to be written for any tile length. */
#pragma once

#include "rewrites/vectorise/choose.h"
#include "rewrites/vectorise/writer.h"

struct piece {
    const struct syntax *loop, *unrolled;
    struct script script;
    const char *limits; /* the test of those of its nest, or NULL */
    const char *length; /* its lanes, if short ones are to keep the old loop; else NULL */
};

struct form {
    struct tile_room room;
    struct tile_names names;
    GArray *pieces;
    GPtrArray *absorbed; /* functions that the new code does without */
    uint64_t parts;
    int tiles;
    int64_t least_length; /* 0 if no piece has a length */
    bool reorders_sums;
};

/* NULL if there is nothing to write, or if `spares_short` makes no difference. */
struct form *form_new(const struct kernel *kernel, const struct tile_room *room,
                      const GPtrArray *nests, bool spares_short);
void form_free(struct form *form);
bool forms_equal(const struct form *a, const struct form *b);
/* Of UB. */
int64_t form_bytes(const struct form *form, int64_t tile_length);
/* Appends the changed files (struct file_change). False if the tiles do not fit. */
bool form_write(const struct form *form, int64_t tile_length, GArray **changes);

struct tile_names tile_names_for(const struct symbol *owner);
/* The member of a class after which new ones go; NULL if it has none. */
const struct symbol *last_member(const struct symbol *owner);
/* Where the "#pragma unroll" above a loop starts, or else the loop. */
size_t start_with_pragma(const struct syntax *loop);
/* Its loops as they are, in the way that edit.h takes text. */
const char *piece_old_text(const struct piece *piece);
const char *indented(const char *lines);
