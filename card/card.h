/* A card that has been found, agreed to and reached. */
#pragma once

#include "card/facts.h"
#include "card/link/link.h"

struct card {
    const struct config *config; /* borrowed */
    enum language language;
    struct route *route;
    struct place place;
    struct link *link;
    struct card_facts facts;
    const char *cann_search;  /* if CANN's version is unknown: its layout, and where optim looked */
    const char *build_cann;   /* the toolkit that /etc/Ascend names, if it is not the one in use */
    const char *smi_soc;      /* the chip as npu-smi names it, if it does */
    const char *out_of_order; /* why, once it has failed a health check; else NULL */
};

/* Whether one is configured, or this machine shows signs of one. It starts no process. */
bool card_is_offered(const struct npu_settings *settings);

void card_close(struct card *card); /* takes NULL */

/* What was being run when the environment failed. Any part may be NULL, for unknown. */
struct attempt_note {
    const char *demo;   /* the code */
    const char *shapes; /* of its inputs, and of its outputs where they are known */
};

/* Fails with STATUS_ENVIRONMENT and the whole failure report: versions, code, shapes and cause. */
bool card_fail(const struct card *card, struct attempt_note note, const char *cause, GError **err);
