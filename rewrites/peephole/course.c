/* Builds the graph of steps, and opens the operator's functions. */
#include "rewrites/peephole/builder.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/branches.h"
#include "checkers/source/conditionals.h"
#include "rewrites/order/callees.h"

#include <string.h>

enum { MAX_STEPS = 100000, MAX_FRAME_DEPTH = 24 };

static void list_under(GHashTable *table, const void *key, const void *item)
{
    GPtrArray *list = g_hash_table_lookup(table, key);

    if (!list)
        g_hash_table_insert(table, (void *)key, list = g_ptr_array_new());
    g_ptr_array_add(list, (void *)item);
}

void steps_link(struct step *from, struct step *to)
{
    if (!from)
        return;
    from->next = g_slist_prepend(from->next, to);
    to->previous = g_slist_prepend(to->previous, from);
}

struct step *build_step(struct builder *builder, enum step_kind kind, const struct syntax *node)
{
    struct step *step = g_new0(struct step, 1);
    guint index = builder->course->steps->len;

    *step = (struct step){kind,
                          index,
                          node,
                          builder->frame,
                          .is_repeated = builder->loops > 0,
                          .span_start = builder->loops ? builder->loop_start : index,
                          .span_end = G_MAXUINT};
    g_ptr_array_add(builder->course->steps, step);
    builder->has_failed |= index >= MAX_STEPS;
    steps_link(builder->last, step);
    return builder->last = step;
}

void build_join(struct builder *builder, GSList *others)
{
    struct step *step = build_step(builder, STEP_JOIN, NULL);

    for (GSList *other = others; other; other = other->next)
        steps_link(other->data, step);
    g_slist_free(others);
}

void build_jump(struct builder *builder, GSList **to)
{
    builder->has_failed |= !to;
    if (to)
        *to = g_slist_prepend(*to, builder->last);
    builder->last = NULL;
}

struct expression build_here(const struct builder *builder, const struct syntax *node)
{
    return (struct expression){node, builder->frame};
}

void build_leak(struct builder *builder, struct expression value)
{
    if (value.node)
        APPEND(&builder->course->leaks, &value);
}

struct step *build_setting(struct builder *builder, enum step_kind kind, const struct syntax *node,
                           const struct variable *target, struct expression value)
{
    struct step *step = build_step(builder, kind, node);

    step->target = target;
    step->value = value;
    if (target)
        list_under(builder->course->settings, target->what, step);
    return step;
}

void build_declaration(struct builder *builder, const struct syntax *node, struct expression value)
{
    const struct variable *variable = course_variable(builder->course, build_here(builder, node));
    enum type_kind kind = syntax_type(node).kind;
    bool is_empty_view = !value.node && node->parent->kind == SYNTAX_DECLARATION &&
                         kind >= TYPE_LOCAL_TENSOR && kind <= TYPE_BUFFER;

    /* A reference to a variable is that variable. */
    if (variable->symbol != node->symbol || is_empty_view)
        return;
    struct step *step = build_setting(builder, STEP_SET, node, variable, value);

    step->is_declaration = true;
    step->span_start = step->index;
    g_ptr_array_add(builder->in_scope, step);
}

void build_scope_end(struct builder *builder, guint from)
{
    for (guint i = from; i < builder->in_scope->len; i++)
        ((struct step *)builder->in_scope->pdata[i])->span_end = builder->course->steps->len;
    g_ptr_array_set_size(builder->in_scope, (int)from);
}

void build_directives(struct builder *builder, size_t offset)
{
    const struct syntax *function = builder->frame->function;

    if (offset <= builder->read_to)
        return;
    if (source_branches_between(function->file, builder->read_to, offset))
        build_step(builder, STEP_HIDDEN, function);
    builder->read_to = offset;
}

