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

/* Edits the host, and the kernel's own questions about its block. There are at most `waves` blocks
 * for each core, unless there were more before. False if that cannot be written. */
bool parts_write(struct parts *parts, int64_t waves);
/* The parts of a block as the code at `user` names them. False if it cannot. */
bool parts_sharers(struct parts *parts, const struct syntax *user, struct sharers *sharers);

/* How many parts that host code makes. */
int64_t parts_count(int64_t blocks, int64_t cores, int64_t waves);
