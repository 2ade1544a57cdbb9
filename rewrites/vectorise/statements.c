/* Reads statements, with the branches and the loops that stay as they are. */
#include "rewrites/vectorise/reader.h"

#include "rewrites/vectorise/cost.h"

static bool read_statement(struct reader *reader, struct expression statement, bool *takes_rest);

/* Of the variables from `first` on, those that nothing after the statement reads. */
static void release_tiles(struct reader *reader, guint first, struct expression statement)
{
    for (guint i = first; i < reader->variables->len; i++) {
        struct variable *variable = reader->variables->pdata[i];
        struct syntax_list uses = variable->symbol->uses;

        if (variable->kind != VARIABLE_TILE || variable->is_released ||
            (statement.node && variable->frame == statement.frame && uses.count &&
             uses.items[uses.count - 1]->start >= statement.node->end))
            continue;
        variable->is_released = true;
        reader_act(reader, (struct action){ACTION_RELEASE, .variable = variable->tile});
    }
}

bool read_statements(struct reader *reader, struct syntax_list list, const struct frame *frame)
{
    guint first = reader->variables->len;
    bool takes_rest = false;

    for (size_t i = 0; i < list.count && !takes_rest; i++) {
        struct expression statement = {list.items[i], frame};
        const struct syntax *parent = statement.node->parent;

        if (is_unrolled_part(statement.node))
            continue;
        if (!keep_remarks(reader, statement.node))
            return false;
        struct mark mark = reader_mark(reader);

        g_ptr_array_set_size(reader->loads, 0);
        if (!read_statement(reader, statement, &takes_rest)) {
            if (parent != reader->turn->loop->body || i == 0 || is_unrolled_part(list.items[i - 1]))
                return false;
            reader_undo(reader, mark);
            return read_rest(reader, (struct syntax_list){list.items + i, list.count - i});
        }
        g_ptr_array_set_size(reader->loads, 0);
        release_tiles(reader, first, statement);
    }
    return true;
}

bool read_scope(struct reader *reader, const struct syntax *const *body, const struct frame *frame,
                size_t skip)
{
    struct syntax_list list = statements_of(body);
    struct mark mark = reader_mark(reader);

    if (!read_statements(reader, (struct syntax_list){list.items + skip, list.count - skip}, frame))
        return false;
    release_tiles(reader, mark.variables, (struct expression){0});
    g_ptr_array_set_size(reader->variables, (int)mark.variables);
    reader->ranges = mark.ranges;
    reader->turns = mark.turns;
    return true;
}

/* From the keyword to the ")" before the body. */
static const char *header_of(const struct reader *reader, struct expression statement)
{
    const struct source_file *file = statement.node->file;
    size_t end = statement.node->start;

    for (size_t i = 0; file->tokens[i].start < statement.node->body->start; i++)
        if (g_str_equal(file->tokens[i].text, ")"))
            end = file->tokens[i].end;
    return spell_lines(reader, statement, end);
}

/* Would a jump here skip nothing that lanes outside the ranges still have to do? */
static bool may_jump(const struct reader *reader, const struct syntax *node, const char *name)
{
    const struct turning *loop = &reader->loops[reader->depth - 1];

    if (syntax_enclosing_loop(node) != loop->counting.loop ||
        syntax_enclosing(node, SYNTAX_SWITCH) || reader->clipped_depth == reader->depth)
        return false;
    return g_str_equal(name, "continue") || (g_str_equal(name, "break") && !loop->axis &&
                                             ranges_equal(loop->ranges, reader->ranges));
}

static bool read_clipped_block(struct reader *reader, struct expression branch)
{
    struct ranges ranges = reader->ranges;
    int clipped_depth = reader->clipped_depth;
    int opens = 0;

    reader->clipped_depth = reader->depth;
    bool is_read = read_clip(reader, part_of(branch, branch.node->condition), true, &opens) &&
                   read_scope(reader, &branch.node->body, branch.frame, 0);

    while (opens-- > 0)
        reader_line(reader, ACTION_CLOSE, NULL);
    reader->ranges = ranges;
    reader->clipped_depth = clipped_depth;
    return is_read;
}

static bool read_branch(struct reader *reader, struct expression branch, bool *takes_rest)
{
    const struct syntax *node = branch.node;
    struct expression test = part_of(branch, node->condition);
    unsigned varies = variation(reader, test);
    bool is_at_top = node->parent == reader->loops[reader->depth - 1].counting.loop->body &&
                     may_jump(reader, node, "continue");

    if (node->init)
        return false;
    if (!(varies & NOT_UNIFORM)) {
        reader_line(reader, ACTION_OPEN, header_of(reader, branch));
        if (!note_scalar_work(reader, test) || !read_scope(reader, &node->body, branch.frame, 0))
            return false;
        if (node->otherwise)
            reader_line(reader, ACTION_ELSE, NULL);
        if (node->otherwise && !read_scope(reader, &node->otherwise, branch.frame, 0))
            return false;
        reader_line(reader, ACTION_CLOSE, NULL);
        return true;
    }
    if (varies & (READS_TILE | READS_MEMORY | READS_CARRIED)) {
        EACH_NODE (part, node)
            *takes_rest |= is_at_top && part->kind == SYNTAX_JUMP;
        return fold_branch(reader, branch, *takes_rest);
    }
    if (node->otherwise)
        return false;
    return lone_jump(node->body, "continue") ? is_at_top && read_clip(reader, test, false, NULL)
                                             : read_clipped_block(reader, branch);
}

