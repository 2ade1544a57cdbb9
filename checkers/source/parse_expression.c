/* Expressions, by precedence climbing. */
#include "checkers/source/parser.h"

/* From the loosest to the tightest. */
static const char *const binary_signs[] = {"|| or", "&& and",    "|",     "^",   "&",
                                           "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
static const char assignment_signs[] = "= += -= *= /= %= &= |= ^= <<= >>=";

static struct syntax *parse_unary(struct parser *parser);

/* The operator here, with ">" joined to what directly follows it. `width` is in pieces. */
static const char *peek_sign(const struct parser *parser, size_t *width)
{
    static const char *const joined[2][2] = {{">", ">="}, {">>", ">>="}};
    const struct piece *pieces = parser->pieces;
    size_t at = parser->at;

    *width = 1;
    if (!sees(parser, ">"))
        return text_at(parser, at);
    bool shifts = pieces[at].joins_next && same(text_at(parser, at + 1), ">");
    bool equals = pieces[at + shifts].joins_next && same(text_at(parser, at + shifts + 1), "=");

    *width += shifts + equals;
    return joined[shifts][equals];
}

static struct syntax *node_over(struct parser *parser, enum syntax_kind kind, size_t first_piece,
                                const struct syntax *left)
{
    struct syntax *node = node_start(parser, kind, first_piece);

    node->left = left;
    return node;
}

/* Also takes ".field = value", as the operator "." with the field for its qualifier. */
static struct syntax *parse_list_item(struct parser *parser)
{
    if (!sees(parser, "."))
        return parse_assignment(parser);
    struct syntax *node = node_start(parser, SYNTAX_UNARY, parser->at++);

    node->name = ".";
    node->qualifier = text_at(parser, parser->at);
    parser->at = after_group(parser, parser->at);
    take(parser, "=");
    node->left = parse_assignment(parser);
    return node->left ? node_finish(parser, node) : NULL;
}

static struct syntax *parse_typed_list(struct parser *parser, size_t first, struct syntax *type)
{
    struct syntax *node = node_over(parser, SYNTAX_LIST, first, type);

    if (type)
        type->kind = SYNTAX_TYPE;
    return parse_group(parser, parse_list_item, &node->arguments) ? node_finish(parser, node)
                                                                  : NULL;
}

struct syntax *parse_list(struct parser *parser)
{
    return parse_typed_list(parser, parser->at, NULL);
}

static struct syntax *parse_lambda(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_LAMBDA, parser->at);

    parser->at = after_group(parser, parser->at);
    if (sees(parser, "(") && !parse_group(parser, parse_parameter, &node->arguments))
        return NULL;
    while (!at_end(parser) && !sees(parser, "{") && !sees(parser, ";"))
        parser->at = after_group(parser, parser->at);
    node->body = parse_nested(parser, parse_block);
    return node->body ? node_finish(parser, node) : NULL;
}

/* Strings next to each other, perhaps with macros between, are one literal. */
static struct syntax *parse_literal(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_LITERAL, parser->at);
    bool is_string = token_at(parser, parser->at)->kind == TOKEN_STRING;

    node->name = text_at(parser, parser->at++);
    while (is_string && (token_at(parser, parser->at)->kind == TOKEN_STRING ||
                         is_identifier(token_at(parser, parser->at))))
        parser->at++;
    return node_finish(parser, node);
}

/* "static_cast<T>(x)" and "uint32_t(x)". */
static struct syntax *parse_named_cast(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_CAST, parser->at);
    bool has_keyword = same(text_at(parser, parser->at + 1), "<");

    parser->at += has_keyword ? 2 : 0;
    node->left = parse_type(parser);
    if (!node->left || (has_keyword && !take(parser, ">")) || !sees(parser, "("))
        return NULL;
    node->right = parse_bracketed(parser, parse_expression);
    return node->right ? node_finish(parser, node) : NULL;
}

static struct syntax *parse_named(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_NAME, parser->at);

    if (take(parser, "this")) {
        node->name = "this";
        if (same(text_at(parser, parser->at + 1), "*") || !take(parser, "->"))
            return node_finish(parser, node);
        inside(node)->traits = TRAIT_THIS;
    }
    take(parser, "typename");
    return parse_name(parser, node, true) ? node_finish(parser, node) : NULL;
}

static struct syntax *parse_parenthesised(struct parser *parser)
{
    size_t first = parser->at;
    struct syntax *node = parse_bracketed(parser, parse_expression);

