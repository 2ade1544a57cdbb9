/* Writes a nest as vector calls. */
#pragma once

#include "rewrites/vectorise/tile_class.h"

struct script {
    const char *text; /* as edit.h takes it; interned */
    uint64_t parts;   /* of the tile class, that it calls */
    int tiles;        /* that it holds at once */
    bool is_tiled;    /* it names the tile length */
};

/* `parts` says how loads are called, and which copies the kernel has. */
struct script script_of(const struct nest *nest, const struct tile_names *names, uint64_t parts);
/* Do some of its loads take only a range of lanes? */
bool has_ranged_loads(const struct nest *nest);
/* What follows the head of a block in the style of a counted loop: " {" or "\n{". */
const char *brace_of(const struct syntax *loop);
