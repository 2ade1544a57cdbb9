/* A three-way merge that, unlike git's, lets two edits stand on neighbouring lines. */
#pragma once

#include <glib.h>

/* NULL if both change one line, or add lines at one place. */
GString *line_merge(const GString *base, const GString *ours, const GString *theirs);
