/* Plans the build of a library, and takes only the steps whose products are not cached.
 *
 * A library's key is made of its units' keys, so an unchanged build opens no object. */
#pragma once

#include "simulator/driver/steps.h"

void target_add_sources(struct target *target, const GArray *sources, bool registers);
/* Takes the defines and include folders of `side`. Call it once, after adding the sources. */
void target_configure(struct target *target, const struct recipe_side *side);
/* Lets it include the launch headers of the prepared `kernel`. */
void target_see_stubs(struct target *target, const struct target *kernel);
/* Works out the keys and the launch stubs, and looks the library up. */
bool target_prepare(struct target *target, GError **err);
/* Makes the objects of `part`, which must outlive the build, part of the target's library. Both are
 * prepared. */
void target_absorb(struct target *target, const struct target *part);
/* Compiles and links what is missing of `count` prepared targets. */
bool targets_build(struct target *targets, size_t count, GError **err);

void target_clear(struct target *target);
typedef struct target Target; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)
