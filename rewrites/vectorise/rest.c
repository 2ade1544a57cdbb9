/* The end of the outer loop's body, from the first statement that no vector call can do. The scalar
 * unit runs it as before, for one lane after the other. */
#include "rewrites/vectorise/reader.h"

#include "rewrites/vectorise/cost.h"

static bool leaves_loop(const struct syntax *node, const struct syntax *loop)
{
    return node->kind == SYNTAX_RETURN || syntax_is(node, SYNTAX_JUMP, "goto") ||
           (syntax_is(node, SYNTAX_JUMP, "break") && syntax_enclosing_loop(node) == loop);
}

/* The statements that the scalar unit goes on doing get each lane's values under the old names. */
static bool hand_over(struct reader *reader, struct variable *variable, struct syntax_list rest)
{
    struct number_type type = type_of(reader, variable->symbol->declaration);
    bool is_read = false;
    bool is_changed = false;

    for (size_t i = 0; i < rest.count; i++) {
        is_read |= syntax_mentions(rest.items[i], variable->symbol);
        EACH (const struct definition, definition, variable->symbol->definitions)
            is_changed |= syntax_contains(rest.items[i], definition->at);
    }
    if (!is_read || (!variable->open && !variable->reduction))
        return true;
    if (variable->kind != VARIABLE_TILE && !is_changed && !variable->reduction)
        return true;
    if (!variable->open || !is_float32(type))
        return false;
    variable_widen(reader, variable->symbol, ALONG_OUTER | SHAPE_READ_IN_REST);
    const char *line = internf("%sfloat %s = %s.GetValue(%s);", is_changed ? "" : "const ",
                               variable->symbol->name, variable->name, reader->lanes[OUTER]);

    reader_act(reader, (struct action){ACTION_LINE, line, .cycles = ELEMENT_CYCLES});
    return true;
}

bool read_rest(struct reader *reader, struct syntax_list rest)
{
    bool is_read = true;

    reader_act(reader, (struct action){ACTION_REST, .ranges = reader->ranges});
    reader->turns *= reader->loops[0].axis->lanes;
    reader->is_in_rest = true;
    reader->lanes[OUTER] = lane_name(&reader->kernel->names, reader->nest, OUTER);
    for (guint i = 0; i < reader->outsiders->len; i++)
        is_read = is_read && hand_over(reader, reader->outsiders->pdata[i], rest);
    for (guint i = 0; i < reader->variables->len; i++)
        is_read = is_read && hand_over(reader, reader->variables->pdata[i], rest);
    for (size_t i = 0; i < rest.count && is_read; i++) {
        struct expression statement = {rest.items[i], NULL};

        EACH_NODE (node, statement.node)
            is_read = is_read && !leaves_loop(node, reader->turn->loop) && !node->in_macro;
        is_read = is_read && (i == 0 || keep_remarks(reader, statement.node)) &&
                  note_scalar_work(reader, statement);
        reader_act(reader,
                   (struct action){ACTION_LINE, spell_lines(reader, statement, statement.node->end),
                                   .cycles = scalar_cycles(reader->kernel, statement.node)});
    }
    reader->is_in_rest = false;
    reader->lanes[OUTER] = NULL;
    reader_line(reader, ACTION_CLOSE, NULL);
    return is_read;
}
