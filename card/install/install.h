/* An operator, built by its project's own build and installed in a private folder at the card. */
#pragma once

#include "base/own_tests.h"
#include "base/request.h"
#include "card/card.h"
#include "workspace/project.h"

/* A library that the build made. A process proves that it runs this file, and no namesake. */
struct built_library {
    const char *path;   /* far; where it was installed */
    const char *digest; /* SHA-256 of the file as the build left it, before the install */
    bool is_mapped;     /* a process that has called the operator must have it in memory */
};

struct installation {
    struct card *card;
    const char *folder; /* far; holds all of it */
    const char *tree;   /* far; the project, as it was built */
    const char *origin; /* near; what `tree` is a copy of. It may change once the build is over. */
    GArray *files;      /* strings: those that were copied, from the project root, sorted */
    GArray *left_out; /* strings, likewise: files that were too large, or taken for build output */
    /* bash, to be run before a process that uses it: it extends PYTHONPATH or the vendor paths. */
    const char *activation;
    /* For optim_card.operators.load: an object whose "kind" is "torch" (with "package" and "name"),
     * "aclnn" (see optim_card/aclnn.py) or "demo" (see optim_card/demo.py). */
    cJSON *loading;
    GArray *libraries; /* struct built_library */
};

/* A build that fails, or makes nothing new, is STATUS_BAD_INPUT, with the user's file and line if
 * the compiler gave them. An install that does not hold what was built is STATUS_ENVIRONMENT. */
struct installation *installation_make(struct card *card, const struct op *op,
                                       const struct build_request *request, GError **err);
void installation_free(struct installation *installation); /* takes NULL */
typedef struct installation Installation;                  /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Installation, installation_free)

/* Adds to an error that names a file which the copy lacks, why it does. */
void installation_explain(const struct installation *installation, GError **err);

/* One that has its folder, and nothing in it yet. */
struct installation *installation_new(struct card *card, GError **err);

/* For installation_make, once the tree is there: each builds and installs one layout. */
bool install_wheel(struct installation *installation, const struct op *op, GError **err);
bool install_vendor_package(struct installation *installation, const struct op *op, GError **err);

/* Runs the operator's pytest file, if it has one, against the installation. */
bool installation_test(const struct installation *installation, const struct op *op,
                       struct own_tests *tests, GError **err);
