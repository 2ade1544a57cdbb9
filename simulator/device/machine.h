/* The simulated chip, as the runner and the host library use it. There is one per process. */
#pragma once

#include "base/chip.h"
#include "base/outcome.h"
#include "base/scenario.h"
#include "simulator/include/optim/site.h"

struct machine_settings {
    const struct chip *chip;
    struct timing_request timing;
    bool has_data;  /* although it is for time alone */
    uint8_t poison; /* fills fresh GM and UB */
    bool auto_sync_off;
    int64_t instruction_limit;      /* 0 for INSTRUCTION_LIMIT */
    void (*on_launch)(bool begins); /* called as each launch begins and ends; may be NULL */
    void (*on_data_needed)(void);   /* gives up a hollow call, and does not return */
};

/* Starts one call of an operator: no faults, no time, a cold L2. */
void machine_begin(const struct machine_settings *settings);
/* Ends it, and fills in the outcome's faults and evidence. If a fault or an unsupported call
 * stopped it, also its status, message and location. Safe after a signal cut a launch short. */
void machine_end(struct outcome *outcome);

const struct machine_settings *machine_settings(void);
/* The last API call that a kernel made, or its entry; no file outside a launch. For a crash. */
struct optim_site machine_last_site(void);
/* The block that is running, or -1. */
int machine_block(void);
/* Whether a crash at `address` is the overflow of a stack that a waiting block was given. */
bool machine_is_stack_guard(const void *address);

/* Marks the call as CALL_UNSUPPORTED. Inside a launch it does not return. */
void machine_unsupported(struct optim_site site, const char *what);
