/* Follows a copy's offsets through one turn of its loop. */
#include "rewrites/strided/rows.h"

#include "checkers/facts/cube.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/values.h"
#include "rewrites/strided/linear.h"

#include <math.h>
#include <string.h>

enum { MOST_PADDING = UINT8_MAX };

static bool read_side(struct line_reader *reader, const struct syntax *tensor, struct side *side)
{
    struct line line;

    reader->widens = syntax_type(tensor).kind == TYPE_GLOBAL_TENSOR;
    if (tensor->kind != SYNTAX_INDEX || syntax_type(tensor->left).is_array ||
        !line_is_invariant(reader, tensor->left) || !line_read(reader, tensor->right, &line))
        return false;
    *side = (struct side){phrase_is(line.start, "0")
                              ? syntax_text(tensor->left)
                              : internf("%s[%s]", syntax_text(tensor->left), line.start.text),
                          line.pitch};
    reader->widens = false;
    return !phrase_is(line.pitch, "0");
}

/* Does the value that the loop leaves in a variable matter to no one? */
static bool is_left_unread(const struct line_reader *reader, const struct syntax *target,
                           bool is_update)
{
    const struct syntax *loop = reader->loop;
    const struct symbol *symbol =
        target->kind == SYNTAX_MEMBER ? syntax_base_symbol(target->left) : target->symbol;

    if (!symbol || symbol->kind != SYMBOL_LOCAL || symbol->type.is_reference ||
        symbol->type.is_pointer)
        return false;
    if (syntax_contains(loop, symbol->declaration))
        return true;
    if (target->kind != SYNTAX_NAME ||
        (is_update && syntax_statement(symbol->declaration)->parent != loop->parent))
        return false;
    for (size_t i = 0; i < symbol->uses.count; i++) {
        const struct syntax *use = symbol->uses.items[i];

        if (syntax_contains(loop, use) ||
            (is_assigned_to(use) && syntax_is(use->parent, SYNTAX_ASSIGN, "=")))
            continue;
        g_autoptr(GArray) definitions = flow_definitions(use);

        EACH (const struct definition, definition, definitions)
            if (syntax_contains(loop, definition->at))
                return false;
    }
    return true;
}

