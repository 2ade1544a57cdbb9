/* A set of edits that cleans up after itself: a variable, member, parameter or constant that loses
 * its last reader is removed too, and so on with whatever only it read.
 *
 * As with edit.h, nothing fails on the spot, and "\t" is one level of indentation. */
#pragma once

#include "checkers/facts/values.h"
#include "checkers/source/edit.h"

struct patch;

struct patch *patch_new(const struct source_model *model);
void patch_free(struct patch *patch);
typedef struct patch Patch; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patch, patch_free)

/* For edits that neither take away a reader nor stand next to one. */
struct edits *patch_edits(struct patch *patch);

/* The text of an operand, for use in new code: what it reads stays alive. */
const char *patch_quote(struct patch *patch, const struct syntax *node);
/* Keeps a symbol that new code names. */
void patch_keep(struct patch *patch, const struct symbol *symbol);

void patch_replace(struct patch *patch, const struct syntax *node, const char *text);
void patch_delete(struct patch *patch, const struct syntax *statement);
/* Removes a SYNTAX_VARIABLE of any type from its declaration. False if it cannot go. */
bool patch_remove_variable(struct patch *patch, const struct syntax *variable);
/* If the statement is deleted, the lines take its place. */
void patch_insert_before(struct patch *patch, const struct syntax *statement, const char *lines);
void patch_insert_after(struct patch *patch, const struct syntax *statement, const char *lines);
/* Defines a constant at file or namespace level, in time for `user`. Returns its name, which is
 * `words` ("tile length") in the file's style. */
const char *patch_add_constant(struct patch *patch, const struct syntax *user, const char *words,
                               int64_t value, const char *comment);

/* From now on, local tensors and TBufs that lose their last use go too, with their InitBuffer. */
void patch_prune_tensors(struct patch *patch);
/* Removes what has lost its readers so far. */
void patch_prune(struct patch *patch);
/* Is the node, or one around it, replaced or deleted? */
bool patch_removes(const struct patch *patch, const struct syntax *node);

/* Prunes, and appends the changed files (struct file_change). False if an edit cannot be made. */
bool patch_finish(struct patch *patch, GArray **changes);
