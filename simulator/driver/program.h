/* A built operator, as the parts of the driver that build and run it see it. */
#pragma once

#include "simulator/driver/code_lines.h"
#include "simulator/driver/target.h"
#include "simulator/driver/variants.h"

struct program {
    struct toolchain *toolchain; /* a reference of its own */
    enum layout layout;
    const char *name;
    bool auto_sync_off;
    bool is_host_only;
    const char *keys[SIDE_COUNT];      /* NULL for a side that it lacks */
    const char *libraries[SIDE_COUNT]; /* likewise */
    struct variants *variants;         /* a msopgen operator has these for a kernel library */
    struct code_lines *lines;
};

/* Makes a built target the program's library for its side. */
void program_keep(struct program *program, const struct target *target);

/* One for each layout. They give `program` its libraries. */
bool torch_build(struct program *program, const struct build_request *request, GError **err);
bool opdef_build(struct program *program, const struct build_request *request, GError **err);
bool standalone_build(struct program *program, const struct build_request *request, GError **err);
