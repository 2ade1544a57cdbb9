/* Quotes the source in the new code. */
#include "rewrites/vectorise/reader.h"

#include "checkers/source/edit.h"

/* Can a sum stand in the node's place without parentheses? */
static bool takes_a_sum(const struct syntax *node)
{
    const struct syntax *parent = node->parent;
    char before = node->file->text[node->start - 1];
    char after = node->file->text[node->end];

    return (before == '(' && after == ')') || !syntax_is_expression(parent) ||
           (parent->kind == SYNTAX_CALL && node != parent->left) ||
           ((parent->kind == SYNTAX_INDEX || parent->kind == SYNTAX_ASSIGN) &&
            node == parent->right);
}

/* " + lanes.first * step", for each axis on which the present lane is not the variable's own. */
static const char *shift_of(const struct reader *reader, const struct variable *variable,
                            struct expression name)
{
    const char *shift = "";

    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const char *own = variable->ranges.of[axis];
        const char *lane = reader->lanes[axis];
        struct stride stride;

        if (!(variable->axes & 1U << axis) || (!lane && own == reader->ranges.of[axis]) ||
            !stride_along(reader, name, axis, &stride) || stride.times == 0)
            continue;
        bool needs_cast = false;

        for (size_t i = 0; i < stride.count; i++)
            needs_cast |= is_unsigned(stride.factors[i].node) && !is_unsigned(name.node) &&
                          !variable->symbol->type.is_pointer;
        lane = lane ? lane : internf("%s.first", reader->ranges.of[axis]);
        shift = internf("%s + %s", shift, own ? internf("(%s - %s.first)", lane, own) : lane);
        if (needs_cast && variable->symbol->type.kind == TYPE_INTEGER)
            shift = internf("%s * static_cast<%s>(%s)", shift, variable->symbol->type.name,
                            stride_text(&stride));
        else if (!stride_is_one(&stride))
            shift = internf("%s * %s", shift, stride_text(&stride));
    }
    return shift;
}

static const char *alias_text(const struct reader *reader, const struct variable *alias,
                              bool is_bare)
{
    struct number_type own = type_of(reader, alias->symbol->declaration);

    if (alias->value.node->kind == SYNTAX_LITERAL && own.dtypes == DTYPE_BIT(OPTIM_UINT32) &&
        !strpbrk(alias->value.node->name, ".uUlLte"))
        return internf("%sU", alias->value.node->name);
    if (own.dtypes && own.dtypes != type_of(reader, alias->value.node).dtypes)
        return internf("static_cast<%s>(%s)", own.name, spell(reader, alias->value));
    return is_bare ? spell(reader, alias->value) : spell_as_operand(reader, alias->value);
}

/* NULL if it stays as it is. */
static const char *name_text(const struct reader *reader, struct expression name, bool is_bare)
{
    const struct variable *variable = variable_named(reader, name);

    if (!variable)
        return NULL;
    const struct pending *pending = state_find(reader->state, variable);

    if (pending && pending->formula)
        return is_bare ? pending->formula->text : formula_operand(pending->formula);
    if (variable->kind == VARIABLE_ALIAS)
        return alias_text(reader, variable, is_bare);
    if (variable->kind == VARIABLE_TILE)
        return reader->is_in_rest
                   ? NULL
                   : internf("%s.GetValue(%s)", variable->tile->name,
                             lane_place(&reader->kernel->names, reader->nest, variable->axes));
    const char *shift = shift_of(reader, variable, name);
    enum type_kind kind = variable->symbol->type.kind;

    if (!*shift)
        return variable->name;
    if (kind == TYPE_GLOBAL_TENSOR || kind == TYPE_LOCAL_TENSOR)
        return internf("%s[%s]", variable->name, shift + strlen(" + "));
    return internf(is_bare ? "%s%s" : "(%s%s)", variable->name, shift);
}

/* Where a variable's name stands in its declaration. */
static size_t declared_at(const struct syntax *variable)
{
    const struct source_file *file = variable->file;

    for (size_t i = 0; i < file->token_count; i++)
        if (file->tokens[i].start >= variable->start &&
            g_str_equal(file->tokens[i].text, variable->name))
            return file->tokens[i].start;
    return variable->start;
}

