/* Collects edits, finds the code that they leave unused, and only then touches the text. */
#include "rewrites/support/patch.h"

#include "base/text.h"
#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/source/conditionals.h"
#include "rewrites/support/style.h"

#include <inttypes.h>

enum step_kind {
    STEP_REPLACE,
    STEP_DELETE,
    STEP_DROP, /* an item of a list: an argument, a parameter, or one of several variables */
    STEP_INSERT,
    STEP_APPEND,
    STEP_CONSTANT,
};

struct step {
    enum step_kind kind;
    const struct syntax *node;
    const char *text;
};

struct patch {
    const struct source_model *model;
    struct edits *edits;
    GArray *steps;
    GHashTable *settled; /* symbols that must stay, or are gone already */
    bool prunes_tensors;
};

struct patch *patch_new(const struct source_model *model)
{
    struct patch *patch = g_new0(struct patch, 1);
    *patch = (struct patch){model, edits_new(model), .settled = g_hash_table_new(NULL, NULL)};
    return patch;
}

void patch_free(struct patch *patch)
{
    edits_free(patch->edits);
    g_clear_pointer(&patch->steps, g_array_unref);
    g_hash_table_unref(patch->settled);
    g_free(patch);
}

struct edits *patch_edits(struct patch *patch)
{
    return patch->edits;
}

void patch_prune_tensors(struct patch *patch)
{
    patch->prunes_tensors = true;
}

void patch_keep(struct patch *patch, const struct symbol *symbol)
{
    g_hash_table_add(patch->settled, (void *)symbol);
}

const char *patch_quote(struct patch *patch, const struct syntax *node)
{
    EACH_NODE (part, node)
        patch_keep(patch, part->symbol);
    return syntax_operand_text(node);
}

static void add_step(struct patch *patch, enum step_kind kind, const struct syntax *node,
                     const char *text)
{
    EACH (const struct step, step, patch->steps) {
        if (step->kind == kind && step->node == node && step->text == intern(text))
            return;
    }
    struct step step = {kind, node, intern(text)};
    APPEND(&patch->steps, &step);
}

void patch_replace(struct patch *patch, const struct syntax *node, const char *text)
{
    add_step(patch, STEP_REPLACE, node, text);
}

void patch_delete(struct patch *patch, const struct syntax *statement)
{
    add_step(patch, STEP_DELETE, statement, NULL);
}

void patch_insert_before(struct patch *patch, const struct syntax *statement, const char *lines)
{
    add_step(patch, STEP_INSERT, statement, lines);
}

void patch_insert_after(struct patch *patch, const struct syntax *statement, const char *lines)
{
    add_step(patch, STEP_APPEND, statement, lines);
}

const char *patch_add_constant(struct patch *patch, const struct syntax *user, const char *words,
                               int64_t value, const char *comment)
{
    const char *name = edit_fresh_name(patch->edits, style_constant(user->file, words));
    add_step(patch, STEP_CONSTANT, user,
             internf("%s\nconstexpr uint32_t %s = %" PRId64 ";", style_comment(user->file, comment),
                     name, value));
    return name;
}

static bool removes_text(const struct step *step)
{
    return step->kind == STEP_REPLACE || step->kind == STEP_DELETE || step->kind == STEP_DROP;
}

bool patch_removes(const struct patch *patch, const struct syntax *node)
{
    EACH (const struct step, step, patch->steps) {
        if (removes_text(step) && syntax_contains(step->node, node))
            return true;
    }
    return false;
}

/* Could taking an expression away change anything but a value? */
static bool has_effect(const struct syntax *expression)
{
    static const char readers[] = "GetBlockIdx GetBlockNum numel size element_size min max Get "
                                  "GetWithOffset ReinterpretCast";
    struct quotient quotient;
    EACH_NODE (node, expression) {
        if (node->kind == SYNTAX_ASSIGN || syntax_is(node, SYNTAX_UNARY, "++") ||
            syntax_is(node, SYNTAX_UNARY, "--") ||
            (node->kind == SYNTAX_CALL && !name_is_in(node->name, readers) &&
             !idiom_quotient(node, &quotient)))
            return true;
    }
    return false;
}

/* The statement of a block that does nothing but write to what `use` names, or NULL. */
static const struct syntax *writing_statement(const struct syntax *use)
{
    const struct syntax *write = NULL;
    if ((is_assigned_to(use) && !has_effect(use->parent->right)) ||
        (is_api_call(use->parent, "InitBuffer") && use == syntax_argument(use->parent, 0)))
        write = use->parent;
    else if (use->kind == SYNTAX_CALL && g_str_has_prefix(use->name, "set_") &&
             !has_effect(syntax_argument(use, 0)))
        write = use;
    return write && write->parent->kind == SYNTAX_STATEMENT &&
                   write->parent->parent->kind == SYNTAX_BLOCK
               ? write->parent
               : NULL;
}

