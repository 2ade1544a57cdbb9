/* One connection through the system's ssh, which all later commands share. */
#pragma once

#include "base/scratch.h"
#include "card/link/channel.h"
#include "workspace/config.h"

struct ssh {
    const char *destination;
    struct scratch scratch; /* holds the connection's socket */
    struct channel master;
    /* Strings, then NULL: runs a far bash that reads its script from standard input. It fails once
     * the connection has gone, and never makes another. */
    GArray *command;
};

/* On the main thread. Close it either way. */
bool ssh_open(struct ssh *ssh, const struct npu_settings *settings, GError **err);
void ssh_close(struct ssh *ssh);

/* Whether a command that ended like this was ended by ssh, and not by the far side. */
bool ssh_gave_up(const struct process_result *result);
