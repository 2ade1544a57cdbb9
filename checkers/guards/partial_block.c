/* The guard on DataCopy between GM and UB, which rounds its length down to whole 32 B blocks. */
#include "checkers/guards/checks.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/conditions.h"
#include "checkers/facts/values.h"

enum { MAX_STEPS = 400 };

/* A proof that a count of elements is whole blocks. To what the source model proves, it adds
 * sizes that the host knows ("32 / x.element_size()") and tests ("if (n % 16 == 0)"). */
struct proof {
    int64_t factor;  /* elements that make a block in every dtype */
    GPtrArray *open; /* the definitions being proved, which a cycle may assume */
    int steps;
};

static bool is_whole(struct proof *proof, const struct syntax *count);

static bool is_element_size(const struct proof *proof, const struct syntax *node)
{
    int64_t bytes = 0;

    if (is_literal_value(node, &bytes))
        return bytes > 0 && bytes <= CHIP_BLOCK_BYTES &&
               CHIP_BLOCK_BYTES / bytes % proof->factor == 0;
    node = flow_origin(node);
    return syntax_is(node, SYNTAX_SIZEOF, NULL) ||
           is_api_call(node, "element_size elementSize itemsize");
}

/* "count * sizeof(T)" */
static bool is_bytes_of(const struct proof *proof, const struct syntax *node,
                        const struct syntax *count)
{
    node = flow_origin(node);
    return syntax_is(node, SYNTAX_BINARY, "*") &&
           ((syntax_equal(syntax_uncast(node->left), count) &&
             is_element_size(proof, node->right)) ||
            (syntax_equal(syntax_uncast(node->right), count) &&
             is_element_size(proof, node->left)));
}

/* "unit - 1", as a mask of the bits below a whole count. */
static bool is_low_mask(struct proof *proof, const struct syntax *mask)
{
    int64_t value = 0;

    if (is_literal_value(mask, &value))
        return (value & (proof->factor - 1)) == proof->factor - 1;
    mask = flow_origin(mask);
    return syntax_is(mask, SYNTAX_BINARY, "-") && is_literal_value(mask->right, &value) &&
           value == 1 && is_whole(proof, mask->left);
}

/* Does it follow from `rest` being zero? As in "count % 16" and "(count * sizeof(T)) & 31". */
static bool is_whole_if_zero(struct proof *proof, const struct syntax *rest,
                             const struct syntax *count)
{
    struct proof in_bytes = {CHIP_BLOCK_BYTES, proof->open, proof->steps};

    rest = flow_origin(rest);
    bool is_mask = syntax_is(rest, SYNTAX_BINARY, "&");
    if (!is_mask && !syntax_is(rest, SYNTAX_BINARY, "%"))
        return false;
    if (syntax_equal(syntax_uncast(rest->left), count))
        return is_mask ? is_low_mask(proof, rest->right) : is_whole(proof, rest->right);
    return is_bytes_of(proof, rest->left, count) &&
           (is_mask ? is_low_mask(&in_bytes, rest->right)
                    : flow_is_multiple(rest->right, CHIP_BLOCK_BYTES));
}

static bool condition_proves(struct proof *proof, const struct condition *condition,
                             const struct syntax *count)
{
    const struct syntax *test = condition->test;
    int64_t value = 0;

    if (!syntax_is(test, SYNTAX_BINARY, condition->holds ? "==" : "!="))
        return !condition->holds && is_whole_if_zero(proof, test, count);
    if (syntax_equal(syntax_uncast(test->left), count))
        return is_whole(proof, test->right);
    return is_literal_value(test->right, &value) && value == 0 &&
           is_whole_if_zero(proof, test->left, count);
}

static bool is_tested_whole(struct proof *proof, const struct syntax *count)
{
    g_autoptr(GArray) conditions = conditions_at(count);

    EACH (const struct condition, condition, conditions)
        if (condition_proves(proof, condition, count))
            return true;
    return false;
}

