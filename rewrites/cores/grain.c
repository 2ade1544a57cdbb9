#include "rewrites/cores/grain.h"

#include "base/text.h"
#include "rewrites/cores/care.h"
#include "rewrites/support/style.h"

/* The divisor of "bytes / BLOCK_SIZE"; 0 unless a line is several of those. */
static int64_t block_bytes(const struct syntax *blocks)
{
    struct quotient quotient;
    int64_t bytes = 0;
    if (!idiom_quotient(origin_of(blocks), &quotient) || !flow_constant(quotient.divisor, &bytes))
        return 0;
    return bytes >= CHIP_BLOCK_BYTES && bytes < CHIP_GM_LINE_BYTES &&
                   CHIP_GM_LINE_BYTES % bytes == 0
               ? bytes
               : 0;
}

/* The one remainder by the same cores, in the next statement; or NULL. */
static const struct syntax *find_rest(const struct syntax *share)
{
    const struct syntax *statement = syntax_statement(share);
    const struct syntax *rest = NULL;
    struct syntax_list operations = source_nodes(share->file->model, SYNTAX_BINARY);
    for (size_t i = 0; i < operations.count; i++) {
        const struct syntax *node = operations.items[i];
        if (!syntax_is(node, SYNTAX_BINARY, "%") ||
            !syntax_equal(origin_of(node->right), origin_of(share->right)))
            continue;
        if (rest || !syntax_equal(node->left, share->left) || !target_of(node) ||
            syntax_statement(node)->parent != statement->parent ||
            syntax_statement(node)->position != statement->position + 1)
            return NULL;
        rest = node;
    }
    return rest;
}

static bool adds_one(const struct syntax *node)
{
    return (syntax_is(node, SYNTAX_BINARY, "+") || syntax_is(node, SYNTAX_ASSIGN, "+=")) &&
           constant_of(node->right) == 1;
}

/* The only sum that the share's variable is a term of; or NULL. */
static const struct syntax *find_increment(const struct symbol *share)
{
    const struct syntax *increment = NULL;
    for (size_t i = 0; i < share->uses.count; i++) {
        const struct syntax *use = share->uses.items[i];
        if (!name_is_in(use->parent->name, "+ += ++ - -= --") && !symbol_for_argument(use))
            continue;
        if (increment || use->parent->left != use || !adds_one(use->parent) ||
            use->parent->in_macro || syntax_enclosing_loop(use))
            return NULL;
        increment = use->parent;
    }
    return increment;
}

static bool is_big_length(const struct uneven_split *uneven, const struct syntax *node)
{
    return !varies_by_core(node) && depends_on(node, uneven->increment->right);
}

/* "(big - small) * (index - bigCores)" or "big * bigCores": the kernel does not know the gap. */
static bool kernel_takes_both(const struct uneven_split *uneven)
{
    struct syntax_list operations = source_nodes(uneven->share->file->model, SYNTAX_BINARY);
    for (size_t i = 0; i < operations.count; i++) {
        const struct syntax *node = operations.items[i];
        if (!syntax_is_kernel(node) || !name_is_in(node->name, "- *") ||
            !is_big_length(uneven, node->left) || is_big_length(uneven, node->right))
            continue;
        if (depends_on(node->right, name_is_in(node->name, "-") ? uneven->share : uneven->rest))
            return true;
    }
    return false;
}

/* "bigCores * 8" or "blocks * index + bigCores" takes each big core to have one block more. */
static bool counts_rest_as_blocks(const struct uneven_split *uneven)
{
    struct syntax_list operations = source_nodes(uneven->share->file->model, SYNTAX_BINARY);
    for (size_t i = 0; i < operations.count; i++) {
        const struct syntax *node = operations.items[i];
        const struct syntax *sides[] = {node->left, node->right};
        for (size_t j = 0; j < 2 && name_is_in(node->name, "+ - * <<"); j++) {
            if (depends_on(sides[j], uneven->rest) && !depends_on(sides[j], uneven->share) &&
                depends_on(sides[1 - j], uneven->share) == name_is_in(node->name, "+ -"))
                return true;
        }
    }
    return false;
}

bool uneven_split_find(struct uneven_split *uneven, const struct split *split)
{
    const struct syntax *share = split->deals[0].at;
    const struct syntax *variable = target_of(share);
    int64_t bytes = syntax_is(share, SYNTAX_BINARY, "/") ? block_bytes(share->left) : 0;
    if (split->deal_count != 1 || split->rule.kind != COUNT_ANY || !bytes ||
        syntax_is_kernel(share) || !syntax_is(variable, SYNTAX_VARIABLE, NULL) ||
        variable->parent->arguments.count != 1)
        return false;
    *uneven = (struct uneven_split){share, find_rest(share), find_increment(variable->symbol),
                                    CHIP_GM_LINE_BYTES / bytes};
    return uneven->rest && uneven->increment && kernel_takes_both(uneven) &&
           !counts_rest_as_blocks(uneven);
}

/* The total is not rounded up any further, so the last core ends where it did. */
bool uneven_split_align(struct patch *patch, const struct uneven_split *uneven)
{
    const struct syntax *share = uneven->share;
    struct edits *edits = patch_edits(patch);
    const char *type = target_of(share)->symbol->type.name;
    const char *blocks = edit_fresh_name(edits, style_local(share, "all blocks"));
    const char *grain = edit_fresh_name(edits, style_local(share, "share grain"));
    const char *cores = patch_quote(patch, share->right);
    const char *line = patch_add_constant(patch, share, "line blocks", uneven->line_blocks,
                                          "This many blocks make a 512-byte line of GM.");
    if (!type)
        return false;
    patch_quote(patch, share->left);
    patch_insert_before(
        patch, syntax_statement(share),
        internf("%s\nconst %s %s = %s;\nconst %s %s = %s %% %s == 0 && %s / %s / %s > 0 ? %s : 1;",
                style_comment(share->file, "Shares are whole lines, if every core can have some."),
                type, blocks, syntax_text(share->left), type, grain, blocks, line, blocks, line,
                cores, line));
    patch_replace(patch, share, internf("%s / %s / %s * %s", blocks, grain, cores, grain));
    patch_replace(patch, uneven->rest, internf("%s / %s %% %s", blocks, grain, cores));
    patch_replace(patch, uneven->increment->right, grain);
    return true;
}
