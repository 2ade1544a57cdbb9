#include "rewrites/vectorise/writer.h"

#include "rewrites/support/style.h"
#include "rewrites/vectorise/calls.h"

/* A statement that becomes more lines than this is quoted above them. */
enum { PLAIN_LINES = 3 };

/* Spaced elements take up to a block each on their way, and 64-bit ones two lanes. */
static const char *tile_length(const struct writer *writer, int axis)
{
    const struct nest *nest = writer->nest;
    int share = 1;

    if (nest->layout.inner_depth)
        return axis == row_axis(nest) ? writer->names->rows : writer->names->columns;
    for (guint i = 0; i < nest->transfers->len; i++) {
        const struct transfer *transfer = nest->transfers->pdata[i];

        if (transfer->route == ROUTE_GLOBAL && !stride_is_one(row_stride(nest, transfer)))
            share = CHIP_BLOCK_BYTES / sizeof(float);
        if (transfer->route == ROUTE_GLOBAL &&
            transfer->type.dtypes & (DTYPE_BIT(OPTIM_INT64) | DTYPE_BIT(OPTIM_UINT64)))
            share = MAX(share, 2);
    }
    return share == 1 ? writer->names->length : internf("%s / %d", writer->names->length, share);
}

static void write_axis(struct writer *writer, const struct axis *axis)
{
    const char *length = tile_length(writer, axis->index);
    const char *spacing = stride_text(&axis->spacing);
    const char *left = internf("%s - %s", axis->limit, axis->counter);
    const char *start = axis->start;
    bool has_runs = axis->is_flat && writer->nest->runs->len;
    /* A whole tile of spaced lanes could take the counter beyond its type. */
    bool steps_by_count = has_runs || axis->left;
    const char *step = steps_by_count ? axis->count : length;

    if (steps_by_count)
        write_line(writer, "int32_t %s = 0;", axis->count);
    writer->parts |= has_runs ? PART(PART_RUN) : 0;
    if (axis->phase) {
        write_open(writer,
                   internf("for (%s %s = 0; %s < %s; ++%s)",
                           axis->spacing.count ? syntax_type(axis->spacing.factors[0].node).name
                                               : "int32_t",
                           axis->phase, axis->phase, spacing, axis->phase));
        start = g_str_equal(start, "0") ? axis->phase : internf("(%s) + %s", start, axis->phase);
    }
    if (axis->left) {
        step = internf("%s * %s", step, spacing);
        left = internf(strchr(spacing, '*') ? "(%s - 1) / (%s) + 1" : "(%s - 1) / %s + 1", left,
                       spacing);
    }
    write_open(writer,
               internf("for (%s%s%s; %s < %s; %s += %s)",
                       axis->counter_type ? axis->counter_type : "", axis->counter_type ? " " : "",
                       start ? internf("%s = %s", axis->counter, start) : "", axis->counter,
                       axis->limit, axis->counter, step));
    if (axis->left) {
        write_line(writer, "const int64_t %s = %s;", axis->left, left);
        left = axis->left;
    }
    write_line(writer, "%s%s = %s < %s ? %s : %s;", steps_by_count ? "" : "const int32_t ",
               axis->count, left, length, left, length);
    writer->parts |= writer->nest->layout.inner_depth ? PART(PART_BLOCKS) : 0;
}

/* Does the variable only name elements of the kernel's own tensor, which stay as they are? */
static bool is_only_a_name(const struct nest *nest, const struct action *declaration)
{
    if (!declaration->variable->name || !declaration->formula ||
        !is_plain_view(declaration->formula))
        return false;
    EACH (const struct action, action, nest->actions)
        if (action->kind == ACTION_ASSIGN && action->variable == declaration->variable)
            return false;
    for (guint i = 0; i < nest->transfers->len; i++) {
        const struct transfer *other = nest->transfers->pdata[i];

        if (other->access.is_write && other->memory & declaration->formula->transfer->memory)
            return false;
    }
    return true;
}

static void write_declaration(struct writer *writer, const struct action *action)
{
    const struct tile_variable *variable = action->variable;

    if (is_only_a_name(writer->nest, action)) {
        write_line(writer, "const %sLocalTensor<float> %s = %s;", writer->names->library,
                   variable->name, element_text(writer, action->formula->transfer));
        return;
    }
    struct place tile = tile_take(writer);

    g_hash_table_insert(writer->variables, (void *)variable, GINT_TO_POINTER(tile.tile + 1));
    if (variable->name)
        write_line(writer, "const %sLocalTensor<float> %s = %s;", writer->names->library,
                   variable->name, tile.text);
    if (action->formula)
        write_into(writer, action->formula, variable->axes, variable_place(writer, variable));
}