static char *quote(const struct reader *reader, struct expression root, size_t end, bool is_bare)
{
    const char *source = root.node->file->text;
    GString *text = g_string_new(NULL);
    size_t copied = root.node->start;

    EACH_NODE (node, root.node) {
        const struct variable *declared =
            node->kind == SYNTAX_VARIABLE ? variable_named(reader, part_of(root, node)) : NULL;
        const char *other = NULL;
        size_t from = node->start;
        size_t to = node->end;

        if (node->start >= end || node->start < copied)
            continue;
        if (node->kind == SYNTAX_NAME) {
            other = name_text(reader, part_of(root, node),
                              node == root.node ? is_bare : takes_a_sum(node));
        } else if (declared && !g_str_equal(declared->name, node->name)) {
            other = declared->name;
            from = declared_at(node);
            to = from + strlen(node->name);
        }
        if (other) {
            g_string_append_len(text, source + copied, (gssize)(from - copied));
            g_string_append(text, other);
            copied = to;
        }
    }
    g_string_append_len(text, source + copied, (gssize)(end - copied));
    return g_string_free(text, false);
}

static const char *on_one_line(const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);

    while (*text) {
        const char *blank = text;

        for (const char *last = NULL; last != text;) {
            last = text;
            text += strspn(text, " \t\r\n");
            if (g_str_has_prefix(text, "//"))
                text += strcspn(text, "\n");
            else if (g_str_has_prefix(text, "/*") && strstr(text, "*/"))
                text = strstr(text, "*/") + 2;
        }
        if (text == blank)
            g_string_append_c(line, *text++);
        else if (line->len && line->str[line->len - 1] != '(' && *text != ')')
            g_string_append_c(line, ' ');
    }
    return intern(line->str);
}

const char *spell(const struct reader *reader, struct expression expression)
{
    g_autofree char *text = quote(reader, expression, expression.node->end, true);

    return on_one_line(text);
}

const char *spell_as_operand(const struct reader *reader, struct expression expression)
{
    enum syntax_kind kind = expression.node->kind;
    g_autofree char *text = quote(reader, expression, expression.node->end, false);
    bool can_split =
        kind == SYNTAX_BINARY || kind == SYNTAX_CONDITIONAL || kind == SYNTAX_UNARY ||
        (kind == SYNTAX_CAST && text[0] == '(' && syntax_type(expression.node).is_pointer);

    return internf(can_split ? "(%s)" : "%s", on_one_line(text));
}

const char *spell_lines(const struct reader *reader, struct expression root, size_t end)
{
    g_autofree char *quoted = quote(reader, root, end, true);
    g_autoptr(GString) text = g_string_new(g_strchomp(quoted));

    g_string_replace(text, "\r\n", "\n", 0);
    g_string_replace(text, internf("\n%s", file_indent_at(root.node->file, root.node->start)), "\n",
                     0);
    return intern(text->str);
}

bool keep_remarks(struct reader *reader, const struct syntax *statement)
{
    const struct syntax *block = statement->parent;

    if (block->kind != SYNTAX_BLOCK)
        return true;
    size_t from = statement->position ? block->children.items[statement->position - 1]->end
                                      : block->start + 1;

    if (from > statement->start)
        return false;
    g_autofree char *gap = g_strndup(block->file->text + from, statement->start - from);
    g_auto(GStrv) lines = g_strsplit(gap, "\n", 0);

    for (char **line = lines; *line; line++) {
        const char *remark = intern(g_strstrip(*line));

        if (remark[0] == '#' && !g_str_has_prefix(remark, "#pragma unroll"))
            return false;
        if (line == lines && *remark)
            reader_line(reader, ACTION_COMMENT, remark);
        else if (line != lines && remark[0] != '#' && (*remark || line[1]))
            reader_line(reader, ACTION_LINE, remark[0] == '*' ? internf(" %s", remark) : remark);
    }
    return true;
}
