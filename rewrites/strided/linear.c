#include "rewrites/strided/linear.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

#include <math.h>

enum { MAX_DEPTH = 24 };

/* The one definition that the loop has of it. False if it has several. */
static bool find_definition(const struct line_reader *reader, const struct symbol *symbol,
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

bool is_arithmetic_call(const struct syntax *call)
{
    struct quotient quotient;

    return idiom_quotient(call, &quotient) ||
           is_api_call(call, "GetBlockIdx GetBlockNum min max DataCopyParams DataCopyExtParams "
                             "DataCopyPadParams DataCopyPadExtParams");
}

bool is_open_macro(const struct syntax *node)
{
    if (!node->symbol || node->symbol->kind != SYMBOL_MACRO || !isnan(constant_of(node)))
        return false;
    EACH_NODE (part, node->symbol->declaration->right)
        if (part->kind == SYNTAX_NAME && part->parent->kind != SYNTAX_SIZEOF &&
            isnan(constant_of(part)))
            return true;
    return false;
}

bool line_is_invariant(const struct line_reader *reader, const struct syntax *root)
{
    const struct definition *definition = NULL;

    EACH_NODE (node, root)
        if (node->kind == SYNTAX_CALL
                ? !is_arithmetic_call(node)
                : node->kind == SYNTAX_ASSIGN || is_open_macro(node) ||
                      !find_definition(reader, node->symbol, &definition) || definition ||
                      (node->symbol && syntax_contains(reader->loop, node->symbol->declaration)))
            return false;
    return true;
}

static bool read_line(const struct line_reader *reader, const struct syntax *node,
                      struct line *line, int depth);

static bool read_fixed(const struct line_reader *reader, const struct syntax *node,
                       struct phrase *value, int depth)
{
    struct line line;

    if (!read_line(reader, node, &line, depth + 1) || !phrase_is(line.pitch, "0"))
        return false;
    *value = line.start;
    return true;
}

static bool read_name(const struct line_reader *reader, const struct syntax *name,
                      struct line *line, int depth)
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
    return definition->at->order > reader->call->order &&
           (syntax_is(definition->at, SYNTAX_UNARY, "++") ||
            (syntax_is(definition->at, SYNTAX_ASSIGN, "+=") &&
             read_fixed(reader, definition->value, &line->pitch, depth)));
}

static bool read_line(const struct line_reader *reader, const struct syntax *node,
                      struct line *line, int depth)
{
    struct line a, b;

    if (!node || depth > MAX_DEPTH)
        return false;
    if (line_is_invariant(reader, node)) {
        *line = (struct line){phrase_of(node), phrase_number(0)};
        return true;
    }
    /* A byte may be meant to wrap round. */
    if (syntax_type(node).kind == TYPE_FLOAT ||
        (node->kind != SYNTAX_BINARY && node->symbol != reader->counted.counter &&
         name_is_in(syntax_type(node).name, "bool char int8_t uint8_t")))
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

bool line_read(const struct line_reader *reader, const struct syntax *node, struct line *line)
{
    return read_line(reader, node, line, 0);
}

bool line_read_fixed(const struct line_reader *reader, const struct syntax *node,
                     struct phrase *value)
{
    return read_fixed(reader, node, value, 0);
}

const struct syntax *nameable_element(const struct syntax *tensor)
{
    const struct syntax *type = syntax_type(tensor).element, *function = function_of(tensor);

    return type && !type->in_macro &&
                   (function_of(type) == function || !type->symbol ||
                    (!function_of(type) && type->symbol->owner == function->symbol->owner))
               ? type
               : NULL;
}