static void write_assignment(struct writer *writer, const struct action *action)
{
    struct place to = variable_place(writer, action->variable);
    unsigned axes = action->variable->axes;

    if (!action->ranges.of[OUTER] && !action->ranges.of[INNER])
        write_into(writer, action->formula, axes, to);
    else
        write_within(writer, to,
                     axes == ALONG_BOTH ? write_value(writer, action->formula, axes)
                                        : write_temporary(writer, action->formula, axes),
                     axes, action->ranges);
}

static void write_stored_value(struct writer *writer, const struct action *action)
{
    const struct transfer *transfer = action->transfer;
    bool is_view = transfer->route == ROUTE_VIEW;
    unsigned axes = transfer->axes;

    if (is_view && is_float32(transfer->type)) {
        write_into(writer, action->formula, axes,
                   (struct place){element_text(writer, transfer), -1, true});
        return;
    }
    struct place value = write_value(writer, action->formula, axes);

    if (transfer->route == ROUTE_SCALAR) {
        g_autoptr(GString) statement = g_string_new(action->text);

        g_string_replace(
            statement, STORED_VALUE,
            internf("%s.GetValue(%s)", value.text, lane_place(writer->names, writer->nest, axes)),
            0);
        write_by_lane(writer, axes, action->ranges, statement->str);
    } else if (is_view) {
        write_conversion(writer, element_text(writer, transfer), value.text, transfer->type, false,
                         axes);
    } else if (is_float32(transfer->type)) {
        write_store(writer, transfer, value.text);
    } else {
        struct place narrow = tile_take(writer);

        write_conversion(writer, tile_as(narrow, transfer->type), value.text, transfer->type, false,
                         axes);
        write_store(writer, transfer, tile_as(narrow, transfer->type));
        tile_drop(writer, narrow);
    }
    tile_drop(writer, value);
}

static void write_move(struct writer *writer, const struct action *action)
{
    const struct transfer *from = action->formula->transfer;
    const struct transfer *to = action->transfer;
    const struct transfer *view = to->route == ROUTE_VIEW             ? to
                                  : from && from->route == ROUTE_VIEW ? from
                                                                      : NULL;
    struct place tile = view ? (struct place){.tile = -1} : tile_take(writer);
    const char *middle = view ? element_text(writer, view) : tile_as(tile, to->type);

    if (action->formula->in[1])
        write_call(writer, "%s(%s, %s, %s, %s)", operation_name(action->formula->op), middle,
                   element_text(writer, action->formula->in[0]->transfer),
                   element_text(writer, action->formula->in[1]->transfer),
                   count_of(writer, ALONG_OUTER));
    else if (!from)
        write_call(writer, "Duplicate(%s, %s, %s)", middle, action->formula->text,
                   count_of(writer, ALONG_OUTER));
    else if (from != view)
        write_load(writer, from, middle);
    if (to != view)
        write_store(writer, to, middle);
    tile_drop(writer, tile);
}

static void write_total(struct writer *writer, const struct action *action)
{
    static const char *const methods[] = {
        [REDUCTION_SUM] = "Sum", [REDUCTION_MAX] = "Largest", [REDUCTION_MIN] = "Smallest"};
    struct place terms = write_value(writer, action->formula, ALONG_OUTER);

    writer->parts |= PART(PART_SUM + action->reduction - REDUCTION_SUM);
    write_line(writer, "%s %s %s.%s(%s, %s);", action->text,
               action->reduction == REDUCTION_SUM ? "+=" : "=", writer->names->object,
               methods[action->reduction], terms.text, count_of(writer, ALONG_OUTER));
    tile_drop(writer, terms);
}

static void write_action(struct writer *writer, const struct action *action)
{
    switch (action->kind) {
    case ACTION_LINE:
        write_line(writer, "%s", action->text);
        break;
    case ACTION_COMMENT:
        if (writer->text->len)
            g_string_insert(writer->text, (gssize)writer->text->len - 1,
                            internf(" %s", action->text));
        break;
    case ACTION_OPEN:
        write_open(writer, action->text);
        break;
    case ACTION_ELSE:
        writer->depth--;
        write_open(writer, brace_of(writer->nest->counting.loop)[0] == ' ' ? "} else" : "}\nelse");
        break;
    case ACTION_CLOSE:
        if (!writer->whole)
            write_close(writer);
        break;
    case ACTION_AXIS:
        writer->axes[action->axis->index] = action->axis;
        if (!writer->whole)
            write_axis(writer, action->axis);
        break;
    case ACTION_DECLARE:
        write_declaration(writer, action);
        break;
    case ACTION_ASSIGN:
        write_assignment(writer, action);
        break;
    case ACTION_RELEASE:
        tile_drop(writer, (struct place){.tile = GPOINTER_TO_INT(g_hash_table_lookup(
                                                     writer->variables, action->variable)) -
                                                 1});
        break;
    case ACTION_STORE:
        write_stored_value(writer, action);
        break;
    case ACTION_MOVE:
        write_move(writer, action);
        break;
    case ACTION_TOTAL:
        write_total(writer, action);
        break;
    case ACTION_REST:
        write_lane_loop(writer, OUTER, action->ranges);
        break;
    }
}

