/* All cores must come to the fill with the same range in mind, and none may still be using it. */
#include "rewrites/peephole/fill.h"

#include "checkers/facts/addresses.h"
#include "checkers/facts/core_split.h"
#include "checkers/source/conditionals.h"
#include "rewrites/order/graph.h"
#include "rewrites/order/memories.h"
#include "rewrites/strided/moved.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

/* So many elements are whole 512 B lines, in every type that can be filled. */
enum { MAX_DEPTH = 16, GRAIN = 256 };

static bool is_uniform(const struct syntax *value, int depth);

/* Do all cores take the same branches around the node, within `root`? */
static bool has_uniform_tests(const struct syntax *node, const struct syntax *root, int depth)
{
    for (; node != root; node = node->parent)
        if (syntax_is_loop(node->parent) ||
            (node->parent->condition && node != node->parent->condition &&
             !is_uniform(node->parent->condition, depth + 1)))
            return false;
    return true;
}

/* Do all cores come to it, if one does? */
static bool is_run_by_all(const struct syntax *node, int depth)
{
    const struct syntax *function = function_of(node);

    if (!function)
        return true;
    if (depth > MAX_DEPTH || !has_uniform_tests(node, function, depth))
        return false;
    EACH_NODE (other, function)
        if (other->kind == SYNTAX_RETURN && other->order < node->order &&
            !has_uniform_tests(other, function, depth))
            return false;
    for (size_t i = 0; !function->symbol->is_entry && i < function->symbol->uses.count; i++) {
        const struct syntax *call = function->symbol->uses.items[i];

        if (syntax_is_live(call) && !is_run_by_all(call, depth + 1))
            return false;
    }
    return true;
}

static bool holds_uniform(const struct symbol *symbol, int depth)
{
    if (symbol->kind == SYMBOL_TEMPLATE_PARAMETER)
        return true;
    EACH (const struct definition, definition, symbol->definitions)
        if (syntax_is_kernel(definition->at) && (!is_uniform(definition->value, depth + 1) ||
                                                 !is_run_by_all(definition->at, depth + 1)))
            return false;
    return symbol->kind != SYMBOL_LOCAL || !symbol->type.is_reference;
}

/* Is it only handed on, and never picked from several? */
static bool is_one_record(const struct syntax *record)
{
    g_autoptr(GPtrArray) slice = flow_slice(record);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (syntax_is_kernel(node) &&
            (node->kind == SYNTAX_INDEX || node->kind == SYNTAX_BINARY ||
             node->kind == SYNTAX_CONDITIONAL || node->kind == SYNTAX_CALL))
            return false;
    }
    return record->kind == SYNTAX_NAME;
}

/* Is it the same on every core? */
static bool is_uniform(const struct syntax *value, int depth)
{
    value = syntax_uncast(value);
    switch (value && depth <= MAX_DEPTH ? value->kind : SYNTAX_UNKNOWN) {
    case SYNTAX_LITERAL:
    case SYNTAX_SIZEOF:
        return true;
    case SYNTAX_MEMBER: /* a field that only the host sets, as those of the tiling are */
        EACH (const struct definition, definition,
              value->symbol ? value->symbol->definitions : NULL)
            if (syntax_is_kernel(definition->at))
                return false;
        return value->symbol && value->symbol->definitions && is_one_record(value->left);
    case SYNTAX_NAME:
        return value->symbol && holds_uniform(value->symbol, depth);
    case SYNTAX_CALL:
        if (is_api_call(value, "GetUserWorkspace"))
            return is_uniform(syntax_argument(value, 0), depth);
        return is_api_call(value, "GetBlockNum TILING_KEY_IS");
    case SYNTAX_BINARY:
    case SYNTAX_CONDITIONAL:
        for (size_t i = 0; i < value->children.count; i++)
            if (!is_uniform(value->children.items[i], depth))
                return false;
        return true;
    default:
        return false;
    }
}

static bool is_first_core_test(const struct syntax *test)
{
    return syntax_is(test, SYNTAX_IF, NULL) && !test->init && !test->otherwise &&
           syntax_is(test->condition, SYNTAX_BINARY, "==") &&
           is_core_index(test->condition->left) && constant_of(test->condition->right) == 0;
}

/* The fill's own statement, or the "if" that leaves it, and nothing else, to core 0. */
static const struct syntax *statement_of(const struct syntax *fill)
{
    const struct syntax *statement = fill->parent, *body = statement;

    if (body->parent->kind == SYNTAX_BLOCK && body->parent->children.count == 1)
        body = body->parent;
    return is_first_core_test(body->parent) ? body->parent : statement;
}