static void open_function(struct builder *builder, struct frame wanted)
{
    struct frame *frame = g_memdup2(&wanted, sizeof wanted);
    const struct syntax *function = frame->function;
    const struct builder outer = *builder;
    guint scope = builder->in_scope->len;
    GSList *returns = NULL;
    bool is_swappable = source_may_swap(function);

    g_ptr_array_add(builder->course->frames, frame);
    g_hash_table_add(builder->opened, (void *)function);
    builder->frame = frame;
    builder->targets = (struct targets){.returns = &returns};
    builder->read_to =
        memchr(function->file->text + function->start, '#', function->end - function->start)
            ? function->start
            : SIZE_MAX;
    builder->depth++;
    if (is_swappable)
        build_step(builder, STEP_HIDDEN, function);
    for (size_t i = 0; i < function->arguments.count; i++)
        if (function->arguments.items[i]->symbol)
            build_declaration(builder, function->arguments.items[i],
                              (struct expression){syntax_argument(frame->call, i), frame->caller});
    build_node(builder, function->init);
    build_node(builder, function->body);
    build_directives(builder, function->end);
    build_join(builder, returns);
    if (is_swappable)
        build_step(builder, STEP_HIDDEN, function);
    build_scope_end(builder, scope);
    builder->frame = outer.frame;
    builder->targets = outer.targets;
    builder->read_to = outer.read_to;
    builder->depth--;
}

static void open_call(struct builder *builder, const struct syntax *call,
                      const struct syntax *function)
{
    const struct variable *object =
        call->receiver ? course_variable(builder->course, build_here(builder, call->receiver))
                       : builder->frame->object;
    bool is_recursive = builder->depth > MAX_FRAME_DEPTH;

    for (const struct frame *frame = builder->frame; frame; frame = frame->caller)
        is_recursive |= frame->function == function;
    if (is_recursive || call->arguments.count > function->arguments.count) {
        for (size_t i = 0; i < call->arguments.count; i++)
            build_leak(builder, build_here(builder, call->arguments.items[i]));
        build_step(builder, STEP_HIDDEN, call);
        return;
    }
    g_hash_table_add(builder->opened, (void *)call);
    open_function(builder, (struct frame){function, call, builder->frame,
                                          object ? object
                                                 : course_variable(builder->course,
                                                                   build_here(builder, call))});
}

/* A function without a body, a lambda, or a macro that the model has not expanded. */
static bool may_run_own_code(const struct syntax *call)
{
    const struct symbol *callee = call->left->symbol;

    if (callee)
        return call->symbol ||
               (callee->kind <= SYMBOL_GLOBAL && callee->type.kind != TYPE_LOCAL_TENSOR &&
                callee->type.kind != TYPE_GLOBAL_TENSOR);
    return call->parent->kind == SYNTAX_STATEMENT && call->name &&
           !strpbrk(call->name, G_CSET_a_2_z) && !name_has(call->name, "ASSERT");
}

void build_call(struct builder *builder, const struct syntax *call)
{
    const GPtrArray *namesakes =
        call->name ? g_hash_table_lookup(builder->functions, call->name) : NULL;

    GSList *ends = NULL;

    for (size_t i = 0; i < call->children.count; i++)
        build_node(builder, call->children.items[i]);
    struct step *start = builder->last;

    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        if (!may_be_called(namesakes->pdata[i], call))
            continue;
        builder->last = start;
        open_call(builder, call, namesakes->pdata[i]);
        build_jump(builder, &ends);
    }
    if (ends) {
        build_join(builder, ends);
        return;
    }
    if (may_run_own_code(call))
        build_step(builder, STEP_HIDDEN, call);
    list_under(builder->course->by_node, call,
               build_setting(builder, STEP_CALL, call,
                             course_variable(builder->course, build_here(builder, call)),
                             build_here(builder, NULL)));
}

