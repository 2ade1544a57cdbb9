/* What a source reads of its project, kept in memory: the tree that an operator was built from may
 * hold another commit by the time that more of it has to be compiled. */
#pragma once

#include "simulator/driver/steps.h"

struct held_sources;

/* `unit` has its key. */
struct held_sources *held_sources_read(const struct unit *unit, GError **err);
void held_sources_free(struct held_sources *sources);

/* Of their names and contents. */
const char *held_sources_digest(const struct held_sources *sources);

enum mention { MENTION_ANYWHERE, MENTION_ENDING_A_WORD };

/* Whether `text` may stand in them, or in the defines. */
bool held_sources_mention(const struct held_sources *sources, const char *text, enum mention how);
/* Writes them below the empty `folder`, and returns the project root there. */
const char *held_sources_write(const struct held_sources *sources, const char *folder,
                               GError **err);
