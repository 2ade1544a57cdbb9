/* Files over a wire, a frame at a time. A failure at either end leaves the wire in step. */
#pragma once

#include "card/link/wire.h"

/* Sends the file, or the one that a symbolic link leads to. transfer_settle says if it arrived. */
bool transfer_file(struct wire *wire, const char *path, const char *far_path, GError **err);
/* The same, but a symbolic link stays one, and a folder or a device is left out. */
bool transfer_entry(struct wire *wire, const char *path, const char *far_path, GError **err);
bool transfer_settle(struct wire *wire, GError **err);

/* `path` appears whole, or not at all. */
bool transfer_back(struct wire *wire, const char *far_path, const char *path, GError **err);
