/* Collects, for each symbol, the places that use it and those that give it a value. */
#include "checkers/source/build.h"
#include "checkers/source/conditionals.h"

/* Functions from outside the operator that write to a plain variable passed to them. */
static const char writing_functions[] = "GetCoreMemSize GetCoreMemBw tie swap";

void symbol_define(const struct symbol *symbol, enum definition_kind kind, const struct syntax *at,
                   const struct syntax *value)
{
    struct definition definition = {kind, at, value};

    if (symbol)
        APPEND(&symbol_inside(symbol)->symbol.definitions, &definition);
}

void symbol_use(const struct symbol *symbol, const struct syntax *node)
{
    if (!symbol)
        return;
    struct symbol_inside *used = symbol_inside(symbol);

    if (!used->uses)
        used->uses = g_ptr_array_new();
    g_ptr_array_add(used->uses, (void *)node);
    used->symbol.uses = list_of(used->uses);
}

static const struct symbol *named_symbol(const struct syntax *node)
{
    return node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER ? node->symbol : NULL;
}

/* The variable that a write to `target` changes, wholly or in part: "p" for "p.blockLen". */
static const struct symbol *written_symbol(const struct syntax *target)
{
    while (target->kind == SYNTAX_MEMBER && !target->symbol)
        target = target->left;
    return syntax_base_symbol(target);
}

/* The variable that is bound to a reference through which it may be written; or NULL. */
static const struct symbol *bound_for_writing(const struct symbol *reference,
                                              const struct syntax *value)
{
    const struct symbol *bound = value ? named_symbol(value) : NULL;

    if (!bound || !reference || !reference->type.is_reference || reference->type.is_const)
        return NULL;
    return reference->type.kind == TYPE_INTEGER || reference->type.kind == TYPE_FLOAT ||
                   reference->type.kind == TYPE_PARAMETER || bound->type.kind == TYPE_INTEGER
               ? bound
               : NULL;
}

void pass_arguments(const struct symbol *function, const struct syntax *at,
                    struct syntax_list arguments)
{
    const struct syntax *prototype = symbol_inside(function)->prototype;
    struct syntax_list parameters = function->declaration->arguments;

    for (size_t i = 0; i < parameters.count; i++) {
        const struct symbol *parameter = parameters.items[i]->symbol;
        const struct syntax *declared =
            prototype ? prototype->arguments.items[i] : parameters.items[i];
        const struct syntax *value = i < arguments.count ? arguments.items[i] : declared->right;

        symbol_define(parameter, value ? DEFINITION_ARGUMENT : DEFINITION_OPAQUE, at, value);
        symbol_define(bound_for_writing(parameter, value), DEFINITION_OPAQUE, at, NULL);
    }
}

/* The same method in another specialisation of its class, which a call may mean as well. */
static bool is_specialised_as(const struct symbol *method, const struct symbol *other)
{
    const struct symbol *owner = method->owner;

    return other->kind == SYMBOL_FUNCTION && owner && other->owner && other->owner != owner &&
           owner->declaration->template_arguments.count && same(other->owner->name, owner->name) &&
           other->owner->declaration->file == owner->declaration->file &&
           other->declaration->arguments.count == method->declaration->arguments.count;
}

/* Types are not compared, so every overload that could take the arguments gets them. */
static void pass_to_overloads(const struct symbol *function, const struct syntax *at,
                              struct syntax_list arguments)
{
    const GPtrArray *namesakes = symbols_named(at->file->model, function->name);

    for (guint i = 0; i < namesakes->len; i++)
        if (is_overload_for(function, namesakes->pdata[i], arguments.count) ||
            is_specialised_as(function, namesakes->pdata[i]))
            pass_arguments(namesakes->pdata[i], at, arguments);
}

/* The argument of `call` whose type, or whose element type, is the template's `parameter`. */
static const struct syntax *deducing_argument(const struct symbol *parameter,
                                              const struct syntax *call)
{
    for (size_t i = 0; call->kind == SYNTAX_CALL && i < call->arguments.count; i++) {
        struct type type = syntax_type(syntax_argument(call->symbol->declaration, i));

        if (type.symbol == parameter || syntax_type(type.element).symbol == parameter)
            return call->arguments.items[i];
    }
    return NULL;
}