/* All else in the loop works out offsets and parameters, each in a statement of its own. */
static bool only_copies(const struct line_reader *reader)
{
    const struct syntax *loop = reader->loop;

    EACH_NODE (node, loop) {
        bool is_write = node->kind == SYNTAX_ASSIGN ||
                        (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --"));

        if (node->in_macro || node->kind == SYNTAX_UNKNOWN || node->kind == SYNTAX_RETURN ||
            node->kind == SYNTAX_SWITCH || node->kind == SYNTAX_LAMBDA ||
            (node->kind == SYNTAX_CALL && node != reader->call && !is_arithmetic_call(node)) ||
            (is_write && node != loop->step && node->parent->kind != SYNTAX_STATEMENT) ||
            (is_write && !is_left_unread(reader, node->left,
                                         node != loop->step && !g_str_equal(node->name, "="))) ||
            (is_write && node->left->kind == SYNTAX_MEMBER && node->order > reader->call->order))
            return false;
    }
    return reader->call->parent->kind == SYNTAX_STATEMENT &&
           !memchr(loop->file->text + loop->start, '#', loop->end - loop->start) &&
           (loop->init->kind == SYNTAX_DECLARATION ? loop->init->arguments.count == 1
                                                   : loop->init->left->kind == SYNTAX_ASSIGN);
}

/* That of either tensor. */
static const struct syntax *element_type(const struct gm_copy *copy)
{
    const struct syntax *type = nameable_element(copy->local);

    return type ? type : nameable_element(copy->global);
}

static bool read_length(const struct line_reader *reader, struct rows *rows,
                        const struct syntax *type)
{
    const struct syntax *parameters = syntax_argument(reader->call, 2);
    const struct syntax *length = gm_copy_length(&rows->copy);

    if (rows->copy.count)
        return line_read_fixed(reader, length, &rows->length);
    if (!is_api_call(reader->call, "DataCopyPad") || !gm_copy_is_one_burst(&rows->copy))
        return false;
    rows->counts_bytes = true;
    if (parameters->kind == SYNTAX_NAME && line_is_invariant(reader, parameters)) {
        rows->length = phrase_named(internf("%s.blockLen", syntax_text(parameters)), NAN, INFINITY);
        return true;
    }
    if (!syntax_contains(reader->loop, length))
        return false;
    length = syntax_uncast(length);
    if (syntax_is(length, SYNTAX_BINARY, "*") && length->right->kind == SYNTAX_SIZEOF &&
        syntax_equal(length->right->left, type)) {
        rows->counts_bytes = false;
        length = length->left;
    }
    return line_read_fixed(reader, length, &rows->length);
}

static bool read_padding(const struct line_reader *reader, struct rows *rows)
{
    static const char *const fields[] = {NULL, "leftPadding", "rightPadding"};
    const struct syntax *given = syntax_argument(reader->call, 3);
    const struct symbol *variable = syntax_is(given, SYNTAX_NAME, NULL) ? given->symbol : NULL;
    const struct syntax *list = variable ? variable->declaration->right : given;
    bool is_local = variable && syntax_contains(reader->loop, variable->declaration);
    /* Else its fields may have been set anywhere. */
    bool is_as_listed =
        !variable || (variable->kind == SYMBOL_LOCAL && LENGTH(variable->definitions) == !!list);

    rows->padded = phrase_number(0);
    if (!given)
        return true;
    if (list && list->kind != SYNTAX_LIST && !is_api_call(list, "DataCopyPadExtParams"))
        is_as_listed = false;
    if (is_local ? !is_as_listed || !line_is_invariant(reader, list) ||
                       variable->declaration->parent->arguments.count != 1
                 : !line_is_invariant(reader, given) || (!variable && !is_as_listed))
        return false;
    for (size_t i = 1; i < G_N_ELEMENTS(fields); i++) {
        const struct syntax *field = syntax_argument(list, i);

        if (is_as_listed && (!field || constant_of(field) == 0))
            continue;
        if (!variable || is_local)
            return false;
        rows->padded = phrase_combine(
            rows->padded, '+',
            phrase_named(internf("%s.%s", syntax_text(given), fields[i]), NAN, MOST_PADDING));
    }
    const char *type = given->kind == SYNTAX_CALL ? given->name : syntax_type(given).name;

    /* The narrow parameters give way to wide ones, which pad nothing. */
    if (name_is_in(type, "DataCopyPadParams"))
        return phrase_is(rows->padded, "0") &&
               (!list || !list->arguments.count || constant_of(syntax_argument(list, 0)) == 0);
    rows->padding = syntax_text(given);
    rows->padding_declaration = is_local ? syntax_text(variable->declaration->parent) : NULL;
    return true;
}

static bool is_in_ub(const struct syntax *local)
{
    const struct symbol *buffer = tensor_buffer(local);

    if (buffer && buffer->type.position)
        return g_str_has_prefix(buffer->type.position, "VEC");
    return !uses_cube(local->file->model);
}

bool rows_find(struct rows *rows, const struct gm_copy *copy)
{
    const struct syntax *loop = syntax_enclosing_loop(copy->call);
    struct line_reader reader = {loop, .call = copy->call};

    *rows = (struct rows){*copy, .loop = loop};
    if (!is_strided_copy_loop(copy->call) || !flow_counted_loop(loop, &reader.counted) ||
        reader.counted.step || reader.counted.first->kind == SYNTAX_LIST ||
        loop->parent->kind != SYNTAX_BLOCK || !only_copies(&reader) || !is_in_ub(copy->local))
        return false;
    const struct syntax *type = element_type(copy);

    if (!type || !line_is_invariant(&reader, reader.counted.first) ||
        !line_is_invariant(&reader, reader.counted.limit))
        return false;
    rows->element = syntax_text(type);
    rows->first = phrase_of(reader.counted.first);
    rows->limit = phrase_combine(phrase_of(reader.counted.limit), '+',
                                 phrase_number(reader.counted.is_inclusive));
    return read_side(&reader, copy->global, &rows->global) &&
           read_side(&reader, copy->local, &rows->local) && read_length(&reader, rows, type) &&
           read_padding(&reader, rows);
}