    /* With its parentheses it may be the whole of a macro's expansion, and so have a text. */
    if (node && node->in_macro)
        node_set_range(parser, node, first);
    return node;
}

static struct syntax *parse_primary(struct parser *parser)
{
    const struct token *token = token_at(parser, parser->at);
    bool has_operand =
        same(text_at(parser, parser->at + 1), "(") && !same(text_at(parser, parser->at + 2), ")");

    if (token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING ||
        is_among(token->text, "true false nullptr"))
        return parse_literal(parser);
    if (sees(parser, "("))
        return parse_parenthesised(parser);
    if (sees(parser, "{"))
        return parse_list(parser);
    if (sees(parser, "["))
        return parse_lambda(parser);
    if (is_among(token->text, "static_cast reinterpret_cast const_cast dynamic_cast") ||
        (has_operand && is_scalar_type_name(token->text)))
        return parse_named_cast(parser);
    return parse_named(parser);
}

static bool parse_launch_settings(struct parser *parser, struct syntax *call)
{
    struct syntax *settings = node_start(parser, SYNTAX_LIST, parser->at);
    size_t open = parser->at + 1;

    while (open < parser->limit && !is_among(text_at(parser, open), "; <<<") &&
           !(same(text_at(parser, open), "(") && same(text_at(parser, open - 1), ">") &&
             same(text_at(parser, open - 2), ">") && same(text_at(parser, open - 3), ">")))
        open = after_group(parser, open);
    if (!same(text_at(parser, open), "(") ||
        !parse_separated(parser, open - 3, parse_assignment, &settings->arguments))
        return false;
    parser->at = open;
    call->init = node_finish(parser, settings);
    return call->init;
}

/* A framework macro may take a block, or a "return". */
static struct syntax *parse_argument(struct parser *parser)
{
    if (sees(parser, "{") && same(text_at(parser, after_group(parser, parser->at) - 2), ";"))
        return parse_block(parser);
    if (!sees(parser, "return"))
        return parse_assignment(parser);
    struct syntax *node = node_start(parser, SYNTAX_RETURN, parser->at++);

    node->left = parse_assignment(parser);
    return node_finish(parser, node);
}

static struct syntax *parse_call(struct parser *parser, size_t first, const struct syntax *callee)
{
    struct syntax *node = node_over(parser, SYNTAX_CALL, first, callee);

    if (sees(parser, "<<<") && !parse_launch_settings(parser, node))
        return NULL;
    if (!parse_group(parser, parse_argument, &node->arguments) || !node_finish(parser, node))
        return NULL;
    node->name = "";
    if (callee->kind == SYNTAX_NAME || callee->kind == SYNTAX_MEMBER) {
        node->name = callee->name;
        node->qualifier = callee->qualifier;
        node->receiver = callee->left;
        node->template_arguments = callee->template_arguments;
    }
    return node;
}

static struct syntax *parse_postfix(struct parser *parser)
{
    size_t first = parser->at;
    struct syntax *node = parse_primary(parser);

    while (node) {
        if (sees(parser, "(") || sees(parser, "<<<")) {
            node = parse_call(parser, first, node);
        } else if (sees(parser, "[")) {
            node = node_over(parser, SYNTAX_INDEX, first, node);
            node->right = parse_bracketed(parser, parse_expression);
            node = node->right ? node_finish(parser, node) : NULL;
        } else if (is_among(text_at(parser, parser->at), ". ->") &&
                   same(text_at(parser, parser->at + 1), "*")) {
            node = node_over(parser, SYNTAX_BINARY, first, node);
            node->name = "->*";
            parser->at += 2;
            node->right = parse_nested(parser, parse_unary);
            node = node->right ? node_finish(parser, node) : NULL;
        } else if (take(parser, ".") || take(parser, "->")) {
            node = node_over(parser, SYNTAX_MEMBER, first, node);
            node = parse_name(parser, node, true) ? node_finish(parser, node) : NULL;
        } else if (is_among(text_at(parser, parser->at), "++ -- ...")) {
            node = node_over(parser, SYNTAX_UNARY, first, node);
            node->name = text_at(parser, parser->at++);
            node = node_finish(parser, node);
        } else if (sees(parser, "{") && node->kind == SYNTAX_NAME) {
            node = parse_typed_list(parser, first, node);
        } else {
            break;
        }
    }
    return node;
}

