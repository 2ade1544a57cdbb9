/* Finding key words in a design document, which is valid UTF-8. */
#pragma once

#include <glib.h>

/* The pattern, which ignores case, compiled once for the process. */
const GRegex *design_pattern(const char *pattern);
/* The first group of the first match, else the whole match; or NULL, also for no text. Interned. */
const char *design_find(const char *pattern, const char *text);
/* A line without bold marks and backquotes. A lone star is a multiplication. The caller frees it.
 */
char *design_plain(const char *line);
