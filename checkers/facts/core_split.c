#include "checkers/facts/core_split.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"

#define INDEX_CALLS "GetBlockIdx get_block_idx"

enum { MAX_DEPTH = 32 };

/* "if (GetBlockIdx() != 0) return;" splits nothing. */
static bool only_picks_first_core(const struct syntax *index, int depth)
{
    const struct syntax *target = target_of(index);

    if (syntax_is(target, SYNTAX_VARIABLE, NULL) && target->symbol && depth < MAX_DEPTH) {
        for (size_t i = 0; i < target->symbol->uses.count; i++)
            if (!only_picks_first_core(target->symbol->uses.items[i], depth + 1))
                return false;
        return true;
    }
    while (syntax_is(index->parent, SYNTAX_CAST, NULL))
        index = index->parent;

    const struct syntax *test = index->parent;
    int64_t value = 0;

    return test->kind == SYNTAX_BINARY && name_is_in(test->name, "== != >") &&
           is_literal_value(test->right, &value) && value == 0 &&
           syntax_is(test->parent, SYNTAX_IF, NULL) && !test->parent->otherwise;
}

bool kernel_knows_its_core(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, INDEX_CALLS);
    struct syntax_list names = source_nodes(source, SYNTAX_NAME);

    for (guint i = 0; i < calls->len; i++)
        if (!only_picks_first_core(calls->pdata[i], 0))
            return true;
    for (size_t i = 0; i < names.count; i++)
        if (!names.items[i]->symbol && name_is_in(names.items[i]->name, "block_idx blockIdx"))
            return true;
    return false;
}

static bool leads_to(const struct symbol *entry, const struct syntax *code)
{
    const struct syntax *function = function_of(code);

    if (!entry || !function)
        return false;

    g_autoptr(GPtrArray) calls = syntax_calls(entry->declaration, NULL, true);

    for (guint i = 0; function->symbol && i < calls->len; i++)
        if (((const struct syntax *)calls->pdata[i])->symbol == function->symbol)
            return true;
    return entry == function->symbol;
}

int64_t most_fixed_cores(const struct source_model *source, const struct syntax *code)
{
    int64_t most = 0, most_for_code = 0, cores = 0;

    EACH (const struct launch, launch, source_launches(source)) {
        if (!flow_constant(launch->block_dim, &cores))
            return 0;
        most = MAX(most, cores);
        if (code && leads_to(launch->entry, code))
            most_for_code = MAX(most_for_code, cores);
    }
    return most_for_code ? most_for_code : most;
}

bool work_may_be_split(const struct subject *subject)
{
    if (kernel_knows_its_core(subject->source))
        return true;
    if (!LENGTH(source_launches(subject->source)))
        return false;

    int64_t cores = most_fixed_cores(subject->source, NULL);

    return !cores || (cores > 1 && !independent_outer_loop(subject));
}

bool is_core_index(const struct syntax *value)
{
    return is_api_call(origin_of(value), INDEX_CALLS);
}

bool is_core_count(const struct syntax *value)
{
    const struct syntax *origin = value ? flow_origin(origin_of(value)) : NULL;

    EACH (const struct launch, launch, origin ? source_launches(origin->file->model) : NULL) {
        const struct syntax *launched = flow_origin(origin_of(launch->block_dim));

        if (launched == origin || (launched->symbol && syntax_equal(launched, origin)))
            return true;
    }
    return is_api_call(origin, "GetBlockNum get_block_num");
}

int cores_available(const struct subject *subject)
{
    g_autoptr(GPtrArray) types =
        kernel_calls(subject->source, "KERNEL_TASK_TYPE_DEFAULT KERNEL_TASK_TYPE");
    bool is_cube = uses_cube(subject->source);

    for (guint i = 0; i < types->len; i++)
        EACH_NODE (node, (const struct syntax *)types->pdata[i])
            is_cube = is_cube || name_has(node->name, "_AIC_");
    return is_cube ? subject->chip->cube_cores : subject->chip->vector_cores;
}

bool matmul_sets_cores(const struct source_model *source)
{
    g_autoptr(GPtrArray) settings = matmul_settings(source, "SetDim");
    int64_t cores = 0;

    for (guint i = 0; i < settings->len; i++)
        if (flow_constant(syntax_argument(settings->pdata[i], 0), &cores))
            return true;
    return false;
}

/* "n = 1; for (i = 0; i < rank; i++) n *= shape[i]" counts elements; "i < rank - 1" does not. */
static bool multiplies_every_axis(const struct syntax *axis)
{
    struct counted_loop counted;

    return flow_counted_loop(syntax_enclosing_loop(axis), &counted) &&
           syntax_mentions(axis, counted.counter) &&
           !syntax_is(flow_origin(counted.limit), SYNTAX_BINARY, "-");
}

bool counts_rows(const struct syntax *value)
{
    const struct syntax *origin = origin_of(value);
    const struct syntax *total = NULL;
    const struct syntax *row = NULL;
    bool has_axis = false;

    if (split_division(origin, &total, &row))
        origin = row;
    g_autoptr(GPtrArray) slice = flow_slice(origin);
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (reads_total_size(node) ||
            is_api_call(node, "GetCoreMemSize GetCoreNum GetCoreNumAiv") ||
            (reads_axis(node) && multiplies_every_axis(node)))
            return false;
        has_axis = has_axis || reads_axis(node);
    }
    return has_axis;
}

