/* The project's git history, through libgit2. Only repository_apply touches the user's working
 * tree, and nothing touches the index, HEAD or the user's branches.
 *
 * Commits are interned hex ids. Paths are relative to the project root, also where the project is
 * a subfolder of its repository. */
#pragma once

#include "workspace/project.h"

struct repository;

/* A project outside git, or in a repository that libgit2 cannot use, gets a private repository
 * under .optim/. */
struct repository *repository_open(const struct project *project, GError **err);
void repository_free(struct repository *repository);
bool repository_is_private(const struct repository *repository);

struct snapshot {
    const char *commit;
    const char *tree; /* id of the project's tree: equal for equal sources */
    bool has_edits;   /* it is HEAD plus a commit of the working tree's edits */
};

/* The working tree as a commit: HEAD, plus one of uncommitted edits and untracked sources if there
 * are any. Reports, untracked cases files and build output never count as either. */
bool repository_snapshot(struct repository *repository, const struct op *op,
                         struct snapshot *snapshot, GError **err);

/* Makes the private folder `tree` hold exactly the project's files at `commit`. */
bool repository_checkout(struct repository *repository, const char *commit, const char *tree,
                         GError **err);

/* A commit on top of `parent` with whatever differs in `tree`, which is a checkout of `parent`. */
const char *repository_commit(struct repository *repository, const char *parent, const char *tree,
                              const char *message, GError **err);
/* The same commit under another message. */
const char *repository_reword(struct repository *repository, const char *commit,
                              const char *message, GError **err);

/* Creates or moves one of optim's branches. Refuses to move one that the user has checked out. */
bool repository_set_branch(struct repository *repository, const char *name, const char *commit,
                           GError **err);
/* The highest run number among the branches optim/<op>/<run>/..., or 0. */
int repository_last_run(struct repository *repository, const char *op_name);

/* The paths that differ between two commits (strings, sorted), and a unified diff; either may be
 * NULL. */
bool repository_diff(struct repository *repository, const char *from, const char *to,
                     GArray **paths, char **patch, GError **err);

/* Brings the change between two commits into the working tree, merged with edits made since, and
 * lists the files that it wrote: none if they hold the change already. If any file conflicts,
 * nothing is written and the error is STATUS_REJECTED. */
bool repository_apply(struct repository *repository, const char *from, const char *to,
                      GArray **written, GError **err);

/* Whether the working tree is seen to hold that change already. */
bool repository_holds(struct repository *repository, const char *from, const char *to);

/* As repository_apply, into the private folder `tree`, whose code the gate will judge, so edits may
 * adjoin. If
 * `*conflicts` (strings) gets any file, nothing is written. */
bool repository_pick(struct repository *repository, const char *from, const char *to,
                     const char *tree, GArray **conflicts, GError **err);

/* Makes `folder` a new repository, on the branch main, with its files as the first commit. */
bool repository_create(const char *folder, const char *message, GError **err);
