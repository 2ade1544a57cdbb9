/* What the source of an OpDef says. Reading it takes no compiler, so any back end can bind a case;
 * the built OpDef has the last word on what is accepted. */
#pragma once

#include "workspace/op_folder.h"
#include "workspace/outline.h"
#include "workspace/schema.h"

/* Adds the operator types that a host source declares to a list of strings. */
void opdef_add_types(const char *root, const struct outline *source, GArray **types);

/* Clear the schema either way. */
bool opdef_schema(struct schema *schema, const struct op_folder *folder, const char *type,
                  GError **err);

/* The stem of the kernel's file, if the OpDef's configuration for A2 states it; else NULL. */
const char *opdef_kernel_file(const struct op_folder *folder, const char *type);
