/* Facts about a run: its sites, buffers and habits. Lists are the caller's; NULL is empty. */
#pragma once

#include "checkers/subject.h"

#include <math.h>

/* Sorts a list of struct site_stats, and returns it. */
GArray *sites_busiest_first(GArray *sites);
/* Copies of the sites of one kind that ran, in that order. */
GArray *sites_of_kind(const struct evidence *evidence, enum site_kind kind);
/* The site of that kind on a line, or NULL. */
const struct site_stats *site_at(const struct evidence *evidence, struct location at,
                                 enum site_kind kind);
/* The sum of their `busy_us`. */
double sites_busy_us(const GArray *sites);
double site_mean_bytes(const struct site_stats *site);

/* Adds to a scenario's `lines` (struct location). False if it was there already. */
bool lines_add(GArray **lines, struct location at);
/* The line of each site, once. */
GArray *site_lines(const GArray *sites);

/* Copies of the habits of one kind (struct habit), that with the most bytes first. */
GArray *habits_of_kind(const struct evidence *evidence, enum habit_kind kind);

bool site_is_gm_copy(const struct site_stats *site);
/* The GM copy that moves the most bytes, or NULL. */
const struct site_stats *heaviest_copy(const struct evidence *evidence);
/* A total over the cores, for one busy core. */
double per_core(const struct evidence *evidence, int64_t total);
/* How many tiles a core works through. */
double tile_turns(const struct evidence *evidence);
/* Does a good part of the traffic pass through it, tile after tile? Not so a resident parameter,
 * which is loaded seldom, nor scratch, which never meets GM. */
bool buffer_streams(const struct evidence *evidence, const struct buffer_stats *buffer);
/* How many times over the buffers would fit the UB. */
double ub_headroom(const struct chip *chip, const struct evidence *evidence);
