/* Follows a copy's offsets through one turn of its loop. */
#include "rewrites/strided/rows.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/values.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 24, MOST_PADDING = UINT8_MAX };

/* A value is `start + turn * pitch`. */
struct line {
    struct phrase start, pitch;
};

struct reader {
    const struct syntax *loop, *copy;
    struct counted_loop counted;
    bool widens; /* as offsets in GM must, where they lose their 64-bit part */
};

/* The one definition that the loop has of it. False if it has several. */
static bool find_definition(const struct reader *reader, const struct symbol *symbol,
                            const struct definition **found)
{
    *found = NULL;
    EACH (const struct definition, definition, symbol ? symbol->definitions : NULL) {
        if (!syntax_contains(reader->loop, definition->at))
            continue;
        if (*found)
            return false;
        *found = definition;
    }
    return true;
}

/* It only works out a value, or makes a copy's parameters. */
static bool is_pure_call(const struct syntax *call)
{
    struct quotient quotient;

    return idiom_quotient(call, &quotient) ||
           is_api_call(call, "GetBlockIdx GetBlockNum min max DataCopyParams DataCopyExtParams "
                             "DataCopyPadParams DataCopyPadExtParams");
}

static bool is_invariant(const struct reader *reader, const struct syntax *root)
{
    const struct definition *definition = NULL;

    EACH_NODE (node, root)
        if (node->kind == SYNTAX_CALL
                ? !is_pure_call(node)
                : node->kind == SYNTAX_ASSIGN ||
                      !find_definition(reader, node->symbol, &definition) || definition ||
                      (node->symbol && syntax_contains(reader->loop, node->symbol->declaration)))
            return false;
    return true;
}

static bool read_line(const struct reader *reader, const struct syntax *node, struct line *line,
                      int depth);

static bool read_fixed(const struct reader *reader, const struct syntax *node, struct phrase *value,
                       int depth)
{
    struct line line;

    if (!read_line(reader, node, &line, depth + 1) || !phrase_is(line.pitch, "0"))
        return false;
    *value = line.start;
    return true;
}

static bool read_name(const struct reader *reader, const struct syntax *name, struct line *line,
                      int depth)
{
    const struct definition *definition = NULL;

    if (name->symbol == reader->counted.counter) {
        *line = (struct line){phrase_of(reader->counted.first), phrase_number(1)};
        return true;
    }
    if (!find_definition(reader, name->symbol, &definition) || !definition)
        return false;
    if (definition->kind != DEFINITION_UPDATE)
        return definition->at->order < name->order &&
               read_line(reader, definition->value, line, depth + 1);
    /* A running offset, which moves on after the copy. */
    *line = (struct line){phrase_named(syntax_text(name), NAN, INFINITY), phrase_number(1)};
    line->start.is_wide = is_wide_type(name->symbol->type.name);
    return definition->at->order > reader->copy->order &&
           (syntax_is(definition->at, SYNTAX_UNARY, "++") ||
            (syntax_is(definition->at, SYNTAX_ASSIGN, "+=") &&
             read_fixed(reader, definition->value, &line->pitch, depth)));
}

static bool read_line(const struct reader *reader, const struct syntax *node, struct line *line,
                      int depth)
{
    struct line a, b;

    if (!node || depth > MAX_DEPTH)
        return false;
    if (is_invariant(reader, node)) {
        *line = (struct line){phrase_of(node), phrase_number(0)};
        return true;
    }
    if (syntax_type(node).kind == TYPE_FLOAT)
        return false;
    if (node->kind == SYNTAX_CAST)
        return read_line(reader, node->right, line, depth + 1);
    if (node->kind == SYNTAX_NAME)
        return read_name(reader, node, line, depth);
    if (node->kind != SYNTAX_BINARY || !name_is_in(node->name, "+ - *") ||
        !read_line(reader, node->left, &a, depth + 1) ||
        !read_line(reader, node->right, &b, depth + 1))
        return false;
    char sign = node->name[0];
    const char *type = syntax_type(node).name;

    if (!phrase_is(b.pitch, "0") && (sign == '-' || (sign == '*' && !phrase_is(a.pitch, "0"))))
        return false;
    line->pitch = sign != '*'               ? phrase_combine(a.pitch, '+', b.pitch)
                  : phrase_is(b.pitch, "0") ? phrase_combine(a.pitch, '*', b.start)
                                            : phrase_combine(a.start, '*', b.pitch);
    line->start = phrase_combine(a.start, sign, b.start);
    if (reader->widens && is_wide_type(type) && !line->start.is_wide &&
        line->start.text != a.start.text && line->start.text != b.start.text &&
        !(line->start.most <= INT32_MAX))
        line->start = phrase_combine(phrase_cast(a.start, type), sign, b.start);
    return !(line->start.value < 0);
}

