/* The steps of a build. Each yields a folder in the cache, which it fills only if it must. */
#pragma once

#include "simulator/driver/includes.h"
#include "simulator/driver/traits.h"

#define OBJECT_NAME "unit.o"
#define LIBRARY_NAME "library.so"
#define KERNEL_PRELUDE "optim/kernel.h"

/* One library, in the making. The compiler reads each of its units in the order prelude, preamble,
 * source, and for a kernel then the epilogue or, unless it launches, its stubs. */
struct target {
    const struct toolchain *toolchain;
    const struct build_request *request;
    enum side side;
    const char *prelude;       /* a header of ours, which is precompiled */
    const char *preamble;      /* generated text, or NULL */
    const char *epilogue;      /* generated text, or NULL */
    const GArray *flags;       /* for the compiler, after those of the side */
    bool holds_host_code;      /* each kernel source does, whether or not it launches */
    bool never_launches;       /* nothing calls its host code, so launches need not compile */
    bool may_repeat;           /* its units may define the same function; the first counts */
    const struct target *uses; /* a library whose functions it may call, or NULL */

    /* Filled in by target.h. */
    const char *fallback; /* an alias (project_path.h), or NULL */
    const GArray *defines;
    GArray *search_path;    /* struct place */
    GArray *units;          /* struct unit */
    const char *linked_key; /* of the library before its knobs are set */
    const char *key;
    const char *folder; /* holds LIBRARY_NAME */
};

/* One source file of a target. */
struct unit {
    const struct target *target;
    const char *source;
    bool registers;         /* it names operators that are not being built */
    const char *key;        /* covers all that the compiler will read */
    bool is_keyed_by_files; /* and not by the preprocessed text, as with a computed #include */
    const char *stubs;      /* for a kernel source: the folder of its generated files */
    struct traits traits;   /* known with the stubs; else for the caller to fill in */
    const char *object;     /* a path */
};

struct place unit_place(const struct unit *unit);
/* Whether it is a kernel source with host code. */
bool unit_is_mixed(const struct unit *unit);
/* Fails if its key no longer holds: an edit during the compiler's run would leave the new code in
 * the cache under the old key. */
bool unit_check_unchanged(const struct unit *unit, GError **err);

/* Each fills in the field that it is named for, and needs those above it. */
bool step_key(struct unit *unit, GError **err);
bool step_stubs(struct unit *unit, GError **err);
bool step_object(struct unit *unit, GError **err);
/* Needs the target's keys and every unit's object; fills in its folder. */
bool step_library(struct target *target, GError **err);

/* What the steps above make when they first need it, whatever the sources are. These make it
 * sooner, while a core is idle. */
bool step_prelude(const struct target *target, GError **err);
bool step_hooks(const struct target *target, GError **err);

/* The text from the prelude's end to the source's, with ENTRY_MARKER for `__global__`. Needs the
 * key. */
bool step_preprocess(const struct unit *unit, struct process_result *result, GError **err);
