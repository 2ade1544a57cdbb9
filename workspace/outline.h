/* Just enough about a C++ file to tell which files make up an operator. The real source model
 * belongs to the checkers, and needs that answer first. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* A file's text with comments and `#if 0` blocks turned into blanks, so that lines keep their
 * numbers. Empty if it cannot be read. */
char *code_read(const char *path);
/* Just past the literal that starts at `quote`. */
const char *code_skip_literal(const char *quote);
/* Just past the bracket that closes the one at `open`; or the end of the text. */
const char *code_skip_brackets(const char *open);
/* Adds the identifiers from `start` to `end` to a list, but for members and library names. */
void code_free_names(const char *start, const char *end, GArray **names);
/* The first group of every match, as a list of strings. */
GArray *code_matches(const char *code, const char *pattern);
/* That of the first match, or NULL. */
const char *code_match(const char *code, const char *pattern);
/* The names in its #include lines, as written. */
GArray *code_includes(const char *code);

/* Lists of interned strings. */
struct outline {
    const char *path;
    GArray *functions; /* defined outside classes */
    GArray *entries;   /* kernels; "name*" if a macro pastes something to the name */
    GArray *includes;  /* as written */
    GHashTable *words; /* every identifier, those of launch stubs without "aclrtlaunch_" */
};

void outline_read(struct outline *outline, const char *root, const char *path);
bool outline_mentions(const struct outline *outline, const char *name); /* also a "name*" */
void outlines_free(GArray **outlines);
