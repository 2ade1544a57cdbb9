/* Progress on stderr: one live line on a terminal, plain lines in a pipe. Safe on any thread. */
#pragma once

#include "base/text.h"

enum verbosity { VERBOSITY_QUIET, VERBOSITY_NORMAL, VERBOSITY_VERBOSE };

void progress_start(enum verbosity verbosity, enum language language);
/* Takes the live line away. Call it before anything else is printed. */
void progress_stop(void);

/* What is being done now. The next step replaces it. */
void progress_step(struct text text);
/* Takes the live line away until the next step: before a question, or before ssh may ask one. */
void progress_rest(void);
/* How far the step has come. Only a terminal shows it. */
void progress_count(size_t done, size_t total);
/* A line that stays. */
void progress_note(struct text text);
/* The same, under --verbose only. */
void progress_detail(struct text text);
