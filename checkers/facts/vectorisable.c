#include "checkers/facts/vectorisable.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/facts/workload.h"

enum { BLOCK_FLOATS = CHIP_BLOCK_BYTES / 4 };

bool dtypes_suit_vectors(unsigned dtypes)
{
    const unsigned wide = 1U << OPTIM_INT64 | 1U << OPTIM_UINT64 | 1U << OPTIM_FLOAT64;

    return !dtypes || (dtypes & ~wide);
}

static unsigned access_dtypes(const struct element_access *access)
{
    return type_dtypes(syntax_type(access->tensor));
}

static bool is_changed_in(const struct syntax *loop, const struct symbol *variable,
                          bool only_in_branch)
{
    EACH (const struct definition, definition, variable->definitions) {
        const struct syntax *branch = syntax_enclosing(definition->at, SYNTAX_IF);

        if (definition->kind != DEFINITION_INITIAL && syntax_contains(loop->body, definition->at) &&
            (!only_in_branch || syntax_contains(loop->body, branch)))
            return true;
    }
    return false;
}

/* Is `value` computed from a variable that one turn hands to the next? */
static bool is_carried(const struct syntax *loop, const struct syntax *value, bool only_in_branch)
{
    g_autoptr(GPtrArray) slice = flow_slice(value);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *part = slice->pdata[i];
        const struct symbol *variable = part->kind == SYNTAX_NAME ? part->symbol : NULL;

        if (variable && (variable->kind == SYMBOL_LOCAL || variable->kind == SYMBOL_MEMBER) &&
            variable->type.kind != TYPE_LOCAL_TENSOR && syntax_contains(loop->body, part) &&
            !syntax_contains(loop, variable->declaration) &&
            is_changed_in(loop, variable, only_in_branch))
            return true;
    }
    return false;
}

static bool is_read_from(const struct syntax *index, const GArray *reads)
{
    g_autoptr(GPtrArray) slice = flow_slice(index);

    EACH (const struct element_access, read, reads)
        if (g_ptr_array_find(slice, read->node, NULL))
            return true;
    return false;
}

/* The write puts down a running value, or one that a later turn reads back. */
static bool is_scan(const struct syntax *loop, const struct element_access *write,
                    const GArray *accesses)
{
    EACH (const struct element_access, read, accesses)
        if (!read->is_write && syntax_equal(read->tensor, write->tensor) &&
            !syntax_equal(origin_of(read->index), origin_of(write->index)))
            return true;
    return is_carried(loop, stored_value(write), false);
}

/* Is the index the loop's counter, but for an offset of whole blocks? A parameter may be a view
 * that starts anywhere. */
static bool is_aligned_walk(const struct element_access *access)
{
    const struct symbol *tensor = access->tensor->symbol;
    const struct syntax *sum = origin_of(access->index);

    if (!tensor || tensor->kind == SYMBOL_PARAMETER || !walks_its_tensor(access))
        return false;
    return sum->kind == SYNTAX_NAME || flow_is_multiple(sum->left, BLOCK_FLOATS) ||
           flow_is_multiple(sum->right, BLOCK_FLOATS);
}

/* Vector operands start on a block, so elements that merely change places stay with the scalar
 * unit unless both places do. */
static bool is_unaligned_move(const struct element_access *write)
{
    const struct syntax *value = origin_of(stored_value(write));
    struct element_access read;

    return value && element_access_of(value, &read) &&
           type_dtypes(syntax_type(read.tensor)) == access_dtypes(write) &&
           !(is_aligned_walk(write) && is_aligned_walk(&read));
}

/* A way out of the loop, a histogram on the stack, or an access to who knows what. */
static bool is_irregular(const struct syntax *node, const GArray *accesses)
{
    struct element_access access;

    return syntax_is(node, SYNTAX_JUMP, "break") || node->kind == SYNTAX_RETURN ||
           node->kind == SYNTAX_WHILE ||
           (node->kind == SYNTAX_INDEX && syntax_type(node->left).is_array &&
            is_read_from(node->right, accesses)) ||
           (is_api_call(node, "GetValue SetValue") && !element_access_of(node, &access));
}

