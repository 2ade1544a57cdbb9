#include "checkers/facts/addresses.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/core_split.h"
#include "checkers/facts/turns.h"
#include "checkers/facts/values.h"

enum { MAX_DEPTH = 8, LARGEST_STEP = 1 << 28 };

/* The pointer that this use of a global tensor binds it to, or NULL. */
static const struct syntax *bound_pointer(const struct syntax *use)
{
    const struct syntax *call = use->parent->parent;

    return is_api_call(call, "SetGlobalBuffer") && call->receiver == use ? syntax_argument(call, 0)
                                                                         : NULL;
}

static const struct syntax *binding_of(const struct symbol *tensor)
{
    const struct syntax *binding = NULL;

    for (size_t i = 0; tensor && i < tensor->uses.count; i++) {
        const struct syntax *pointer = bound_pointer(tensor->uses.items[i]);

        if (pointer && binding && !syntax_equal(pointer, binding))
            return NULL;
        binding = pointer ? pointer : binding;
    }
    return binding;
}

const struct syntax *address_binding(const struct syntax *global)
{
    return binding_of(syntax_base_symbol(global));
}

bool is_same_global(const struct symbol *a, const struct symbol *b)
{
    return a && (a == b || (binding_of(a) && syntax_equal(binding_of(a), binding_of(b))));
}

bool has_cache_hint(const struct syntax *global)
{
    struct syntax_list hints = source_calls(global->file->model, "SetL2CacheHint");

    for (size_t i = 0; i < hints.count; i++)
        if (is_same_global(syntax_base_symbol(hints.items[i]->receiver),
                           syntax_base_symbol(global)))
            return true;
    return false;
}

/* flow_slice(), also through the bindings of the tensors in it. */
static GPtrArray *address_slice(const struct syntax *global)
{
    GPtrArray *slice = flow_slice(global);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < slice->len; i++) {
        const struct symbol *tensor = ((const struct syntax *)slice->pdata[i])->symbol;

        if (!tensor || tensor->type.kind != TYPE_GLOBAL_TENSOR ||
            !g_hash_table_add(seen, (void *)tensor))
            continue;
        for (size_t use = 0; use < tensor->uses.count; use++)
            g_ptr_array_extend_and_steal(slice, flow_slice(bound_pointer(tensor->uses.items[use])));
    }
    return slice;
}

bool address_moves_in(const struct syntax *global, const struct syntax *loop)
{
    if (!loop)
        return false;

    g_autoptr(GPtrArray) slice = address_slice(global);
    g_auto(LoopTurn) turn = turn_of(loop);

    return turn_moves_on(&turn, slice);
}

bool address_follows_core(const struct syntax *global)
{
    g_autoptr(GPtrArray) slice = address_slice(global);

    for (guint i = 0; i < slice->len; i++)
        if (is_core_index(slice->pdata[i]))
            return true;
    return false;
}

bool address_is_workspace(const struct syntax *global)
{
    g_autoptr(GPtrArray) slice = address_slice(global);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (is_api_call(node, "GetUserWorkspace") ||
            (node->symbol && node->symbol->type.is_gm && name_has(node->name, "workspace")))
            return true;
    }
    return false;
}

/* Adds the counts of elements (const struct syntax *) that lead from an argument's start to
 * `node`. False if there may be others. */
static bool add_offsets(GPtrArray *offsets, const struct syntax *node, int depth)
{
    if (!node || depth > MAX_DEPTH ||
        (node->kind == SYNTAX_INDEX && syntax_type(node->left).is_array))
        return false;
    if (node->kind == SYNTAX_INDEX || syntax_is(node, SYNTAX_BINARY, "+")) {
        g_ptr_array_add(offsets, (void *)node->right);
        return add_offsets(offsets, node->left, depth + 1);
    }
    if (syntax_type(node).kind == TYPE_GLOBAL_TENSOR && node->kind == SYNTAX_NAME)
        return add_offsets(offsets, address_binding(node), depth + 1);

    /* Under a cast, offsets would be in other units. */
    const struct symbol *pointer = origin_of(node)->symbol;
    return pointer && pointer->kind == SYMBOL_PARAMETER && pointer->type.is_pointer;
}

