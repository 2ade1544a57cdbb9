#include "rewrites/retile/inner.h"

static bool is_clamped(const struct stream_shape *shape, const struct syntax *length)
{
    return shape->clamp && origin_of(length) == shape->clamp;
}

/* "for (j = 0; j < tile; j++)" */
static bool walks_the_tile(struct stream_shape *shape, const struct syntax *loop,
                           struct counted_loop *counted)
{
    return loop != shape->loop && flow_counted_loop(loop, counted) && !counted->step &&
           !counted->is_inclusive && constant_of(counted->first) == 0 &&
           (is_clamped(shape, counted->limit) || stream_is_tile(shape, counted->limit));
}

static bool only_indexes(const struct syntax *loop, const struct symbol *counter)
{
    for (size_t i = 0; i < counter->uses.count; i++) {
        const struct syntax *use = counter->uses.items[i];
        struct element_access access;
        if (!syntax_contains(loop, use))
            return false;
        if (syntax_contains(loop->body, use) &&
            !(element_access_of(use->parent, &access) && access.index == use && !access.is_global))
            return false;
    }
    return true;
}

bool inner_loop_fits(struct stream_shape *shape, const struct syntax *loop)
{
    struct counted_loop counted;
    if (!syntax_repeating_loop(loop))
        return false;
    if (!walks_the_tile(shape, loop, &counted))
        return loop->condition && !stream_changes(shape, loop->condition);
    /* A vector call in it would run as often as the tile is long. */
    g_autoptr(GPtrArray) calls = syntax_calls(loop->body, NULL, true);
    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        if (!call->symbol && syntax_type(syntax_argument(call, 0)).kind == TYPE_LOCAL_TENSOR)
            return false;
    }
    EACH_NODE (node, loop->body) {
        if (node->kind == SYNTAX_RETURN)
            return false;
    }
    if (!is_clamped(shape, counted.limit))
        g_ptr_array_add(shape->lengths, (void *)counted.limit);
    return only_indexes(loop, counted.counter);
}

bool local_access_fits(struct stream_shape *shape, const struct element_access *access)
{
    struct counted_loop counted;
    const struct syntax *loop = syntax_enclosing_loop(access->node);
    while (loop && !walks_the_tile(shape, loop, &counted))
        loop = syntax_enclosing_loop(loop);
    return loop && access->index->symbol == counted.counter &&
           !(access->is_write && stream_changes(shape, stored_value(access)));
}

bool update_is_private(struct stream_shape *shape, const struct syntax *update)
{
    const struct symbol *variable = update->left->kind == SYNTAX_NAME ? update->left->symbol : NULL;
    if (!variable || variable->kind > SYMBOL_PARAMETER || variable->type.is_reference ||
        variable->type.is_pointer ||
        (variable->kind == SYMBOL_LOCAL &&
         g_str_has_prefix(syntax_text(variable->declaration->parent), "static")))
        return false;
    for (const struct syntax *loop = syntax_enclosing_loop(update); loop;
         loop = syntax_enclosing_loop(loop)) {
        struct counted_loop counted;
        if ((loop == shape->loop || walks_the_tile(shape, loop, &counted)) &&
            !syntax_contains(loop->body, variable->declaration) &&
            !(update == loop->step && loop != shape->loop))
            return false;
    }
    /* What is set anew could be taken for the tile, the offset or the turn. */
    return !stream_changes(shape, update->left) && !stream_changes(shape, update->right);
}
