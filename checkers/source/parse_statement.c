/* Statements. */
#include "checkers/source/parser.h"

static struct syntax *parse_statement(struct parser *parser);

struct syntax *parse_block(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_BLOCK, parser->at);

    return parse_braced_items(parser, parse_statement, &node->children) ? node_finish(parser, node)
                                                                        : NULL;
}

bool take_statement_end(struct parser *parser)
{
    return take(parser, ";") || sees(parser, "ASSERT");
}

/* A macro call may bring its own semicolon. */
struct syntax *parse_expression_statement(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_STATEMENT, parser->at);

    if (take(parser, ";"))
        return node_finish(parser, node);
    node->left = parse_expression(parser);
    if (!node->left)
        return NULL;
    bool is_macro_call = node->left->kind == SYNTAX_CALL &&
                         (looks_like_macro(node->left->name) || same(node->left->name, "_Pragma"));

    return take_statement_end(parser) || is_macro_call ? node_finish(parser, node) : NULL;
}

static struct syntax *parse_simple_statement(struct parser *parser)
{
    return sees_declaration(parser) ? parse_local_declaration(parser)
                                    : parse_expression_statement(parser);
}

/* A parser for what is in the parentheses here, which `parser` passes. */
static bool enter_header(struct parser *parser, struct parser *header)
{
    if (!sees(parser, "(") || !parser->pieces[parser->at].partner)
        return false;
    *header = *parser;
    parser->at = after_group(parser, parser->at);
    header->limit = parser->at - 1;
    header->at++;
    return true;
}

static bool has_semicolon(const struct parser *parser)
{
    for (size_t i = parser->at; i < parser->limit; i = after_group(parser, i))
        if (same(text_at(parser, i), ";"))
            return true;
    return false;
}

/* What is not understood in a header is unknown, so that the body is still read. */
static struct syntax *parse_rest(struct parser *header)
{
    size_t first = header->at;
    struct syntax *node = parse_nested(header, parse_expression);

    if (node && at_end(header))
        return node;
    header->at = header->limit;
    return node_finish(header, node_start(header, SYNTAX_UNKNOWN, first));
}

static bool parse_condition(struct parser *parser, struct syntax *node)
{
    struct parser header;

    if (!enter_header(parser, &header))
        return false;
    if (has_semicolon(&header))
        node->init = parse_nested(&header, parse_simple_statement);
    node->condition = parse_rest(&header);
    return true;
}

static bool parse_body(struct parser *parser, struct syntax *node)
{
    node->body = parse_nested(parser, parse_statement);
    return node->body;
}

static bool parse_guarded_body(struct parser *parser, struct syntax *node)
{
    return parse_condition(parser, node) && parse_body(parser, node);
}

static bool parse_if(struct parser *parser, struct syntax *node)
{
    take(parser, "constexpr");
    if (is_among(text_at(parser, parser->at), "ASCEND_IS_AIV ASCEND_IS_AIC")) {
        /* These macros bring their own parentheses. */
        struct parser header = *parser;

        header.limit = ++parser->at;
        node->condition = parse_rest(&header);
    } else if (!parse_condition(parser, node)) {
        return false;
    }
    if (!parse_body(parser, node))
        return false;
    if (!take(parser, "else"))
        return true;
    node->otherwise = parse_nested(parser, parse_statement);
    return node->otherwise;
}

static bool parse_for(struct parser *parser, struct syntax *node)
{
    struct parser header;

    if (!enter_header(parser, &header))
        return false;
    if (!has_semicolon(&header)) {
        node->kind = SYNTAX_RANGE_FOR;
        node->init = parse_nested(&header, parse_local_declaration);
        if (!node->init || !take(&header, ":"))
            return false;
        node->right = parse_rest(&header);
        return parse_body(parser, node);
    }
    if (!take(&header, ";") && !(node->init = parse_nested(&header, parse_simple_statement)))
        return false;
    if (!sees(&header, ";"))
        node->condition = parse_nested(&header, parse_expression);
    if (!take(&header, ";"))
        return false;
    if (!at_end(&header))
        node->step = parse_rest(&header);
    return parse_body(parser, node);
}

static bool parse_do(struct parser *parser, struct syntax *node)
{
    if (!parse_body(parser, node) || !take(parser, "while") || !parse_condition(parser, node))
        return false;
    take(parser, ";");
    return true;
}

static bool parse_return(struct parser *parser, struct syntax *node)
{
    if (!sees(parser, ";") && !(node->left = parse_expression(parser)))
        return false;
    return take(parser, ";");
}

static bool parse_jump(struct parser *parser, struct syntax *node)
{
    node->name = text_at(parser, parser->at - 1);
    parser->at += is_identifier(token_at(parser, parser->at));
    return take(parser, ";");
}

static bool parse_label(struct parser *parser, struct syntax *node)
{
    node->name = text_at(parser, parser->at - 1);
    if (same(node->name, "case"))
        node->left = parse_assignment(parser);
    return take(parser, ":");
}

/* A try block reads as a block that always runs, and a handler as an if. */
static bool parse_try(struct parser *parser, struct syntax *node)
{
    return parse_braced_items(parser, parse_statement, &node->children);
}

static const struct {
    const char *keywords;
    enum syntax_kind kind;
    bool (*parse)(struct parser *parser, struct syntax *node); /* after the keyword */
} statements[] = {
    {"if", SYNTAX_IF, parse_if},
    {"for", SYNTAX_FOR, parse_for},
    {"while", SYNTAX_WHILE, parse_guarded_body},
    {"do", SYNTAX_DO, parse_do},
    {"switch", SYNTAX_SWITCH, parse_guarded_body},
    {"return", SYNTAX_RETURN, parse_return},
    {"break continue goto", SYNTAX_JUMP, parse_jump},
    {"case default", SYNTAX_LABEL, parse_label},
    {"try", SYNTAX_BLOCK, parse_try},
    {"catch", SYNTAX_IF, parse_guarded_body},
};

static struct syntax *parse_statement(struct parser *parser)
{
    if (sees(parser, "[") && same(text_at(parser, parser->at + 1), "["))
        parser->at = after_group(parser, parser->at); /* an attribute */
    const struct token *token = token_at(parser, parser->at);

    if (sees(parser, "{"))
        return parse_block(parser);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        if (is_among(token->text, statements[i].keywords)) {
            struct syntax *node = node_start(parser, statements[i].kind, parser->at++);

            return statements[i].parse(parser, node) ? node_finish(parser, node) : NULL;
        }
    }
    if (is_identifier(token) && same(text_at(parser, parser->at + 1), ":")) {
        struct syntax *label = node_start(parser, SYNTAX_LABEL, parser->at++);

        parse_label(parser, label);
        return node_finish(parser, label);
    }
    if (is_among(token->text, "GET_TILING_DATA GET_TILING_DATA_WITH_STRUCT GET_TILING_DATA_MEMBER"))
        return parse_tiling_variable(parser);
    if (is_among(token->text, "using typedef struct class union enum"))
        return parse_declaration(parser);
    return parse_simple_statement(parser);
}
