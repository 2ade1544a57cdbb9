/* What the layouts share: running a project's own build in its far copy, and the steps after it. */
#pragma once

#include "card/install/install.h"

/* A layout's defaults. The settings `build` and `wheel` take their places. */
struct build_plan {
    /* Where the command runs, from the project root; NULL for the root. The settings are always
     * meant from the root. */
    const char *folder;
    const char *command;  /* in bash, with $OPTIM_SOC set; it needs the folder's build.sh */
    const char *products; /* a bash glob, from that folder */
};

/* Removes whatever matches the glob, builds within the time-out, and gives the far paths (strings,
 * sorted, at least one) of what matches then. The build uses the CANN and the Python of the card's
 * place, and cannot have pip install anything. It has failed if its exit status says so, if it made
 * nothing, or if a compiler reported an error in a file of the project. See build_log.h for whose
 * fault that is. */
GArray *far_build(const struct installation *installation, struct build_plan plan, GError **err);

/* Runs a bash script in the installation's folder, within the build's time-out. `arguments` ends
 * with NULL. Unless it exits with 0, that is STATUS_ENVIRONMENT: "cannot <aim>: <what it said>".
 * Returns its standard output. */
char *far_step(const struct installation *installation, const char *aim, const char *script,
               const char *const *arguments, GError **err);

/* The SHA-256 of a far file, interned. */
const char *far_digest(const struct installation *installation, const char *far_path, GError **err);

/* wheel.c: installs a far wheel in the new far folder `site`, and nowhere else. */
bool install_with_pip(const struct installation *installation, const char *wheel, const char *site,
                      GError **err);
