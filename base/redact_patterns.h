/* The part of redaction that goes by a text's form alone. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define REDACTED_HOST "<host>"
#define REDACTED_USER "<user>"
#define REDACTED_PATH "<path>"
#define REDACTED_SECRET "<secret>"

/* In a pattern: where an absolute path may start, and a character of a name in it. */
#define PATH_START                                                                                 \
    "(?:(?<![A-Za-z0-9_./*<)\\]}~])(?<!<path>)(?<!<host>)(?!(?<=\\p{Han})/"                        \
    "\\P{Latin})|(?<=-[IL])|(?<=file://))"
#define PATH_CHARACTER "[^\\s/\\\\\"'`<>|:;,*()\\[\\]{}，。：；、（）“”]"

/* Takes valid UTF-8. */
void redact_by_patterns(GString *text);
/* Replaces each match. */
void redact_matches(GString *text, const GRegex *pattern, const char *replacement);
/* Whether a variable or a key of this name would hold a secret. */
bool redact_is_secret_name(const char *name);