/* "(x) - y" subtracts and "(int) - y" converts; "(x) y" can only convert. */
static bool sees_cast(const struct parser *parser)
{
    size_t close = sees(parser, "(") ? scan_type(parser, parser->at + 1) : 0;

    if (!close || !same(text_at(parser, close), ")"))
        return false;
    const char *last = text_at(parser, close - 1);
    const struct token *next = token_at(parser, close + 1);

    if (next->kind != TOKEN_SIGN)
        return next->kind != TOKEN_END && !is_among(next->text, "and or");
    if (is_among(next->text, "( ~ ! ::"))
        return true;
    return is_among(next->text, "- + * & ++ -- {") &&
           (is_among(last, "* & T GM_ADDR") || is_scalar_type_name(last));
}

static struct syntax *parse_sizeof(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_SIZEOF, parser->at++);

    if (take(parser, "...")) { /* counts a pack */
        node->kind = SYNTAX_UNKNOWN;
        parser->at = after_group(parser, parser->at);
        return node_finish(parser, node);
    }
    node->left = sees(parser, "(") ? parse_bracketed(parser, parse_type_or_expression)
                                   : parse_nested(parser, parse_unary);
    return node->left ? node_finish(parser, node) : NULL;
}

static struct syntax *parse_unary(struct parser *parser)
{
    if (sees(parser, "sizeof"))
        return parse_sizeof(parser);
    if (sees_cast(parser)) {
        struct syntax *cast = node_start(parser, SYNTAX_CAST, parser->at);

        cast->left = parse_bracketed(parser, parse_type);
        cast->right = parse_nested(parser, parse_unary);
        return cast->left && cast->right ? node_finish(parser, cast) : NULL;
    }
    if (!is_among(text_at(parser, parser->at), "- + ! ~ * & ++ -- not new delete throw"))
        return parse_postfix(parser);
    struct syntax *node = node_start(parser, SYNTAX_UNARY, parser->at);

    node->name = sees(parser, "not") ? "!" : text_at(parser, parser->at);
    parser->at++;
    if (is_among(node->name, "new delete") && is_among(text_at(parser, parser->at), "( ["))
        parser->at = after_group(parser, parser->at);
    node->left = parse_nested(parser, parse_unary);
    return node->left ? node_finish(parser, node) : NULL;
}

/* Operators at `loosest` in binary_signs, and tighter ones. */
static struct syntax *parse_binary(struct parser *parser, size_t loosest)
{
    size_t first = parser->at;
    struct syntax *node = parse_unary(parser);

    while (node && !at_end(parser)) {
        size_t width;
        const char *sign = peek_sign(parser, &width);
        size_t level = loosest;

        while (level < G_N_ELEMENTS(binary_signs) && !is_among(sign, binary_signs[level]))
            level++;
        if (level == G_N_ELEMENTS(binary_signs))
            break;
        parser->at += width;
        node = node_over(parser, SYNTAX_BINARY, first, node);
        node->name = level == 0 ? "||" : level == 1 ? "&&" : sign;
        node->right = parse_binary(parser, level + 1);
        node = node->right ? node_finish(parser, node) : NULL;
    }
    return node;
}

struct syntax *parse_assignment(struct parser *parser)
{
    size_t first = parser->at;
    struct syntax *node = parse_binary(parser, 0);
    size_t width;
    const char *sign = peek_sign(parser, &width);

    if (node && take(parser, "?")) {
        const struct syntax *condition = node;

        node = node_over(parser, SYNTAX_CONDITIONAL, first, parse_nested(parser, parse_expression));
        node->condition = condition;
        if (!node->left || !take(parser, ":"))
            return NULL;
    } else if (node && is_among(sign, assignment_signs)) {
        parser->at += width;
        node = node_over(parser, SYNTAX_ASSIGN, first, node);
        node->name = sign;
    } else {
        return node;
    }
    node->right = parse_nested(parser, parse_assignment);
    return node->right ? node_finish(parser, node) : NULL;
}

struct syntax *parse_expression(struct parser *parser)
{
    size_t first = parser->at;
    struct syntax *node = parse_assignment(parser);

    while (node && take(parser, ",")) {
        node = node_over(parser, SYNTAX_BINARY, first, node);
        node->name = ",";
        node->right = parse_assignment(parser);
        node = node->right ? node_finish(parser, node) : NULL;
    }
    return node;
}
