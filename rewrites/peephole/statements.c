/* The steps of each kind of statement and expression. */
#include "rewrites/peephole/builder.h"

#include "checkers/facts/ascendc.h"

static void walk_assignment(struct builder *builder, const struct syntax *node)
{
    const struct syntax *base = node->left;

    build_node(builder, node->right);
    build_node(builder, node->left);
    while (syntax_is(base, SYNTAX_INDEX, NULL))
        base = base->left;
    const struct variable *target =
        syntax_is(base, SYNTAX_CALL, NULL)
            ? NULL
            : course_variable(builder->course, build_here(builder, base));
    bool is_whole = target && base == node->left && g_str_equal(node->name, "=") &&
                    !(target->symbol && target->symbol->type.is_reference);

    /* "z = x + y" on tensors is a vector call. */
    if (syntax_is(node->right, SYNTAX_BINARY, NULL) &&
        syntax_type(node->left).kind == TYPE_LOCAL_TENSOR)
        build_step(builder, STEP_HIDDEN, node);
    if (!is_whole || !target->symbol)
        build_leak(builder, build_here(builder, node->right));
    build_setting(builder, STEP_SET, node, target,
                  build_here(builder, is_whole ? node->right : NULL));
}

static void walk_either(struct builder *builder, const struct syntax *one,
                        const struct syntax *other)
{
    struct step *start = builder->last;
    GSList *ends = NULL;

    build_node(builder, one);
    build_jump(builder, &ends);
    builder->last = start;
    build_node(builder, other);
    build_join(builder, ends);
}

static void walk_loop(struct builder *builder, const struct syntax *loop)
{
    const struct targets outer = builder->targets;
    GSList *breaks = NULL, *continues = NULL;

    build_node(builder, loop->kind == SYNTAX_RANGE_FOR ? loop->right : loop->init);
    if (!builder->loops)
        builder->loop_start = builder->course->steps->len;
    builder->loops += syntax_is_loop(loop);
    builder->targets.breaks = &breaks;
    builder->targets.continues = &continues;
    struct step *head = build_step(builder, STEP_JOIN, NULL);

    if (loop->kind != SYNTAX_DO) {
        build_node(builder, loop->kind == SYNTAX_RANGE_FOR ? loop->init : loop->condition);
        breaks = g_slist_prepend(breaks, builder->last);
    }
    build_node(builder, loop->body);
    build_join(builder, continues);
    build_node(builder, loop->kind == SYNTAX_DO ? loop->condition : loop->step);
    if (syntax_is_loop(loop))
        steps_link(builder->last, head);
    if (loop->kind != SYNTAX_DO)
        builder->last = NULL;
    builder->loops -= syntax_is_loop(loop);
    builder->targets = outer;
    build_join(builder, breaks);
}

static void walk_switch(struct builder *builder, const struct syntax *node)
{
    const struct targets outer = builder->targets;
    GSList *breaks = NULL;

    build_node(builder, node->condition);
    builder->targets.choice = builder->last;
    builder->targets.breaks = &breaks;
    build_jump(builder, &breaks);
    build_node(builder, node->body);
    builder->targets = outer;
    build_join(builder, breaks);
}

static void walk_return(struct builder *builder, const struct syntax *node)
{
    const struct frame *frame = builder->frame;

    build_node(builder, node->left);
    if (node->left && frame->call) {
        struct step *step = build_setting(
            builder, STEP_SET, node,
            course_variable(builder->course, (struct expression){frame->call, frame->caller}),
            build_here(builder, node->left));

        step->is_declaration = true;
        step->span_start = step->span_end = step->index;
    } else {
        build_leak(builder, build_here(builder, node->left));
    }
    build_jump(builder, builder->targets.returns);
}

static void walk_parts(struct builder *builder, const struct syntax *node)
{
    bool is_operator = node->kind == SYNTAX_BINARY || node->kind == SYNTAX_UNARY;
    bool hides_parts = node->kind == SYNTAX_LIST || syntax_is(node, SYNTAX_UNARY, "&") ||
                       (is_operator && syntax_type(node->left).kind == TYPE_LOCAL_TENSOR);

    for (size_t i = 0; i < node->children.count; i++) {
        build_node(builder, node->children.items[i]);
        if (hides_parts)
            build_leak(builder, build_here(builder, node->children.items[i]));
    }
}

static void walk_node(struct builder *builder, const struct syntax *node)
{
    if (node->kind == SYNTAX_UNKNOWN || node->kind == SYNTAX_LAMBDA) {
        build_step(builder, STEP_HIDDEN, node);
    } else if (node->kind == SYNTAX_IF) {
        build_node(builder, node->init);
        build_node(builder, node->condition);
        walk_either(builder, node->body, node->otherwise);
    } else if (node->kind == SYNTAX_CONDITIONAL) {
        build_node(builder, node->condition);
        walk_either(builder, node->left, node->right);
    } else if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "&& ||")) {
        build_node(builder, node->left);
        walk_either(builder, node->right, NULL);
    } else if (syntax_is_loop(node) || node->kind == SYNTAX_DO) {
        walk_loop(builder, node);
    } else if (node->kind == SYNTAX_SWITCH) {
        walk_switch(builder, node);
    } else if (node->kind == SYNTAX_LABEL) {
        build_join(builder, g_slist_prepend(NULL, builder->targets.choice));
    } else if (node->kind == SYNTAX_RETURN) {
        walk_return(builder, node);
    } else if (node->kind == SYNTAX_JUMP) {
        build_jump(builder, g_str_equal(node->name, "break")      ? builder->targets.breaks
                            : g_str_equal(node->name, "continue") ? builder->targets.continues
                                                                  : NULL);
    } else if (node->kind == SYNTAX_CALL) {
        build_call(builder, node);
    } else if (node->kind == SYNTAX_ASSIGN ||
               (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --"))) {
        walk_assignment(builder, node);
    } else if (node->kind == SYNTAX_VARIABLE && node->symbol) {
        build_node(builder, node->right);
        build_declaration(builder, node, build_here(builder, node->right));
    } else if (node->kind != SYNTAX_CLASS && node->kind != SYNTAX_TYPE) {
        walk_parts(builder, node);
    }
}

void build_node(struct builder *builder, const struct syntax *node)
{
    if (!node || !syntax_is_live(node) || builder->has_failed)
        return;
    guint scope = builder->in_scope->len;

    build_directives(builder, node->start);
    walk_node(builder, node);
    if (node->kind == SYNTAX_BLOCK || node->body)
        build_scope_end(builder, scope);
}
