#include "rewrites/vectorise/memory.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/support/inputs.h"

enum { MAX_HOPS = 16, MOST_ROOTS = 64 };

#define SLOT_CALLS "Get GetWithOffset AllocTensor DeQue"

static uint64_t root_bit(const struct memories *memories, const struct symbol *symbol)
{
    guint index = memories->roots->len;

    if (!g_ptr_array_find(memories->roots, symbol, &index))
        g_ptr_array_add(memories->roots, (void *)symbol);
    return index < MOST_ROOTS ? UINT64_C(1) << index : ANY_MEMORY;
}

static uint64_t memory_within(const struct memories *memories, const struct syntax *view,
                              GPtrArray *seen);

static uint64_t bound_memory(const struct memories *memories, const struct symbol *tensor,
                             GPtrArray *seen)
{
    struct syntax_list calls = source_calls(memories->source, "SetGlobalBuffer");
    uint64_t memory = 0;

    for (size_t i = 0; i < calls.count; i++) {
        const struct symbol *bound = syntax_base_symbol(calls.items[i]->receiver);

        if (!bound || bound->type.is_reference || bound->type.is_pointer)
            return ANY_MEMORY;
        if (bound == tensor)
            memory |= memory_within(memories, syntax_argument(calls.items[i], 0), seen);
    }
    return memory;
}

/* A host may pass one tensor for several of an entry's parameters, and an OpDef work in place. */
static uint64_t argument_memory(const struct memories *memories, const struct symbol *parameter)
{
    struct syntax_list others = parameter->declaration->parent->arguments;
    uint64_t memory = root_bit(memories, parameter) | root_bit(memories, argument_twin(parameter));

    EACH (const struct definition, own, parameter->definitions)
        for (size_t i = 0; i < others.count && others.items[i]->symbol; i++)
            EACH (const struct definition, other, others.items[i]->symbol->definitions)
                if (other->at == own->at &&
                    syntax_equal(origin_of(other->value), origin_of(own->value)) &&
                    (origin_of(own->value)->kind != SYNTAX_CALL ||
                     origin_of(other->value) == origin_of(own->value)))
                    memory |= root_bit(memories, others.items[i]->symbol);
    return memory;
}

bool is_placed_tensor(const struct syntax *variable)
{
    return variable->kind == SYNTAX_VARIABLE && syntax_type(variable).kind == TYPE_LOCAL_TENSOR &&
           syntax_is(variable->right, SYNTAX_LIST, NULL) && variable->right->arguments.count > 1;
}

/* The bytes of "LocalTensor<T> t(position, address, length)", if the source fixes them. */
static bool placed_range(const struct memories *memories, const struct syntax *variable,
                         int64_t range[2])
{
    struct number_type type = number_type_of(memories->source, syntax_type(variable));
    int64_t length = 0;

    if (LENGTH(variable->symbol->definitions) != 1 || !is_real(type) ||
        !flow_constant(syntax_argument(variable->right, 1), &range[0]) ||
        !flow_constant(syntax_argument(variable->right, 2), &length))
        return false;
    range[1] = range[0] + length * (type.dtypes & DTYPE_BIT(OPTIM_FLOAT32) ? 4 : 2);
    return true;
}

/* Its own, and that of each such tensor which it overlaps. */
static uint64_t placed_memory(const struct memories *memories, const struct syntax *variable)
{
    struct syntax_list variables = source_nodes(memories->source, SYNTAX_VARIABLE);
    uint64_t memory = root_bit(memories, variable->symbol);
    int64_t own[2];
    int64_t other[2];

    if (source_calls(memories->source, "InitBuffer").count ||
        !placed_range(memories, variable, own))
        return ANY_MEMORY;
    for (size_t i = 0; i < variables.count; i++)
        if (is_placed_tensor(variables.items[i]) &&
            placed_range(memories, variables.items[i], other) && own[0] < other[1] &&
            other[0] < own[1])
            memory |= root_bit(memories, variables.items[i]->symbol);
    return memory;
}

static uint64_t named_memory(const struct memories *memories, const struct symbol *symbol,
                             GPtrArray *seen)
{
    enum type_kind kind = symbol->type.kind;
    bool is_parameter = symbol->kind == SYMBOL_PARAMETER;
    uint64_t memory = 0;

    if (is_parameter && symbol->owner && symbol->owner->is_entry)
        return argument_memory(memories, symbol);
    if (!is_parameter && (kind == TYPE_QUEUE || kind == TYPE_BUFFER) &&
        !symbol->type.is_reference && !symbol->type.is_pointer)
        return root_bit(memories, symbol);
    if (is_placed_tensor(symbol->declaration))
        return placed_memory(memories, symbol->declaration);
    if (g_ptr_array_find(seen, symbol, NULL))
        return 0;
    g_ptr_array_add(seen, (void *)symbol);
    if (kind == TYPE_GLOBAL_TENSOR)
        memory = bound_memory(memories, symbol, seen);
    EACH (const struct definition, definition, symbol->definitions)
        if (definition->kind != DEFINITION_UPDATE)
            memory |= memory_within(memories, definition->value, seen);
    return memory;
}

