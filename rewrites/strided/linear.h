/* Offsets that move by a fixed pitch in each turn of a loop that counts in ones. */
#pragma once

#include "checkers/source/flow.h"
#include "rewrites/strided/phrase.h"

/* A value is `start + turn * pitch`. */
struct line {
    struct phrase start, pitch;
};

struct line_reader {
    const struct syntax *loop, *call; /* values are those that the call sees */
    struct counted_loop counted;
    bool widens; /* as offsets in GM must, where they lose their 64-bit part */
};

/* It only works out a value, or makes a copy's parameters. */
bool is_arithmetic_call(const struct syntax *call);
/* Is it a #define of an expression that may name the variables of the place where it is used? */
bool is_open_macro(const struct syntax *node);
/* Can it be written ahead of the loop? */
bool line_is_invariant(const struct line_reader *reader, const struct syntax *root);
bool line_read(const struct line_reader *reader, const struct syntax *node, struct line *line);
/* One whose pitch is 0. */
bool line_read_fixed(const struct line_reader *reader, const struct syntax *node,
                     struct phrase *value);

/* The type of a tensor's elements, if it can be named where the tensor is; else NULL. */
const struct syntax *nameable_element(const struct syntax *tensor);
