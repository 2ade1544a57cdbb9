/* One run of one compiler for a unit, and the parts that its command line is made of. */
#pragma once

#include "simulator/driver/steps.h"

struct pass {
    const struct unit *unit;
    const struct toolchain *toolchain;
    GArray *command;
};

/* The compiler with the target's flags, knowing nothing of the project. */
struct pass pass_begin(const struct unit *unit, const struct toolchain *toolchain);
void pass_clear(struct pass *pass);
typedef struct pass Pass; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

/* Has files named from the project root. */
void pass_add_path_maps(struct pass *pass);
/* That, the defines and the include folders. */
void pass_add_project(struct pass *pass);
/* All that follows the prelude. Unless `whole`, it ends with the source. */
bool pass_add_inputs(struct pass *pass, bool whole, GError **err);
/* What the compiler rejects is explained as in diagnostics.h. */
bool pass_run(const struct pass *pass, struct process_result *result, GError **err);

enum extent {
    EXTENT_OWN,    /* up to the end of the source; of the prelude, only its macros count */
    EXTENT_SOURCE, /* with the prelude's text */
    EXTENT_WHOLE,  /* all that is compiled, ready for launch_syntax.h */
};
/* The text has ENTRY_MARKER for `__global__`. */
bool pass_preprocess(const struct unit *unit, const struct toolchain *toolchain, enum extent extent,
                     struct process_result *result, GError **err);
