/* Declarations: namespaces, templates, classes, aliases, functions and variables. */
#include "checkers/source/parser.h"

static bool take_identifier(struct parser *parser, struct syntax *node)
{
    if (!is_identifier(token_at(parser, parser->at)))
        return false;
    node->name = text_at(parser, parser->at++);
    return true;
}

static void skip_until(struct parser *parser, const char *stops)
{
    while (!at_end(parser) && !is_among(text_at(parser, parser->at), stops))
        parser->at = after_group(parser, parser->at);
}

/* What follows a variable's name: array bounds and the initial value. */
static struct syntax *finish_variable(struct parser *parser, struct syntax *node)
{
    guint mark = parser->pending->len;

    while (sees(parser, "[")) {
        if (!parser->pieces[parser->at].partner)
            return NULL;
        struct syntax *bound = parse_bracketed(parser, parse_expression);

        inside(node)->traits |= TRAIT_ARRAY;
        if (bound)
            g_ptr_array_add(parser->pending, bound);
    }
    node->arguments = take_pending(parser, mark);
    parse_specifiers(parser);
    if (take(parser, "="))
        node->right = parse_nested(
            parser, inside(node)->traits & TRAIT_TYPENAME ? parse_type : parse_assignment);
    else if (sees(parser, "(") || sees(parser, "{"))
        node->right = parse_list(parser);
    else
        return node_finish(parser, node);
    return node->right ? node_finish(parser, node) : NULL;
}

struct syntax *parse_parameter(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_VARIABLE, parser->at);

    if (!sees(parser, "...") && !(node->left = parse_base_type(parser)))
        return NULL;
    inside(node)->traits = parse_pointers(parser);
    take(parser, "...");
    if (sees(parser, "(") && same(text_at(parser, parser->at + 1), "&") &&
        same(text_at(parser, parser->at + 3), ")")) {
        node->name = text_at(parser, parser->at + 2); /* "T (&name)[4]" */
        inside(node)->traits |= TRAIT_REFERENCE;
        parser->at += 4;
    }
    take_identifier(parser, node);
    return finish_variable(parser, node);
}

static struct syntax *parse_template_parameter(struct parser *parser)
{
    size_t first = parser->at;

    if (take(parser, "template"))
        parser->at = MAX(parser->at, scan_template_arguments(parser, parser->at));
    if (!is_among(text_at(parser, parser->at), "typename class") ||
        is_among(text_at(parser, parser->at + 2), ":: <"))
        return parse_parameter(parser);
    struct syntax *node = node_start(parser, SYNTAX_VARIABLE, first);

    inside(node)->traits = TRAIT_TYPENAME;
    parser->at++;
    take(parser, "...");
    take_identifier(parser, node);
    return finish_variable(parser, node);
}

/* "auto [a, b] = f()", with an "auto" or "&" just before the bracket. */
static bool is_binding_at(const struct parser *parser, size_t index)
{
    return same(text_at(parser, index), "[") && is_among(text_at(parser, index - 1), "auto & &&");
}

bool sees_declaration(const struct parser *parser)
{
    size_t name = scan_type(parser, parser->at);

    return name && (is_binding_at(parser, name) ||
                    (is_identifier(token_at(parser, name)) &&
                     is_among(text_at(parser, name + 1), "= ; , ( { [ : __attribute__")));
}

static struct syntax *parse_declarator(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_VARIABLE, parser->at);

    inside(node)->traits = parse_pointers(parser);
    if (is_binding_at(parser, parser->at))
        parser->at = after_group(parser, parser->at);
    else if (!parse_name(parser, node, false))
        return NULL;
    node->symbol = NULL;
    node->template_arguments = (struct syntax_list){0};
    if (sees(parser, ":") && token_at(parser, parser->at + 1)->kind == TOKEN_NUMBER)
        parser->at += 2; /* a bit field's width */
    return finish_variable(parser, node);
}

/* Stops before the ":" of a range-for. */
struct syntax *parse_local_declaration(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_DECLARATION, parser->at);
    guint mark = parser->pending->len;

    if (!(node->left = parse_base_type(parser)))
        return NULL;
    do {
        struct syntax *variable = parse_nested(parser, parse_declarator);

        if (!variable)
            return NULL;
        g_ptr_array_add(parser->pending, variable);
    } while (take(parser, ","));
    node->arguments = take_pending(parser, mark);
    return take_statement_end(parser) || sees(parser, ":") ? node_finish(parser, node) : NULL;
}

