/* Fills device memory from an argument's file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Gives the allocation at `base`, which is GM_UNFILLED, the file's bytes. A large file that is not
 * meant to be written is mapped and not copied; stores still never reach it. */
bool input_file_load(void *base, const char *path, bool is_writable, GError **err);

/* How many of the first bytes of such an allocation are certain to be as they were loaded, by
 * whatever means a store was made. The rest have to be compared. */
size_t input_file_untouched(const void *base);

/* Lets go of the mapped pages that it can, until they are next read. Changing the allocation's
 * protection would otherwise take a pass over them each time. */
void input_file_drop_pages(void *base);
