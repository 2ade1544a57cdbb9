/* Turns formulas into vector calls, and hands out the tiles for what they leave on the way. */
#pragma once

#include "rewrites/vectorise/writer.h"

struct writer {
    const struct nest *nest;
    const struct tile_names *names;
    GString *text;
    int depth;
    uint64_t parts;
    const struct axis *axes[AXIS_COUNT];
    const char *whole; /* the count, if the loop needs no tiles and so no turns; else NULL */
    bool failed;       /* that cannot be */

    GArray *holders;       /* int: how many still need each tile */
    GHashTable *variables; /* struct tile_variable to its tile, plus 1 */
    GArray *values;        /* of the formulas of the present action */
};

/* Where a value is. */
struct place {
    const char *text;
    int tile;     /* the temporary that it holds, or -1 */
    bool is_view; /* of the kernel's own tensor: nothing beyond the count may be touched */
};

void write_line(struct writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void write_open(struct writer *writer, const char *head);
void write_close(struct writer *writer);
/* A call of the library, or of a method of the tile class, as a statement. */
void write_call(struct writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void write_method(struct writer *writer, enum part part, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* A statement for the scalar unit, in loops over the lanes. */
void write_by_lane(struct writer *writer, unsigned axes, struct ranges ranges,
                   const char *statement);
void write_lane_loop(struct writer *writer, int axis, struct ranges ranges);

struct place tile_take(struct writer *writer);
void tile_drop(struct writer *writer, struct place place);
bool is_last_holder(const struct writer *writer, struct place place);
struct place variable_place(const struct writer *writer, const struct tile_variable *variable);
const char *count_of(const struct writer *writer, unsigned axes);
const char *tile_as(struct place tile, struct number_type type);

const char *operation_name(enum operation op);     /* of the call with two tensors */
bool is_plain_view(const struct formula *formula); /* a load that takes no call */

/* Begins an action on this formula. */
void values_expect(struct writer *writer, const struct formula *formula);
/* Anywhere; in a temporary that the caller may overwrite; or in a given place. */
struct place write_value(struct writer *writer, const struct formula *formula, unsigned axes);
struct place write_temporary(struct writer *writer, const struct formula *formula, unsigned axes);
void write_into(struct writer *writer, const struct formula *formula, unsigned axes,
                struct place to);
void write_within(struct writer *writer, struct place to, struct place value, unsigned axes,
                  struct ranges ranges);

/* moves.c */

const char *element_text(struct writer *writer, const struct transfer *transfer);
void write_conversion(struct writer *writer, const char *to, const char *from,
                      struct number_type narrow, bool widens, unsigned axes);
/* In the tensor's own type. */
void write_load(struct writer *writer, const struct transfer *transfer, const char *to);
void write_store(struct writer *writer, const struct transfer *transfer, const char *from);
