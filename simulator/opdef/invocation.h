/* One call of a msopgen operator on its way to the kernel, and the stages that take it there.
 *
 * A stage that returns false has ended the call, and the outcome says how. */
#pragma once

#include "simulator/host/tensor.h"
#include "simulator/opdef/definition.h"
#include "simulator/opdef/framework.h"

struct invocation {
    const struct definition *definition;
    const struct framework_call *call;
    struct outcome *outcome;
    struct optim_node node; /* what the host's functions see */
    guint combination;
    GPtrArray *memory;  /* freed with the invocation */
    GPtrArray *tensors; /* released with it */
    struct optim_tensor
        *computed_shapes; /* where the kernel writes shapes; NULL if it gives none */
};

/* invocation.c: what the stages share. */
void invocation_init(struct invocation *invocation, const struct definition *definition,
                     const struct framework_call *call, struct outcome *outcome);
void invocation_clear(struct invocation *invocation);
void *invocation_allocate(struct invocation *invocation, size_t count, size_t size); /* zeroed */
/* Takes over a new tensor. If it is NULL, refuses the call for the tensor library's reason. */
struct optim_tensor *invocation_own(struct invocation *invocation, struct optim_tensor *tensor,
                                    struct optim_site site);
/* A device tensor that holds these bytes; NULL as above. */
struct optim_tensor *invocation_upload(struct invocation *invocation, const char *name,
                                       const void *data, size_t bytes);
/* These end the call, and yield false. */
bool invocation_refuse(struct invocation *invocation, struct optim_site site, const char *format,
                       ...) G_GNUC_PRINTF(3, 4);
bool invocation_abort(struct invocation *invocation, struct optim_site site);
/* The argument at a position; None where the caller's list has ended. */
const struct optim_argument *invocation_argument(const struct invocation *invocation,
                                                 size_t position);
/* NULL if the caller does not know the output. */
const struct output_form *invocation_output_form(const struct invocation *invocation, size_t port);

/* Makes the named operands of ports that have `counts` tensors each. */
void operands_lay_out(struct invocation *invocation, struct optim_operands *operands,
                      const GArray *ports, const size_t *counts);
void operand_set_shape(struct optim_operand *operand, struct optim_ints sizes);
struct optim_ints operand_sizes(const struct optim_operand *operand);

/* The stages, in order. */
bool inputs_bind(struct invocation *invocation);
bool attributes_bind(struct invocation *invocation);
bool outputs_lay_out(struct invocation *invocation);
bool types_choose(struct invocation *invocation);
bool inputs_place(struct invocation *invocation);
bool outputs_allocate(struct invocation *invocation);
bool tiling_run(struct invocation *invocation);
bool kernel_launch(struct invocation *invocation);

/* completion.c: in place of the last two, for a call that has no launcher. Its outputs have no
 * tensors, and one whose shape nothing tells has a size of -1. */
void completion_write(const struct invocation *invocation, struct call *completed);
