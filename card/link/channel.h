/* Bytes to and from a child that may stop reading, fall silent or die at any moment. */
#pragma once

#include "base/process.h"

/* The longest that a child may be silent when it owes an answer. */
#define CHANNEL_PATIENCE_S 300.0

struct channel {
    struct worker worker;
    GString *unsent;             /* append to it */
    struct process_result heard; /* take from the front of `out`; the ending is set by hang-up */
    bool out_has_ended;
    bool errors_have_ended;
    gint64 last_moved; /* when a byte last went either way */
};

/* Clear the channel either way. */
bool channel_open(struct channel *channel, const char *const *argv, enum child_kind kind,
                  GError **err);
/* Moves what is ready, waiting a moment if nothing is. False once the child's output has ended. */
bool channel_move(struct channel *channel);
/* As channel_move, but also false at an interrupt, and at too long a silence: `heard.timed_out`. */
bool channel_wait(struct channel *channel);
/* Waits for `mark`, and drops it with all that came before. */
bool channel_skip_to(struct channel *channel, const char *mark);
/* Ends the child's input, gives it `grace_s` to go, and then ends it. What it said is kept. */
void channel_hang_up(struct channel *channel, double grace_s);
/* The last lines of its errors, or else how it ended. Interned. */
const char *channel_last_words(const struct channel *channel);
void channel_clear(struct channel *channel);

/* A word that no login script prints. Interned. */
const char *channel_new_mark(void);
