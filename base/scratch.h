/* A private folder under TMPDIR that does not outlive its process for long, even after a kill. */
#pragma once

#include "base/error.h"

struct scratch {
    const char *path;
    int lock;
};

/* Also removes this user's scratch folders whose processes are gone. */
bool scratch_open(struct scratch *scratch, GError **err);
/* Removes something in a scratch folder, while the caller goes on. Any thread. */
void scratch_discard(const char *path);
/* Removes the folder, if it was opened. */
void scratch_close(struct scratch *scratch);
