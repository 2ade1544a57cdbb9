/* Turns what the compiler or the linker printed into one error at the user's file and line. */
#pragma once

#include "simulator/driver/toolchain.h"

#define UNSUPPORTED_PREFIX "the simulator does not implement "

/* What was being built. */
struct attempt {
    const struct toolchain *toolchain;
    enum side side;
    const char *root;
    const char *fallback;  /* an alias (project_path.h), or NULL */
    const char *source;    /* NULL when linking */
    const GArray *command; /* the compiler's; NULL when linking */
    bool is_mixed;         /* a kernel source with host code */
};

/* Both yield false and set `*err`. A name that the simulator lacks is STATUS_UNSUPPORTED, a mistake
 * in the source STATUS_BAD_INPUT, and a failure that points at no source STATUS_ENVIRONMENT. */
bool fail_compile(const struct attempt *attempt, const char *output, GError **err);
bool fail_link(const struct attempt *attempt, const char *output, GError **err);

/* Fails if the linker warned of a symbol that neither the runner nor a kernel library defines. */
bool check_undefined_symbols(const struct attempt *attempt, const char *output, GError **err);
