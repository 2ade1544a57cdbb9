/* Input tensors at the card. Each content is sent once, and the longest unused make room. */
#pragma once

#include "base/tensor.h"
#include "card/link/link.h"

struct uploads {
    struct link *link;
    const char *folder; /* far */
    GArray *files;      /* the longest unused first */
};

/* The call as JSON, with far paths that hold until the next use. Equal contents have equal paths.
 */
cJSON *uploads_send(struct uploads *uploads, const struct call *call, GError **err);
/* The far files go with their folder. */
void uploads_clear(struct uploads *uploads);
