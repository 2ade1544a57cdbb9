/* Finding a CANN toolkit, in the layout before 8.5 or the one since. */
#pragma once

#include "card/survey/gather.h"

/* Paths are the far side's, with links resolved. All NULL if none was found. */
struct cann {
    const char *folder;
    const char *version;
    const char *script; /* set_env.sh */
};

/* The toolkit of the first of `roots` (strings) that has one. A root is a base like
 * /usr/local/Ascend, a toolkit, or anything between them. */
bool cann_find(struct route *route, const struct place *place, const GArray *roots,
               struct cann *cann, GError **err);

/* CANN's version, from one of the files that state it; or NULL. */
const char *cann_version_in(const char *path, const char *text);
