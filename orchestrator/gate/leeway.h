/* How the baseline answers to each size of a case: whether it takes another, and how its UB grows.
 */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

struct domain;

/* A size that the baseline's buffers grow with. */
struct growth {
    guint axis;          /* of the tied axes of the parent */
    GArray *sizes;       /* int64_t: of all those axes, where it was measured */
    int64_t ub_bytes[2]; /* there, and with this axis doubled */
};

struct leeway {
    guint parent;    /* the typical case that was asked about: the one with the widest dtype */
    GArray *rigid;   /* int64_t: sizes that it takes neither halved nor doubled */
    GArray *growths; /* struct growth */
    bool is_known;
};

/* Fills the domain's leeway, unless it is known. `blank` is an empty set with the calls' limits. */
bool leeway_probe(const struct session *session, const struct build *baseline,
                  struct sample_set blank, struct domain *domain, GError **err);
void leeway_clear(struct leeway *leeway);
