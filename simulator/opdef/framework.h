/* What CANN does around a msopgen operator's kernel: it checks a call against the OpDef, infers the
 * outputs, has the host tile, and allocates. All of it runs in the runner, once the host library is
 * loaded. */
#pragma once

#include "base/outcome.h"
#include "simulator/include/optim/host/binding.h"
#include "simulator/opdef/description.h"

/* Overwrites `description`. Bad input if the library registers no such type, or no tiling. */
bool framework_describe(const char *type, struct op_description *description, GError **err);
/* Where the operator's OP_ADD stands. */
struct optim_site framework_site(const char *type);

/* One launch, as the tiling function set it up. */
struct tiled_launch {
    int combination; /* its index in the ports' lists */
    uint64_t tiling_key;
    uint32_t block_dim;
    /* void *, in GM: the inputs (NULL for one left out, a descriptor for a list), the outputs, room
     * for their shapes if the kernel computes any, the workspace, and the tiling data. */
    GArray *arguments;
    void *workspace; /* the user's part, which is what CANN hands a kernel; never NULL */
    size_t tiling_bytes;
};

/* Runs the kernel. Whatever goes wrong is in the machine's faults, or stops its call. */
typedef void (*kernel_launcher)(const struct tiled_launch *launch, void *context);

struct framework_call {
    const char *type;
    const struct optim_argument *arguments; /* a list: the inputs, then the attributes */
    const GArray *outputs;                  /* struct output_form */
    kernel_launcher launcher;
    void *context;
};

/* Appends the outputs to `*returned` (struct optim_argument, whose tensors the caller releases). A
 * call that fits no combination, or that the host fails, becomes CALL_REFUSED. */
void framework_call(const struct framework_call *call, GArray **returned, struct outcome *outcome);

/* Goes as far as the outputs' shapes and types, and needs no launcher. It writes into `completed`,
 * a copy of the call, what an aclnn caller has to state: see program_complete. False if the call
 * ends before that, as its outcome then says. */
bool framework_complete(const struct framework_call *call, struct call *completed,
                        struct outcome *outcome);
