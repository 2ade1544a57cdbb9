/* Launches every block of a kernel several times over. Each part sees the index and the count of
 * blocks that it saw before, and the host tells it how many parts there are. */
#pragma once

#include "rewrites/cores/count.h"
#include "rewrites/spread/share.h"

struct parts {
    struct patch *patch;
    const struct outline *outline;
    const struct core_count *count;
    const char *name;            /* of the number of parts, on the host and as an argument */
    const struct symbol *holder; /* the class that has been given a member for it, or NULL */
    const char *member;          /* as its methods write it */
};

enum cut {
    CUT_FOR_CORES = 1, /* no more blocks than cores, unless there were more before */
    CUT_FOR_WAVES,     /* then finer, until the waves of blocks are nine tenths full (rule 1.3) */
};

/* Edits the host, and the kernel's own questions about its block. False if it cannot. */
bool parts_write(struct parts *parts, enum cut cut);
/* The parts of a block as the code at `user` names them. False if it cannot. */
bool parts_sharers(struct parts *parts, const struct syntax *user, struct sharers *sharers);

/* How many parts that host code makes. */
int64_t parts_count(int64_t blocks, int64_t cores, enum cut cut);