/* "name(value)" before a constructor's body, as an assignment. */
static struct syntax *parse_member_initialiser(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_ASSIGN, parser->at);
    struct syntax *member = node_start(parser, SYNTAX_NAME, parser->at);

    inside(member)->traits = TRAIT_THIS;
    if (!parse_name(parser, member, false) || !(node->left = node_finish(parser, member)))
        return NULL;
    struct syntax *values = parse_list(parser);

    if (!values)
        return NULL;
    node->name = "=";
    node->right = values->arguments.count == 1 ? values->arguments.items[0] : values;
    return node_finish(parser, node);
}

static struct syntax *parse_member_initialisers(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_LIST, parser->at++);
    guint mark = parser->pending->len;

    do {
        struct syntax *item = parse_nested(parser, parse_member_initialiser);

        if (!item)
            return NULL;
        g_ptr_array_add(parser->pending, item);
    } while (take(parser, ","));
    node->arguments = take_pending(parser, mark);
    return node_finish(parser, node);
}

/* The "(" after the function name at `index`, or 0 if that is none. */
static size_t scan_function_name(const struct parser *parser, size_t index)
{
    size_t end = scan_name(parser, index + same(text_at(parser, index), "~"));
    size_t word = index + (same(text_at(parser, index + 1), "::") ? 2 : 0);

    if (!end && is_among(text_at(parser, word), "operator ~"))
        for (end = word + 2; end < word + 8 && !same(text_at(parser, end), "(");)
            end++;
    return end && same(text_at(parser, end), "(") ? end : 0;
}

static struct syntax *parse_function(struct parser *parser, struct syntax *node, bool has_result)
{
    node->kind = SYNTAX_FUNCTION;
    if (has_result && !(node->left = parse_type(parser)))
        return NULL;
    inside(node)->traits = node->left ? inside(node->left)->traits : parse_specifiers(parser);
    size_t open = scan_function_name(parser, parser->at);
    struct syntax named = {.name = sees(parser, "~") ? "~" : "operator"};

    if (!open)
        return NULL;
    if (scan_name(parser, parser->at) == open)
        parse_name(parser, &named, false);
    else if (same(text_at(parser, parser->at + 1), "::"))
        named.qualifier = text_at(parser, parser->at);
    node->name = named.name;
    node->qualifier = named.qualifier;
    parser->at = open;
    if (same(text_at(parser, open + 1), "void") && same(text_at(parser, open + 2), ")"))
        parser->at += 3;
    else if (!parse_group(parser, parse_parameter, &node->arguments))
        return NULL;
    skip_until(parser, "; { :");
    if (sees(parser, ":") && !(node->init = parse_nested(parser, parse_member_initialisers)))
        return NULL;
    if (!take(parser, ";") && !(node->body = parse_nested(parser, parse_block)))
        return NULL;
    return node_finish(parser, node);
}

static struct syntax *parse_base_class(struct parser *parser)
{
    while (is_among(text_at(parser, parser->at), "public private protected virtual"))
        parser->at++;
    return parse_type(parser);
}

static struct syntax *parse_enumerator(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_VARIABLE, parser->at);

    return take_identifier(parser, node) ? finish_variable(parser, node) : NULL;
}

/* From "class", "struct", "union" or "enum". One without a body is only an empty statement. */
static struct syntax *parse_class(struct parser *parser, struct syntax *node, bool is_typedef)
{
    struct syntax named = {0};

    node->kind = sees(parser, "enum") ? SYNTAX_ENUM : SYNTAX_CLASS;
    parse_specifiers(parser);
    parse_name(parser, &named, false);
    node->name = named.name;
    take(parser, "final");
    struct parser bases = *parser;

    skip_until(parser, "{ ;");
    if (take(parser, ";"))
        return node_finish(parser, node_start(parser, SYNTAX_STATEMENT, inside(node)->first_piece));
    if (node->kind == SYNTAX_CLASS && sees(&bases, ":"))
        parse_separated(&bases, parser->at, parse_base_class, &node->arguments);
    if (node->kind == SYNTAX_ENUM ? !parse_group(parser, parse_enumerator, &node->arguments)
                                  : !parse_braced_items(parser, parse_declaration, &node->children))
        return NULL;
    if (is_typedef)
        take_identifier(parser, node);
    else if (is_identifier(token_at(parser, parser->at)) &&
             same(text_at(parser, parser->at + 1), ";"))
        parser->at++;
    take(parser, ";");
    return node_finish(parser, node);
}

