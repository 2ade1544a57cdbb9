/* What a back end needs to know to build an operator. Every list holds interned strings, and
 * paths are relative to the project root, so one recipe serves any copy of the project. */
#pragma once

#include "base/record.h"

/* The host or the kernel half of an operator. */
struct recipe_side {
    GArray *sources;
    GArray *headers; /* the operator's own, for those who read the source */
    GArray *include_dirs;
    GArray *defines; /* "NAME" or "NAME=VALUE" */
};

/* How an operator is put together, and so how it is called. */
enum layout {
    LAYOUT_TORCH,   /* a host function, registered in a torch library, launches the kernels */
    LAYOUT_OPDEF,   /* msopgen's: an OpDef and a tiling function, and the framework launches */
    LAYOUT_PROGRAM, /* kernels and main() together, all among the kernel's sources */
    LAYOUT_COUNT,
};
extern const char *const layout_names[];

struct recipe {
    enum layout layout;
    /* The name in the torch library, without the namespace; the operator type; the program's. */
    const char *name;
    const char *folder; /* holds op_host/ and op_kernel/ */
    struct recipe_side host;
    struct recipe_side kernel;
    GArray *registration; /* host files outside the folder that register it: csrc/register.cpp */
    bool auto_sync_off;   /* its kernels are built with --cce-auto-sync=off */
};
extern const struct record_type recipe_type;

/* The new content of one file of a project. */
struct file_change {
    const char *path;
    GBytes *content;
};
void file_changes_free(GArray **changes);
