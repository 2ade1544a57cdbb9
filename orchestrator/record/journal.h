/* Run records on disk: .optim/runs/<op>/<run>/run.json, replaced atomically before each step. */
#pragma once

#include "orchestrator/record/run.h"

/* The highest number of the operator's recorded runs, or 0. */
int journal_last(const struct session *session);

/* Overwrites `run`. 0 is the last one. A missing or newer record is bad input. */
bool journal_load(const struct session *session, int number, struct run *run, GError **err);
bool journal_save(const struct session *session, const struct run *run, GError **err);
/* The absolute path of a file in a run's folder. */
const char *journal_file(const struct session *session, int number, const char *name);
