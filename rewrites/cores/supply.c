#include "rewrites/cores/supply.h"

#include "base/text.h"
#include "checkers/facts/core_split.h"

#include <inttypes.h>

#define QUERIES "GetCoreNum GetCoreNumAiv"

enum { MAX_HOPS = 10 };

static const struct syntax *only_statement(const struct syntax *body)
{
    return body->kind == SYNTAX_BLOCK && body->children.count == 1 ? body->children.items[0] : body;
}

const struct syntax *set_to_one(const struct syntax *statement)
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
    const struct syntax *call = syntax_enclosing(use, SYNTAX_CALL);
    if (call && !call->symbol && name_has(call->name, "LOG"))
        return true;
    if (is_assigned_to(use))
        return syntax_is(statement, SYNTAX_IF, NULL) && set_to_one(statement->body) &&
               !statement->otherwise && syntax_mentions(statement->condition, use->symbol);
    return test->kind == SYNTAX_BINARY && name_is_in(test->name, "== != < <= >") &&
           (constant_of(test->left) <= 1 || constant_of(test->right) <= 1);
}

/* The function's parameter, or its class's member, that points to a `type`; or NULL. */
static const struct symbol *pointer_to(const struct syntax *function, const char *type)
{
    const struct symbol *owner = function && function->symbol ? function->symbol->owner : NULL;
    const struct syntax *const scopes[] = {function, owner ? owner->declaration : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        EACH_NODE (node, scopes[i]) {
            const struct symbol *symbol = node->kind == SYNTAX_VARIABLE ? node->symbol : NULL;
            if (symbol && symbol->kind == (i ? SYMBOL_MEMBER : SYMBOL_PARAMETER) &&
                symbol->type.is_pointer && name_is_in(symbol->type.name, type))
                return symbol;
        }
    }
    return NULL;
}

static bool runs_before_tiling(const struct syntax *node)
{
    return pointer_to(function_of(node), "TilingParseContext");
}

/* By name, since the pointer that the field is set through often has no written type. False if one
 * of them may be another field. */
static bool add_field_reads(GPtrArray *sources, const struct syntax *field)
{
    struct syntax_list members = source_nodes(field->file->model, SYNTAX_MEMBER);
    for (size_t i = 0; i < members.count; i++) {
        const struct syntax *use = members.items[i];
        if (!name_is_in(use->name, field->name) || !function_of(use) || syntax_is_kernel(use) ||
            runs_before_tiling(use) || is_idle_use(use))
            continue;
        if (!use->symbol || !use->symbol->owner ||
            (use->symbol != field->symbol && !name_has(use->symbol->owner->name, "CompileInfo")))
            return false;
        g_ptr_array_add(sources, (void *)use);
    }
    return true;
}

/* What tells the tiling its count (const struct syntax *): the queries, and for one that is made
 * ahead of the tiling, the reads of the field that keeps it. */
static GPtrArray *count_sources(const struct source_model *model)
{
    struct syntax_list calls = source_nodes(model, SYNTAX_CALL);
    GPtrArray *sources = g_ptr_array_new();
    for (size_t i = 0; i < calls.count; i++) {
        const struct syntax *call = calls.items[i];
        if (!is_api_call(call, QUERIES))
            continue;
        const struct syntax *field = runs_before_tiling(call) ? target_of(call) : NULL;
        if (!syntax_is(field, SYNTAX_MEMBER, NULL) || !add_field_reads(sources, field))
            g_ptr_array_add(sources, (void *)call);
    }
    return sources;
}

/* The last source, if it is the only one or all of them set one variable of one function. Any other
 * would tell part of the tiling the old count. */
static const struct syntax *last_source(const struct source_model *model)
{
    g_autoptr(GPtrArray) sources = count_sources(model);
    const struct syntax *last = NULL;
    for (guint i = 0; i < sources->len; i++) {
        const struct syntax *source = sources->pdata[i];
        const struct syntax *target = target_of(source);
        if (!function_of(source) || runs_before_tiling(source) ||
            (last && (!target || !target_of(last) || target_of(last)->symbol != target->symbol ||
                      function_of(last) != function_of(source))))
            return NULL;
        last = last && last->order > source->order ? last : source;
    }
    return last;
}

