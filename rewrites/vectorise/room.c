#include "rewrites/vectorise/room.h"

#include "checkers/facts/branches.h"
#include "checkers/facts/values.h"
#include "rewrites/support/footprint.h"

enum { MAX_DEPTH = 8 };

/* Masks outlast a call; the others use the cube. */
#define MASK_AND_CUBE_CALLS                                                                        \
    "SetVectorMask SetMaskCount set_vector_mask set_mask_count REGIST_MATMUL_OBJ Mmad IterateAll " \
    "Iterate"
/* So do atomic modes; the others manage UB or events by hand. */
#define STATEFUL_CALLS                                                                             \
    ATOMIC_MODES                                                                                   \
    " InitBufPool Reset Destroy SetAddr Alloc PopStackBuffer set_flag SetSaturationFlag"

/* A cube core runs scalar code too, but has no UB and no vector unit. */
static bool may_run_on_cube(const struct source_model *source)
{
    struct syntax_list names = source_nodes(source, SYNTAX_NAME);

    for (size_t i = 0; i < names.count; i++)
        if (name_is_in(names.items[i]->name,
                       "ASCEND_IS_AIC KERNEL_TYPE_AIC_ONLY KERNEL_TYPE_MIX_AIC_1_0 "
                       "KERNEL_TYPE_MIX_AIC_1_1 KERNEL_TYPE_MIX_AIC_1_2"))
            return true;
    return false;
}

bool may_add_vector_calls(const struct source_model *source)
{
    return !kernel_has_call(source, MASK_AND_CUBE_CALLS) &&
           !is_named_in_other_branch(source, MASK_AND_CUBE_CALLS) && !may_run_on_cube(source);
}

/* Buffers, modes and scalar accesses to GM all have to be known. */
static bool may_hide_a_call(const struct source_model *source)
{
    g_auto(GStrv) names = g_strsplit("InitBuffer GetValue SetValue " ATOMIC_MODES, " ", 0);

    for (char **name = names; *name; name++)
        if (is_named_in_other_branch(source, *name))
            return true;
    return false;
}

/* A flag that stays set could be taken for one of the new ones. */
static bool leaves_flags_set(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, "SetFlag");

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *set = syntax_statement(calls->pdata[i]);
        struct syntax_list block = set->parent->children;

        if (set->position + 1 >= block.count ||
            !is_api_call(block.items[set->position + 1]->left, "WaitFlag"))
            return true;
    }
    return false;
}

/* A tensor that is put at an address of its own may lie where the tiles would. */
static bool places_tensors(const struct source_model *source)
{
    struct syntax_list variables = source_nodes(source, SYNTAX_VARIABLE);

    for (size_t i = 0; i < variables.count; i++)
        if (is_placed_tensor(variables.items[i]))
            return true;
    return kernel_has_call(source, "LocalTensor");
}

static bool has_pipe(const struct source_model *source)
{
    struct syntax_list variables = source_nodes(source, SYNTAX_VARIABLE);

    for (size_t i = 0; i < variables.count; i++)
        if (syntax_type(variables.items[i]).kind == TYPE_PIPE)
            return true;
    return false;
}

/* The name of the class's own TPipe, or NULL. */
static const char *own_pipe(const struct symbol *owner)
{
    EACH_NODE (node, owner->declaration)
        if (node->kind == SYNTAX_VARIABLE && node->symbol && node->symbol->owner == owner &&
            node->symbol->type.kind == TYPE_PIPE && !node->symbol->type.is_pointer)
            return node->name;
    return NULL;
}

/* Only one TPipe may live at a time. */
static bool has_one_object_at_a_time(const struct symbol *owner)
{
    for (size_t i = 0; i < owner->uses.count; i++) {
        const struct syntax *declaration = owner->uses.items[i]->parent;

        if (declaration->kind != SYNTAX_DECLARATION)
            continue;
        if (declaration->arguments.count != 1 || !function_of(declaration))
            return false;
        for (size_t j = 0; j < owner->uses.count; j++)
            if (i != j && syntax_contains(declaration->parent, owner->uses.items[j]))
                return false;
    }
    return true;
}

static const struct syntax *last_in_class(const GPtrArray *calls, const struct symbol *owner)
{
    for (guint i = calls->len; i-- > 0;)
        if (function_of(calls->pdata[i])->symbol->owner == owner)
            return calls->pdata[i];
    return NULL;
}

/* The last statement that gives a pointer to GM its address. */
static const struct syntax *last_binding(const struct source_model *source,
                                         const struct symbol *owner)
{
    struct syntax_list assignments = source_nodes(source, SYNTAX_ASSIGN);
    g_autoptr(GPtrArray) bindings = kernel_calls(source, "SetGlobalBuffer");
    const struct syntax *last = last_in_class(bindings, owner);

    for (size_t i = 0; i < assignments.count; i++) {
        const struct syntax *assignment = assignments.items[i];
        const struct symbol *target = assignment->left->symbol;

        if (target && target->owner == owner && target->type.is_gm && target->type.is_pointer &&
            assignment->left->kind == SYNTAX_NAME && function_of(assignment) &&
            (!last ||
             (last->order < assignment->order && function_of(last) == function_of(assignment))))
            last = assignment;
    }
    return last;
}

