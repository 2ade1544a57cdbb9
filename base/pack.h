/* Records as bytes: exact and quick, but only for the same build of the program to read.
 *
 * A string that is a path below `folder` is packed without that part, and is unpacked below
 * whichever folder is given then. `folder` may be NULL. */
#pragma once

#include "base/record.h"

void record_pack(const struct record_type *type, const void *record, const char *folder,
                 GByteArray *into);
/* Of all its fields. Interned. */
const char *record_digest(const struct record_type *type, const void *record, const char *folder);

/* What is left of packed bytes. */
struct unpacker {
    const guint8 *next;
    size_t left;
    const char *folder;
};
/* Overwrites `record`, which must own nothing. If the bytes run out it is left empty. */
bool record_unpack(const struct record_type *type, void *record, struct unpacker *from);
/* The next `size` bytes, or NULL if there are not so many. */
const void *unpack_bytes(struct unpacker *from, size_t size);
