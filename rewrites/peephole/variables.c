/* The variables of a course, and which steps may set them. */
#include "rewrites/peephole/course.h"

#include "checkers/facts/ascendc.h"

#include <string.h>

enum { MAX_REFERENCES = 32, UNIQUE_WORDS = 5 };

static guint unique_hash(const void *value)
{
    uint64_t words[UNIQUE_WORDS], hash = 0;

    memcpy(words, value, sizeof words);
    for (size_t i = 0; i < UNIQUE_WORDS; i++)
        hash = (hash ^ words[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return (guint)(hash >> 32);
}

static gboolean unique_equal(const void *a, const void *b)
{
    return memcmp(a, b, UNIQUE_WORDS * sizeof(uint64_t)) == 0;
}

GHashTable *course_uniques_new(void)
{
    return g_hash_table_new_full(unique_hash, unique_equal, g_free, NULL);
}

const void *course_unique(struct course *course, const void *value, size_t size)
{
    uint64_t key[UNIQUE_WORDS] = {0};

    g_assert(size <= sizeof key);
    memcpy(key, value, size);

    void *known = g_hash_table_lookup(course->uniques, key);

    if (!known)
        g_hash_table_add(course->uniques, known = g_memdup2(key, sizeof key));
    return known;
}

static struct expression referent_of(const struct symbol *reference, const struct frame *frame)
{
    if (reference->kind == SYMBOL_LOCAL)
        return (struct expression){reference->declaration->right, frame};
    for (size_t i = 0; i < frame->function->arguments.count; i++)
        if (frame->function->arguments.items[i]->symbol == reference)
            return (struct expression){syntax_argument(frame->call, i), frame->caller};
    return (struct expression){0};
}

static const struct variable *variable_of(struct course *course, struct expression expression,
                                          int depth)
{
    const struct syntax *node = expression.node;
    const struct frame *frame = expression.frame;

    if (!node || depth > MAX_REFERENCES)
        return NULL;
    const struct symbol *symbol =
        node->symbol ? node->symbol : g_hash_table_lookup(course->members, intern(node->name));
    bool is_member = !symbol || symbol->kind == SYMBOL_MEMBER;
    struct variable variable = {is_member ? intern(node->name) : (const void *)symbol,
                                .symbol = symbol};

    if (node->kind == SYNTAX_CALL) {
        variable = (struct variable){node, .frame = frame};
    } else if (node->kind == SYNTAX_MEMBER) {
        variable.object = variable_of(course, (struct expression){node->left, frame}, depth + 1);
        if (!variable.object)
            variable.object =
                course_unique(course, &(struct variable){node, .frame = frame}, sizeof variable);
    } else if (node->kind != SYNTAX_NAME && node->kind != SYNTAX_VARIABLE) {
        return NULL;
    } else if (is_member) {
        variable.object = frame->object;
    } else if (symbol->kind <= SYMBOL_PARAMETER || symbol->kind == SYMBOL_TEMPLATE_PARAMETER) {
        struct expression referent = referent_of(symbol, frame);

        if (symbol->type.is_reference && (syntax_is(referent.node, SYNTAX_NAME, NULL) ||
                                          syntax_is(referent.node, SYNTAX_MEMBER, NULL)))
            return variable_of(course, referent, depth + 1);
        if (symbol->owner && symbol->owner->kind == SYMBOL_CLASS)
            variable.object = frame->object;
        else
            variable.frame = frame;
    }
    return course_unique(course, &variable, sizeof variable);
}

const struct variable *course_variable(struct course *course, struct expression expression)
{
    return variable_of(course, expression, 0);
}

/* May its members be, or have been copied from, those of another object? */
static bool is_shared(const struct variable *object)
{
    if (!object)
        return false;
    const struct symbol *symbol = object->symbol;

    if (!symbol || symbol->type.is_pointer || symbol->type.is_reference ||
        symbol->kind == SYMBOL_PARAMETER)
        return true;
    EACH (const struct definition, definition, symbol->definitions)
        if (definition->kind <= DEFINITION_ASSIGN &&
            !syntax_is(definition->value, SYNTAX_LIST, NULL))
            return true;
    return is_shared(object->object);
}

static bool may_be_same(const struct variable *a, const struct variable *b)
{
    return a == b ||
           (a->what == b->what && a->object && b->object &&
            (may_be_same(a->object, b->object) || is_shared(a->object) || is_shared(b->object)));
}

const GPtrArray *course_settings(const struct course *course, const struct variable *variable)
{
    const GPtrArray *namesakes = g_hash_table_lookup(course->settings, variable->what);
    GPtrArray *settings = g_hash_table_lookup(course->known_settings, variable);

    if (settings)
        return settings;
    g_hash_table_insert(course->known_settings, (void *)variable, settings = g_ptr_array_new());
    for (guint i = 0; namesakes && i < namesakes->len; i++)
        if (may_be_same(((const struct step *)namesakes->pdata[i])->target, variable))
            g_ptr_array_add(settings, namesakes->pdata[i]);
    return settings;
}

bool step_may_set(const struct step *step, const struct variable *variable)
{
    for (; step->target && variable; variable = variable->object)
        if (may_be_same(step->target, variable))
            return true;
    return false;
}