/* The variable that gets the count, in the caller if a helper only fetches it; or NULL. */
static const struct syntax *recipient(const struct syntax *target)
{
    const struct symbol *symbol = target->symbol;
    if (!symbol || target->kind == SYNTAX_MEMBER)
        return NULL;
    if (symbol->kind != SYMBOL_PARAMETER || !symbol->type.is_reference ||
        symbol->owner->uses.count != 1)
        return target;
    const struct syntax *argument = argument_for(symbol, symbol->owner->uses.items[0]);
    return syntax_is(argument, SYNTAX_NAME, NULL) && argument->symbol &&
                   argument->symbol->kind == SYMBOL_LOCAL && outer_statement(argument)
               ? argument
               : target;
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

/* The factor of "for (i = 0; i < rank; i++) total *= shape[i];", for a name of that total. */
static const struct syntax *axis_factor_of(const struct syntax *name)
{
    g_autoptr(GPtrArray) slice = flow_slice(name);
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        if (node->kind == SYNTAX_BINARY)
            return NULL;
        if (syntax_is(node->parent, SYNTAX_ASSIGN, "*=") && node == node->parent->right &&
            syntax_enclosing_loop(node))
            return counts_rows(name) ? NULL : node;
    }
    return NULL;
}

/* Is it a member that nothing but this function sets, and that before `place`? */
static bool is_member_set_by(const struct syntax *use, const struct syntax *place)
{
    bool is_set = false;
    if (use->kind != SYNTAX_NAME || use->symbol->kind != SYMBOL_MEMBER)
        return false;
    EACH (const struct definition, definition, use->symbol->definitions) {
        if (definition->kind == DEFINITION_INITIAL)
            continue;
        if (function_of(definition->at) != function_of(place) ||
            definition->at->order > place->order)
            return false;
        is_set = true;
    }
    return is_set;
}

static const struct syntax *total_at(const struct syntax *items, const struct syntax *place)
{
    EACH_NODE (use, function_of(place)->body) {
        if ((use->kind != SYNTAX_NAME && use->kind != SYNTAX_MEMBER) || !use->symbol ||
            syntax_type(use).is_pointer ||
            (use->kind == SYNTAX_MEMBER && outer_statement(use)->order > place->order))
            continue;
        if ((is_member_set_by(use, place) ||
             (!is_assigned_to(use) && algebra_can_name(use, place, false))) &&
            (depends_on(items, size_call_of(use)) || depends_on(items, axis_factor_of(use))))
            return use;
    }
    return NULL;
}

/* The call, at `place`, for the shape of the one tensor that the items are worked out from. */
static const char *shape_at(const struct syntax *items, const struct syntax *place)
{
    const struct symbol *context = pointer_to(function_of(place), "TilingContext");
    g_autoptr(GPtrArray) slice = flow_slice(items);
    const char *shape = NULL;
    for (guint i = 0; context && i < slice->len; i++) {
        const struct syntax *call = slice->pdata[i];
        int64_t index = 0;
        if (!is_api_call(call, "GetInputShape GetInputTensor GetOutputShape GetDynamicInputShape "
                               "GetDynamicInputTensor GetOptionalInputShape"))
            continue;
        if (name_has(call->name, "Dynamic") || name_has(call->name, "Optional") ||
            !flow_constant(syntax_argument(call, 0), &index))
            return NULL;
        const char *next = internf("%s->Get%sShape(%" PRId64 ")", context->name,
                                   name_has(call->name, "Input") ? "Input" : "Output", index);
        if (shape && next != shape)
            return NULL;
        shape = next;
    }
    return shape;
}

/* The first statement that really uses a local. Any later one would leave that use the old count.
 */
static const struct syntax *first_use(const struct syntax *cores)
{
    for (size_t i = 0; i < cores->symbol->uses.count; i++) {
        const struct syntax *use = cores->symbol->uses.items[i];
        if (outer_statement(use)->order > outer_statement(cores)->order && !is_idle_use(use))
            return outer_statement(use);
    }
    return NULL;
}

