/* Work that the scalar unit does one element at a time. Rules 2.5 and 3.6 condemn it. It has to be
 * written afresh, so other rules say nothing of it. */
#pragma once

#include "checkers/subject.h"

/* A read or write of one element: GetValue, SetValue, "tensor(i)", or through a raw pointer. */
struct element_access {
    const struct syntax *node;
    const struct syntax *tensor;
    const struct syntax *index; /* NULL for "*pointer" */
    bool is_global, is_write;
};
bool element_access_of(const struct syntax *node, struct element_access *access);
/* The name of its tensor, for a message. */
const char *access_name(const struct element_access *access);
/* What a write stores. */
const struct syntax *stored_value(const struct element_access *write);

/* The loop that takes `node` over the elements of a tensor, or NULL: the nearest around it, also in
 * a caller, that is neither short nor a tail, unless it or one inside it does bulk work. */
const struct syntax *element_loop_around(const struct syntax *node);

/* An access in live device code that such a loop moves along its tensor. */
struct looped_access {
    struct element_access access;
    const struct syntax *loop;
    int depth; /* of the loops around it, those of callers too */
};
/* All of them: the deepest first, and then in source order. */
GArray *looped_accesses(const struct source_model *source);
int loop_depth(const struct syntax *node);

/* Does the index of the access grow in step with the counter of the nearest loop? */
bool walks_its_tensor(const struct element_access *access);
/* Is it in a branch whose alternative does bulk work, as the code for a last tile often is? */
bool is_fallback(const struct syntax *node);

/* Is it, or has it inside, a loop that goes over elements with the scalar unit? NULL is not. */
bool has_element_loop(const struct syntax *loop);

/* Does it, or a function that it calls, read or write an element of GM? */
bool loop_accesses_gm(const struct syntax *loop);
/* Every access that it makes, itself or in those functions (struct element_access). */
GArray *loop_accesses(const struct syntax *loop);

/* The nearest loop that repeats a site's line, or NULL. */
const struct syntax *site_loop(const struct source_model *source, const struct site_stats *site);
/* Does the site run far more often than any copy or vector call of more than a block? */
bool runs_for_each_element(const struct evidence *evidence, const struct site_stats *site);
/* Is it also an access to one element, or a vector call on a block at most? */
bool is_element_site(const struct evidence *evidence, const struct site_stats *site);
/* Do such sites take most of a core's time? */
bool is_element_case(const struct evidence *evidence);

/* Does some vector call or matmul compute anything? Copies and fills do not count. */
bool computes_in_bulk(const struct source_model *source);
/* Is the kernel's main work done that way? With a run, in most cases. Without one, it has such
 * loops, and computes nothing in bulk. */
bool is_element_kernel(const struct subject *subject);