/* Both ends may move with the lane, as long as they move alike. */
static bool turns_alike(struct reader *reader, const struct counting *counting,
                        const struct frame *frame)
{
    struct expression first = {counting->first, frame};
    struct expression limit = {counting->limit, frame};

    if (!is_linear(reader, first) || !is_linear(reader, limit) ||
        variation(reader, (struct expression){counting->step, frame}) & NOT_UNIFORM)
        return false;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        struct stride a;
        struct stride b;

        if (!stride_along(reader, first, axis, &a) || !stride_along(reader, limit, axis, &b) ||
            !stride_add(&a, &b, -1) || a.times != 0 ||
            (b.times != 0 && is_unsigned(limit.node) && may_be_negative(reader, first)))
            return false;
    }
    return true;
}

static bool read_plain_loop(struct reader *reader, struct expression loop)
{
    const struct syntax *node = loop.node;
    struct turning turning = {.frame = loop.frame, .ranges = reader->ranges};
    struct mark mark = reader_mark(reader);

    turning.is_counted =
        counting_of(node, &turning.counting) && syntax_is(node->init, SYNTAX_DECLARATION, NULL);
    turning.counting.loop = node;
    if (turning.is_counted && !turns_alike(reader, &turning.counting, loop.frame))
        return false;
    reader->loops[reader->depth++] = turning;
    if (turning.is_counted) {
        struct variable *counter =
            variable_add(reader, VARIABLE_COUNTER, turning.counting.counter, loop.frame);

        counter->value = part_of(loop, turning.counting.first);
        counter->axes = variation(reader, counter->value) & ALONG_BOTH;
        counter->name = reader_name(reader, counter->name, loop.frame);
    } else {
        /* Its header is read as statements, to check it, and then kept as it stands. */
        if ((node->init && (node->init->kind != SYNTAX_DECLARATION ||
                            !read_declaration(reader, part_of(loop, node->init)))) ||
            variation(reader, part_of(loop, node->condition)) & NOT_UNIFORM ||
            (node->step && !read_change(reader, part_of(loop, node->step))))
            return false;
        for (guint i = mark.actions; i < reader->nest->actions->len; i++)
            if (AT(reader->nest->actions, struct action, i)->kind != ACTION_LINE)
                return false;
        g_array_set_size(reader->nest->actions, mark.actions);
    }
    reader_line(reader, ACTION_OPEN, header_of(reader, loop));
    reader->turns *= likely_turns(reader->kernel, node);
    if (!note_scalar_work(reader, part_of(loop, node->init)) ||
        !note_scalar_work(reader, part_of(loop, node->condition)) ||
        !note_scalar_work(reader, part_of(loop, node->step)) ||
        !read_scope(reader, &node->body, loop.frame, 0))
        return false;
    reader_line(reader, ACTION_CLOSE, NULL);
    g_ptr_array_set_size(reader->variables, (int)mark.variables);
    reader->turns = mark.turns;
    reader->depth--;
    return true;
}

static bool read_loop(struct reader *reader, struct expression loop)
{
    struct mark mark = reader_mark(reader);

    if (reader->depth == MOST_LOOPS)
        return false;
    if (reader->depth == reader->nest->layout.inner_depth && read_axis(reader, loop, INNER))
        return true;
    reader_undo(reader, mark);
    return read_plain_loop(reader, loop);
}

static bool read_statement(struct reader *reader, struct expression statement, bool *takes_rest)
{
    const struct syntax *node = statement.node;

    if (--reader->work_left < 0 || node->in_macro)
        return false;
    switch (node->kind) {
    case SYNTAX_DECLARATION:
        read_runs(reader, node);
        return read_declaration(reader, statement);
    case SYNTAX_STATEMENT:
        if (syntax_is(node->left, SYNTAX_CALL, NULL) && node->left->symbol)
            return read_void_call(reader, part_of(statement, node->left));
        return !node->left || is_debug_check(node) ||
               read_change(reader, part_of(statement, node->left));
    case SYNTAX_IF:
        return read_branch(reader, statement, takes_rest);
    case SYNTAX_FOR:
        return read_loop(reader, statement);
    case SYNTAX_JUMP:
        reader_line(reader, ACTION_LINE, internf("%s;", node->name));
        return may_jump(reader, node, node->name);
    case SYNTAX_BLOCK:
        reader_line(reader, ACTION_OPEN, NULL);
        if (!read_scope(reader, &statement.node, statement.frame, 0))
            return false;
        reader_line(reader, ACTION_CLOSE, NULL);
        return true;
    default:
        return false;
    }
}