bool address_is_aligned(const struct syntax *global, int64_t bytes)
{
    g_autoptr(GPtrArray) offsets = g_ptr_array_new();
    bool is_aligned = add_offsets(offsets, global, 0);

    for (guint i = 0; is_aligned && i < offsets->len; i++)
        is_aligned = flow_bytes_are_multiple(offsets->pdata[i], syntax_type(global), bytes);
    return is_aligned;
}

/* How far a loop's counter, or the core's index, moves at a time; 0 for any other value. */
static int64_t own_step(const struct syntax *value)
{
    struct counted_loop counted;
    int64_t step = 1;

    if (is_core_index(value))
        return 1;
    for (const struct syntax *loop = syntax_enclosing_loop(value); loop;
         loop = syntax_enclosing_loop(loop))
        if (flow_counted_loop(loop, &counted) && counted.counter == value->symbol)
            return !counted.step || flow_constant(counted.step, &step) ? step : 0;
    return 0;
}

/* `scale` is the bytes that one unit of `value` stands for. */
static int64_t odd_step(const struct syntax *value, int64_t scale, int64_t bytes, int depth)
{
    int64_t factor = 0;

    value = origin_of(value);
    if (depth > MAX_DEPTH || scale <= 0 || scale > LARGEST_STEP || scale % bytes == 0)
        return 0;
    if (syntax_is(value, SYNTAX_BINARY, "+")) {
        int64_t step = odd_step(value->right, scale, bytes, depth + 1);
        return step ? step : odd_step(value->left, scale, bytes, depth + 1);
    }
    if (syntax_is(value, SYNTAX_BINARY, "*")) {
        const struct syntax *other = flow_constant(value->right, &factor)  ? value->left
                                     : flow_constant(value->left, &factor) ? value->right
                                                                           : NULL;
        return other && factor > 0 && factor <= LARGEST_STEP
                   ? odd_step(other, scale * factor, bytes, depth + 1)
                   : 0;
    }
    factor = own_step(value);
    return factor > 0 && factor <= LARGEST_STEP && scale * factor % bytes ? scale * factor : 0;
}

int64_t address_odd_step(const struct syntax *global, int64_t bytes)
{
    g_autoptr(GPtrArray) offsets = g_ptr_array_new();
    int64_t step = 0;

    add_offsets(offsets, global, 0);
    for (guint i = 0; !step && i < offsets->len; i++)
        step = odd_step(offsets->pdata[i], tensor_smallest_element(global), bytes, 0);
    return step;
}

/* What a length is made of. Each kind outweighs those before it. */
enum makeup { MAKEUP_UNITS, MAKEUP_AXES, MAKEUP_OTHER };

static enum makeup makeup_of(const struct syntax *length, int depth)
{
    const struct syntax *value = NULL;
    const struct syntax *unit = NULL;
    struct quotient blocks;
    enum makeup makeup = MAKEUP_UNITS;
    int64_t constant = 0;

    length = origin_of(length);
    if (!length || depth > MAX_DEPTH)
        return MAKEUP_OTHER;
    if (length->kind == SYNTAX_SIZEOF || (is_literal_value(length, &constant) && constant <= 8))
        return MAKEUP_UNITS;
    if (reads_axis(length))
        return MAKEUP_AXES;
    if (split_rounding(length, &value, &unit))
        return makeup_of(idiom_quotient(origin_of(length->left), &blocks) ? blocks.dividend : value,
                         depth + 1);
    if (syntax_is(length, SYNTAX_BINARY, "*")) {
        enum makeup left = makeup_of(length->left, depth + 1);
        enum makeup right = makeup_of(length->right, depth + 1);
        return MAX(left, right);
    }

    g_autoptr(GArray) definitions = flow_definitions(length);
    EACH (const struct definition, definition, definitions) {
        enum makeup part =
            definition->kind != DEFINITION_UPDATE || name_is_in(definition->at->name, "*=")
                ? makeup_of(definition->value, depth + 2)
                : MAKEUP_OTHER;
        if (part == MAKEUP_OTHER)
            return part;
        makeup = MAX(makeup, part);
    }
    return definitions ? makeup : MAKEUP_OTHER;
}

bool gm_copy_is_row(const struct gm_copy *copy)
{
    return makeup_of(gm_copy_length(copy), 0) == MAKEUP_AXES;
}