/* The statement after that of `source`, unless the count may have gone elsewhere by then. */
static const struct syntax *place_after(const struct syntax *source, const struct symbol *cores)
{
    const struct syntax *statement = outer_statement(source);
    EACH_NODE (node, statement) {
        if ((node->symbol == cores && node->kind == SYNTAX_NAME && !is_assigned_to(node) &&
             !is_idle_use(node)) ||
            (node->kind == SYNTAX_CALL && node->symbol))
            return NULL;
    }
    return statement->position + 1 < statement->parent->children.count
               ? statement->parent->children.items[statement->position + 1]
               : NULL;
}

bool count_site_find(struct count_site *site, const struct core_count *count,
                     const struct split *split)
{
    const struct syntax *items = split->deals[0].items;
    const struct syntax *source = last_source(split->at->file->model);
    *site = (struct count_site){0};
    if (!source || !outer_statement(source) || !is_api_call(count->query, QUERIES))
        return false;
    if (!target_of(source)) {
        site->query = source;
        site->place = syntax_statement(source) == outer_statement(source) &&
                              source->kind == SYNTAX_CALL && !source->in_macro
                          ? outer_statement(source)
                          : NULL;
    } else if ((site->cores = recipient(target_of(source)))) {
        const struct symbol *cores = site->cores->symbol;
        if (cores->kind == SYMBOL_LOCAL && !cores->type.is_reference)
            site->place = first_use(site->cores);
        else
            site->place = place_after(source, cores);
    }
    if (site->place)
        site->total = total_at(items, site->place);
    if (site->place && !site->total)
        site->shape = shape_at(items, site->place);
    return site->total || site->shape;
}

/* Is it the platform's count, or a choice between that and something else? */
static bool may_be_count(const struct core_count *count, const struct syntax *node, int hops)
{
    node = syntax_uncast(node);
    if (is_api_call(node, QUERIES))
        return true;
    if (!node || hops-- == 0 || !depends_on(node, count->query))
        return false;
    if (node->kind == SYNTAX_CONDITIONAL)
        return may_be_count(count, node->left, hops) || may_be_count(count, node->right, hops);
    struct syntax_list choices =
        is_min_call(node) || is_max_call(node) ? call_choices(node) : (struct syntax_list){0};
    for (size_t i = 0; i < choices.count; i++) {
        if (may_be_count(count, choices.items[i], hops))
            return true;
    }
    g_autoptr(GArray) definitions = value_definitions(node);
    EACH (const struct definition, definition, definitions) {
        if (definition->kind != DEFINITION_UPDATE && may_be_count(count, definition->value, hops))
            return true;
    }
    return false;
}

/* "workers = cores - 1" or "cores & ~1", where that is then launched or divided by. */
static bool is_lesser_count(const struct core_count *count, const struct syntax *node)
{
    if (node->kind != SYNTAX_BINARY || !name_is_in(node->name, "- &") ||
        (node->parent->kind == SYNTAX_BINARY && name_is_in(node->parent->name, "+ *")) ||
        (name_is_in(node->name, "-") && !(constant_of(node->right) > 0) &&
         !syntax_is(node->right, SYNTAX_BINARY, "%")) ||
        syntax_is_kernel(node) || !may_be_count(count, node->left, MAX_HOPS))
        return false;
    struct syntax_list operations = source_nodes(node->file->model, SYNTAX_BINARY);
    for (size_t i = 0; i < operations.count; i++) {
        if (name_is_in(operations.items[i]->name, "/ %") &&
            depends_on(operations.items[i]->right, node))
            return true;
    }
    return depends_on(count->launch->block_dim, node);
}

bool count_may_vanish(const struct core_count *count)
{
    const struct source_model *model = count->query->file->model;
    for (size_t i = 0; i < source_file_count(model); i++) {
        EACH_NODE (node, source_file_at(model, i)->tree) {
            bool is_operator = node->kind == SYNTAX_BINARY || node->kind == SYNTAX_ASSIGN ||
                               node->kind == SYNTAX_UNARY;
            bool is_divisor = syntax_is(node, SYNTAX_BINARY, "-") &&
                              name_is_in(node->parent->name, "/ %") && node->parent->right == node;
            if (is_operator && (is_divisor || name_is_in(node->name, "/ >> /= >>= -= -- &=")) &&
                syntax_is_live(node) && !syntax_is_kernel(node) &&
                may_be_count(count, node->left, MAX_HOPS))
                return true;
            if (is_lesser_count(count, node))
                return true;
        }
    }
    return false;
}