/* What follows a function whose caller is not seen is hidden too. */
static void open_root(struct builder *builder, const struct syntax *function)
{
    struct variable object = {.what = function};

    builder->last = NULL;
    build_step(builder, STEP_JOIN, NULL);
    open_function(builder, (struct frame){function, .object = course_unique(
                                                        builder->course, &object, sizeof object)});
    if (!function->symbol->is_entry)
        build_step(builder, STEP_HIDDEN, function);
}

static bool has_unseen_caller(const struct builder *builder, const struct syntax *function)
{
    struct syntax_list uses = function->symbol->uses;

    for (size_t i = 0; i < uses.count; i++)
        if (syntax_is_live(uses.items[i]) && syntax_is_kernel(uses.items[i]) &&
            syntax_enclosing(uses.items[i], SYNTAX_FUNCTION) &&
            !g_hash_table_contains(builder->opened, uses.items[i]))
            return true;
    for (size_t i = 0; i < function->arguments.count; i++)
        if (syntax_type(function->arguments.items[i]).kind == TYPE_LOCAL_TENSOR)
            return is_named_in_other_branch(function->file->model, function->name) ||
                   !g_hash_table_contains(builder->opened, function);
    return !g_hash_table_contains(builder->opened, function);
}

static GHashTable *new_lists(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static GHashTable *members_in_ub(const struct source_model *source)
{
    struct syntax_list variables = source_nodes(source, SYNTAX_VARIABLE);
    GHashTable *members = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < variables.count; i++) {
        const struct symbol *symbol = variables.items[i]->symbol;

        if (symbol && symbol->kind == SYMBOL_MEMBER && symbol->type.kind >= TYPE_LOCAL_TENSOR &&
            symbol->type.kind <= TYPE_BUFFER)
            g_hash_table_insert(members, (void *)intern(symbol->name), (void *)symbol);
    }
    return members;
}

static void step_free(void *data)
{
    struct step *step = data;

    g_slist_free(step->next);
    g_slist_free(step->previous);
    g_free(step);
}

struct course *course_new(const struct source_model *source)
{
    struct syntax_list all = source_nodes(source, SYNTAX_FUNCTION);
    g_autoptr(GHashTable) by_name = namesakes_of(source);
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) in_scope = g_ptr_array_new();
    g_autoptr(GPtrArray) called = g_ptr_array_new();
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    struct course *course = g_new0(struct course, 1);
    struct builder builder = {course, by_name, opened, .in_scope = in_scope};

    *course = (struct course){.steps = g_ptr_array_new_with_free_func(step_free),
                              .frames = g_ptr_array_new_with_free_func(g_free),
                              .uniques = course_uniques_new(),
                              .settings = new_lists(),
                              .known_settings = new_lists(),
                              .by_node = new_lists(),
                              .members = members_in_ub(source)};
    for (size_t i = 0; i < all.count; i++) {
        const struct syntax *function = all.items[i];

        if (!function->body || !function->name || !syntax_is_kernel(function))
            continue;
        g_ptr_array_add(function->symbol->is_entry ? roots : called, (void *)function);
    }
    for (guint i = 0; i < roots->len; i++)
        open_root(&builder, roots->pdata[i]);
    for (guint i = 0; i < called->len; i++)
        if (has_unseen_caller(&builder, called->pdata[i]))
            open_root(&builder, called->pdata[i]);
    if (builder.has_failed)
        g_clear_pointer(&course, course_free);
    return course;
}

void course_free(struct course *course)
{
    g_ptr_array_unref(course->steps);
    g_ptr_array_unref(course->frames);
    g_clear_pointer(&course->leaks, g_array_unref);
    g_hash_table_unref(course->uniques);
    g_hash_table_unref(course->settings);
    g_hash_table_unref(course->known_settings);
    g_hash_table_unref(course->by_node);
    g_hash_table_unref(course->members);
    g_free(course);
}

const GPtrArray *course_steps_of(const struct course *course, const struct syntax *call)
{
    return g_hash_table_lookup(course->by_node, call);
}
