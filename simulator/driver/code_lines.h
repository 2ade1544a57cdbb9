/* Turns the code addresses in an outcome (protocol.h) into the user's files and lines. */
#pragma once

#include "base/outcome.h"
#include "base/scenario.h"

/* The addresses that have been looked up so far. Safe on any thread. */
struct code_lines;

struct code_lines *code_lines_new(void);
void code_lines_free(struct code_lines *lines);

/* Leaves no address in `outcome`, and merges the faults and sites that then share a line. An
 * address outside the user's code becomes an unknown location. */
bool code_lines_resolve(struct code_lines *lines, struct outcome *outcome, GError **err);

/* The way back: adds to the scenario's lines each other name under which a site on one of
 * them has come from the runner so far, with the same share. */
void code_lines_add_spellings(struct code_lines *lines, struct scenario *scenario);
