/* A Python at a site, plain or in a conda environment, and whether it can measure on a card. */
#pragma once

#include "card/card.h"
#include "card/survey/site.h"

enum acquaintance { ENVIRONMENT_LISTED, ENVIRONMENT_LOOKED_AT, ENVIRONMENT_TRIED };

struct environment {
    struct site *site;
    struct place place;
    struct card_facts facts; /* its `soc` and `device` are set by a trial */
    const char *smi_soc;     /* that device, as npu-smi names it */
    enum acquaintance acquaintance;
    bool has_torch, has_torch_npu;
    struct text problem; /* why it cannot measure, as far as that is known yet */
};

/* Reads versions from the packages' files, and imports nothing. */
bool environment_look(struct environment *environment, GError **err);
/* Imports torch_npu and chooses a device, unless a problem is known. Each does its work once, and
 * what is wrong with the environment is no error. */
bool environment_try(struct environment *environment, GError **err);

bool environment_is_promising(const struct environment *environment);
/* The toolkit that /etc/Ascend names, if it is not this environment's; else NULL. */
const char *environment_other_cann(const struct environment *environment);
/* What may spoil a measurement in one that has been tried (struct text). */
GArray *environment_warnings(const struct environment *environment);
