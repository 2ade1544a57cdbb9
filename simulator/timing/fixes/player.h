/* Plays a call's steps as if its source had been changed as a scenario says. */
#pragma once

#include "base/scenario.h"
#include "simulator/device/core.h"
#include "simulator/replay/replay.h"

/* What one site has done in one block. */
struct site_past {
    int64_t calls;            /* before the step at hand */
    double credit;            /* see player_takes */
    int64_t copies;           /* those of the block when it last ran, plus 1 */
    bool began_tile;          /* its present run of instructions is its first since a copy */
    double freed[PIPE_COUNT]; /* when each pipe let go of the place that it last wrote */
};

struct block_past {
    GArray *sites;  /* struct site_past, by number */
    int64_t copies; /* to or from GM */
    int64_t turns;  /* the most that one site has made */
    int last_site;  /* of the latest instruction, */
    int run;        /* and how many in a row it has made */
    double owed;    /* the scalar unit may not touch UB before then */
};

struct player {
    const struct scenario *scenario;
    const struct chip *chip;
    struct replay *replay;
    struct replay *first_calls; /* only for SCENARIO_CORES */
    GArray *shares;             /* double, by the site's number; NaN if it is not named */
    struct block_past seats[SEAT_LIMIT];
    int seat;
    bool is_in_block;
    bool drops_queue_flags;
    uint64_t bypassed_bytes; /* that no longer go through L2 */
};
void player_clear(struct player *player);

/* Comes before each step is played. */
void player_follow(struct player *player, const struct step *step);

/* Whether the scenario is about the step's line. */
bool player_names(struct player *player, const struct step *step);
/* The share of a line that it is about. */
double player_share(struct player *player, const struct step *step);

/* These two are for the running block. Steps without a site count as one more site. */
struct block_past *player_block(struct player *player);
struct site_past *player_site(struct player *player, const struct step *step);
/* True for that share of a site's steps, evenly spread from the first on. */
bool player_takes(struct player *player, const struct step *step, double share);

bool step_is_instruction(const struct step *step);
/* It may hold something up, and is no work. */
bool step_is_wait(const struct step *step);
/* Scalar accesses, with the arithmetic between them. */
bool step_is_element_work(const struct step *step);

void player_play(struct player *player, const struct step *step);
void player_skip(struct player *player, const struct step *step);