/* Which axis a node reads; NaN unless the source fixes it. */
static double axis_number(const struct syntax *axis)
{
    return constant_of(axis && axis->kind == SYNTAX_INDEX ? axis->right : syntax_argument(axis, 0));
}

static bool reads_other_axis(const struct syntax *node, const struct syntax *axis)
{
    return reads_total_size(node) || (reads_axis(node) && axis_number(node) != axis_number(axis));
}

static bool has_other_axis(const struct source_model *source, const struct syntax *axis)
{
    const enum syntax_kind kinds[] = {SYNTAX_CALL, SYNTAX_INDEX};

    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        struct syntax_list nodes = source_nodes(source, kinds[k]);

        for (size_t i = 0; i < nodes.count; i++)
            if (reads_axis(nodes.items[i]) && reads_other_axis(nodes.items[i], axis))
                return true;
    }
    return false;
}

const struct syntax *only_split_axis(const struct source_model *source)
{
    const enum syntax_kind kinds[] = {SYNTAX_FOR, SYNTAX_WHILE};
    g_autoptr(GPtrArray) bounds = g_ptr_array_new();
    const struct syntax *axis = NULL;

    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        struct syntax_list loops = source_nodes(source, kinds[k]);

        for (size_t i = 0; i < loops.count; i++)
            if (syntax_is_kernel(loops.items[i]) &&
                flow_from_call(loops.items[i]->condition, "GetBlockIdx"))
                g_ptr_array_extend_and_steal(bounds, flow_slice(loops.items[i]->condition));
    }
    for (guint i = 0; !axis && i < bounds->len; i++)
        if (reads_axis(bounds->pdata[i]))
            axis = bounds->pdata[i];
    for (guint i = 0; axis && i < bounds->len; i++)
        if (reads_other_axis(bounds->pdata[i], axis))
            return NULL;
    return axis && has_other_axis(source, axis) ? axis : NULL;
}

struct search {
    struct core_bounds bounds;
    GHashTable *seen;
};

static void note(const struct syntax **bound, const struct syntax *node)
{
    if (!*bound)
        *bound = node;
}

/* In "total / share", the cores that the share was worked out for; else NULL. */
static const struct syntax *cores_behind_share(const struct syntax *share)
{
    g_autoptr(GPtrArray) slice = flow_slice(share);
    const struct syntax *dividend = NULL;
    const struct syntax *divisor = NULL;

    for (guint i = 0; i < slice->len; i++)
        if (split_division(slice->pdata[i], &dividend, &divisor) &&
            flow_from_call(divisor, "GetCoreNum"))
            return divisor;
    return NULL;
}

static void follow(struct search *search, const struct syntax *node, int depth);

static void follow_name(struct search *search, const struct syntax *node, int depth)
{
    g_autoptr(GArray) definitions = value_definitions(node);
    bool is_parameter = node->symbol && node->symbol->kind == SYMBOL_PARAMETER;

    if (!definitions)
        note(is_parameter ? &search->bounds.argument : &search->bounds.other, node);
    EACH (const struct definition, definition, definitions) {
        if (definition->kind == DEFINITION_UPDATE)
            note(counts_rows(node) ? &search->bounds.axis : &search->bounds.other, node);
        else if (definition->value)
            follow(search, definition->value, depth);
        else if (definition->at->kind == SYNTAX_VARIABLE)
            note(&search->bounds.argument, node);
        else
            note(&search->bounds.other, node);
    }
}

static void follow(struct search *search, const struct syntax *node, int depth)
{
    const struct syntax *dividend = NULL;
    const struct syntax *divisor = NULL;
    int64_t value = 0;

    node = syntax_uncast(node);
    if (!node || depth++ > MAX_DEPTH || !g_hash_table_add(search->seen, (void *)node) ||
        is_literal_value(node, &value))
        return;
    if (is_api_call(node, "GetCoreNum GetCoreNumAiv GetCoreNumAic")) {
        note(&search->bounds.query, node);
    } else if (is_min_call(node) || is_max_call(node) || is_api_call(node, "clamp")) {
        struct syntax_list choices = call_choices(node);

        for (size_t i = 0; i < choices.count; i++)
            follow(search, choices.items[i], depth);
    } else if (node->kind == SYNTAX_CONDITIONAL) {
        follow(search, node->left, depth);
        follow(search, node->right, depth);
    } else if (split_division(node, &dividend, &divisor)) {
        const struct syntax *cores = cores_behind_share(divisor);

        if (cores) {
            follow(search, cores, depth);
            if (counts_rows(dividend))
                note(&search->bounds.axis, dividend);
        } else {
            note(counts_rows(node) ? &search->bounds.axis : &search->bounds.grain, node);
        }
    } else if (reads_axis(node) || node->kind == SYNTAX_BINARY) {
        note(counts_rows(node) ? &search->bounds.axis : &search->bounds.other, node);
    } else if (is_api_call(node->kind == SYNTAX_UNARY ? flow_origin(node->left) : node,
                           "GetAttrPointer GetInt")) {
        note(&search->bounds.argument, node);
    } else {
        follow_name(search, node, depth);
    }
}

struct core_bounds core_bounds_of(const struct source_model *source)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct search search = {.seen = seen};

    EACH (const struct launch, launch, source_launches(source))
        follow(&search, launch->block_dim, 0);
    return search.bounds;
}
