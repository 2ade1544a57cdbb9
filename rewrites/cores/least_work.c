/* Bounds the platform's count by the size of the input, before the tiling reads it. To the rest of
 * the host that is a chip with fewer cores. */
#include "rewrites/cores/least_work.h"

#include "checkers/facts/conditions.h"
#include "checkers/facts/core_split.h"
#include "rewrites/cores/raise.h"
#include "rewrites/cores/split.h"
#include "rewrites/cores/stores.h"
#include "rewrites/support/offer.h"

#include <inttypes.h>

/* A constant that the total is divided by, from this size on, is a least length already. */
enum { LEAST_OWN_LENGTH = 256 };
/* Below this, halving a core's time does not pay for starting another. */
static const double LEAST_CORE_US = 0.5;

struct bound {
    const struct evidence *example; /* NULL in a static review */
    struct core_count count;
    struct algebra algebra;
    struct split split;
    const struct symbol *cores;     /* the local that gets the platform's count */
    const struct syntax *place;     /* the statement that the bound goes before */
    const struct syntax *total;     /* the input's elements, as they are named there */
    const struct syntax *threshold; /* the test of "if (total <= tile) cores = 1;"; may be NULL */
};

/* The launch costs more than the work, or the work is long and cores are idle. */
static const struct evidence *find_example(const struct subject *subject)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        bool has_too_many = evidence->block_dim > 2 && evidence->core_us < 2 * evidence->launch_us;
        if (has_too_many || (evidence->block_dim == 1 && evidence->core_us > LEAST_CORE_US))
            return evidence;
    }
    return NULL;
}

/* The last query, if all of them set one variable. Any other would tell part of the tiling the old
 * count. */
static const struct syntax *last_query(const struct source_model *model)
{
    struct syntax_list calls = source_nodes(model, SYNTAX_CALL);
    const struct syntax *last = NULL;
    for (size_t i = 0; i < calls.count; i++) {
        if (!is_api_call(calls.items[i], "GetCoreNum GetCoreNumAiv"))
            continue;
        const struct syntax *target = target_of(calls.items[i]);
        if (!target || (last && target_of(last)->symbol != target->symbol))
            return NULL;
        last = calls.items[i];
    }
    return last;
}

/* The local that gets the count, perhaps by way of a helper, and in `*at` where it does. */
static const struct symbol *recipient(const struct syntax *query, const struct syntax **at)
{
    *at = query ? target_of(query) : NULL;
    const struct symbol *symbol = *at ? (*at)->symbol : NULL;
    if (symbol && symbol->kind == SYMBOL_PARAMETER && symbol->type.is_reference &&
        symbol->owner->uses.count == 1) {
        *at = argument_for(symbol, symbol->owner->uses.items[0]);
        symbol = syntax_is(*at, SYNTAX_NAME, NULL) ? (*at)->symbol : NULL;
    }
    return symbol && symbol->kind == SYMBOL_LOCAL && !symbol->type.is_reference ? symbol : NULL;
}

static const struct syntax *only_statement(const struct syntax *body)
{
    return body->kind == SYNTAX_BLOCK && body->children.count == 1 ? body->children.items[0] : body;
}

/* The left side of the "x = 1" that is all that the statement does, or NULL. */
static const struct syntax *set_to_one(const struct syntax *statement)
{
    const struct syntax *assignment = only_statement(statement)->left;
    return syntax_is(assignment, SYNTAX_ASSIGN, "=") && constant_of(assignment->right) == 1
               ? assignment->left
               : NULL;
}

/* It is only logged, or tested for zero. */
static bool is_idle_use(const struct syntax *use)
{
    const struct syntax *statement = outer_statement(use);
    const struct syntax *test = use->parent;
    if (statement->kind == SYNTAX_STATEMENT && statement->left->kind == SYNTAX_CALL &&
        !statement->left->symbol && name_has(statement->left->name, "LOG"))
        return true;
    if (is_assigned_to(use))
        return statement->kind == SYNTAX_IF && set_to_one(statement->body) &&
               !statement->otherwise && syntax_mentions(statement->condition, use->symbol);
    return test->kind == SYNTAX_BINARY && name_is_in(test->name, "== != < <= >") &&
           (constant_of(test->left) <= 1 || constant_of(test->right) <= 1);
}

/* The call that gives a name its value, if that is a tensor's number of elements; else NULL. */
static const struct syntax *size_call_of(const struct syntax *name)
{
    g_autoptr(GPtrArray) slice = flow_slice(name);
    const struct syntax *call = NULL;
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        if (node->kind == SYNTAX_BINARY)
            return NULL;
        call = !call && reads_total_size(node) ? node : call;
    }
    return call;
}

/* The "total" of "for (i = 0; i < rank; i++) total *= shape[i];". */
static bool is_product_of_axes(const struct syntax *name)
{
    g_autoptr(GArray) definitions = flow_definitions(name);
    EACH (const struct definition, definition, definitions) {
        if (syntax_is(definition->at, SYNTAX_ASSIGN, "*=") && syntax_enclosing_loop(definition->at))
            return !counts_rows(name);
    }
    return false;
}

static const struct syntax *total_at(const struct bound *bound, const struct syntax *place)
{
    EACH_NODE (use, function_of(place)->body) {
        if ((use->kind != SYNTAX_NAME && use->kind != SYNTAX_MEMBER) || !use->symbol ||
            is_assigned_to(use) || syntax_type(use).is_pointer ||
            (use->kind == SYNTAX_MEMBER && outer_statement(use)->order > place->order) ||
            !algebra_can_name(use, place, false))
            continue;
        const struct syntax *items = bound->split.deals[0].items;
        if (depends_on(items, size_call_of(use)) ||
            (is_product_of_axes(use) && flow_from_symbol(items, use->symbol)))
            return use;
    }
    return NULL;
}