bool loop_is_vectorisable(const struct syntax *loop)
{
    g_autoptr(GArray) accesses = loop_accesses(loop);
    bool suits = !accesses;

    EACH (const struct element_access, access, accesses) {
        suits = suits || dtypes_suit_vectors(access_dtypes(access));
        if (access->is_write &&
            (is_read_from(access->index, accesses) || is_carried(loop, access->index, true) ||
             is_scan(loop, access, accesses) || is_unaligned_move(access)))
            return false;
    }
    EACH_NODE (node, loop->body)
        if (is_irregular(node, accesses))
            return false;
    return suits && loop->kind == SYNTAX_FOR;
}

/* One that starts further on does what vector calls have left, and one whose length is read from a
 * tensor goes over a window. */
static bool goes_over_all(const struct syntax *loop)
{
    struct counted_loop counted;
    int64_t first = 0;

    return flow_counted_loop(loop, &counted) && flow_constant(counted.first, &first) &&
           first <= 1 && !is_api_call(origin_of(counted.limit), "GetValue");
}

/* Tables of indices and weights are only written, and not with one value. What is read into an
 * array on the stack is a shape or the like. */
static bool is_tile_data(const struct looped_access *looped)
{
    const struct element_access *access = &looped->access;
    const struct symbol *buffer = tensor_buffer(access->tensor);
    bool is_integer = syntax_type(syntax_type(access->tensor).element).kind == TYPE_INTEGER;

    if (access->is_write)
        return looped->depth > 1 && !is_integer &&
               syntax_is(origin_of(stored_value(access)), SYNTAX_LITERAL, NULL) &&
               syntax_is(origin_of(access->index), SYNTAX_NAME, NULL);
    if (syntax_is(target_of(access->node), SYNTAX_INDEX, NULL))
        return false;
    return !is_integer || (buffer && buffer->type.kind == TYPE_QUEUE);
}

bool walks_a_tile(const struct looped_access *looped)
{
    const struct element_access *access = &looped->access;

    return dtypes_suit_vectors(access_dtypes(access)) && is_tile_data(looped) &&
           goes_over_all(syntax_repeating_loop(access->node)) && walks_its_tensor(access) &&
           !is_fallback(looped->loop);
}

static bool is_same_length(const struct syntax *a, const struct syntax *b)
{
    return syntax_equal(a, b) || origin_of(a) == origin_of(b);
}

bool walks_short_rows(const struct element_access *access)
{
    const struct syntax *loop = syntax_repeating_loop(access->node);
    struct counted_loop columns, rows;

    if (!flow_counted_loop(loop, &columns) || flow_is_multiple(columns.limit, BLOCK_FLOATS))
        return false;
    if (!columns.step && loop_turns(loop) < BLOCK_FLOATS)
        return true;
    while ((loop = syntax_enclosing_loop(loop)))
        if (flow_counted_loop(loop, &rows) && is_same_length(rows.limit, columns.limit) &&
            flow_from_symbol(access->index, rows.counter))
            return true;

    const struct syntax *area = origin_of(columns.limit);

    return syntax_is(area, SYNTAX_BINARY, "*") && is_same_length(area->left, area->right) &&
           loop_depth(access->node) > 1;
}

bool follows_vector_path(const struct syntax *node)
{
    const struct syntax *statement = outer_statement(node);

    for (size_t i = 0; statement && i < statement->position; i++) {
        const struct syntax *branch = statement->parent->children.items[i];
        bool computes = false;

        EACH_NODE (part, branch->kind == SYNTAX_IF ? branch->body : NULL) {
            if (computes && part->kind == SYNTAX_RETURN)
                return true;
            computes |= part->kind == SYNTAX_CALL && is_bulk_call(part) &&
                        !is_api_call(part, "DataCopy DataCopyPad Duplicate");
        }
    }
    return false;
}

bool is_condemned_loop(const struct syntax *loop)
{
    return has_element_loop(loop) && (loop_accesses_gm(loop) || loop_is_vectorisable(loop));
}