static uint64_t memory_within(const struct memories *memories, const struct syntax *view,
                              GPtrArray *seen)
{
    view = syntax_uncast(view);
    if (!view)
        return ANY_MEMORY;
    if (view->kind == SYNTAX_LIST && view->arguments.count <= 1)
        return view->arguments.count ? memory_within(memories, view->arguments.items[0], seen) : 0;
    if (syntax_is(view, SYNTAX_LITERAL, "nullptr"))
        return 0;
    if (view->kind == SYNTAX_CONDITIONAL)
        return memory_within(memories, view->left, seen) |
               memory_within(memories, view->right, seen);
    if (syntax_is(view, SYNTAX_UNARY, "&") ||
        (view->kind == SYNTAX_BINARY && name_is_in(view->name, "+ -") &&
         syntax_type(view->left).is_pointer) ||
        view->kind == SYNTAX_INDEX)
        return memory_within(memories, view->left, seen);
    if (is_api_call(view, SLOT_CALLS " ReinterpretCast GetPhyAddr"))
        return memory_within(memories, view->receiver, seen);
    if (is_api_call(view, "GetUserWorkspace"))
        return memory_within(memories, syntax_argument(view, 0), seen);
    return (view->kind == SYNTAX_NAME || view->kind == SYNTAX_MEMBER) && view->symbol
               ? named_memory(memories, view->symbol, seen)
               : ANY_MEMORY;
}

uint64_t memory_of(const struct memories *memories, const struct syntax *tensor)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    uint64_t memory = memory_within(memories, tensor, seen);

    return memory ? memory : ANY_MEMORY;
}

/* A copy's operand whose type the source does not show may be in GM. */
static void note_call(struct memories *memories, const struct syntax *call)
{
    bool is_copy = is_api_call(call, "DataCopy DataCopyPad");

    for (size_t i = 0; i < MIN(call->arguments.count, 2); i++) {
        struct type type = syntax_type(call->arguments.items[i]);

        if (is_copy ? type.kind == TYPE_LOCAL_TENSOR
                    : type.kind != TYPE_GLOBAL_TENSOR && !(type.is_gm && type.is_pointer))
            continue;
        uint64_t memory = memory_of(memories, call->arguments.items[i]);

        memories->copied |= memory;
        memories->written |= i == 0 || !is_copy ? memory : 0;
        memories->stores |= i == 0;
        memories->loads |= i == 1;
    }
}

void memories_read(struct memories *memories, const struct source_model *source)
{
    struct syntax_list functions = source_nodes(source, SYNTAX_FUNCTION);

    *memories = (struct memories){source, .roots = g_ptr_array_new()};
    for (size_t i = 0; i < functions.count; i++) {
        EACH_NODE (node, syntax_is_kernel(functions.items[i]) ? functions.items[i]->body : NULL) {
            struct element_access access;

            if (!syntax_is_live(node))
                continue;
            if (element_access_of(node, &access)) {
                if (access.is_global)
                    APPEND(&memories->accesses, &access);
                if (access.is_global &&
                    (access.is_write || (node->parent->kind == SYNTAX_UNARY &&
                                         name_is_in(node->parent->name, "++ --"))))
                    memories->written |= memory_of(memories, access.tensor);
            } else if (is_api_call(node, "GetValue SetValue")) {
                /* Its tensor may be in GM, and must then not be copied if it is written. */
                uint64_t memory = memory_of(memories, node->receiver);

                memories->written |= is_api_call(node, "SetValue") ? memory : 0;
                memories->copied |= memory;
            } else if (node->kind == SYNTAX_CALL && !node->symbol &&
                       !name_is_in(node->name,
                                   "SetGlobalBuffer GetUserWorkspace SetSysWorkspace") &&
                       !name_has(node->name, "TILING")) {
                note_call(memories, node);
            }
        }
    }
}

void memories_clear(struct memories *memories)
{
    g_clear_pointer(&memories->roots, g_ptr_array_unref);
    g_clear_pointer(&memories->accesses, g_array_unref);
}

/* A vector call that comes with each of its values would fail on one that is not. */
static bool is_vector_operand(const struct symbol *tensor)
{
    const struct syntax *home = tensor->kind == SYMBOL_PARAMETER
                                    ? tensor->declaration->parent->body
                                    : tensor->declaration->parent->parent;

    EACH (const struct definition, definition, tensor->definitions)
        if (definition->kind != DEFINITION_INITIAL && definition->kind != DEFINITION_ARGUMENT)
            return false;
    for (size_t i = 0; i < tensor->uses.count; i++) {
        const struct syntax *call = tensor->uses.items[i]->parent;

        if (is_api_call(call,
                        "DataCopy DataCopyPad Duplicate Add Adds Sub Mul Muls Div Exp Cast") &&
            call->parent->parent == home)
            return true;
    }
    return false;
}

static bool starts_on_block_within(const struct syntax *tensor, int hops)
{
    if (!tensor || hops == 0)
        return false;
    if (is_api_call(tensor, SLOT_CALLS))
        return true;
    if (is_api_call(tensor, "ReinterpretCast"))
        return starts_on_block_within(tensor->receiver, hops - 1);
    if (tensor->kind == SYNTAX_INDEX)
        return starts_on_block_within(tensor->left, hops - 1) &&
               flow_bytes_are_multiple(tensor->right, syntax_type(tensor->left), CHIP_BLOCK_BYTES);
    if (tensor->kind != SYNTAX_NAME || !tensor->symbol || !tensor->symbol->definitions)
        return false;
    if (is_placed_tensor(tensor->symbol->declaration) && tensor->symbol->definitions->len == 1)
        return flow_is_multiple(syntax_argument(tensor->symbol->declaration->right, 1),
                                CHIP_BLOCK_BYTES);
    if (is_vector_operand(tensor->symbol))
        return true;
    EACH (const struct definition, definition, tensor->symbol->definitions)
        if (!starts_on_block_within(definition->value, hops - 1))
            return false;
    return true;
}

bool starts_on_block(const struct syntax *tensor)
{
    return starts_on_block_within(tensor, MAX_HOPS / 2);
}
