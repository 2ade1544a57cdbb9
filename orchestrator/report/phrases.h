/* How reports say figures, places and short lists. */
#pragma once

#include "orchestrator/record/times.h"

/* "11.8x", "1.23x"; "-" for NaN. */
const char *say_ratio(double ratio);
/* "12.34"; "-" for NaN. */
const char *say_time(double time_us);
/* The same, but "not tested" for NaN. */
struct text say_tested_time(double time_us);
/* "42%" for 0.42, and "1.5 KiB"; "-" for NaN. */
const char *say_share(double share);
const char *say_bytes(double bytes);
/* "file:line", as far as it is known. */
const char *say_location(struct location at);
/* `text`, after its place if it has one. */
struct text say_at(struct location at, struct text text);
/* "unknown" for NULL. */
struct text say_known(const char *fact);
/* A word for a shell. */
const char *say_argument(const char *word);

/* Every time is one of these. */
struct text say_clock(const struct backend_facts *backend);
struct text say_chip(const struct backend_facts *backend);
struct text say_caption(const struct backend_facts *backend); /* of a table of such times */
/* The entry `prefix`.`name` of the catalogue. */
struct text say_named(const char *prefix, const char *name);
/* Sentences one after another, and the parts of a list. */
struct text say_then(struct text first, struct text second);
struct text say_and(struct text first, struct text second);
/* "Label: text" */
struct text say_labelled(const char *key, struct text text);
/* Of the case at that position in the round. */
struct text say_regression(const struct run *run, const struct round *round, int position);
/* `text`, which tells of the simulator's evidence: labelled so in a measured run. */
struct text say_simulated(const struct run *run, struct text text);
/* "kept", or "reverted: no gain". */
struct text say_decision(const struct run *run, const struct round *round);
