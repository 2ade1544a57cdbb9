#include "checkers/facts/vectorisable.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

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

/* What a write stores. */
static const struct syntax *stored_value(const struct element_access *write)
{
    return is_assigned_to(write->node) ? write->node->parent->right
                                       : syntax_argument(write->node, 1);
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

        if (variable && variable->kind == SYMBOL_LOCAL && syntax_contains(loop->body, part) &&
            !syntax_contains(loop, variable->declaration) &&
            is_changed_in(loop, variable, only_in_branch))
            return true;
    }
    return false;
}

static bool has_index_from(const struct element_access *access, const GArray *reads)
{
    g_autoptr(GPtrArray) slice = flow_slice(access->index);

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

/* Is the index the loop's counter, but for an offset of whole blocks? */
static bool is_in_step(const struct syntax *loop, const struct syntax *index)
{
    struct counted_loop counted;
    const struct syntax *sum = origin_of(index);

    if (!flow_counted_loop(loop, &counted) || !flow_is_multiple(counted.first, BLOCK_FLOATS))
        return false;
    if (syntax_is(syntax_uncast(index), SYNTAX_NAME, counted.counter->name))
        return true;
    if (!syntax_is(sum, SYNTAX_BINARY, "+"))
        return false;
    return syntax_uncast(sum->right)->symbol == counted.counter
               ? flow_is_multiple(sum->left, BLOCK_FLOATS)
               : syntax_uncast(sum->left)->symbol == counted.counter &&
                     flow_is_multiple(sum->right, BLOCK_FLOATS);
}

/* Vector operands start on a block, so elements that merely change places stay with the scalar
 * unit unless both places do. */
static bool is_unaligned_move(const struct syntax *loop, const struct element_access *write)
{
    const struct syntax *value = origin_of(stored_value(write));
    struct element_access read;

    return value && element_access_of(value, &read) &&
           !(is_in_step(loop, write->index) && is_in_step(loop, read.index));
}

static bool ends_early(const struct syntax *loop)
{
    EACH_NODE (node, loop->body)
        if (syntax_is(node, SYNTAX_JUMP, "break") || node->kind == SYNTAX_RETURN ||
            node->kind == SYNTAX_WHILE)
            return true;
    return loop->kind != SYNTAX_FOR;
}

bool loop_is_vectorisable(const struct syntax *loop)
{
    g_autoptr(GArray) accesses = loop_accesses(loop);
    bool suits = !accesses;

    EACH (const struct element_access, access, accesses) {
        suits = suits || dtypes_suit_vectors(access_dtypes(access));
        if (access->is_write &&
            (has_index_from(access, accesses) || is_carried(loop, access->index, true) ||
             is_scan(loop, access, accesses) || is_unaligned_move(loop, access)))
            return false;
    }
    return suits && !ends_early(loop);
}

bool is_tile_data(const struct element_access *access)
{
    const struct symbol *buffer = tensor_buffer(access->tensor);
    bool is_queued = buffer && buffer->type.kind == TYPE_QUEUE;
    bool is_integer = syntax_type(syntax_type(access->tensor).element).kind == TYPE_INTEGER;

    return dtypes_suit_vectors(access_dtypes(access)) && (is_queued || !is_integer);
}

bool is_condemned_loop(const struct syntax *loop)
{
    return has_element_loop(loop) && (loop_accesses_gm(loop) || loop_is_vectorisable(loop));
}
