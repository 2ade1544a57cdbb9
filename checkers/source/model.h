/* The source model: an operator's host and kernel files, read the way that checkers and rewrites
 * both need them. It never changes once loaded, so any number of threads may read it.
 *
 *     token.h    files and tokens            flow.h   where values come from, host to kernel
 *     syntax.h   the tree, and walking it    edit.h   changes that keep the rest of a file
 *     symbol.h   names, types, definitions */
#pragma once

#include "base/recipe.h"
#include "base/text.h"
#include "checkers/source/symbol.h"

struct source_model;

/* Reads the recipe's sources and headers below `root`. Fails only if a file cannot be read: code
 * that it does not understand is passed over. */
struct source_model *source_model_load(const char *root, const struct recipe *recipe, GError **err);

struct source_text {
    const char *path;
    const char *text;
    bool is_host, is_kernel;
};
/* The same from texts in memory, which it copies. */
struct source_model *source_model_parse(const struct source_text *texts, size_t count);

void source_model_free(struct source_model *model);
typedef struct source_model SourceModel; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceModel, source_model_free)

/* Host sources, host headers, kernel sources, kernel headers; each file once. */
size_t source_file_count(const struct source_model *model);
const struct source_file *source_file_at(const struct source_model *model, size_t index);

/* Every live node (see syntax_is_live) of a kind, by file and then in source order. */
struct syntax_list source_nodes(const struct source_model *model, enum syntax_kind kind);
/* Every live call of a function, method or framework macro with that unqualified name, likewise. */
struct syntax_list source_calls(const struct source_model *model, const char *name);
/* The call named `name` that covers a line of the evidence, or NULL. */
const struct syntax *source_call_at(const struct source_model *model, struct location at,
                                    const char *name);

/* The same as syntax_is_live for a byte of a file; false too where an #if leaves it out. */
bool source_is_live(const struct source_file *file, size_t offset);

struct source_gap {
    struct location at;
    bool is_kernel;
    struct text why; /* a clause, without a full stop */
};
/* Live code that could not be read (struct source_gap; may be NULL). */
const GArray *source_gaps(const struct source_model *model);
/* What shows that the whole operator is written for another chip; `at.file` is NULL if nothing. */
struct source_gap source_other_chip(const struct source_model *model);

enum launch_style {
    LAUNCH_EXEC_KERNEL_CMD, /* EXEC_KERNEL_CMD(entry, blockDim, arguments...) */
    LAUNCH_ACLRT,           /* ACLRT_LAUNCH_KERNEL(entry)(blockDim, stream, arguments...) */
    LAUNCH_CHEVRONS,        /* entry<<<blockDim, ...>>>(arguments...) */
    LAUNCH_SET_BLOCK_DIM,   /* context->SetBlockDim(blockDim) in a tiling function */
};

/* Each argument is a DEFINITION_ARGUMENT of the entry's parameter. */
struct launch {
    enum launch_style style;
    const struct syntax *call;
    const struct syntax *block_dim;
    const struct symbol *entry;   /* NULL if it is not in the model, or could be one of several */
    struct syntax_list arguments; /* for the entry's parameters, in order; none for SetBlockDim */
};

const GArray *source_launches(const struct source_model *model); /* struct launch; may be NULL */
