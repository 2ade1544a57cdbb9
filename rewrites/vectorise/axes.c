/* Makes loops into axes, and reads a nest again for as long as more variables turn out to be tiles.
 */
#include "rewrites/vectorise/reader.h"

#include "checkers/facts/conditions.h"
#include "rewrites/vectorise/cost.h"

#include <math.h>

enum { MOST_PASSES = 8, MOST_WORK = 3000, MOST_STEPS = 200000 };

static bool is_from_outside(const struct syntax *expression, const struct syntax *loop)
{
    EACH_NODE (node, expression)
        if (node->symbol && syntax_contains(loop, node->symbol->declaration))
            return false;
    return true;
}

/* The tests on the way to a node that come out the same in every turn of the loop. */
static int fixed_tests_before(const struct syntax *node, const struct syntax *loop)
{
    g_autoptr(GArray) conditions = conditions_at(node);
    int count = 0;

    EACH (const struct condition, condition, conditions)
        count += is_from_outside(condition->test, loop);
    EACH_NODE (part, syntax_is_expression(node) ? syntax_statement(node) : NULL)
        count += part->start < node->start && part->parent->kind == SYNTAX_BINARY &&
                 name_is_in(part->parent->name, "&& ||") && is_from_outside(part, loop);
    return count;
}

/* The divisor of a remainder that is taken of the counter, as in a transposed convolution. One that
 * a fixed test can spare may be 0. */
static const struct syntax *period_of(const struct counting *counting)
{
    const struct syntax *loop = counting->loop;

    EACH_NODE (node, counting->step || !loop->init ? NULL : loop->body)
        if (syntax_is(node, SYNTAX_BINARY, "%") && node->parent->kind == SYNTAX_BINARY &&
            name_is_in(node->parent->name, "== !=") && is_from_outside(node->right, loop) &&
            flow_from_symbol(node->left, counting->counter) &&
            (constant_of(node->right) > 0 ||
             fixed_tests_before(node, loop) == fixed_tests_before(loop, loop)))
            return node->right;
    return NULL;
}

static bool may_step_by_count(const struct syntax *loop)
{
    struct counting counting;

    return counting_of(loop, &counting) &&
           (counting.step || period_of(&counting) || counts_flat_index(&counting));
}

/* Such a count is declared before its loop, where that of an earlier one may be. */
static const char *count_word(const struct syntax *loop)
{
    int number = 1;

    for (size_t i = 0; i < loop->position && may_step_by_count(loop); i++)
        number += may_step_by_count(loop->parent->children.items[i]);
    return number == 1 ? "count" : internf("count%d", number);
}

/* The new loop tests the bare counter against one limit. That is another test if a cast or a cap
 * had kept a number below zero from being compared as unsigned. */
static bool mixes_signs(const struct reader *reader, const struct counting *counting,
                        const struct frame *frame)
{
    const struct syntax *test = counting->loop->condition;
    const struct syntax *counter = test->left == counting->limit ? test->right : test->left;
    const struct syntax *parts[] = {counter, syntax_uncast(counter), counting->limit,
                                    counting->cap};
    bool has_unsigned = false;
    bool has_negative = false;

    for (size_t i = 0; i < G_N_ELEMENTS(parts) && parts[i]; i++) {
        if (is_unsigned(parts[i]))
            has_unsigned = true;
        else
            has_negative |= may_be_negative(reader, (struct expression){parts[i], frame});
    }
    return (counting->cap || counter->kind == SYNTAX_CAST) && has_unsigned && has_negative;
}

static bool read_bounds(struct reader *reader, struct axis *axis, const struct frame *frame)
{
    const struct counting *counting = &axis->counting;
    const struct syntax *init = counting->loop->init;
    const struct syntax *period = period_of(counting);
    struct expression limit = {counting->limit, frame};
    struct expression cap = {counting->cap, frame};
    struct expression first = {init ? counting->first : NULL, frame};
    struct expression spacing = {period ? period : counting->step, frame};
    const struct variable *earlier =
        variable_named(reader, (struct expression){counting->counter->declaration, frame});

    if ((variation(reader, limit) | variation(reader, cap) | variation(reader, first)) &
            (NOT_UNIFORM | READS_MEMORY) ||
        mixes_signs(reader, counting, frame) ||
        (earlier && (earlier->axes || (!init && earlier->open != reader->open))) ||
        (spacing.node && !stride_multiply(reader, &axis->spacing, spacing)) ||
        axis->spacing.times < 1)
        return false;
    axis->counter = earlier ? earlier->name : reader_name(reader, counting->counter->name, frame);
    axis->counter_type =
        syntax_is(init, SYNTAX_DECLARATION, NULL) ? counting->counter->type.name : NULL;
    axis->start = first.node ? spell(reader, first) : NULL;
    axis->limit = spell_as_operand(reader, limit);
    axis->bare_limit = spell(reader, limit);
    if (cap.node)
        axis->limit = internf("(%s < %s ? %s : %s)", spell_as_operand(reader, cap), axis->limit,
                              spell_as_operand(reader, cap), axis->limit);
    axis->is_flat = axis->index == OUTER && !period && counts_flat_index(counting);
    axis->count = reader_fresh_name(reader, axis->counter, count_word(counting->loop));
    if (!stride_is_one(&axis->spacing))
        axis->left = reader_fresh_name(reader, axis->counter, "left");
    if (period && axis->left)
        axis->phase = reader_fresh_name(reader, axis->counter, "phase");
    return true;
}