static bool sees_class(const struct parser *parser)
{
    struct parser ahead = *parser;

    if (!is_among(text_at(parser, parser->at), "class struct union enum"))
        return false;
    parse_specifiers(&ahead);
    return is_among(text_at(parser, MAX(ahead.at, scan_name(parser, ahead.at))), "{ : ; final");
}

static struct syntax *parse_typedef(struct parser *parser, struct syntax *node)
{
    if (sees_class(parser))
        return parse_class(parser, node, true);
    node->kind = SYNTAX_ALIAS;
    node->left = parse_type(parser);
    return node->left && take_identifier(parser, node) && take(parser, ";")
               ? node_finish(parser, node)
               : NULL;
}

/* One that only makes names visible is an empty statement. */
static struct syntax *parse_using(struct parser *parser, struct syntax *node)
{
    if (same(text_at(parser, parser->at + 1), "=") && take_identifier(parser, node)) {
        node->kind = SYNTAX_ALIAS;
        parser->at++;
        if (!(node->left = parse_type(parser)))
            return NULL;
    } else {
        node->kind = SYNTAX_STATEMENT;
        skip_until(parser, ";");
    }
    return take(parser, ";") ? node_finish(parser, node) : NULL;
}

static struct syntax *parse_namespace(struct parser *parser, struct syntax *node)
{
    node->kind = SYNTAX_NAMESPACE;
    while (take_identifier(parser, node) && take(parser, "::"))
        continue;
    if (sees(parser, "="))
        return parse_using(parser, node);
    return parse_braced_items(parser, parse_declaration, &node->children)
               ? node_finish(parser, node)
               : NULL;
}

/* Of several headers, as on a class template's member template, the parameters are joined. */
static bool parse_template_headers(struct parser *parser, struct syntax *node)
{
    guint mark = parser->pending->len;

    while (take(parser, "template") && sees(parser, "<")) {
        size_t end = scan_template_arguments(parser, parser->at);
        struct syntax_list list;

        if (!end || !parse_separated(parser, end - 1, parse_template_parameter, &list))
            return false;
        for (size_t i = 0; i < list.count; i++)
            g_ptr_array_add(parser->pending, (void *)list.items[i]);
    }
    node->template_arguments = take_pending(parser, mark);
    return true;
}

static struct syntax *parse_function_or_variable(struct parser *parser, struct syntax *node)
{
    struct parser ahead = *parser;

    parse_specifiers(&ahead);
    size_t open = scan_function_name(parser, ahead.at);

    if (open) { /* no type: a constructor, or a macro with or without a body */
        const char *next = text_at(parser, after_group(parser, open));
        bool is_macro =
            looks_like_macro(text_at(parser, ahead.at)) || sees(parser, "static_assert");

        if (ahead.at == parser->at && (same(next, ".") || (is_macro && !is_among(next, "{ :"))))
            return parse_expression_statement(parser);
        return parse_function(parser, node, false);
    }
    size_t name = scan_type(parser, parser->at);

    open = name ? scan_function_name(parser, name) : 0;
    if (open && token_at(parser, open + 1)->kind != TOKEN_NUMBER &&
        token_at(parser, open + 1)->kind != TOKEN_STRING &&
        !is_among(text_at(parser, open + 1), "true false"))
        return parse_function(parser, node, true);
    return parse_local_declaration(parser);
}

struct syntax *parse_declaration(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_LABEL, parser->at);

    if (is_among(text_at(parser, parser->at), "public private protected")) {
        node->name = text_at(parser, parser->at++);
        return take(parser, ":") ? node_finish(parser, node) : NULL;
    }
    if (sees(parser, "BEGIN_TILING_DATA_DEF"))
        return parse_tiling_class(parser);
    if (sees(parser, "extern") && same(text_at(parser, parser->at + 2), "{")) {
        parser->at += 2;
        return parse_namespace(parser, node);
    }
    if (take(parser, "namespace"))
        return parse_namespace(parser, node);
    if (!parse_template_headers(parser, node))
        return NULL;
    if (take(parser, "using") ||
        (same(text_at(parser, parser->at + 1), "class") && take(parser, "friend")))
        return parse_using(parser, node);
    if (take(parser, "typedef"))
        return parse_typedef(parser, node);
    return sees_class(parser) ? parse_class(parser, node, false)
                              : parse_function_or_variable(parser, node);
}
