/* What Ascend C's calls mean, read from the source model and tied to the evidence. */
#pragma once

#include "checkers/facts/call_names.h"
#include "checkers/subject.h"

/* Is `name`, which may be NULL, one of `names`, which are separated by spaces? */
bool name_is_in(const char *name, const char *names);
/* Does a name, which may be NULL, contain `word` in any case? */
bool name_has(const char *name, const char *word);

/* A call of the framework's function of one of those names, and not of the operator's own. */
bool is_api_call(const struct syntax *node, const char *names);
/* Every such call in device code (const struct syntax *), in source order. Without `names`,
 * all calls in its functions, the operator's own too. */
GPtrArray *kernel_calls(const struct source_model *source, const char *names);
bool kernel_has_call(const struct source_model *source, const char *names);

/* A host's call that tells how large a whole tensor is. */
bool reads_total_size(const struct syntax *node);
/* The length of one axis: "x.size(1)", "shape.GetDim(1)" or "x.sizes()[1]". */
bool reads_axis(const struct syntax *node);
/* A call that tells either, or the lengths of all axes. */
bool is_size_call(const struct syntax *node);

/* What `call` passes for a parameter of the operator's function; NULL for any other symbol. */
const struct syntax *argument_for(const struct symbol *parameter, const struct syntax *call);

/* A DataCopy or DataCopyPad between GM and a local tensor. */
struct gm_copy {
    const struct syntax *call;
    const struct syntax *global, *local;
    const struct syntax *count; /* of elements; NULL if it takes a struct of parameters */
    bool is_load;
};
/* Every one that the declared types or the evidence show (struct gm_copy), in source order. */
GArray *gm_copies(const struct subject *subject);
/* Does the source show that it moves one contiguous run? */
bool gm_copy_is_one_burst(const struct gm_copy *copy);
/* The size of that run, if the source fixes it; else 0. */
int64_t gm_copy_fixed_bytes(const struct gm_copy *copy);
/* The same of a size that it never exceeds, as with "min(left, TILE)". */
int64_t gm_copy_most_bytes(const struct gm_copy *copy);
/* The same of each of its runs, however many it has. */
int64_t gm_copy_most_burst_bytes(const struct gm_copy *copy);
/* The length of its one run, in elements, bytes or blocks as the call takes it; NULL if unknown. */
const struct syntax *gm_copy_length(const struct gm_copy *copy);

/* One InitBuffer call. */
struct ub_buffer {
    const struct syntax *call;
    const struct symbol *symbol; /* the queue or buffer; may be NULL */
    const char *name;
    const struct syntax *slots; /* NULL for a TBuf */
    const struct syntax *bytes;
};
struct ub_buffer ub_buffer_of(const struct syntax *call);
GArray *ub_buffers(const struct source_model *source); /* struct ub_buffer, in source order */
/* The name of the buffer that the evidence has at that line; "?" if the source does not show. */
const char *ub_buffer_name_at(const struct source_model *source, struct location at);
/* The queue or buffer that a local tensor was taken from, or NULL. */
const struct symbol *tensor_buffer(const struct syntax *tensor);

/* The name of the variable that a tensor expression is a view of, or NULL. */
const char *tensor_name(const struct syntax *tensor);
/* The size of the smallest dtype that a tensor may hold; 0 if unknown. */
int64_t tensor_smallest_element(const struct syntax *tensor);

/* What a case recorded for that call, or NULL if it did not run. */
const struct site_stats *site_of_call(const struct evidence *evidence, const struct syntax *call);
