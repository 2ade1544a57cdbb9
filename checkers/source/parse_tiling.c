/* The macros that declare a msopgen project's tiling data, read as what they stand for. */
#include "checkers/source/parser.h"

/* MACRO(type, ..., name); as a declaration. With one of the two missing, MACRO(name, ...). */
static struct syntax *parse_declaring_macro(struct parser *parser, bool has_type, size_t name_index)
{
    struct syntax *node = node_start(parser, SYNTAX_DECLARATION, parser->at++);
    struct syntax_list parts;

    if (!sees(parser, "(") || !parse_group(parser, parse_type_or_expression, &parts) ||
        name_index >= parts.count || parts.items[name_index]->kind != SYNTAX_TYPE ||
        parts.items[name_index]->children.count)
        return NULL;
    struct syntax *variable = &inside(parts.items[name_index])->syntax;

    variable->kind = SYNTAX_VARIABLE;
    variable->symbol = NULL;
    node->left = has_type ? parts.items[0] : NULL;
    node->arguments = (struct syntax_list){parts.items + name_index, 1};
    take(parser, ";");
    return node_finish(parser, node);
}

struct syntax *parse_tiling_variable(struct parser *parser)
{
    bool has_type = sees(parser, "GET_TILING_DATA_WITH_STRUCT");

    if (sees(parser, "GET_TILING_DATA_MEMBER"))
        return parse_declaring_macro(parser, false, 2);
    return parse_declaring_macro(parser, has_type, has_type ? 1 : 0);
}

static struct syntax *parse_tiling_field(struct parser *parser)
{
    bool is_array = sees(parser, "TILING_DATA_FIELD_DEF_ARR");

    if (!g_str_has_prefix(text_at(parser, parser->at), "TILING_DATA_FIELD_DEF"))
        return NULL;
    struct syntax *node = parse_declaring_macro(parser, true, is_array ? 2 : 1);

    if (node && is_array)
        inside(node->arguments.items[0])->traits |= TRAIT_ARRAY;
    return node;
}

struct syntax *parse_tiling_class(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_CLASS, parser->at);
    size_t end = parser->at + 1;

    node->name = text_at(parser, parser->at + 2);
    inside(node)->traits = TRAIT_TILING;
    parser->at = after_group(parser, parser->at + 1);
    while (end < parser->limit &&
           !is_among(text_at(parser, end), "END_TILING_DATA_DEF BEGIN_TILING_DATA_DEF"))
        end = after_group(parser, end);
    node->children = parse_items(parser, MAX(end, parser->at), parse_tiling_field);
    take(parser, "END_TILING_DATA_DEF");
    take(parser, ";");
    return node_finish(parser, node);
}
