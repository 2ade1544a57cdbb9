/* Makes loops into axes, and reads a nest again for as long as more variables turn out to be tiles.
 */
#include "rewrites/vectorise/reader.h"

#include "rewrites/vectorise/cost.h"

#include <math.h>

enum { MOST_PASSES = 8, MOST_WORK = 3000 };

/* The divisor of a remainder that is taken of the counter, as in a transposed convolution. */
static const struct syntax *period_of(const struct counting *counting)
{
    EACH_NODE (node, counting->step || !counting->loop->init ? NULL : counting->loop->body) {
        bool is_outside = syntax_is(node, SYNTAX_BINARY, "%") &&
                          node->parent->kind == SYNTAX_BINARY &&
                          name_is_in(node->parent->name, "== !=");

        EACH_NODE (part, is_outside ? node->right : NULL)
            is_outside &=
                !part->symbol || !syntax_contains(counting->loop, part->symbol->declaration);
        if (is_outside && flow_from_symbol(node->left, counting->counter))
            return node->right;
    }
    return NULL;
}

/* The length of a run is declared before its loop, where that of an earlier one may be. */
static const char *run_word(const struct counting *counting)
{
    const struct syntax *loop = counting->loop;
    struct counting other;
    int number = 1;

    for (size_t i = 0; i < loop->position; i++)
        number += counting_of(loop->parent->children.items[i], &other) && counts_flat_index(&other);
    return number == 1 ? "count" : internf("count%d", number);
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
    axis->count =
        reader_fresh_name(reader, axis->counter, axis->is_flat ? run_word(counting) : "count");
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
        struct reader reader = {kernel,
                                nest,
                                &turn,
                                shapes,
                                .variables = variables,
                                .outsiders = outsiders,
                                .taken = taken,
                                .loads = loads,
                                .turns = 1,
                                .work_left = MOST_WORK};

        *nest = (struct nest){.layout = layout,
                              .actions = g_array_new(false, false, sizeof(struct action)),
                              .transfers = g_ptr_array_new(),
                              .inlined = g_ptr_array_new(),
                              .runs = g_ptr_array_new(),
                              .arena = g_ptr_array_new_with_free_func(g_free)};
        find_outsiders(&reader, loop);
        bool is_read = counting_of(loop, &nest->counting) &&
                       read_axis(&reader, (struct expression){loop, NULL}, OUTER);

        if (is_read && !reader.must_restart && (!layout.inner_depth || has_inner_axis(nest))) {
            nest_simplify(nest);
            return nest;
        }
        nest_free(nest);
        if (!reader.must_restart)
            break;
    }
    return NULL;
}