static bool is_set_from(const struct symbol *symbol, const struct syntax *place)
{
    EACH (const struct definition, definition, symbol->definitions) {
        if (definition->at->order > place->order)
            return true;
    }
    return false;
}

/* Before the first real use of the count. Uses that come before the total is known may be passed
 * over if the host goes on to change the count itself. */
static bool find_place(struct bound *bound, const struct syntax *given)
{
    bool is_first = true;
    for (size_t i = 0; i < bound->cores->uses.count; i++) {
        const struct syntax *use = bound->cores->uses.items[i];
        bound->place = outer_statement(use);
        if (bound->place->order <= outer_statement(given)->order || is_idle_use(use))
            continue;
        bound->total = total_at(bound, bound->place);
        if (bound->total)
            return is_first || is_set_from(bound->cores, bound->place);
        is_first = false;
    }
    return false;
}

static bool has_own_bound(const struct bound *bound)
{
    g_autoptr(GPtrArray) slice = flow_slice(bound->count.launch->block_dim);
    for (guint i = 0; i < slice->len; i++) {
        struct quotient quotient;
        if (idiom_quotient(slice->pdata[i], &quotient) &&
            (size_call_of(quotient.dividend) || is_product_of_axes(quotient.dividend)) &&
            constant_of(quotient.divisor) > LEAST_OWN_LENGTH)
            return true;
    }
    return false;
}

static bool is_tested_again(const struct syntax *test)
{
    EACH_NODE (node, test->file->tree) {
        if (node != test && syntax_equal(node, test))
            return true;
    }
    return false;
}

static const struct syntax *find_threshold(const struct bound *bound)
{
    EACH_NODE (node, function_of(bound->place)->body) {
        struct condition condition = {node->condition, true};
        const struct syntax *one = node->kind == SYNTAX_IF ? set_to_one(node->body) : NULL;
        const struct syntax *lesser = NULL;
        const struct syntax *greater = NULL;
        if (one && node->order >= bound->place->order &&
            condition_orders(&condition, &lesser, &greater) && syntax_equal(lesser, bound->total) &&
            flow_from_symbol(bound->count.launch->block_dim, one->symbol) &&
            flow_from_call(greater, "GetCoreMemSize") && !is_tested_again(node->condition))
            return node->condition;
    }
    return NULL;
}

static struct plan make_plan(const struct bound *bound, int64_t least)
{
    const struct evidence *example = bound->example;
    struct text change =
        SAY("rewrite.least_work.change", WITH("cores", "%s", bound->cores->name),
            WITH("total", "%s", syntax_summary(bound->total)), WITH("least", "%" PRId64, least));
    if (bound->threshold)
        change = SAY("rewrite.least_work.change_threshold", WITH_TEXT("change", change),
                     WITH("test", "%s", syntax_summary(bound->threshold)));
    return (struct plan){
        .title = text_lookup("rewrite.least_work.title"),
        .hypothesis =
            example ? SAY("rewrite.least_work.observed", WITH("used", "%d", example->block_dim),
                          WITH("launch_us", "%.1f", example->launch_us),
                          WITH("core_us", "%.1f", example->core_us))
                    : text_lookup("rewrite.least_work.read"),
        .change = change,
        .risk = text_lookup("rewrite.least_work.risk"),
    };
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct bound *bound = idea->data;
    const struct source_file *file = bound->place->file;
    g_autoptr(Patch) patch = patch_new(file->model);
    const char *total = patch_quote(patch, bound->total);
    const char *cores = bound->cores->name;
    const char *least = patch_add_constant(patch, bound->place, "min core length", values[0],
                                           "Fewer elements do not pay for starting a core.");
    edit_include(patch_edits(patch), file, "<algorithm>");
    patch_insert_before(patch, bound->place,
                        internf("%s = std::max<int64_t>(std::min<int64_t>(%s, %s / %s), 1);", cores,
                                cores, total, least));
    if (bound->threshold)
        patch_replace(patch, bound->threshold, internf("%s <= %s", total, least));
    *plan = make_plan(bound, values[0]);
    return make_assignable(patch, bound->cores) && patch_finish(patch, changes);
}

void least_work_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    static const int64_t lengths[] = {4096, 2048, 8192, 1024, 16384};
    (void)review;
    g_autofree struct bound *bound = g_new0(struct bound, 1);
    const struct syntax *given = NULL;
    bound->example = find_example(subject);
    if ((subject->evidence_count && !bound->example) ||
        !core_count_find(&bound->count, subject->source) || !bound->count.query ||
        !is_api_call(bound->count.query, "GetCoreNum GetCoreNumAiv"))
        return;
    bound->cores = recipient(last_query(subject->source), &given);
    if (!bound->cores || !outer_statement(given) || has_own_bound(bound) ||
        stores_scalars(subject->source) ||
        !split_find(&bound->split, &bound->algebra, &bound->count, subject->source) ||
        bound->split.rule.kind != COUNT_ANY || !split_may_grow(&bound->split) ||
        !find_place(bound, given))
        return;
    bound->threshold = find_threshold(bound);

    struct idea idea = {.id = "least-work", .rule = "1.6", .render = render, .free_data = g_free};
    idea_add_knob(&idea, "least length for a core", lengths, G_N_ELEMENTS(lengths));
    idea.data = g_steal_pointer(&bound);
    idea_offer(ideas, &idea);
}
