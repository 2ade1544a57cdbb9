/* The compiler orders the scalar unit against copies. Nothing does that for vector calls but the
 * kernel's own queues and barriers. */
#include "rewrites/vectorise/in_place_loop.h"

#include "checkers/facts/branches.h"
#include "checkers/facts/syncs.h"
#include "rewrites/support/style.h"

#define COPIES "DataCopy DataCopyPad"

enum { LOADED = 1, STORED = 2 };

static bool is_local(const struct syntax *tensor)
{
    return syntax_type(tensor).kind == TYPE_LOCAL_TENSOR;
}

/* May the call move data between GM and UB? */
static bool reaches_gm(const struct syntax *call)
{
    if (is_api_call(call, COPIES))
        return !is_local(syntax_argument(call, 0)) || !is_local(syntax_argument(call, 1));
    for (size_t i = 0; i < call->arguments.count && !call->symbol; i++)
        if (syntax_type(call->arguments.items[i]).kind == TYPE_GLOBAL_TENSOR)
            return true;
    return false;
}

static unsigned traffic_of(const struct memories *memories, uint64_t memory)
{
    g_autoptr(GPtrArray) calls = kernel_calls(memories->source, NULL);
    unsigned traffic = is_named_in_other_branch(memories->source, COPIES) ? LOADED | STORED : 0;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        bool is_copy = is_api_call(call, COPIES);

        for (size_t j = 0; j < call->arguments.count && reaches_gm(call); j++) {
            const struct syntax *operand = call->arguments.items[j];

            if ((is_copy ? j < 2 && syntax_type(operand).kind != TYPE_GLOBAL_TENSOR
                         : is_local(operand)) &&
                memory_of(memories, operand) & memory)
                traffic |= !is_copy ? LOADED | STORED : j == 0 ? LOADED : STORED;
        }
    }
    return traffic;
}

/* Is the loop between the call that takes a slot and the one that gives it up, with no copy? */
static bool is_held_around(const struct syntax *loop, const struct syntax *tensor,
                           const struct syntax *taking, const char *giving)
{
    const struct syntax *first = syntax_statement(taking);
    struct syntax_list block = first->parent->children;
    bool has_loop = false;

    for (size_t i = first->position + 1; first->parent->kind == SYNTAX_BLOCK && i < block.count;
         i++) {
        const struct syntax *statement = block.items[i];

        if (statement->kind == SYNTAX_STATEMENT && is_api_call(statement->left, giving) &&
            syntax_equal(syntax_argument(statement->left, 0), tensor))
            return has_loop;
        has_loop |= syntax_contains(statement, loop);
        EACH_NODE (node, statement)
            if (node->kind == SYNTAX_CALL && (node->symbol || reaches_gm(node) ||
                                              (is_api_call(node, "EnQue FreeTensor") &&
                                               syntax_equal(node->receiver, taking->receiver))))
                return false;
    }
    return false;
}

static bool is_ordered(const struct memories *memories, const struct syntax *loop,
                       const struct syntax *tensor)
{
    if (!is_local(tensor))
        return false;
    unsigned traffic = traffic_of(memories, memory_of(memories, tensor));
    g_autoptr(GArray) definitions = flow_definitions(tensor);
    const struct syntax *taking =
        LENGTH(definitions) == 1 ? AT(definitions, struct definition, 0)->value : NULL;
    struct type queue = syntax_type(taking ? taking->receiver : NULL);

    if (!traffic || g_strcmp0(queue.name, "TQue") != 0)
        return !traffic;
    if (traffic == LOADED)
        return g_strcmp0(queue.position, "VECIN") == 0 && is_api_call(taking, "DeQue") &&
               is_held_around(loop, tensor, taking, "FreeTensor");
    return traffic == STORED && g_strcmp0(queue.position, "VECOUT") == 0 &&
           is_api_call(taking, "AllocTensor") && is_held_around(loop, tensor, taking, "EnQue");
}

static bool has_full_barrier_at(const struct syntax *block, size_t position)
{
    if (position >= block->children.count)
        return false;
    const struct syntax *statement = block->children.items[position];

    return syntax_is(statement, SYNTAX_STATEMENT, NULL) && is_full_barrier(statement->left);
}

const char *ordered_calls(const struct replacer *replacer, const struct syntax *loop,
                          const GPtrArray *tensors, const char *calls)
{
    const char *barrier = internf("%sPipeBarrier<PIPE_ALL>();", style_library(loop->file));
    bool are_ordered = true;

    for (guint i = 0; i < tensors->len && are_ordered; i++)
        are_ordered = is_ordered(&replacer->memories, loop, tensors->pdata[i]);
    if (!are_ordered && !has_full_barrier_at(loop->parent, loop->position - 1))
        calls = internf("%s\n%s", barrier, calls);
    if (!are_ordered && !has_full_barrier_at(loop->parent, loop->position + 1))
        calls = internf("%s\n%s", calls, barrier);
    return calls;
}
