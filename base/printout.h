/* What a program printed, made fit to be searched, and to be quoted in a message. */
#pragma once

/* Valid UTF-8 without colours, which scripts print even into a pipe, and without carriage returns.
 */
char *printout_plain(const char *text);

/* The rest are interned. */

/* A line of valid UTF-8, cut short with dots if it is too long to read. */
const char *printout_shorten(const char *line);

/* The last `count` lines that are not blank, plain and shortened; "" if there are none. */
const char *printout_tail(const char *text, int count);
enum { PRINTOUT_LINES = 15 }; /* enough to say why a program failed */

/* "<ending>. Its last lines: ...", or that it printed nothing. */
const char *printout_after(const char *ending, const char *text);
