/* What the files of the tensor library, and the runner, share beyond the ABI.
 *
 * A `struct optim_tensor` held by value is a borrowed view: it may be changed freely, and holds no
 * reference. tensor_share turns one into a tensor of its own. */
#pragma once

#include "base/dtype.h"
#include "simulator/host/storage.h"

#include <glib.h>

typedef struct optim_tensor OptimTensor;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OptimTensor, optim_tensor_release)

/* Notes why a call is refused. The macros yield what the refusing function returns. */
void refusal_set(struct optim_caller by, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define refuse(by, ...) (refusal_set(by, __VA_ARGS__), false)
#define refuse_tensor(by, ...) (refusal_set(by, __VA_ARGS__), NULL)
bool refuse_too_many_dims(struct optim_caller by);

struct optim_tensor *tensor_share(const struct optim_tensor *view);
/* A contiguous, unwritten device tensor that faults call by the argument's name. */
struct optim_tensor *tensor_new_argument(const char *name, struct optim_ints sizes,
                                         enum optim_dtype dtype);
/* The same, for a caller that fills all of it at once. */
struct optim_tensor *tensor_new_unfilled(const char *name, struct optim_ints sizes,
                                         enum optim_dtype dtype);

/* Gives `view` these sizes and contiguous strides. */
bool tensor_lay_out(struct optim_tensor *view, struct optim_ints sizes, struct optim_caller by);
/* The dimensions from the largest stride to the smallest. */
void tensor_memory_order(const struct optim_tensor *tensor, int order[OPTIM_MAX_DIMS]);
/* Bytes from the first element to the end of the last. */
size_t tensor_extent(const struct optim_tensor *tensor);
bool tensor_same_sizes(const struct optim_tensor *a, const struct optim_tensor *b);
const char *sizes_format(struct optim_ints sizes); /* "[8, 1024]", interned */

static inline struct optim_ints tensor_sizes(const struct optim_tensor *tensor)
{
    return (struct optim_ints){tensor->sizes, (size_t)tensor->dims};
}

static inline struct optim_placement tensor_placement(const struct optim_tensor *tensor)
{
    return (struct optim_placement){tensor->dtype, tensor->on_device};
}

/* Edits of a borrowed view. Those that return nothing take arguments that are in range. */
void view_advance(struct optim_tensor *view, int64_t elements);
void view_narrow(struct optim_tensor *view, int dim, int64_t start, int64_t length);
void view_remove_dims(struct optim_tensor *view, int first, int count);
bool view_insert_dim(struct optim_tensor *view, int dim, struct optim_caller by);
bool view_select(struct optim_tensor *view, int dim, int64_t index, struct optim_caller by);
bool view_slice(struct optim_tensor *view, int dim, int64_t start, int64_t end, int64_t step,
                struct optim_caller by);
bool view_expand(struct optim_tensor *view, struct optim_ints sizes, struct optim_caller by);
