#include "rewrites/strided/vector_rows.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/source/conditionals.h"
#include "rewrites/order/memories.h"
#include "rewrites/peephole/liveness.h"

/* All their tensors have one type. */
static const char one_source[] = "Abs Adds Exp Ln Maxs Mins Muls Reciprocal Relu Rsqrt Sqrt";
static const char two_sources[] = "Add Div Max Min Mul Sub";

static bool read_operand(const struct line_reader *reader, const struct syntax *view,
                         struct row_operand *operand)
{
    const struct symbol *local = view->kind == SYNTAX_NAME ? view->symbol : NULL;

    if (local && syntax_contains(reader->loop->body, local->declaration))
        view = local->declaration->right;
    if (!view)
        return false;
    *operand = (struct row_operand){view, {phrase_number(0), phrase_number(0)}};
    if (view->kind == SYNTAX_INDEX && !syntax_type(view->left).is_array &&
        !syntax_type(view->left).is_pointer) {
        operand->base = view->left;
        if (!line_read(reader, view->right, &operand->offset))
            return false;
    }
    return operand->base->kind == SYNTAX_NAME &&
           syntax_type(operand->base).kind == TYPE_LOCAL_TENSOR &&
           !(operand->base->symbol &&
             syntax_contains(reader->loop, operand->base->symbol->declaration));
}

static bool read_call(struct line_reader *reader, const struct syntax *node, struct row_call *call)
{
    *call = (struct row_call){.operand_count = is_api_call(node, two_sources)  ? 3
                                               : is_api_call(node, one_source) ? 2
                                                                               : 1};
    reader->call = node;
    if ((call->operand_count == 1 && !is_api_call(node, "Duplicate")) ||
        !vector_call_of(node, &call->vector) || !call->vector.count ||
        node->arguments.count != call->vector.operands + 1 || node->template_arguments.count > 1 ||
        !line_read_fixed(reader, call->vector.count, &call->count))
        return false;
    for (size_t i = 0; i < call->operand_count; i++)
        if (!read_operand(reader, node->arguments.items[i], &call->operands[i]))
            return false;
    call->element = nameable_element(call->operands[0].base);
    return call->element && !phrase_is(call->operands[0].offset.pitch, "0") &&
           (call->operand_count == call->vector.operands ||
            line_is_invariant(reader, node->arguments.items[call->operand_count]));
}

static bool may_share_memory(const struct syntax *a, const struct syntax *b)
{
    struct memories one = memories_of(a, NULL), other = memories_of(b, NULL);

    for (size_t i = 0; i < one.count; i++)
        for (size_t j = 0; j < other.count; j++)
            if (one.roots[i] == other.roots[j])
                return true;
    return one.is_vague || other.is_vague;
}

/* No repeat may use what an earlier one wrote. The only call of a loop may read ahead. */
static bool keeps_rows_apart(const struct vector_rows *rows, const struct row_operand *result,
                             const struct row_operand *other, struct phrase count)
{
    if (!syntax_equal(result->base, other->base))
        return !may_share_memory(result->base, other->base);
    return result->offset.pitch.text == other->offset.pitch.text &&
           count.text == AT(rows->calls, struct row_call, 0)->count.text &&
           (result->offset.start.text == other->offset.start.text ||
            (rows->calls->len == 1 && phrase_is(result->offset.start, "0")));
}

static bool are_independent(const struct vector_rows *rows)
{
    EACH (const struct row_call, writer, rows->calls)
        EACH (const struct row_call, user, rows->calls)
            for (size_t i = 0; i < user->operand_count; i++)
                if (!keeps_rows_apart(rows, &writer->operands[0], &user->operands[i], user->count))
                    return false;
    return true;
}

/* It changes nothing, and reads no memory. */
static bool only_computes(const struct syntax *root)
{
    EACH_NODE (node, root)
        if (node->in_macro || node->kind == SYNTAX_UNKNOWN || node->kind == SYNTAX_LAMBDA ||
            node->kind == SYNTAX_ASSIGN ||
            (node->kind == SYNTAX_CALL && !is_arithmetic_call(node)) ||
            (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ -- *")) ||
            (node->kind == SYNTAX_INDEX && syntax_type(node).kind != TYPE_LOCAL_TENSOR))
            return false;
    return true;
}

static bool read_statement(struct vector_rows *rows, const struct syntax *statement)
{
    const struct syntax *node = statement->kind == SYNTAX_STATEMENT ? statement->left : NULL;
    struct row_call call;

    if (statement->kind == SYNTAX_DECLARATION)
        return only_computes(statement);
    if (!node || node->in_macro)
        return false;
    if (is_vector_barrier(node))
        return true;
    for (size_t i = 0; i < node->arguments.count; i++)
        if (!only_computes(node->arguments.items[i]))
            return false;
    if (!read_call(&rows->reader, node, &call))
        return false;
    APPEND(&rows->calls, &call);
    return true;
}

bool vector_rows_find(struct vector_rows *rows, const struct syntax *loop)
{
    struct counted_loop *counted = &rows->reader.counted;

    *rows = (struct vector_rows){.reader.loop = loop};
    if (loop->body->kind != SYNTAX_BLOCK || loop->parent->kind != SYNTAX_BLOCK || loop->in_macro)
        return false;
    if (!flow_counted_loop(loop, counted) || counted->step || counted->is_inclusive ||
        loop->init->kind != SYNTAX_DECLARATION || loop->init->arguments.count != 1 ||
        !name_is_in(counted->counter->type.name, "int int32_t uint32_t int64_t uint64_t size_t"))
        return false;
    for (size_t i = 0; i < loop->body->children.count; i++)
        if (!read_statement(rows, loop->body->children.items[i]))
            return false;
    return rows->calls && only_computes(counted->limit) &&
           syntax_type(counted->limit).kind != TYPE_FLOAT &&
           line_is_invariant(&rows->reader, counted->limit) &&
           !source_branches_between(loop->file, loop->start, loop->end) && are_independent(rows);
}
