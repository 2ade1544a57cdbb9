/* The variables that a nest's statements see, and how their values vary between lanes. */
#include "rewrites/vectorise/reader.h"

#include "rewrites/support/style.h"

#define HARMLESS_CALLS                                                                             \
    "GetBlockIdx GetBlockNum ToFloat ToBfloat16 sqrt abs min max Get ReinterpretCast GetPhyAddr "  \
    "likely unlikely"

void *reader_keep(struct reader *reader, const void *item, size_t size)
{
    void *copy = g_memdup2(item, size);

    g_ptr_array_add(reader->nest->arena, copy);
    return copy;
}

void reader_act(struct reader *reader, struct action action)
{
    action.turns = reader->turns;
    APPEND(&reader->nest->actions, &action);
}

void reader_line(struct reader *reader, enum action_kind kind, const char *text)
{
    reader_act(reader, (struct action){kind, .text = text});
}

static bool has_word(const struct syntax *code, const char *word)
{
    EACH_NODE (node, code)
        if (g_strcmp0(node->name, word) == 0)
            return true;
    return false;
}

static bool is_in_use(const struct reader *reader, const char *name, const struct frame *frame)
{
    for (; frame; frame = frame->caller)
        if (has_word(function_of(frame->call), name))
            return true;
    return strings_contain(reader->taken, name);
}

const char *reader_name(struct reader *reader, const char *wanted, const struct frame *frame)
{
    const char *name = intern(wanted);

    if (!frame)
        return name;
    for (int number = 2; is_in_use(reader, name, frame) ||
                         (number > 2 && has_word(frame->call->symbol->declaration, name));
         number++)
        name = internf("%s%d", wanted, number);
    strings_add(&reader->taken, name);
    return name;
}

static bool is_in_turn(const struct reader *reader, const char *name)
{
    for (guint i = 0; i < reader->turn->roots->len; i++)
        if (has_word(reader->turn->roots->pdata[i], name))
            return true;
    return has_word(function_of(reader->turn->loop), name) || strings_contain(reader->taken, name);
}

const char *reader_fresh_name(struct reader *reader, const char *name, const char *word)
{
    const char *wanted = style_variable(reader->turn->loop->file, internf("%s %s", name, word));

    name = wanted;
    for (int number = 2; is_in_turn(reader, name); number++)
        name = internf("%s%d", wanted, number);
    strings_add(&reader->taken, name);
    return name;
}

static bool declares(const struct syntax *function, const char *name)
{
    EACH_NODE (node, function)
        if (node->kind == SYNTAX_VARIABLE && g_strcmp0(node->name, name) == 0)
            return true;
    return false;
}

/* Could the name of a constant at file level mean a member, or another namespace's, in `home`? */
static bool is_hidden_in(const struct syntax *home, const struct symbol *global)
{
    struct syntax_list variables = source_nodes(home->file->model, SYNTAX_VARIABLE);

    for (size_t i = 0; i < variables.count; i++) {
        const struct symbol *other = variables.items[i]->symbol;

        if (other && other != global && g_strcmp0(other->name, global->name) == 0 &&
            (other->kind == SYMBOL_GLOBAL ? other->declaration->file->is_kernel
                                          : other->owner == home->symbol->owner))
            return true;
    }
    return false;
}

bool sees_the_same_names(const struct reader *reader, const struct frame *frame)
{
    const struct symbol *function = frame->call->symbol;
    const struct syntax *home = function_of(reader->turn->loop);

    if (frame->call->receiver || function->declaration->file != home->file ||
        (function->owner && function->owner != home->symbol->owner))
        return false;
    EACH_NODE (node, function->declaration->body) {
        const struct symbol *symbol = node->symbol;

        if (!symbol || (node->kind != SYNTAX_NAME && node->kind != SYNTAX_TYPE))
            continue;
        if (symbol->kind == SYMBOL_GLOBAL && !function->owner && is_hidden_in(home, symbol))
            return false;
        if (symbol->owner == function ? symbol->kind > SYMBOL_PARAMETER
                                      : !g_str_has_prefix(node->file->text + node->start, "this") &&
                                            (declares(home, node->name) ||
                                             strings_contain(reader->taken, intern(node->name))))
            return false;
    }
    return true;
}

struct mark reader_mark(const struct reader *reader)
{
    const struct nest *nest = reader->nest;

    return (struct mark){
        nest->actions->len, nest->transfers->len, nest->inlined->len, reader->variables->len,
        reader->taken->len, reader->depth,        reader->open,       reader->ranges,
        reader->turns,      nest->clips};
}

void reader_undo(struct reader *reader, struct mark mark)
{
    g_array_set_size(reader->nest->actions, mark.actions);
    g_ptr_array_set_size(reader->nest->transfers, (int)mark.transfers);
    g_ptr_array_set_size(reader->nest->inlined, (int)mark.inlined);
    g_ptr_array_set_size(reader->variables, (int)mark.variables);
    g_array_set_size(reader->taken, mark.taken);
    g_ptr_array_set_size(reader->loads, 0);
    reader->depth = mark.depth;
    reader->open = mark.open;
    reader->ranges = mark.ranges;
    reader->turns = mark.turns;
    reader->nest->clips = mark.clips;
}

