/* What a project registers with torch: m.def("schema") and m.impl("name", function). */
#pragma once

#include "base/record.h"

/* One m.def or m.impl. */
struct registration {
    const char *name;
    const char *schema; /* NULL for an m.impl, or an m.def that leaves the schema to torch */
    struct location at;
    GArray
        *callees; /* names in the function that it binds, and in the local ones that that calls */
};

/* The registrations of the project that was last asked for. Reading them opens every source of the
 * project, so it is put off until a torch operator needs them. Starts as all zero. */
struct registry {
    const char *root;
    GArray *registrations;
};

/* Those of the project at `root`, in order of file and line. */
const GArray *registry_of(struct registry *registry, const char *root);
void registry_clear(struct registry *registry);
typedef struct registry Registry; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Registry, registry_clear)

/* Whether it binds one of `functions`. */
bool registration_binds(const struct registration *registration, const GArray *functions);
/* The first with that name and a schema, or NULL. */
const struct registration *registrations_schema(const GArray *registrations, const char *name);
