/* A msopgen operator's kernel. It is built for each combination of types and each tiling key, when
 * a call first needs that. Safe on any thread. */
#pragma once

#include "simulator/driver/toolchain.h"
#include "simulator/opdef/description.h"

struct variants;

/* Builds one variant, so that most mistakes show at once. Takes over the description's lists. The
 * toolchain must outlive the result, and the request need not. */
struct variants *variants_open(const struct toolchain *toolchain,
                               const struct build_request *request,
                               struct op_description *description, GError **err);
void variants_free(struct variants *variants);

/* Covers all that a variant is built from, but for the description. */
const char *variants_digest(const struct variants *variants);

/* Builds those of `wanted` (struct variant). One that the sources rule out is added with its
 * problem; an error means a broken tool. */
bool variants_build(struct variants *variants, const GArray *wanted, GError **err);
/* A new list of those that have been added (struct variant). NULL for NULL. */
GArray *variants_built(struct variants *variants);
