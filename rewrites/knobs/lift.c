/* Finds the definitions that hold a knob's value, and makes variables of them. */
#include "rewrites/knobs/lift.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/edit.h"
#include "rewrites/knobs/constants.h"

#include <string.h>

/* The keyword among a declaration's specifiers, or in `if constexpr`; NULL if it has none. */
static const struct token *keyword_of(const struct syntax *statement, const char *keyword)
{
    const struct source_file *file = statement->file;
    const struct syntax *first =
        statement->kind == SYNTAX_IF ? statement->condition : syntax_argument(statement, 0);

    for (const struct token *token = file->tokens;
         first && token < file->tokens + file->token_count && token->start < first->start; token++)
        if (token->start >= statement->start && strcmp(token->text, keyword) == 0)
            return token;
    return NULL;
}

static bool must_be_constant(const struct syntax *node)
{
    const struct syntax *parent = node->parent;

    for (size_t i = 0; i < parent->template_arguments.count; i++)
        if (parent->template_arguments.items[i] == node)
            return true;
    if (parent->kind == SYNTAX_VARIABLE)
        return node != parent->right; /* an array's bound */
    if (parent->kind == SYNTAX_DECLARATION ||
        (parent->kind == SYNTAX_IF && node == parent->condition))
        return keyword_of(parent, "constexpr") != NULL;
    return parent->kind == SYNTAX_ENUM || parent->kind == SYNTAX_LABEL ||
           syntax_is(parent, SYNTAX_CALL, "static_assert");
}

static bool is_needed_to_compile(const struct symbol *symbol)
{
    for (size_t i = 0; i < symbol->uses.count; i++)
        for (const struct syntax *node = symbol->uses.items[i]; node->parent; node = node->parent)
            if (must_be_constant(node))
                return true;
    return false;
}

/* Whether `node` defines a name as a number that is an int, as OPTIM_KNOB is. */
static bool defines_number(const struct syntax *node, int64_t *value)
{
    bool is_declared = node->kind == SYNTAX_VARIABLE && node->parent->kind == SYNTAX_DECLARATION;

    if ((!is_declared && node->kind != SYNTAX_MACRO) || !node->symbol ||
        !is_literal_arithmetic(node->right) || node->right->in_macro)
        return false;
    bool takes_its_type = !is_declared || syntax_is(node->parent->left, SYNTAX_TYPE, "auto");

    return !(takes_its_type && strpbrk(syntax_text(node->right), "uUlL")) &&
           flow_constant(node->right, value) && *value > 0 && *value <= INT32_MAX;
}

static bool stood_before(const struct source_model *before, const struct syntax *node,
                         int64_t value)
{
    struct syntax_list others = source_nodes(before, node->kind);

    for (size_t i = 0; i < others.count; i++) {
        const struct syntax *other = others.items[i];
        int64_t old = 0;

        if (other->file->path == node->file->path && g_strcmp0(other->name, node->name) == 0 &&
            defines_number(other, &old) && old == value)
            return true;
    }
    return false;
}

static bool is_among(const GArray *values, int64_t value)
{
    EACH (const int64_t, other, values)
        if (*other == value)
            return true;
    return false;
}

static void allow_any_value(struct edits *edits, const struct syntax *variable)
{
    const struct token *constant = keyword_of(variable->parent, "constexpr");
    const struct token *shared = keyword_of(variable->parent, "static");

    if (constant)
        edit_range(edits, variable->file, constant->start, constant->end, "const");
    if (shared && variable->symbol->kind == SYMBOL_MEMBER)
        edit_range(edits, variable->file, shared->start, shared->end, "static inline");
}

struct lifting {
    const struct source_model *before;
    const GArray *values;
};

static bool holds_knob(const struct lifting *lifting, const struct syntax *node, int64_t *value)
{
    return defines_number(node, value) && is_among(lifting->values, *value) &&
           !stood_before(lifting->before, node, *value) && !is_needed_to_compile(node->symbol);
}

static bool only_counts_slots(const struct syntax *node, int64_t *value)
{
    if (!defines_number(node, value))
        return false;
    for (size_t i = 0; i < node->symbol->uses.count; i++) {
        const struct syntax *use = node->symbol->uses.items[i];

        if (!syntax_is(use->parent, SYNTAX_CALL, "InitBuffer") ||
            ub_buffer_of(use->parent).slots != use)
            return false;
    }
    return node->symbol->uses.count > 0;
}

static bool has_knob(const struct lifting *lifting, const struct source_file *file)
{
    EACH_NODE (node, file->tree)
        if (holds_knob(lifting, node, &(int64_t){0}))
            return true;
    return false;
}

GArray *knobs_lift(const struct source_model *before, const struct source_model *after,
                   const GArray *values, struct build_knobs *knobs)
{
    const struct lifting lifting = {before, values};
    g_autoptr(Edits) edits = edits_new(after);
    GArray *changes = NULL;
    /* The kernel has the even places and the host the odd, so that neither's text depends on the
     * other's knobs. */
    int next[] = {0, 1};

    *knobs = (struct build_knobs){0};
    for (size_t i = 0; i < source_file_count(after); i++) {
        const struct source_file *file = source_file_at(after, i);
        int *place = &next[!file->is_kernel];

        if (!has_knob(&lifting, file))
            continue;
        EACH_NODE (node, file->tree) {
            int64_t value = 0;

            if (*place >= BUILD_KNOB_LIMIT ||
                !(holds_knob(&lifting, node, &value) || only_counts_slots(node, &value)))
                continue;
            if (node->kind == SYNTAX_VARIABLE)
                allow_any_value(edits, node);
            edit_replace(edits, node->right, "OPTIM_KNOB(%d)", *place);
            knobs->values[*place] = (int32_t)value;
            knobs->count = MAX(knobs->count, *place + 1);
            *place += 2;
        }
    }
    return edits_finish(edits, &changes) ? changes : NULL;
}

/* Its first place is the first to be taken, and no value that is lifted is 0. */
bool knobs_reach_kernel(const struct build_knobs *knobs)
{
    return knobs->values[0] != 0;
}
