#include "rewrites/cores/shares.h"

#include "base/text.h"
#include "rewrites/cores/raise.h"
#include "rewrites/support/style.h"

/* "AlignUp(share, 8)" or "(share + 7) / 8 * 8", if the share is used nowhere else. */
static const struct syntax *rounding_around(const struct syntax *share)
{
    for (const struct syntax *node = share->parent; syntax_is_expression(node);
         node = node->parent) {
        const struct syntax *value = NULL;
        const struct syntax *unit = NULL;
        struct quotient blocks;
        if (split_rounding(node, &value, &unit) &&
            syntax_uncast(idiom_quotient(node->left, &blocks) ? blocks.dividend : value) == share)
            return node;
    }
    return NULL;
}

bool share_round(struct patch *patch, const struct syntax *share, int64_t grain,
                 const char *comment)
{
    const struct syntax *old = rounding_around(share);
    const struct syntax *parent = share->parent;
    if (share->in_macro || (!old && parent->kind == SYNTAX_BINARY))
        return false;
    const char *name = patch_add_constant(patch, share, "share align", grain, comment);
    const char *end = internf(" + %s - 1) / %s * %s", name, name, name);
    if (old) {
        patch_quote(patch, share);
        patch_replace(patch, old, internf("(%s%s", syntax_text(share), end));
        return true;
    }
    /* Other edits may lie within the division. */
    edit_range(patch_edits(patch), share->file, share->start, share->start, "(");
    edit_range(patch_edits(patch), share->file, share->end, share->end, "%s", end);
    return true;
}

const struct syntax *after_share(const struct syntax *share)
{
    const struct syntax *target = target_of(share);
    const struct syntax *statement = syntax_statement(share);
    if (!target || !target->symbol || statement->parent->kind != SYNTAX_BLOCK ||
        statement->arguments.count > 1 ||
        statement->position + 1 == statement->parent->children.count)
        return NULL;
    return statement->parent->children.items[statement->position + 1];
}

bool share_fill_lines(struct patch *patch, const struct syntax *share, const GArray *uses)
{
    const struct syntax *target = target_of(share);
    const char *name = target->kind == SYNTAX_VARIABLE ? target->name : syntax_text(target);
    struct line_writer writer = {.user = share, .uses = uses};
    patch_insert_after(
        patch, syntax_statement(share),
        internf("%s\nwhile (%s) {\n\t++%s;\n}",
                style_comment(share->file, "Each core's outputs fill whole cache lines, so no two "
                                           "cores store into one."),
                lines_are_split(patch, &writer, name), name));
    return make_assignable(patch, target->symbol);
}

static const char *fresh(struct patch *patch, const struct syntax *loop, const char *words)
{
    return edit_fresh_name(patch_edits(patch), style_variable(loop->file, words));
}

bool loop_take_run(struct patch *patch, const struct syntax *loop, const char *cores,
                   const GArray *uses)
{
    struct counted_loop counted;
    if (!flow_counted_loop(loop, &counted) || counted.is_inclusive)
        return false;
    struct line_writer writer = {.user = loop, .uses = uses};
    const char *index = patch_quote(patch, counted.first);
    const char *turns = patch_quote(patch, counted.limit);
    const char *share = fresh(patch, loop, "core turns");
    const char *begin = fresh(patch, loop, "core begin");
    const char *end = fresh(patch, loop, "core end");
    const char *lines = lines_share(patch, &writer, share, turns, cores);
    patch_insert_before(patch, loop,
                        internf("%s\nconst int64_t %s = %s * %s;\n"
                                "const int64_t %s = %s + %s < %s ? %s + %s : %s;",
                                lines, begin, index, share, end, begin, share, turns, begin, share,
                                turns));
    patch_replace(patch, counted.first, begin);
    patch_replace(patch, counted.limit, end);
    patch_replace(patch, loop->step, internf("++%s", counted.counter->name));
    return true;
}
