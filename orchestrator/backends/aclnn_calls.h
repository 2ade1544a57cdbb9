/* Calls of a msopgen operator, made fit for its aclnn interface, whose caller allocates the
 * outputs.
 *
 * What a call leaves open is settled by the operator's own host code, on the simulator, so that a
 * card gives the same list of results. Where that code does not run there, the case or the
 * reference has to give the shapes, and the OpDef's source the dtypes. A shape is never guessed: on
 * a card, nothing would notice a kernel that writes past it. */
#pragma once

#include "orchestrator/backends/backend.h"

struct aclnn_host {
    const struct schema *schema;
    const struct chip *chip;
    double timeout_s;
    struct program *program; /* NULL if the simulator cannot build it */
    const char *obstacle;    /* why not */
};

/* Builds the host side of a build of the client's operator. Only an interrupt is an error. */
bool aclnn_host_open(struct aclnn_host *host, struct backend_client client, const struct chip *chip,
                     const struct build_request *request, GError **err);
void aclnn_host_close(struct aclnn_host *host);

typedef struct aclnn_calls {
    const struct aclnn_host *host;
    const struct call *given; /* borrowed */
    size_t count;
    struct call *calls;       /* completed, as far as they can be; the card refuses the others */
    struct outcome *findings; /* of the host code; CALL_REFUSED for those others, with the reason */
} AclnnCalls;

/* Clear `calls` either way. */
bool aclnn_calls_complete(struct aclnn_calls *calls, const struct aclnn_host *host,
                          const struct call *given, size_t count, GError **err);
void aclnn_calls_clear(struct aclnn_calls *calls);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AclnnCalls, aclnn_calls_clear)

/* Makes the card's outcomes read as the simulator's: a refusal gets its reason, and an optional
 * output that is neither expected nor written becomes None. */
bool aclnn_calls_conclude(const struct aclnn_calls *calls, uint8_t poison, struct outcome *outcomes,
                          GError **err);
