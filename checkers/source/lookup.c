/* Finding the symbol for a name: the nearest scope, then the class and its bases, then the
 * likeliest global. Includes and using-directives are not traced; nearness stands in for them. */
#include "checkers/source/macros.h"

enum { MAX_BASES = 16 };

const GPtrArray *symbols_named(const struct source_model *model, const char *name)
{
    static const GPtrArray none;
    const GPtrArray *symbols = g_hash_table_lookup(model->symbols_by_name, name);

    return symbols ? symbols : &none;
}

/* The class that a symbol is, or is an alias of; or NULL. */
static const struct symbol *class_behind(const struct symbol *symbol)
{
    for (int i = 0; i < MAX_BASES && symbol && symbol->kind == SYMBOL_ALIAS; i++)
        symbol = symbol->declaration->left->symbol;
    return symbol && symbol->kind == SYMBOL_CLASS ? symbol : NULL;
}

static const struct symbol *member_of(const struct symbol *class_symbol, const char *name,
                                      int *bases_left)
{
    const struct syntax *declaration = class_symbol->declaration;
    const GPtrArray *namesakes = symbols_named(declaration->file->model, name);

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *symbol = namesakes->pdata[i];

        /* A constructor does not hide its class. */
        if (symbol->owner == class_symbol && !same(name, class_symbol->name))
            return symbol;
    }
    for (size_t i = 0; i < declaration->arguments.count && (*bases_left)-- > 0; i++) {
        const struct symbol *base = class_behind(declaration->arguments.items[i]->symbol);
        const struct symbol *found = base ? member_of(base, name, bases_left) : NULL;

        if (found && found->kind != SYMBOL_TEMPLATE_PARAMETER)
            return found;
    }
    return NULL;
}

const struct symbol *symbol_member(const struct symbol *class_symbol, const char *name)
{
    if (!class_symbol || class_symbol->kind != SYMBOL_CLASS)
        return NULL;
    return member_of(class_symbol, name, &(int){MAX_BASES});
}

static const char *last_part(const char *qualifier)
{
    const char *colon = strrchr(qualifier, ':');

    return colon ? colon + 1 : qualifier;
}

static const char *namespace_of(const struct syntax *node)
{
    const struct syntax *space = syntax_enclosing(node, SYNTAX_NAMESPACE);

    while (space && !space->name)
        space = syntax_enclosing(space, SYNTAX_NAMESPACE);
    return space ? space->name : "";
}

/* How likely it is that `node` can see `symbol`; 0 if it cannot. */
static int nearness(const struct syntax *node, const struct symbol *symbol)
{
    const struct source_file *here = node->file;
    const struct source_file *there = symbol->declaration->file;
    bool shares_side = files_share_side(here, there);
    int namespace_bonus = same(namespace_of(node), namespace_of(symbol->declaration)) ? 4 : 0;

    if (here == there)
        return 4 + namespace_bonus;
    if (shares_side && file_is_header(there))
        return 3 + namespace_bonus;
    if (shares_side && (file_is_header(here) || symbol->kind == SYMBOL_FUNCTION))
        return 2;
    /* One side often includes the other's tiling header, and the host calls the kernel's file. */
    return file_is_header(there) || symbol->kind == SYMBOL_FUNCTION;
}

static bool fits_qualifier(const struct symbol *symbol, const char *qualifier)
{
    const struct syntax *parent = symbol->declaration->parent;

    return !qualifier || same(last_part(qualifier), namespace_of(symbol->declaration)) ||
           (parent->kind == SYNTAX_ENUM && same(last_part(qualifier), parent->name));
}

/* One that is only there to be specialised. */
static bool is_empty_template(const struct symbol *symbol)
{
    const struct syntax *declaration = symbol->declaration;

    return symbol->kind == SYMBOL_CLASS && declaration->template_arguments.count &&
           declaration->children.count == declaration->template_arguments.count;
}

static const struct symbol *lookup_global(const struct syntax *node, const char *name,
                                          const char *qualifier, const struct symbol *but)
{
    const GPtrArray *namesakes = symbols_named(node->file->model, name);
    const struct symbol *best = NULL;
    int best_nearness = 0;

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *symbol = namesakes->pdata[i];

        if (symbol == but || symbol->owner || symbol_inside(symbol)->scope ||
            !fits_qualifier(symbol, qualifier))
            continue;
        int score = nearness(node, symbol);

        if (score > best_nearness || (score && score == best_nearness && is_empty_template(best))) {
            best = symbol;
            best_nearness = score;
        }
    }
    return best;
}

