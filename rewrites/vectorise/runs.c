/* A loop over a flat index, which its body takes apart with "/" and "%". Each tile ends before a
 * quotient would change, so within it the quotients are fixed and the remainders count on. */
#include "rewrites/vectorise/reader.h"

enum { SHORTEST_RUN = 16 };

static bool is_at_start(const struct reader *reader, const struct syntax *declaration)
{
    const struct axis *axis = reader->loops[0].axis;

    for (guint i = 1; i < reader->nest->actions->len; i++) {
        enum action_kind kind = AT(reader->nest->actions, struct action, i)->kind;

        if (kind != ACTION_LINE && kind != ACTION_COMMENT)
            return false;
    }
    return axis->is_flat && declaration->parent == axis->counting.loop->body;
}

static bool read_run(struct reader *reader, const struct syntax *division)
{
    struct expression dividend = {division->left, NULL};
    struct expression divisor = {division->right, NULL};
    const char *count = reader->loops[0].axis->count;
    struct stride stride;
    int64_t length = 0;

    if (!is_position(type_of(reader, division)) || !is_linear(reader, dividend) ||
        !stride_along(reader, dividend, OUTER, &stride) || !stride_is_one(&stride) ||
        variation(reader, divisor) & (NOT_UNIFORM | READS_MEMORY) ||
        (flow_constant(divisor.node, &length) && length < SHORTEST_RUN))
        return false;
    const char *line = internf("%s = %s.Run(%s, %s, %s);", count, reader->kernel->names.object,
                               count, spell(reader, dividend), spell(reader, divisor));
    bool is_written = false;

    EACH (const struct action, action, reader->nest->actions)
        is_written |= action->text == line && !(variation(reader, dividend) & READS_MUTABLE);
    if (!is_written)
        reader_line(reader, ACTION_LINE, line);
    return true;
}

static void read_runs_within(struct reader *reader, const struct syntax *node)
{
    if (node->kind == SYNTAX_CONDITIONAL ||
        (node->kind == SYNTAX_BINARY && name_is_in(node->name, "&& ||")))
        return;
    for (size_t i = 0; i < node->children.count; i++)
        read_runs_within(reader, node->children.items[i]);
    if (node->kind == SYNTAX_BINARY && name_is_in(node->name, "/ %") && read_run(reader, node))
        g_ptr_array_add(reader->nest->runs, (void *)node);
}

void read_runs(struct reader *reader, const struct syntax *declaration)
{
    if (declaration->arguments.count == 1 && is_at_start(reader, declaration))
        read_runs_within(reader, declaration);
}
