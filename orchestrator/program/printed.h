/* Reading what a program or a script has printed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The first line that reports a failure, or NULL. Many a check prints its verdict and exits with 0
 * either way. */
const char *printed_complaint(const GString *printed);
/* Whether it tells of a missing file or argument, so that it cannot have compared anything. */
bool printed_lacks_input(const GString *printed);
const char *printed_last_line(const GString *printed);
/* Its last `most` lines as valid UTF-8, after a line of dots if there were more. */
char *printed_tail(const GString *printed, int most);
