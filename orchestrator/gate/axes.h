/* The sizes of a case that can vary freely, and those that must follow them.
 *
 * Nothing declares that a weight is as long as a row, that a bit mask is a 32nd of it, or that an
 * index stays below it. What holds in all the user's cases of the same form is taken to be so. The
 * shapes that a case states for outputs follow too. */
#pragma once

#include "workspace/cases.h"

enum axis_role {
    AXIS_INNER,     /* the last dimension of the largest tensor */
    AXIS_OUTER,     /* its other dimensions */
    AXIS_OTHER,     /* a dimension that only other tensors have */
    AXIS_ATTRIBUTE, /* an integer argument that looks like a size */
};

struct axis {
    enum axis_role role;
    int64_t size;
};

struct axes {
    const struct case_spec *parent;
    GArray *axes;  /* struct axis */
    GArray *slots; /* private */
};

/* `peers` is a list of struct case_spec; those of another form than `parent` are ignored. */
void axes_find(struct axes *axes, const struct case_spec *parent, const GArray *peers);

/* What holds in all the cases may be chance: that H is W, or that one size is half of another. */
enum ties {
    TIES_KEPT,
    TIES_LOOSE,   /* no two sizes of a tensor go together, and a ratio must hold at two sizes */
    TIES_CROSSED, /* nor do they follow the same place in another tensor first: a matrix product */
};
void axes_find_with(struct axes *axes, const struct case_spec *parent, const GArray *peers,
                    enum ties ties);
void axes_clear(struct axes *axes);
typedef struct axes Axes; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Axes, axes_clear)

/* The first axis with that role, or NULL. */
struct axis *axes_role(const struct axes *axes, enum axis_role role);

/* Overwrites `spec` with the parent at the axes' present sizes. */
void axes_apply(const struct axes *axes, struct case_spec *spec);

/* Of the largest tensor, at the present sizes. */
int64_t axes_elements(const struct axes *axes);
/* Halves the largest axis but `kept` (may be NULL), until that tensor has no more than `elements`.
 * Halving keeps round sizes round. */
void axes_shrink(struct axes *axes, const struct axis *kept, int64_t elements);

/* Whether a parameter's name suggests one value for each element of a row. */
bool names_a_row(const char *name);

/* The largest tensor of a case, the first among equals; or NULL. */
const struct tensor *case_main_tensor(const struct case_spec *spec);
/* Whether it gives the shape of some output. */
bool case_states_shapes(const struct case_spec *spec);
