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

static bool is_read_at_compile_time(const struct syntax *node)
{
    for (; node->parent; node = node->parent)
        if (must_be_constant(node))
            return true;
    return false;
}

static bool is_needed_to_compile(const struct symbol *symbol)
{
    for (size_t i = 0; i < symbol->uses.count; i++)
        if (is_read_at_compile_time(symbol->uses.items[i]))
            return true;
    return false;
}

/* Whether `node` defines a name as a number that an int holds. */
static bool defines_number(const struct syntax *node, int64_t *value)
{
    bool is_declared = node->kind == SYNTAX_VARIABLE && node->parent->kind == SYNTAX_DECLARATION;

    if ((!is_declared && node->kind != SYNTAX_MACRO) || !node->symbol ||
        !is_literal_arithmetic(node->right) || node->right->in_macro)
        return false;
    return flow_constant(node->right, value) && *value > 0 && *value <= INT32_MAX;
}

/* OPTIM_KNOB is an int, and the number at `place` may not be. */
static const char *knob_for(const struct syntax *place, int index)
{
    const struct syntax *owner = place->parent;
    const char *type = NULL;

    EACH_NODE (node, place)
        if (node->kind == SYNTAX_LITERAL && strpbrk(node->name, "uUlL"))
            type =
                internf("%s0%s", type ? internf("%s + ", type) : "", strpbrk(node->name, "uUlL"));
    if (!type ||
        (owner->kind == SYNTAX_VARIABLE && !syntax_is(owner->parent->left, SYNTAX_TYPE, "auto")))
        return internf("OPTIM_KNOB(%d)", index);
    return internf("static_cast<decltype(%s)>(OPTIM_KNOB(%d))", type, index);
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
    GHashTable *changed; /* the numbers that differ, in files that differ in nothing else */
};

static GPtrArray *numbers_of(const struct source_file *file)
{
    GPtrArray *numbers = g_ptr_array_new();

    EACH_NODE (node, file->tree)
        if (is_literal_arithmetic(node) && !is_literal_arithmetic(node->parent) && !node->in_macro)
            g_ptr_array_add(numbers, (void *)node);
    return numbers;
}

static void note_changed_numbers(GHashTable *changed, const struct source_file *old,
                                 const struct source_file *new)
{
    if (old->path != new->path || old->token_count != new->token_count ||
        strcmp(old->text, new->text) == 0)
        return;
    g_autoptr(GPtrArray) before = numbers_of(old);
    g_autoptr(GPtrArray) after = numbers_of(new);

    for (guint i = 0; before->len == after->len && i < after->len; i++)
        if (syntax_text(before->pdata[i]) != syntax_text(after->pdata[i]))
            g_hash_table_add(changed, after->pdata[i]);
}

/* None unless a knob's value is among them: a candidate without kin shares no compile. */
static GHashTable *changed_numbers(const struct source_model *before,
                                   const struct source_model *after, const GArray *values)
{
    GHashTable *changed = g_hash_table_new(NULL, NULL);
    GHashTableIter numbers;
    void *number = NULL;
    int64_t value = 0;

    for (size_t i = 0; i < MIN(source_file_count(before), source_file_count(after)); i++)
        note_changed_numbers(changed, source_file_at(before, i), source_file_at(after, i));
    for (g_hash_table_iter_init(&numbers, changed);
         g_hash_table_iter_next(&numbers, &number, NULL);)
        if (flow_constant(number, &value) && is_among(values, value))
            return changed;
    g_hash_table_remove_all(changed);
    return changed;
}

/* The number that `node` is, or defines a name as, if that is a knob's; else NULL. */
static const struct syntax *knob_at(const struct lifting *lifting, const struct syntax *node,
                                    int64_t *value)
{
    if (defines_number(node, value)) {
        bool is_knob =
            g_hash_table_contains(lifting->changed, node->right) ||
            (is_among(lifting->values, *value) && !stood_before(lifting->before, node, *value));

        return is_knob && !is_needed_to_compile(node->symbol) ? node->right : NULL;
    }
    return g_hash_table_contains(lifting->changed, node) && syntax_enclosing(node, SYNTAX_BLOCK) &&
                   !defines_number(node->parent, value) && !is_read_at_compile_time(node) &&
                   flow_constant(node, value) && *value > 0 && *value <= INT32_MAX
               ? node
               : NULL;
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
        if (knob_at(lifting, node, &(int64_t){0}))
            return true;
    return false;
}

GArray *knobs_lift(const struct source_model *before, const struct source_model *after,
                   const GArray *values, struct build_knobs *knobs)
{
    g_autoptr(GHashTable) changed = changed_numbers(before, after, values);
    const struct lifting lifting = {before, values, changed};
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
            const struct syntax *number =
                only_counts_slots(node, &value) ? node->right : knob_at(&lifting, node, &value);

            if (*place >= BUILD_KNOB_LIMIT || !number)
                continue;
            if (node->kind == SYNTAX_VARIABLE)
                allow_any_value(edits, node);
            edit_replace(edits, number, "%s", knob_for(number, *place));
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
