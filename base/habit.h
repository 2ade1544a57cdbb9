/* Patterns in what a call did, which no single instruction shows. Only a review looks for them. */
#pragma once

#include "base/record.h"

#include <stdint.h>

/* Each comment says what `at` is, and what `other` is if the kind has one. */
enum habit_kind {
    /* In GM. */
    HABIT_UNALIGNED,  /* a copy whose bursts start inside a 512 B line */
    HABIT_READ_ONCE,  /* a load through L2 of input bytes that the call uses at no other time */
    HABIT_EVICTED,    /* a load of bytes that `other` had loaded, and that L2 has lost since */
    HABIT_CONTESTED,  /* a copy of lines that other cores copy at the same moment */
    HABIT_PARKED,     /* a load of bytes that `other` stored on the same core in this launch */
    HABIT_READ_AGAIN, /* a load of bytes that `other` loaded on the same core in this launch */
    HABIT_REPLACED,   /* a store over bytes that `other` stored, and the same core loaded back */

    /* In UB. */
    HABIT_RELOAD,        /* a load or a fill of what that place in UB still held */
    HABIT_PURE_MOVE,     /* a copy within UB of all that `other` loaded, which is only stored */
    HABIT_BANK_CONFLICT, /* a vector call whose operands share banks */
    HABIT_HELD,          /* a FreeTensor well after `other`, the buffer's last use */
    HABIT_COVERED,       /* a PIPE_ALL barrier that alone orders `other`, on `to`, after `from` */
};

/* How often one source line showed one habit, over all cores and launches. */
struct habit {
    enum habit_kind kind;
    struct location at;
    struct location other;
    int from, to; /* enum pipe */
    int64_t calls;
    int64_t bytes; /* of those calls, the part that the habit is about */
};
extern const struct record_type habit_type;