static bool is_unread(const struct patch *patch, const struct symbol *symbol)
{
    for (size_t i = 0; i < symbol->uses.count; i++) {
        const struct syntax *use = symbol->uses.items[i];
        if (!patch_removes(patch, use) && (use->in_macro || !writing_statement(use)))
            return false;
    }
    return true;
}

static const struct syntax *argument_of(const struct definition *definition)
{
    const struct syntax *argument = definition->value;
    bool is_passed = definition->kind == DEFINITION_ARGUMENT && argument->parent == definition->at;
    return is_passed ? argument : NULL;
}

/* A call of an overload may be taken for one of it, and one in dead code defines nothing. */
static bool has_only_known_calls(const struct patch *patch, const struct symbol *function)
{
    struct syntax_list functions = source_nodes(patch->model, SYNTAX_FUNCTION);
    for (size_t i = 0; i < functions.count; i++) {
        const struct symbol *other = functions.items[i]->symbol;
        if (other != function && other->owner == function->owner &&
            other->is_device == function->is_device && g_str_equal(other->name, function->name))
            return false;
    }
    for (size_t i = 0; i < function->uses.count; i++) {
        if (!syntax_is_live(function->uses.items[i]))
            return false;
    }
    return !source_skips_use(function);
}

static size_t index_in(struct syntax_list list, const struct syntax *item)
{
    size_t index = 0;
    while (index < list.count && list.items[index] != item)
        index++;
    return index;
}

static bool remove_parameter(struct patch *patch, const struct symbol *parameter)
{
    const struct syntax *function = parameter->declaration->parent;
    size_t index = index_in(function->arguments, parameter->declaration);
    if (function->kind != SYNTAX_FUNCTION || !parameter->definitions ||
        parameter->declaration->right || !has_only_known_calls(patch, function->symbol))
        return false;
    EACH (const struct definition, definition, parameter->definitions) {
        const struct syntax *argument = argument_of(definition);
        if (!argument || argument->in_macro || has_effect(argument) ||
            symbol_for_argument(argument) != parameter)
            return false;
    }
    EACH (const struct definition, definition, parameter->definitions)
        add_step(patch, STEP_DROP, argument_of(definition), NULL);
    struct syntax_list functions = source_nodes(patch->model, SYNTAX_FUNCTION);
    for (size_t i = 0; i < functions.count; i++) {
        if (functions.items[i]->symbol == function->symbol)
            add_step(patch, STEP_DROP, syntax_argument(functions.items[i], index), NULL);
    }
    return true;
}

bool patch_remove_variable(struct patch *patch, const struct syntax *variable)
{
    const struct syntax *declaration = variable->kind == SYNTAX_MACRO ? variable : variable->parent;
    if (has_effect(variable->right) || declaration->kind == SYNTAX_ENUM ||
        syntax_is_loop(declaration->parent))
        return false;
    size_t others = 0;
    for (size_t i = 0; i < declaration->arguments.count; i++) {
        const struct syntax *other = declaration->arguments.items[i];
        others += other != variable && !patch_removes(patch, other);
    }
    add_step(patch, others ? STEP_DROP : STEP_DELETE, others ? variable : declaration, NULL);
    return true;
}

/* A header outside the operator's own files may have readers that the model does not show. */
static bool is_removable(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_MEMBER) {
        /* A plain struct that host and kernel each declare must keep its layout. */
        const struct syntax *owner = symbol->owner ? symbol->owner->declaration : NULL;
        bool has_methods = false;
        for (size_t i = 0; owner && i < owner->children.count; i++)
            has_methods |= owner->children.items[i]->kind == SYNTAX_FUNCTION;
        if (!owner || (!has_methods && !g_str_has_prefix(syntax_text(owner), "BEGIN_TILING")))
            return false;
    }
    return symbol->kind <= SYMBOL_MACRO && !symbol->declaration->in_macro &&
           (symbol->kind == SYMBOL_MACRO || symbol->type.kind == TYPE_INTEGER) &&
           !symbol->type.is_pointer;
}

static bool is_removable_tensor(const struct symbol *symbol)
{
    return (symbol->type.kind == TYPE_LOCAL_TENSOR || symbol->type.kind == TYPE_BUFFER) &&
           (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_MEMBER) &&
           !symbol->declaration->in_macro && !symbol->type.is_pointer;
}