/* Does the expression still have its value after that statement? */
static bool lasts_until(const struct syntax *expression, const struct syntax *statement)
{
    EACH_NODE (node, expression) {
        const struct symbol *symbol = node->kind == SYNTAX_NAME ? node->symbol : NULL;

        if (node->in_macro || function_of(node) != function_of(statement) ||
            (symbol && symbol->kind == SYMBOL_LOCAL &&
             symbol->declaration->parent->parent != statement->parent))
            return false;
        EACH (const struct definition, definition, symbol ? symbol->definitions : NULL)
            if (definition->at->order > node->order && definition->at->start < statement->end &&
                function_of(definition->at) == function_of(statement))
                return false;
    }
    return true;
}

/* A size without a bound goes to `sizes`. */
static bool add_buffer(struct tile_room *room, struct ub_buffer buffer, GArray **sizes)
{
    int64_t slots = 1;
    int64_t bytes = 0;

    if (!buffer.bytes || syntax_repeating_loop(buffer.call) ||
        (buffer.slots && !flow_upper_bound(buffer.slots, &slots)))
        return false;
    room->free_bytes -= slots * CHIP_BLOCK_BYTES;
    if (flow_upper_bound(buffer.bytes, &bytes)) {
        room->free_bytes -= slots * bytes;
        return true;
    }
    const char *size =
        syntax_is(buffer.bytes, SYNTAX_BINARY, "*") && !strpbrk(syntax_text(buffer.bytes), "/%")
            ? syntax_text(buffer.bytes)
            : syntax_operand_text(buffer.bytes);

    strings_add(sizes,
                slots == 1 ? size : internf("%s * %s", syntax_operand_text(buffer.slots), size));
    return lasts_until(buffer.bytes, room->after) && lasts_until(buffer.slots, room->after);
}

/* "2 * a + b" for a, b and a; NULL for none. */
static const char *sum_of(const GArray *terms)
{
    g_autoptr(GArray) products = NULL;

    EACH (const char *, term, terms) {
        int count = 0;

        EACH (const char *, other, terms)
            count += *other == *term;
        strings_add_once(&products, count == 1 ? *term : internf("%d * %s", count, *term));
    }
    return products ? strings_join(products, " + ") : NULL;
}

bool tile_room_of(struct tile_room *room, const struct symbol *owner,
                  const struct source_model *source, const struct chip *chip)
{
    g_autoptr(GPtrArray) buffers = kernel_calls(source, "InitBuffer");
    g_autoptr(GArray) sizes = NULL;
    const struct syntax *last = last_in_class(buffers, owner);

    *room = (struct tile_room){owner,
                               .after = outer_statement(last ? last : last_binding(source, owner)),
                               .free_bytes = footprint_limit(source, chip)};
    if (kernel_has_call(source, STATEFUL_CALLS) || !may_add_vector_calls(source) ||
        may_hide_a_call(source))
        return false;
    room->is_closed = leaves_flags_set(source) || places_tensors(source);
    if (room->is_closed)
        return true;
    if (!room->after || room->after->in_macro || syntax_repeating_loop(room->after) ||
        syntax_is_loop(room->after))
        return false;
    if (last && last->receiver && lasts_until(last->receiver, room->after))
        room->pipe = internf(syntax_type(last->receiver).is_pointer ? "*%s" : "%s",
                             syntax_text(last->receiver));
    else if (last || (!has_pipe(source) && !has_one_object_at_a_time(owner)))
        return false;
    else if (has_pipe(source))
        room->pipe = own_pipe(owner);
    if (!room->pipe && has_pipe(source))
        return false;
    EACH_NODE (node, function_of(room->after))
        room->may_be_skipped |= node->kind == SYNTAX_RETURN && node->start < room->after->end;
    for (guint i = 0; i < buffers->len; i++)
        if (!add_buffer(room, ub_buffer_of(buffers->pdata[i]), &sizes))
            return false;
    room->other_bytes = sum_of(sizes);
    return true;
}

/* Is it a statement that calls the function whenever it runs, if need be through others? */
static bool always_calls(const struct syntax *statement, const struct symbol *function, int depth)
{
    const struct symbol *called =
        statement->kind == SYNTAX_STATEMENT && syntax_is(statement->left, SYNTAX_CALL, NULL)
            ? statement->left->symbol
            : NULL;
    const struct syntax *body = called ? called->declaration->body : NULL;

    if (!body || called == function)
        return body;
    EACH_NODE (node, body)
        if (node->kind == SYNTAX_RETURN)
            return false;
    for (size_t i = 0; i < body->children.count && depth < MAX_DEPTH; i++)
        if (always_calls(body->children.items[i], function, depth + 1))
            return true;
    return false;
}

static bool comes_after(const struct syntax *code, const struct syntax *setup, int depth)
{
    const struct syntax *function = function_of(code);
    struct syntax_list calls = function->symbol->uses;

    if (function == function_of(setup))
        return code->start >= setup->end;
    for (const struct syntax *node = code; node != function; node = node->parent)
        for (size_t i = 0; node->parent->kind == SYNTAX_BLOCK && i < node->position; i++)
            if (always_calls(node->parent->children.items[i], function_of(setup)->symbol, 0))
                return true;
    for (size_t i = 0; i < calls.count; i++)
        if (syntax_is_live(calls.items[i]) && (depth == MAX_DEPTH || !function_of(calls.items[i]) ||
                                               !comes_after(calls.items[i], setup, depth + 1)))
            return false;
    return calls.count > 0 && !function->symbol->is_entry;
}

bool tile_room_serves(const struct tile_room *room, const struct syntax *code)
{
    const struct syntax *function = function_of(code);
    g_autofree char *head =
        g_strndup(function->file->text + function->start, function->body->start - function->start);

    return function->symbol->owner == room->owner && code->file == room->owner->declaration->file &&
           !strstr(head, "static ") && (room->is_closed || comes_after(code, room->after, 0));
}