/* A store through a pointer leaves the pointer as it is. */
static bool changes_value(const struct symbol *symbol, const struct definition *definition)
{
    const struct syntax *target = definition->at->left;

    return definition->kind != DEFINITION_INITIAL && definition->kind != DEFINITION_ARGUMENT &&
           !(definition->kind == DEFINITION_UPDATE && symbol->type.is_pointer &&
             !symbol->type.is_array && target && target->kind != SYNTAX_NAME);
}

static bool is_changed_in(const struct symbol *symbol, const struct syntax *code)
{
    EACH (const struct definition, definition, symbol->definitions)
        if (changes_value(symbol, definition) && (!code || syntax_contains(code, definition->at)))
            return true;
    return false;
}

static bool is_changed_in_turn(const struct reader *reader, const struct symbol *symbol)
{
    for (guint i = 0; symbol && i < reader->turn->roots->len; i++)
        if (is_changed_in(symbol, reader->turn->roots->pdata[i]))
            return true;
    return false;
}

struct variable *variable_add(struct reader *reader, enum variable_kind kind,
                              const struct symbol *symbol, const struct frame *frame)
{
    struct variable *variable =
        KEEP(reader, struct variable, kind, symbol, frame, symbol->name,
             .is_mutable = kind != VARIABLE_COUNTER && is_changed_in(symbol, NULL),
             .depth = reader->depth, .open = reader->open, .ranges = reader->ranges);

    g_ptr_array_add(reader->variables, variable);
    return variable;
}

struct variable *variable_named(const struct reader *reader, struct expression name)
{
    const struct symbol *symbol = name.node->symbol;

    if (name.node->kind != SYNTAX_NAME && name.node->kind != SYNTAX_VARIABLE)
        return NULL;
    for (guint i = reader->variables->len; i-- > 0;) {
        struct variable *variable = reader->variables->pdata[i];

        if (variable->symbol == symbol && variable->frame == name.frame)
            return variable;
    }
    for (guint i = 0; i < reader->outsiders->len; i++) {
        struct variable *variable = reader->outsiders->pdata[i];

        if (variable->symbol == symbol)
            return variable;
    }
    return NULL;
}

void variable_widen(struct reader *reader, const struct symbol *symbol, unsigned shape)
{
    unsigned old = GPOINTER_TO_UINT(g_hash_table_lookup(reader->shapes, symbol));

    reader->must_restart |= (old | shape) != old;
    g_hash_table_insert(reader->shapes, (void *)symbol, GUINT_TO_POINTER(old | shape));
}

struct pending *state_find(struct state *state, const struct variable *variable)
{
    for (size_t i = 0; state && i < state->count; i++)
        if (state->pending[i].variable == variable)
            return &state->pending[i];
    return NULL;
}

bool ranges_equal(struct ranges a, struct ranges b)
{
    return a.of[OUTER] == b.of[OUTER] && a.of[INNER] == b.of[INNER];
}

bool variable_is_carried(const struct reader *reader, const struct variable *variable)
{
    for (int i = variable->depth; variable->is_mutable && i < reader->depth; i++)
        if (reader->loops[i].axis &&
            is_changed_in(variable->symbol, reader->loops[i].counting.loop))
            return true;
    return false;
}

static unsigned name_variation(const struct reader *reader, struct expression name)
{
    const struct variable *variable = variable_named(reader, name);

    if (!variable)
        return is_changed_in_turn(reader, name.node->symbol) ? READS_CARRIED : 0;
    const struct pending *pending = state_find(reader->state, variable);

    if (variable->kind == VARIABLE_ALIAS)
        return variation(reader, variable->value);
    if (pending && pending->formula)
        return pending->formula->axes | (pending->formula->axes ? READS_TILE : 0) |
               (pending->formula->carries ? READS_CARRIED : 0) | READS_MUTABLE;
    if (variable->kind == VARIABLE_FOLDED)
        return HAS_EFFECT;
    return variable->axes | (variable->kind == VARIABLE_TILE ? READS_TILE : 0) |
           (variable->is_mutable ? READS_MUTABLE : 0) |
           (variable_is_carried(reader, variable) ? READS_CARRIED : 0);
}