static bool read_side(struct reader *reader, const struct syntax *tensor, struct side *side)
{
    struct line line;

    reader->widens = syntax_type(tensor).kind == TYPE_GLOBAL_TENSOR;
    if (tensor->kind != SYNTAX_INDEX || syntax_type(tensor->left).is_array ||
        !is_invariant(reader, tensor->left) || !read_line(reader, tensor->right, &line, 0))
        return false;
    *side = (struct side){phrase_is(line.start, "0")
                              ? syntax_text(tensor->left)
                              : internf("%s[%s]", syntax_text(tensor->left), line.start.text),
                          line.pitch};
    reader->widens = false;
    return !phrase_is(line.pitch, "0");
}

/* Does the value that the loop leaves in a variable matter to no one? */
static bool is_left_unread(const struct reader *reader, const struct syntax *target, bool is_update)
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
static bool only_copies(const struct reader *reader)
{
    const struct syntax *loop = reader->loop;

    EACH_NODE (node, loop) {
        bool is_write = node->kind == SYNTAX_ASSIGN ||
                        (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --"));

        if (node->in_macro || node->kind == SYNTAX_UNKNOWN || node->kind == SYNTAX_RETURN ||
            node->kind == SYNTAX_SWITCH || node->kind == SYNTAX_LAMBDA ||
            (node->kind == SYNTAX_CALL && node != reader->copy && !is_pure_call(node)) ||
            (is_write && node != loop->step && node->parent->kind != SYNTAX_STATEMENT) ||
            (is_write && !is_left_unread(reader, node->left,
                                         node != loop->step && !g_str_equal(node->name, "="))) ||
            (is_write && node->left->kind == SYNTAX_MEMBER && node->order > reader->copy->order))
            return false;
    }
    return reader->copy->parent->kind == SYNTAX_STATEMENT &&
           !memchr(loop->file->text + loop->start, '#', loop->end - loop->start) &&
           (loop->init->kind == SYNTAX_DECLARATION ? loop->init->arguments.count == 1
                                                   : loop->init->left->kind == SYNTAX_ASSIGN);
}

/* That of either tensor, if the loop's function can name it. */
static const struct syntax *element_type(const struct gm_copy *copy)
{
    const struct syntax *types[] = {syntax_type(copy->local).element,
                                    syntax_type(copy->global).element};

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        const struct syntax *type = types[i];

        if (type && !type->in_macro &&
            (function_of(type) == function_of(copy->call) || !type->symbol ||
             (!function_of(type) && type->symbol->owner == function_of(copy->call)->symbol->owner)))
            return type;
    }
    return NULL;
}

static bool read_length(const struct reader *reader, struct rows *rows, const struct syntax *type)
{
    const struct syntax *parameters = syntax_argument(reader->copy, 2);
    const struct syntax *length = gm_copy_length(&rows->copy);

    if (rows->copy.count)
        return read_fixed(reader, length, &rows->length, 0);
    if (!is_api_call(reader->copy, "DataCopyPad") || !gm_copy_is_one_burst(&rows->copy))
        return false;
    rows->counts_bytes = true;
    if (parameters->kind == SYNTAX_NAME && is_invariant(reader, parameters)) {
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
    return read_fixed(reader, length, &rows->length, 0);
}

static bool read_padding(const struct reader *reader, struct rows *rows)
{
    static const char *const fields[] = {NULL, "leftPadding", "rightPadding"};
    const struct syntax *given = syntax_argument(reader->copy, 3);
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
    if (is_local ? !is_as_listed || !is_invariant(reader, list) ||
                       variable->declaration->parent->arguments.count != 1
                 : !is_invariant(reader, given) || (!variable && !is_as_listed))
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
    struct reader reader = {loop, .copy = copy->call};

    *rows = (struct rows){*copy, .loop = loop};
    if (!is_strided_copy_loop(copy->call) || !flow_counted_loop(loop, &reader.counted) ||
        reader.counted.step || reader.counted.first->kind == SYNTAX_LIST ||
        loop->parent->kind != SYNTAX_BLOCK || !only_copies(&reader) || !is_in_ub(copy->local))
        return false;
    const struct syntax *type = element_type(copy);

    if (!type || !is_invariant(&reader, reader.counted.first) ||
        !is_invariant(&reader, reader.counted.limit))
        return false;
    rows->element = syntax_text(type);
    rows->first = phrase_of(reader.counted.first);
    rows->limit = phrase_combine(phrase_of(reader.counted.limit), '+',
                                 phrase_number(reader.counted.is_inclusive));
    return read_side(&reader, copy->global, &rows->global) &&
           read_side(&reader, copy->local, &rows->local) && read_length(&reader, rows, type) &&
           read_padding(&reader, rows);
}