static bool definition_is_whole(struct proof *proof, const struct definition *definition)
{
    if (!definition->value ||
        (definition->kind == DEFINITION_UPDATE && !name_is_in(definition->at->name, "+= -=")))
        return false;
    if (g_ptr_array_find(proof->open, definition->value, NULL))
        return true;
    g_ptr_array_add(proof->open, (void *)definition->value);
    bool whole = is_whole(proof, definition->value);
    g_ptr_array_remove_index(proof->open, proof->open->len - 1);
    return whole;
}

static bool definitions_are_whole(struct proof *proof, const struct syntax *count)
{
    g_autoptr(GArray) definitions = value_definitions(count);

    EACH (const struct definition, definition, definitions)
        if (!definition_is_whole(proof, definition))
            return false;
    return LENGTH(definitions) > 0;
}

static bool operation_is_whole(struct proof *proof, const struct syntax *node)
{
    if (name_is_in(node->name, "+ -"))
        return is_whole(proof, node->left) && is_whole(proof, node->right);
    if (name_is_in(node->name, "*"))
        return is_whole(proof, node->left) || is_whole(proof, node->right);
    if (name_is_in(node->name, "/"))
        return flow_is_multiple(node->left, CHIP_BLOCK_BYTES) &&
               is_element_size(proof, node->right);
    const struct syntax *mask = syntax_uncast(node->right);
    return name_is_in(node->name, "&") && syntax_is(mask, SYNTAX_UNARY, "~") &&
           is_low_mask(proof, mask->left);
}

static bool is_whole(struct proof *proof, const struct syntax *count)
{
    const struct syntax *value = NULL;
    const struct syntax *unit = NULL;
    int64_t number = 0;

    count = syntax_uncast(count);
    if (!count || ++proof->steps > MAX_STEPS)
        return false;
    if (is_literal_value(count, &number))
        return number % proof->factor == 0;
    if (is_tested_whole(proof, count))
        return true;
    if (split_rounding(count, &value, &unit) && is_whole(proof, unit))
        return true;
    if (count->kind == SYNTAX_BINARY)
        return operation_is_whole(proof, count);
    if (count->kind == SYNTAX_CONDITIONAL)
        return is_whole(proof, count->left) && is_whole(proof, count->right);
    if (!is_min_call(count) && !is_max_call(count))
        return definitions_are_whole(proof, count);
    struct syntax_list choices = call_choices(count);
    for (size_t i = 0; i < choices.count; i++)
        if (!is_whole(proof, choices.items[i]))
            return false;
    return true;
}

/* Where the source does not tell the dtype, the runs do; failing both, any dtype must do. */
static int64_t smallest_element(const struct subject *subject, const struct gm_copy *copy)
{
    int64_t declared = tensor_smallest_element(copy->global);
    int64_t seen = 0;

    for (size_t i = 0; !declared && i < subject->evidence_count; i++) {
        const struct site_stats *site = site_of_call(&subject->evidence[i], copy->call);
        if (site && (!seen || (int64_t)dtype_size(site->dtype) < seen))
            seen = (int64_t)dtype_size(site->dtype);
    }
    return declared ? declared : MAX(seen, 1);
}

static bool moves_whole_blocks(const struct subject *subject, const struct gm_copy *copy)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    struct proof proof = {CHIP_BLOCK_BYTES / smallest_element(subject, copy), open, 0};

    return !copy->count ||
           flow_bytes_are_multiple(copy->count, syntax_type(copy->global), CHIP_BLOCK_BYTES) ||
           is_whole(&proof, copy->count);
}

/* A copy is worse off once the DataCopyPad that took its tensor's tail has gone. */
static bool has_padded_partner(const GArray *copies, const struct gm_copy *copy)
{
    EACH (const struct gm_copy, other, copies)
        if (is_api_call(other->call, "DataCopyPad") && other->is_load == copy->is_load &&
            syntax_base_symbol(other->global) == syntax_base_symbol(copy->global))
            return true;
    return false;
}