/* What a node does or reads by itself, apart from variables and the operator's functions. */
static unsigned own_variation(const struct syntax *node)
{
    struct element_access access;

    if (element_access_of(node, &access))
        return access.is_write ? HAS_EFFECT : READS_MEMORY;
    if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "/ %"))
        return syntax_type(node).kind == TYPE_FLOAT || constant_of(node->right) > 0 ? 0 : DIVIDES;
    if (node->kind == SYNTAX_INDEX || syntax_is(node, SYNTAX_UNARY, "*")) {
        struct type type = syntax_type(node->left);

        if (is_constant_table(node->left))
            return READS_MEMORY;
        bool is_known = type.is_array || type.is_gm || type.kind == TYPE_GLOBAL_TENSOR ||
                        type.kind == TYPE_LOCAL_TENSOR || node->left->kind == SYNTAX_INDEX;

        return !is_known ? HAS_EFFECT : type.is_array ? READS_MEMORY : 0;
    }
    return node->kind == SYNTAX_UNKNOWN || node->kind == SYNTAX_LAMBDA ||
                   (node->kind == SYNTAX_CALL && !node->symbol && !is_debug_check(node) &&
                    !name_is_in(node->name, HARMLESS_CALLS))
               ? HAS_EFFECT
               : 0;
}

static bool is_change(const struct syntax *node)
{
    return node->kind == SYNTAX_ASSIGN ||
           (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --"));
}

static unsigned function_variation(const struct reader *reader, const struct symbol *function,
                                   int depth)
{
    unsigned found = function->declaration->body && depth < MOST_FRAMES ? 0 : HAS_EFFECT;

    EACH_NODE (node, found ? NULL : function->declaration->body) {
        const struct symbol *symbol = node->symbol;

        if (--*reader->steps_left < 0)
            return HAS_EFFECT;
        found |= own_variation(node);
        if (is_change(node)) {
            const struct syntax *target = node->left;

            while (target->kind == SYNTAX_MEMBER)
                target = target->left;
            symbol = syntax_base_symbol(target);
            if (!symbol || symbol->owner != function || symbol->type.is_reference ||
                (symbol->kind == SYMBOL_PARAMETER && target->kind != SYNTAX_NAME))
                found |= HAS_EFFECT;
        } else if (node->kind == SYNTAX_CALL && symbol) {
            found |= function_variation(reader, symbol, depth + 1);
        } else if (symbol && (symbol->kind == SYMBOL_MEMBER || symbol->kind == SYMBOL_GLOBAL) &&
                   is_changed_in_turn(reader, symbol)) {
            found |= HAS_EFFECT;
        }
    }
    return found;
}

unsigned variation(const struct reader *reader, struct expression expression)
{
    const struct syntax *node = expression.node;

    if (!node || node->kind == SYNTAX_TYPE || node->kind == SYNTAX_SIZEOF)
        return 0;
    if (node->in_macro || is_change(node) || --*reader->steps_left < 0)
        return HAS_EFFECT;
    if (node->kind == SYNTAX_NAME || node->kind == SYNTAX_VARIABLE)
        return name_variation(reader, expression);
    unsigned found = own_variation(node);

    if (node->kind == SYNTAX_CALL && node->symbol)
        found |= function_variation(reader, node->symbol, 0);
    if (node->kind == SYNTAX_MEMBER && is_changed_in_turn(reader, node->symbol))
        found |= READS_CARRIED;
    for (size_t i = 0; i < node->children.count; i++)
        found |= variation(reader, part_of(expression, node->children.items[i]));
    return found;
}

bool is_safe_untested(const struct reader *reader, unsigned varies)
{
    return !(reader->conditions && varies & READS_MEMORY) &&
           !(reader->promises && varies & DIVIDES);
}

struct number_type type_of(const struct reader *reader, const struct syntax *node)
{
    const struct number_type single = {"float", DTYPE_BIT(OPTIM_FLOAT32)};
    struct type type = syntax_type(node);

    if (is_api_call(node, "ToFloat"))
        return single;
    if (is_api_call(node, "ToBfloat16"))
        return (struct number_type){"bfloat16_t", DTYPE_BIT(OPTIM_BFLOAT16)};
    if (is_api_call(node, "sqrt abs"))
        return type_of(reader, syntax_argument(node, 0));
    if (node && node->kind == SYNTAX_NAME && !node->symbol &&
        name_is_in(node->name, "INFINITY NAN FLT_MAX FLT_MIN FLT_EPSILON"))
        return single;
    if (node && node->kind == SYNTAX_UNARY && name_is_in(node->name, "+ -"))
        return type_of(reader, node->left);
    if (syntax_is(node, SYNTAX_CONDITIONAL, NULL) ||
        (syntax_is(node, SYNTAX_BINARY, NULL) && name_is_in(node->name, "+ - * /"))) {
        struct number_type a = type_of(reader, node->left);
        struct number_type b = type_of(reader, node->right);

        if (!a.dtypes || !b.dtypes || (a.dtypes | b.dtypes) & DTYPE_BIT(OPTIM_FLOAT64))
            return (struct number_type){0};
        if (is_float32(a) || is_float32(b))
            return single;
        if (is_real(a) && is_real(b))
            return g_str_equal(a.name, b.name) ? a : (struct number_type){0};
        if (is_real(a) || is_real(b))
            return (struct number_type){0};
    }
    if (type.is_pointer || type.is_array || type.kind == TYPE_GLOBAL_TENSOR ||
        type.kind == TYPE_LOCAL_TENSOR)
        return (struct number_type){0};
    return number_type_of(reader->kernel->source, type);
}
