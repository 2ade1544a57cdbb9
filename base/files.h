/* Files and folders. Failures are STATUS_ENVIRONMENT, except where a comment says otherwise. */
#pragma once

#include "base/error.h"

#define FILE_SIZE_LIMIT ((size_t)64 << 20)

const char *path_join(const char *folder, const char *name); /* interned; absolute `name` wins */
const char *path_parent(const char *path);                   /* interned */
/* `path` from `folder` ("." for the folder itself), or NULL if it is outside. Both absolute. */
const char *path_below(const char *folder, const char *path);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);

/* A whole file, with a NUL after its last byte. One that cannot be read, is not a regular file or
 * is above FILE_SIZE_LIMIT is STATUS_BAD_INPUT. */
GBytes *file_read(const char *path, GError **err);
/* Replaces the file atomically, creating its folders. An existing file keeps its mode. */
bool file_write(const char *path, const void *data, size_t size, GError **err);
bool file_write_text(const char *path, const char *text, GError **err);

bool folder_create(const char *path, GError **err);
/* Names in a folder, sorted, as interned strings; empty if it cannot be read. */
GArray *folder_list(const char *path);
/* Paths of the files below a folder, relative to it, sorted. Links to folders are not followed. */
GArray *folder_walk(const char *path);
/* Removes a file or a whole tree, as far as it can. Links are removed, never followed. */
void path_remove(const char *path);
/* A new private folder under TMPDIR, which the caller removes. */
const char *folder_temporary(GError **err);

/* Changes whenever the file is written or replaced; NULL if there is none. Interned. */
const char *file_stamp(const char *path);
const char *digest_bytes(const void *data, size_t size); /* SHA-256 in hex, interned */