bool read_axis(struct reader *reader, struct expression loop, int index)
{
    struct axis *axis = KEEP(reader, struct axis, .index = index, .spacing = {.times = 1});
    struct mark mark = reader_mark(reader);
    double most = !reader->nest->layout.inner_depth ? USUAL_TILE_LENGTH
                  : index == row_axis(reader->nest) ? USUAL_TILE_LENGTH / BLOCK_COLUMNS
                                                    : BLOCK_COLUMNS;

    if (!counting_of(loop.node, &axis->counting) || !counting_ends_with_loop(&axis->counting))
        return false;
    reader->loops[reader->depth++] =
        (struct turning){axis->counting, true, loop.frame, axis, reader->ranges};
    if (!read_bounds(reader, axis, loop.frame))
        return false;
    axis->turns = ceil(likely_turns(reader->kernel, loop.node) / most);
    axis->lanes = likely_turns(reader->kernel, loop.node) / axis->turns;
    reader_act(reader, (struct action){ACTION_AXIS, .axis = axis});
    reader->turns *= axis->turns;
    reader->open |= 1U << index;
    struct variable *counter =
        variable_add(reader, VARIABLE_COUNTER, axis->counting.counter, loop.frame);

    counter->axes = 1U << index;
    counter->name = axis->counter;
    counter->value = part_of(loop, axis->counting.first);
    if (!read_scope(reader, &axis->counting.loop->body, loop.frame, axis->counting.cap != NULL))
        return false;
    reader_line(reader, ACTION_CLOSE, NULL);
    if (axis->phase)
        reader_line(reader, ACTION_CLOSE, NULL);
    g_ptr_array_set_size(reader->variables, (int)mark.variables);
    reader->open = mark.open;
    reader->turns = mark.turns;
    reader->depth--;
    return true;
}

/* Floats from before the loop that it assigns to: they may be sums or maxima. */
static void find_outsiders(struct reader *reader, const struct syntax *loop)
{
    EACH_NODE (node, loop->body) {
        const struct symbol *symbol = node->kind == SYNTAX_NAME ? node->symbol : NULL;

        if (symbol && symbol->kind <= SYMBOL_PARAMETER && !symbol->type.is_reference &&
            is_assigned_to(node) && is_float32(type_of(reader, node)) &&
            !syntax_contains(loop, symbol->declaration) &&
            !variable_named(reader, (struct expression){node, NULL}))
            g_ptr_array_add(reader->outsiders,
                            KEEP(reader, struct variable, VARIABLE_SCALAR, symbol,
                                 .name = symbol->name, .is_mutable = true));
    }
}

void nest_free(struct nest *nest)
{
    if (!nest)
        return;
    g_array_unref(nest->actions);
    g_ptr_array_unref(nest->transfers);
    g_ptr_array_unref(nest->inlined);
    g_ptr_array_unref(nest->runs);
    g_ptr_array_unref(nest->arena);
    g_clear_pointer(&nest->limits, g_array_unref);
    g_free(nest);
}

static bool has_inner_axis(const struct nest *nest)
{
    EACH (const struct action, action, nest->actions)
        if (action->kind == ACTION_AXIS && action->axis->index == INNER)
            return true;
    return false;
}

struct nest *nest_read(const struct kernel *kernel, const struct syntax *loop,
                       struct nesting layout)
{
    g_auto(LoopTurn) turn = turn_of(loop);
    g_autoptr(GHashTable) shapes = g_hash_table_new(NULL, NULL);

    for (int pass = 0; pass < MOST_PASSES; pass++) {
        g_autoptr(GPtrArray) variables = g_ptr_array_new();
        g_autoptr(GPtrArray) outsiders = g_ptr_array_new();
        g_autoptr(GPtrArray) loads = g_ptr_array_new();
        g_autoptr(GArray) taken = g_array_new(false, false, sizeof(const char *));
        struct nest *nest = g_new0(struct nest, 1);
        int steps_left = MOST_STEPS;
        struct reader reader = {kernel,
                                nest,
                                &turn,
                                shapes,
                                .variables = variables,
                                .outsiders = outsiders,
                                .taken = taken,
                                .loads = loads,
                                .turns = 1,
                                .work_left = MOST_WORK,
                                .steps_left = &steps_left};

        *nest = (struct nest){.layout = layout,
                              .actions = g_array_new(false, false, sizeof(struct action)),
                              .transfers = g_ptr_array_new(),
                              .inlined = g_ptr_array_new(),
                              .runs = g_ptr_array_new(),
                              .arena = g_ptr_array_new_with_free_func(g_free)};
        find_outsiders(&reader, loop);
        bool is_read = counting_of(loop, &nest->counting) &&
                       read_axis(&reader, (struct expression){loop, NULL}, OUTER);

        if (is_read && steps_left >= 0 && !reader.must_restart &&
            (!layout.inner_depth || has_inner_axis(nest))) {
            nest_simplify(nest);
            return nest;
        }
        nest_free(nest);
        if (!reader.must_restart || steps_left < 0)
            break;
    }
    return NULL;
}
