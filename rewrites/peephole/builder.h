/* What course.c and statements.c share while they build a course. */
#pragma once

#include "rewrites/peephole/course.h"

/* Where jumps lead. */
struct targets {
    struct step *choice; /* the switch that labels belong to */
    GSList **breaks, **continues, **returns;
};

struct builder {
    struct course *course;
    GHashTable *functions; /* a name to its live functions with a body */
    GHashTable *opened;    /* calls and functions */
    GPtrArray *in_scope;   /* steps that declare */
    struct step *last;     /* NULL where control cannot come */
    const struct frame *frame;
    struct targets targets;
    size_t read_to; /* the offset up to which the frame's directives have been looked at */
    int loops, depth;
    guint loop_start; /* of the outermost */
    bool has_failed;
};

/* Each adds steps after the last. `node` may be NULL. */
void build_node(struct builder *builder, const struct syntax *node);
void build_call(struct builder *builder, const struct syntax *call);
struct step *build_step(struct builder *builder, enum step_kind kind, const struct syntax *node);
struct step *build_setting(struct builder *builder, enum step_kind kind, const struct syntax *node,
                           const struct variable *target, struct expression value);
void build_declaration(struct builder *builder, const struct syntax *node, struct expression value);
/* Control also comes here from `others`, which it frees. */
void build_join(struct builder *builder, GSList *others);
/* Any branch of an #if may be left out or give way to another, so each directive hides a step. */
void build_directives(struct builder *builder, size_t offset);

/* Control goes on where the list is joined. Without a list, the course fails. */
void build_jump(struct builder *builder, GSList **to);
/* Ends the declarations in `in_scope` from that one on. */
void build_scope_end(struct builder *builder, guint from);
void build_leak(struct builder *builder, struct expression value);
struct expression build_here(const struct builder *builder, const struct syntax *node);
/* `from` may be NULL. */
void steps_link(struct step *from, struct step *to);