static void instantiate(const struct symbol *template, const struct syntax *at)
{
    struct syntax_list parameters = template->declaration->template_arguments;
    size_t given = 0;

    for (size_t i = 0; i < parameters.count; i++) {
        const struct symbol *parameter = parameters.items[i]->symbol;

        if (!parameter || parameter->owner != template)
            continue; /* its class's */
        const struct syntax *value = given < at->template_arguments.count
                                         ? at->template_arguments.items[given++]
                                         : deducing_argument(parameter, at);

        value = value ? value : parameters.items[i]->right;
        symbol_define(parameter, value ? DEFINITION_ARGUMENT : DEFINITION_OPAQUE, at, value);
    }
}

/* Its data members (struct symbol), in order. */
static GPtrArray *fields_of(const struct symbol *class_symbol)
{
    GPtrArray *fields = g_ptr_array_new();
    struct syntax_list members = class_symbol->declaration->children;

    for (size_t i = 0; i < members.count; i++)
        for (size_t j = 0;
             members.items[i]->kind == SYNTAX_DECLARATION && j < members.items[i]->arguments.count;
             j++)
            g_ptr_array_add(fields, (void *)members.items[i]->arguments.items[j]->symbol);
    return fields;
}

/* Passes the values to a constructor, or else to the fields in order. The class may be NULL. */
static void construct(const struct symbol *class_symbol, const struct syntax *at)
{
    if (!class_symbol)
        return;
    const GPtrArray *namesakes = symbols_named(at->file->model, class_symbol->name);

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *constructor = namesakes->pdata[i];

        if (constructor->kind == SYMBOL_FUNCTION && constructor->owner == class_symbol) {
            pass_to_overloads(constructor, at, at->arguments);
            return;
        }
    }
    g_autoptr(GPtrArray) fields = fields_of(class_symbol);

    for (size_t i = 0; i < MIN(at->arguments.count, fields->len); i++) {
        const struct syntax *value = at->arguments.items[i];

        if (syntax_is(value, SYNTAX_UNARY, "."))
            symbol_define(symbol_member(class_symbol, value->qualifier), DEFINITION_ASSIGN, at,
                          value->left);
        else
            symbol_define(fields->pdata[i], DEFINITION_ASSIGN, at, value);
    }
}

/* What a list without a type of its own initialises. */
static struct type list_type(const struct syntax *list)
{
    const struct syntax *parent = list->parent;

    if (list->left || parent->kind == SYNTAX_VARIABLE || parent->kind == SYNTAX_ASSIGN)
        return syntax_type(list->left ? list : parent);
    const struct syntax *function = syntax_enclosing(list, SYNTAX_FUNCTION);
    const struct symbol *target =
        parent->kind == SYNTAX_RETURN && function ? function->symbol : symbol_for_argument(list);

    return target ? target->type : (struct type){0};
}

static void read_call(const struct syntax *call)
{
    const struct symbol *set_field = accessed_field(call, "set_");

    symbol_use(call->symbol, call);
    symbol_use(set_field ? set_field : accessed_field(call, "get_"), call);
    if (call->symbol) {
        instantiate(call->symbol, call);
        if (!call->init)
            pass_to_overloads(call->symbol, call, call->arguments);
    } else if (set_field && call->arguments.count == 1) {
        symbol_define(set_field, DEFINITION_ASSIGN, call, call->arguments.items[0]);
    } else if (call->left->symbol && call->left->symbol->kind == SYMBOL_CLASS) {
        construct(call->left->symbol, call);
    } else if (is_among(call->name, writing_functions) || strstr(call->name, "MaxMinTmpSize")) {
        for (size_t i = 0; i < call->arguments.count; i++) {
            const struct symbol *written = named_symbol(call->arguments.items[i]);

            if (written && !written->type.is_const)
                symbol_define(written, DEFINITION_OPAQUE, call, NULL);
        }
    }
}

static void read_variable(const struct syntax *variable)
{
    const struct symbol *symbol = variable->symbol;

    if (symbol->kind == SYMBOL_PARAMETER || symbol->kind == SYMBOL_TEMPLATE_PARAMETER)
        return;
    if (variable->right)
        symbol_define(symbol, DEFINITION_INITIAL, variable, variable->right);
    else if (syntax_is(variable->parent->parent, SYNTAX_RANGE_FOR, NULL))
        symbol_define(symbol, DEFINITION_OPAQUE, variable, NULL);
    symbol_define(bound_for_writing(symbol, variable->right), DEFINITION_OPAQUE, variable, NULL);
}

