/* Happens-before between the blocks of one launch. */
#pragma once

#include "simulator/device/event.h"

/* The ways to GM, which a signal does not all wait for. */
enum lane {
    LANE_DIRECT, /* reads, and scalar stores that have reached GM */
    LANE_STORES, /* copies, which are done once their pipe has drained */
    LANE_CACHE,  /* scalar stores that wait in the data cache: nothing orders these */
};

enum { SEVERAL_BLOCKS = -1 };

/* When a block did something. Its accesses between two signals have the same tick. */
struct stamp {
    int block; /* or SEVERAL_BLOCKS, which have all ended */
    int seat;
    uint64_t tick;
    enum lane lane;
};

void order_begin_launch(int blocks);
void order_clear(void);
/* A block begins, resumes or ends. */
void order_follow(const struct event *event);

void order_signal(const struct event *event, bool stores_are_done);
void order_await(const struct event *event);
/* The running block has seen a flag that another set by hand. When exactly that was is not known,
 * so it comes after all that any block has done so far. */
void order_catch_up(void);

/* Of what the running block does now. */
struct stamp order_now(enum lane lane);
/* Whether it is certain to be over before what the running block does now. */
bool order_is_before(const struct stamp *stamp);
/* Whether it is so for every block, from now on. */
bool order_is_history(const struct stamp *stamp);
/* Whether its block has ended, and no signal or flag has told another of it. */
bool order_is_untold(const struct stamp *stamp);
