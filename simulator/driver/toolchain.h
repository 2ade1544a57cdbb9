/* What the rest of the driver knows about the host compiler. Read-only once it is open. */
#pragma once

#include "base/process.h"
#include "simulator/driver/driver.h"
#include "simulator/driver/vendor_names.h"

enum side { SIDE_KERNEL, SIDE_HOST, SIDE_COUNT };

struct toolchain {
    GArray *command; /* the compiler, and any words that came with it */
    const char *version;
    bool is_clang;
    /* A digest of the compiler, its flags and our headers: the root of every cache key. */
    const char *identity;
    GArray *flags[SIDE_COUNT];
    GArray *flatten_flags;     /* more, for a kernel that is inlined into one function */
    GArray *lean_flags;        /* more, for a first try at host code; NULL if there is none */
    const char *include_dir;   /* our headers */
    GArray *library_dirs;      /* those, and the compiler's own */
    GHashTable *library_names; /* what lies directly in any of them */
    struct vendor_names *vendor_names;
    struct second_compiler *second; /* NULL if the user chose the compiler, or it is clang++ */
};

/* Another reference, for toolchain_free to drop. */
struct toolchain *toolchain_share(struct toolchain *toolchain);
/* clang++, for a source that g++ rejects: the vendor's compiler derives from it. NULL for none. */
const struct toolchain *toolchain_second(const struct toolchain *toolchain);

/* Appends each argument, up to a NULL, to a list of strings. */
void words_add(GArray **words, ...) G_GNUC_NULL_TERMINATED;
void words_add_all(GArray **words, const GArray *more);

/* Runs a compiler or one of binutils in `folder`, speaking English and deaf to the variables that
 * would change its input. Its exit code is for the caller to judge; a time-out or a signal fails.
 */
bool tool_run(const GArray *command, const char *folder, double timeout_s,
              struct process_result *result, GError **err);
/* The same for a step that only our own files take part in, where any failure is an error.
 * `result` may be NULL. */
bool tool_check(const GArray *command, double timeout_s, struct process_result *result,
                GError **err);