static void read_name(const struct syntax *node)
{
    bool is_callee = node->parent->kind == SYNTAX_CALL && node->parent->left == node;

    if (!node->symbol || (is_callee && node->parent->symbol))
        return;
    symbol_use(node->symbol, node);
    if (node->symbol->kind == SYMBOL_CLASS && node->template_arguments.count)
        instantiate(node->symbol, node);
}

/* Code that is not understood may write any variable that it names. */
static void read_unknown(const struct syntax *node)
{
    for (const struct token *token = token_from(node->file, node->start); token->start < node->end;
         token++) {
        struct syntax_inside name = *inside(node);

        name.syntax.name = token->text;
        const struct symbol *symbol = token->kind == TOKEN_WORD ? lookup_name(&name.syntax) : NULL;

        if (symbol && symbol->declaration->kind == SYNTAX_VARIABLE && !symbol->type.is_const &&
            symbol->kind != SYMBOL_TEMPLATE_PARAMETER)
            symbol_define(symbol, DEFINITION_OPAQUE, node, NULL);
    }
}

static void read_node(const struct syntax *node)
{
    switch (node->kind) {
    case SYNTAX_UNKNOWN:
        read_unknown(node);
        break;
    case SYNTAX_MACRO:
        symbol_define(node->symbol, DEFINITION_INITIAL, node, node->right);
        break;
    case SYNTAX_VARIABLE:
        read_variable(node);
        break;
    case SYNTAX_TYPE:
    case SYNTAX_NAME:
    case SYNTAX_MEMBER:
        read_name(node);
        break;
    case SYNTAX_CALL:
        read_call(node);
        break;
    case SYNTAX_LIST:
        construct(type_class(list_type(node)), node);
        break;
    case SYNTAX_ASSIGN:
        symbol_define(written_symbol(node->left),
                      same(node->name, "=") && named_symbol(node->left) ? DEFINITION_ASSIGN
                                                                        : DEFINITION_UPDATE,
                      node, node->right);
        break;
    case SYNTAX_UNARY:
        if (is_among(node->name, "++ --"))
            symbol_define(written_symbol(node->left), DEFINITION_UPDATE, node, NULL);
        else if (same(node->name, "&"))
            symbol_define(named_symbol(node->left), DEFINITION_OPAQUE, node, NULL);
        break;
    default:
        break;
    }
    /* The value may be another for another dtype. */
    if ((node->kind == SYNTAX_MACRO || node->kind == SYNTAX_VARIABLE) && node->right &&
        !syntax_enclosing(node, SYNTAX_FUNCTION) && source_may_swap(node))
        symbol_define(node->symbol, DEFINITION_OPAQUE, node, NULL);
}

static bool is_written(const struct symbol *field)
{
    EACH (struct definition, definition, field->definitions)
        if (definition->kind != DEFINITION_INITIAL)
            return true;
    return false;
}

/* Host and kernel often declare the tiling struct twice, so its fields are matched by name. One
 * that nothing is seen to write is still filled from memory, whatever its default. */
static void link_tiling_field(const struct source_model *model, const struct symbol *field)
{
    const GPtrArray *namesakes = symbols_named(model, field->name);

    for (guint i = 0; i < namesakes->len && !is_written(field); i++) {
        const struct symbol *twin = namesakes->pdata[i];

        if (twin == field || twin->kind != SYMBOL_MEMBER || !is_tiling_class(twin->owner))
            continue;
        EACH (struct definition, definition, twin->definitions)
            if (definition->kind != DEFINITION_INITIAL && !syntax_is_kernel(definition->at))
                symbol_define(field, definition->kind, definition->at, definition->value);
    }
    if (!is_written(field))
        symbol_define(field, DEFINITION_OPAQUE, field->declaration, NULL);
}

void find_definitions(struct source_model *model)
{
    for (size_t i = 0; i < source_file_count(model); i++) {
        const struct syntax *root = source_file_at(model, i)->tree;

        EACH_NODE (node, root)
            read_node(node);
    }
    EACH (struct launch, launch, model->launches)
        if (launch->entry && launch->style != LAUNCH_SET_BLOCK_DIM)
            pass_arguments(launch->entry, launch->call, launch->arguments);
    for (guint i = 0; i < model->symbols->len; i++) {
        const struct symbol *symbol = model->symbols->pdata[i];

        if (symbol->kind == SYMBOL_MEMBER && !symbol->type.is_const &&
            is_tiling_class(symbol->owner))
            link_tiling_field(model, symbol);
    }
}