static const struct symbol *lookup_local(const struct syntax *node)
{
    const GPtrArray *namesakes = symbols_named(node->file->model, node->name);

    for (guint i = namesakes->len; i-- > 0;) {
        const struct symbol *symbol = namesakes->pdata[i];
        const struct syntax *scope = symbol_inside(symbol)->scope;

        /* A class's template parameters are found with its members. */
        if (scope && scope->kind != SYNTAX_CLASS && symbol->declaration->order < node->order &&
            syntax_contains(scope, node))
            return symbol;
    }
    return NULL;
}

static const struct symbol *lookup_in_classes(const struct syntax *node, const char *name)
{
    for (const struct syntax *above = node->parent; above; above = above->parent) {
        const struct symbol *found = NULL;

        if (above->kind == SYNTAX_CLASS)
            found = symbol_member(above->symbol, name);
        else if (above->kind == SYNTAX_FUNCTION && above->qualifier)
            found = symbol_member(above->symbol->owner, name);
        if (found)
            return found;
    }
    return NULL;
}

const struct symbol *lookup_qualifier(const struct syntax *node)
{
    if (!node->qualifier)
        return NULL;
    const char *name = last_part(node->qualifier);
    const struct symbol *own = lookup_in_classes(node, name); /* "using Base = ...;" */

    return class_behind(own ? own : lookup_global(node, name, NULL, NULL));
}

const struct symbol *lookup_name(const struct syntax *node)
{
    if (!symbols_named(node->file->model, node->name)->len)
        return NULL;
    if (node->qualifier) {
        const struct symbol *member = symbol_member(lookup_qualifier(node), node->name);

        /* A namespace may have the name of a class. */
        return member ? member : lookup_global(node, node->name, node->qualifier, NULL);
    }
    if (inside(node)->traits & TRAIT_THIS)
        return lookup_in_classes(node, node->name);
    const struct symbol *symbol = lookup_local(node);

    symbol = symbol ? symbol : lookup_in_classes(node, node->name);
    return symbol ? symbol : lookup_global(node, node->name, NULL, NULL);
}

const struct symbol *lookup_rival(const struct syntax *node)
{
    const struct symbol *rival = lookup_global(node, node->name, node->qualifier, node->symbol);

    return rival && nearness(node, rival) == nearness(node, node->symbol) ? rival : NULL;
}

bool is_tiling_class(const struct symbol *symbol)
{
    if (!symbol || symbol->kind != SYMBOL_CLASS)
        return false;
    for (size_t i = 0; i < symbol->declaration->children.count; i++)
        if (symbol->declaration->children.items[i]->kind == SYNTAX_FUNCTION)
            return false;
    return inside(symbol->declaration)->traits & TRAIT_TILING || strcasestr(symbol->name, "tiling");
}

const struct symbol *lookup_tiling_field(const struct syntax *node, const char *name)
{
    const GPtrArray *namesakes = symbols_named(node->file->model, name);
    const struct symbol *best = NULL;

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *field = namesakes->pdata[i];

        if (field->kind == SYMBOL_MEMBER && is_tiling_class(field->owner) &&
            (!best || nearness(node, field) > nearness(node, best)))
            best = field;
    }
    return best;
}

bool is_overload_for(const struct symbol *function, const struct symbol *other, size_t count)
{
    if (other->kind != SYMBOL_FUNCTION || other->owner != function->owner ||
        (!other->owner && other->declaration->file != function->declaration->file))
        return false;
    const struct syntax *prototype = symbol_inside(other)->prototype;
    const struct syntax *omitted =
        syntax_argument(prototype ? prototype : other->declaration, count);

    return omitted ? omitted->right != NULL : other->declaration->arguments.count == count;
}

const struct symbol *lookup_overload(const struct symbol *function, size_t count)
{
    const GPtrArray *namesakes = symbols_named(function->declaration->file->model, function->name);

    for (guint i = 0; i < namesakes->len; i++)
        if (is_overload_for(function, namesakes->pdata[i], count))
            return namesakes->pdata[i];
    return NULL;
}