static void write_explained(struct writer *writer, const struct action *action)
{
    size_t start = writer->text->len;
    int lines = 0;

    values_expect(writer, action->formula);
    write_action(writer, action);
    for (size_t i = start; action->statement && i < writer->text->len; i++)
        lines += writer->text->str[i] == ';';
    const char *summary = lines > PLAIN_LINES ? syntax_summary(action->statement) : NULL;

    if (summary && !g_str_has_suffix(summary, "...") &&
        !strstr(writer->text->str + start, "for (")) {
        g_autofree char *indent = g_strnfill((gsize)writer->depth, '\t');

        g_string_insert(writer->text, (gssize)start,
                        internf("%s%s\n", indent, style_comment(action->statement->file, summary)));
    }
}

bool has_ranged_loads(const struct nest *nest)
{
    for (guint i = 0; i < nest->transfers->len; i++) {
        const struct transfer *transfer = nest->transfers->pdata[i];

        for (int axis = 0; axis < AXIS_COUNT; axis++)
            if (transfer->route != ROUTE_SCALAR && transfer->axes & 1U << axis &&
                transfer->ranges.of[axis])
                return true;
    }
    return false;
}

static bool has_route(const struct nest *nest, enum route route)
{
    for (guint i = 0; i < nest->transfers->len; i++)
        if (((const struct transfer *)nest->transfers->pdata[i])->route == route)
            return true;
    return false;
}

/* The count of a loop that may do without turns: it only stores, from 0 to a limit of one sign. */
static const char *whole_count(const struct nest *nest)
{
    const struct axis *axis = AT(nest->actions, struct action, 0)->axis;
    int64_t limit = 0;

    if (has_route(nest, ROUTE_LOCAL) || has_route(nest, ROUTE_GLOBAL))
        return NULL;
    for (guint i = 1; i + 1 < nest->actions->len; i++) {
        enum action_kind kind = AT(nest->actions, struct action, i)->kind;

        if (kind != ACTION_STORE && kind != ACTION_MOVE)
            return NULL;
    }
    bool is_count = type_dtypes(syntax_type(axis->counting.limit)) == DTYPE_BIT(OPTIM_UINT32) ||
                    (flow_constant(axis->counting.limit, &limit) && limit > 0);

    return is_count && axis->counter_type && g_str_equal(axis->start, "0") && !axis->counting.cap &&
                   stride_is_one(&axis->spacing)
               ? axis->bare_limit
               : NULL;
}

static void write_wait(struct writer *writer, const char *method)
{
    if (writer->parts & PART(PART_BARRIERS))
        write_call(writer, "PipeBarrier<PIPE_ALL>()");
    else
        write_method(writer, PART_WAIT, "%s()", method);
}

/* A variable that was only used inside a branch that has become a choice. */
static void drop_if_unused(GString *text, const struct action *declaration)
{
    const char *line = strstr(text->str, internf("\t%s\n", declaration->text));
    const char *name = declaration->declared;

    if (!line || g_regex_match_simple(internf("\\b%s\\b.*\\b%s\\b", name, name), text->str,
                                      REGEX_BYTES | G_REGEX_DOTALL, 0))
        return;
    const char *end = strchr(line, '\n') + 1;

    while (line > text->str && line[-1] == '\t')
        line--;
    g_string_erase(text, line - text->str, end - line);
}

static bool write_nest(struct script *script, const struct nest *nest,
                       const struct tile_names *names, uint64_t parts, const char *whole)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) holders = g_array_new(false, true, sizeof(int));
    g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
    struct writer writer = {nest,
                            names,
                            text,
                            .parts = parts,
                            .whole = whole,
                            .holders = holders,
                            .variables = variables};
    bool waits = parts & (PART(PART_OWN_LOADS) | PART(PART_OWN_STORES)) &&
                 (has_route(nest, ROUTE_VIEW) || has_route(nest, ROUTE_LOCAL));

    if (waits)
        write_wait(&writer, "WaitForCopies");
    EACH (const struct action, action, nest->actions)
        write_explained(&writer, action);
    if (waits)
        write_wait(&writer, "HoldBackCopies");
    EACH (const struct action, action, nest->actions)
        if (action->declared)
            drop_if_unused(text, action);
    g_clear_pointer(&writer.values, g_array_unref);
    *script = (struct script){intern(g_strchomp(text->str)),
                              writer.parts | (nest->clips ? PART(PART_WITHIN) : 0),
                              (int)holders->len, !whole};
    return !writer.failed && !(whole && holders->len);
}

struct script script_of(const struct nest *nest, const struct tile_names *names, uint64_t parts)
{
    struct script script;
    const char *whole = whole_count(nest);

    if (!whole || !write_nest(&script, nest, names, parts, whole))
        write_nest(&script, nest, names, parts, NULL);
    return script;
}