static void note_truncations(struct check *check, const struct gm_copy *copy)
{
    for (size_t i = 0; i < check->subject->evidence_count; i++) {
        const struct site_stats *site = site_of_call(&check->subject->evidence[i], copy->call);
        if (!site || !site->truncated_calls)
            continue;
        struct identity identity = {.kind = internf("truncated %d in case %zu", copy->is_load, i),
                                    .anchors = {tensor_name(copy->global)}};
        check_breach(check, syntax_location(copy->call), identity,
                     MESSAGE(check, "truncated",
                             WITH("case", "%zu", subject_case_number(check->subject, i)),
                             WITH("count", "%" G_GINT64_FORMAT, site->truncated_calls),
                             WITH("calls", "%" G_GINT64_FORMAT, site->calls)));
    }
}

/* The operators of a length's formula, without its names and numbers: a length that is renamed,
 * given a name or tuned keeps them, and one that is worked out in another way does not. */
static const char *formula_of(const struct syntax *node)
{
    node = syntax_uncast(node);
    bool has_operands = node->kind == SYNTAX_BINARY || node->kind == SYNTAX_CONDITIONAL ||
                        is_min_call(node) || is_max_call(node);
    if (!has_operands)
        return "_";
    struct syntax_list operands = node->kind == SYNTAX_CALL ? node->arguments : node->children;
    const char *formula = node->name ? node->name : "?";
    for (size_t i = 0; i < operands.count; i++)
        formula = internf("%s %s", formula, formula_of(operands.items[i]));
    return formula;
}

static bool is_block_multiple(const struct syntax *node)
{
    enum { FLOATS_IN_BLOCK = 8 };
    int64_t value = 0;

    return is_literal_value(node, &value) && value > 0 && value % FLOATS_IN_BLOCK == 0;
}

/* Might the host turn away sizes that are not whole blocks, as with "n % 16" or "n != 1024"? */
static bool host_tests_sizes(const struct source_model *source)
{
    struct syntax_list operations = source_nodes(source, SYNTAX_BINARY);

    for (size_t i = 0; i < operations.count; i++) {
        const struct syntax *node = operations.items[i];

        if (!syntax_is_kernel(node) &&
            (name_is_in(node->name, "% &") ||
             (name_is_in(node->name, "== !=") && is_block_multiple(node->right))))
            return true;
    }
    return false;
}

static bool may_round(const struct syntax *node)
{
    const struct syntax *value = NULL;
    const struct syntax *unit = NULL;

    return split_rounding(node, &value, &unit) || node->kind == SYNTAX_SIZEOF ||
           (node->kind == SYNTAX_CALL && name_has(node->name, "align")) ||
           (node->kind == SYNTAX_BINARY && name_is_in(node->name, "% & <<")) ||
           (syntax_is(node, SYNTAX_BINARY, "*") &&
            (is_block_multiple(node->left) || is_block_multiple(node->right)));
}

/* A change must prove its lengths whole. Code as it stands is only blamed for a length that is
 * fixed, or that comes from a tensor's size with nothing on the way to round it. */
static bool is_surely_partial(const struct source_model *source, const struct gm_copy *copy)
{
    g_autoptr(GPtrArray) slice = flow_slice(copy->count);
    bool is_from_size = false;

    if (gm_copy_fixed_bytes(copy))
        return gm_copy_fixed_bytes(copy) % CHIP_BLOCK_BYTES != 0;
    for (guint i = 0; i < slice->len; i++) {
        if (may_round(slice->pdata[i]))
            return false;
        is_from_size |= is_size_call(slice->pdata[i]);
    }
    return is_from_size && !host_tests_sizes(source);
}

static enum verdict run(struct check *check)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);

    EACH (const struct gm_copy, copy, copies)
        note_truncations(check, copy);
    EACH (const struct gm_copy, copy, copies) {
        if ((!check->is_gate && !is_surely_partial(check->subject->source, copy)) ||
            moves_whole_blocks(check->subject, copy))
            continue;
        struct identity identity = {
            internf("%s %s", copy->is_load ? "load" : "store", formula_of(origin_of(copy->count))),
            {tensor_name(copy->global)},
            !has_padded_partner(copies, copy)};
        check_breach(check, syntax_location(copy->call), identity,
                     MESSAGE(check, "unproven", WITH("length", "%s", syntax_summary(copy->count))));
    }
    return VERDICT_CLEAN;
}

const struct check_type partial_block_check = {"partial_block", run,
                                               .messages = "unproven truncated"};
