/* The operator that an example describes, in the form in which a check sees one. */
#pragma once

#include "base/fault.h"
#include "checkers/examples/examples.h"

#define SPECIMEN_HOST "op_host/op.cpp"
#define SPECIMEN_KERNEL "op_kernel/op.cpp"

struct specimen {
    struct source_model *source;
    struct evidence evidence;
    struct card_counters card;
    struct subject subject; /* points into the rest */
};

/* As it is after its `edit`, or before. Clear it either way. */
bool specimen_make(struct specimen *specimen, const struct example *example, bool is_edited,
                   GError **err);
void specimen_clear(struct specimen *specimen);
typedef struct specimen Specimen; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Specimen, specimen_clear)

bool specimen_read_fault(const struct node *node, struct fault *fault, GError **err);

/* The first line of `code` that holds `marker`, or 0. */
int specimen_line(const char *code, const char *marker);