static bool can_be_shared(const struct syntax *fill)
{
    const struct syntax *statement = statement_of(fill), *tensor = syntax_argument(fill, 0);
    struct syntax_list block = statement->parent->children;

    if (fill->parent->kind != SYNTAX_STATEMENT || fill->in_macro || fill->arguments.count != 3 ||
        statement->parent->kind != SYNTAX_BLOCK || statement->position + 1 == block.count)
        return false;

    const struct syntax *next = block.items[statement->position + 1];
    const struct syntax *binding = address_binding(tensor);

    return next->kind == SYNTAX_STATEMENT && is_api_call(next->left, "SyncAll") &&
           !next->left->arguments.count &&
           !source_branches_between(fill->file, statement->start, next->end) &&
           tensor->kind == SYNTAX_NAME && tensor->symbol && !tensor->symbol->definitions &&
           is_run_by_all(statement, 0) && is_uniform(binding, 0) && is_run_by_all(binding, 0) &&
           is_uniform(syntax_argument(fill, 1), 0) && is_uniform(syntax_argument(fill, 2), 0);
}

static bool joins_cores(const struct act *act, const struct act *start)
{
    (void)start;
    return act->kind == ACT_BARRIER && is_api_call(act->at, "SyncAll");
}

/* What a core did there before its own fill would have no order with the other cores' shares. */
static bool may_be_in_use(const struct act_graph *graph, const struct syntax *fill)
{
    struct memories filled = memories_of(syntax_argument(fill, 0), NULL);

    if (!graph || graph->is_partial || !graph_covers(graph, fill) || filled.is_vague ||
        filled.count != 1)
        return true;
    EACH (const struct act, act, graph->acts) {
        if (act->kind != ACT_ACCESS || !(act->space & SPACE_GM) || act->at == fill ||
            (act->memory && act->memory != filled.roots[0]))
            continue;

        g_autoptr(GPtrArray) later = graph_reach(graph, act, joins_cores);

        for (guint i = 0; i < later->len; i++)
            if (((const struct act *)later->pdata[i])->at == fill)
                return true;
    }
    return false;
}

static void write_fill(struct patch *patch, const struct syntax *fill)
{
    struct edits *edits = patch_edits(patch);
    const char *library = style_library(fill->file);
    const char *share = edit_fresh_name(edits, style_local(fill, "fill share"));
    const char *start = edit_fresh_name(edits, style_local(fill, "fill start"));
    const char *left = edit_fresh_name(edits, style_local(fill, "fill left"));
    const char *part = edit_fresh_name(edits, style_local(fill, "fill part"));
    const char *count = patch_quote(patch, syntax_argument(fill, 1));
    g_autoptr(GArray) swaps = NULL;

    APPEND(&swaps, (&(struct swap){syntax_argument(fill, 0), part}));
    APPEND(&swaps, (&(struct swap){syntax_argument(fill, 1),
                                   internf("%s < %s ? %s : %s", left, share, left, share)}));
    patch_replace(
        patch, statement_of(fill),
        internf("%s\nuint64_t %s = (%s / %sGetBlockNum() / %d + 1) * %d;\n"
                "uint64_t %s = %sGetBlockIdx() * %s;\nif (%s < %s) {\n\tuint64_t %s = %s - %s;\n"
                "\tauto %s = %s[%s];\n\t%s;\n}",
                style_comment(fill->file, "Each core fills its share, in whole 512 B lines."),
                share, count, library, GRAIN, GRAIN, start, library, share, start, count, left,
                count, start, part, patch_quote(patch, syntax_argument(fill, 0)), start,
                moved_text(patch, fill, swaps)));
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const GPtrArray *fills = idea->data;
    g_autoptr(Patch) patch = patch_new(((const struct syntax *)fills->pdata[0])->file->model);
    g_autoptr(GArray) names = NULL;

    (void)values;
    for (guint i = 0; i < fills->len; i++) {
        write_fill(patch, fills->pdata[i]);
        strings_add_once(&names, syntax_argument(fills->pdata[i], 0)->name);
    }

    struct blank tensors = WITH("tensors", "%s", strings_join(names, ", "));

    *plan = (struct plan){text_lookup("rewrite.fill.title"), SAY("rewrite.fill.read", tensors),
                          SAY("rewrite.fill.change", tensors), text_lookup("rewrite.fill.risk")};
    return patch_finish(patch, changes);
}

void fill_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(GPtrArray) fills = kernel_calls(subject->source, "Fill InitGlobalMemory InitOutput");
    g_autoptr(ActGraph) graph = fills->len ? graph_of(subject->source) : NULL;

    (void)review;
    for (guint i = fills->len; i-- > 0;)
        if (!call_has_run(subject, fills->pdata[i]) || !can_be_shared(fills->pdata[i]) ||
            may_be_in_use(graph, fills->pdata[i]))
            g_ptr_array_remove_index(fills, i);
    if (fills->len && share_could_pass(calls_time_share(subject, fills)))
        idea_offer(ideas, &(struct idea){"share-fill", "2.7", .render = render,
                                         .data = g_ptr_array_ref(fills),
                                         .free_data = (GDestroyNotify)g_ptr_array_unref});
}