static bool remove_symbol(struct patch *patch, const struct symbol *symbol)
{
    if (!symbol || g_hash_table_contains(patch->settled, symbol) || !is_unread(patch, symbol) ||
        !(is_removable(symbol) || (patch->prunes_tensors && is_removable_tensor(symbol))) ||
        source_skips_use(symbol))
        return false;
    if (symbol->kind == SYMBOL_PARAMETER ? !remove_parameter(patch, symbol)
                                         : !patch_remove_variable(patch, symbol->declaration))
        return false;
    for (size_t i = 0; i < symbol->uses.count; i++) {
        if (!patch_removes(patch, symbol->uses.items[i]))
            patch_delete(patch, writing_statement(symbol->uses.items[i]));
    }
    g_hash_table_add(patch->settled, (void *)symbol);
    return true;
}

void patch_prune(struct patch *patch)
{
    /* Each removal adds steps, whose turn comes later in the same loop. */
    for (guint i = 0; i < LENGTH(patch->steps); i++) {
        struct step step = *AT(patch->steps, struct step, i);
        EACH_NODE (node, removes_text(&step) ? step.node : NULL) {
            if (node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER)
                remove_symbol(patch, node->symbol);
        }
    }
}

/* The end of the run of removed items that starts at `index`; `index` if none starts there. */
static size_t removed_run(const struct patch *patch, struct syntax_list list, size_t index,
                          enum step_kind kind)
{
    size_t end = index;
    for (bool found = true; found && end < list.count; end += found) {
        found = false;
        EACH (const struct step, step, patch->steps)
            found |= step->kind == kind && step->node == list.items[end];
    }
    return end;
}

static void apply_removal(struct patch *patch, const struct step *step)
{
    const struct syntax *parent = step->node->parent;
    struct syntax_list list = step->kind == STEP_DROP ? parent->arguments : parent->children;
    size_t first = index_in(list, step->node);
    if (first > 0 && removed_run(patch, list, first - 1, step->kind) > first)
        return;
    size_t end = removed_run(patch, list, first, step->kind);
    if (step->kind == STEP_DROP)
        edit_delete_items(patch->edits, list, first, end);
    else
        edit_delete_statements(patch->edits, list, first, end);
}

static void apply_insertion(struct patch *patch, const struct step *step)
{
    struct syntax_list siblings = step->node->parent->children;
    size_t next = removed_run(patch, siblings, step->node->position, STEP_DELETE);
    edit_insert_before(patch->edits, next < siblings.count ? siblings.items[next] : NULL, "%s",
                       step->text);
}

static void apply_appendix(struct patch *patch, const struct step *step)
{
    const struct syntax *last = step->node;
    while (last->position > 0 && patch_removes(patch, last))
        last = last->parent->children.items[last->position - 1];
    edit_insert_after(patch->edits, last, "%s", step->text);
}

/* With the constants that precede its user, else in a paragraph of its own. */
static void apply_constant(struct patch *patch, const struct step *step)
{
    const struct syntax *top = step->node;
    while (top->parent->kind != SYNTAX_FILE &&
           (top->parent->kind != SYNTAX_NAMESPACE ||
            g_str_has_prefix(syntax_text(top->parent), "extern")))
        top = top->parent;
    for (size_t i = top->position; i-- > 0;) {
        const struct syntax *sibling = top->parent->children.items[i];
        if (sibling->kind == SYNTAX_DECLARATION && !patch_removes(patch, sibling)) {
            edit_insert_after(patch->edits, sibling, "%s", step->text);
            return;
        }
    }
    edit_insert_before(patch->edits, top, "%s\n", step->text);
}

static bool is_superseded(const struct patch *patch, const struct step *step)
{
    EACH (const struct step, other, patch->steps) {
        if (step->kind == STEP_REPLACE && other->node == step->node &&
            (other->kind == STEP_DROP || other->kind == STEP_DELETE))
            return true;
    }
    return removes_text(step) && patch_removes(patch, step->node->parent);
}

bool patch_finish(struct patch *patch, GArray **changes)
{
    EACH (const struct step, step, patch->steps) {
        if (!step->node)
            return false;
    }
    patch_prune(patch);
    EACH (const struct step, step, patch->steps) {
        if (is_superseded(patch, step))
            continue;
        if (step->kind == STEP_REPLACE)
            edit_replace(patch->edits, step->node, "%s", step->text);
        else if (step->kind == STEP_INSERT)
            apply_insertion(patch, step);
        else if (step->kind == STEP_APPEND)
            apply_appendix(patch, step);
        else if (step->kind == STEP_CONSTANT)
            apply_constant(patch, step);
        else
            apply_removal(patch, step);
    }
    return edits_finish(patch->edits, changes);
}
