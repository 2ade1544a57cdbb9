/* Names and types, and looking ahead to see whether one stands at a place. */
#include "checkers/source/parser.h"

/* Bounds on looking ahead, which keep the parser linear. */
enum { MAX_TEMPLATE_STEPS = 256, MAX_NAME_PARTS = 16, MAX_SPECIFIERS = 32 };

static const char plain_specifiers[] =
    "inline extern volatile mutable explicit friend register thread_local typename "
    "struct class union enum restrict __restrict __inline __forceinline";
static const char integer_words[] = "unsigned signed long short int char";

static const struct {
    const char *word;
    unsigned traits;
} meaningful_specifiers[] = {
    {"const", TRAIT_CONST},
    {"constexpr", TRAIT_CONST},
    {"static", TRAIT_STATIC},
    {"virtual", TRAIT_VIRTUAL},
    {"__gm__", TRAIT_GM},
    {"__aicore__", TRAIT_DEVICE},
    {"__global__", TRAIT_DEVICE | TRAIT_ENTRY},
};

/* Passes specifiers and attributes. Returns `index` if there are none. */
static size_t skip_specifiers(const struct parser *parser, size_t index, unsigned *traits)
{
    for (int count = 0; count < MAX_SPECIFIERS; count++) {
        const char *text = text_at(parser, index);
        const struct token *next = token_at(parser, index + 1);
        bool is_reserved = text[0] == '_' && text[1] == '_' && g_str_has_suffix(text, "__");
        unsigned meaning = 0;

        for (size_t i = 0; i < G_N_ELEMENTS(meaningful_specifiers); i++)
            if (same(text, meaningful_specifiers[i].word))
                meaning = meaningful_specifiers[i].traits;
        *traits |= meaning;
        if (same(text, "[") && same(next->text, "aicore"))
            *traits |= TRAIT_DEVICE;
        if (same(text, "[") && is_among(next->text, "[ aicore host"))
            index = after_group(parser, index);
        else if ((is_reserved || same(text, "alignas")) && same(next->text, "("))
            index = after_group(parser, index + 1);
        else if (same(text, "extern") && next->kind == TOKEN_STRING)
            index += 2;
        else if (meaning || is_reserved || is_among(text, plain_specifiers))
            index++;
        else
            break;
    }
    return index;
}

size_t scan_template_arguments(const struct parser *parser, size_t index)
{
    if (!same(text_at(parser, index), "<") || !index)
        return 0;
    /* Elsewhere "&&" is the surest sign that "<" compares. */
    const char *name = text_at(parser, index - 1);
    bool takes_logic =
        strcasestr(name, "enable_if") || strcasestr(name, "conditional") || same(name, "template");
    int depth = 0;

    for (int steps = 0; steps < MAX_TEMPLATE_STEPS && index < parser->limit; steps++) {
        const struct token *token = token_at(parser, index);

        if (same(token->text, "<") && token_at(parser, index - 1)->kind == TOKEN_WORD)
            depth++;
        else if (same(token->text, ">") && --depth <= 0)
            return index + 1;
        else if (token->kind == TOKEN_SIGN &&
                 (is_among(token->text, "; { } ) ]") ||
                  (!takes_logic && is_among(token->text, "&& || ? ="))))
            return 0;
        index = after_group(parser, index);
    }
    return 0;
}

size_t scan_name(const struct parser *parser, size_t index)
{
    index += same(text_at(parser, index), "::");
    for (int parts = 0; parts < MAX_NAME_PARTS; parts++) {
        if (!is_identifier(token_at(parser, index++)))
            return 0;
        index = MAX(index, scan_template_arguments(parser, index));
        if (!same(text_at(parser, index), "::"))
            return index;
        index += 1 + same(text_at(parser, index + 1), "template");
    }
    return 0;
}

/* The part of a type between its specifiers. */
static size_t scan_core(const struct parser *parser, size_t index)
{
    size_t end = index;

    while (end < index + 4 && is_among(text_at(parser, end), integer_words))
        end++;
    if (end > index)
        return end + same(text_at(parser, end), "double");
    if (same(text_at(parser, index), "decltype") && same(text_at(parser, index + 1), "("))
        return after_group(parser, index + 1);
    return scan_name(parser, index);
}

static size_t skip_pointers(const struct parser *parser, size_t index, unsigned *traits)
{
    for (int count = 0; count < MAX_SPECIFIERS; count++, index++) {
        index = skip_specifiers(parser, index, traits);
        if (same(text_at(parser, index), "*"))
            *traits |= TRAIT_POINTER;
        else if (is_among(text_at(parser, index), "& &&"))
            *traits |= TRAIT_REFERENCE;
        else
            break;
    }
    return index;
}

/* Also passes a macro that stands for an attribute, like the first word of "API Tensor f()". */
static size_t skip_prefix(const struct parser *parser, size_t index, unsigned *traits)
{
    unsigned later = 0;

    index = skip_specifiers(parser, index, traits);
    if (!looks_like_macro(text_at(parser, index)))
        return index;
    size_t next = skip_specifiers(parser, index + 1, &later);
    size_t end = token_at(parser, next)->kind == TOKEN_WORD ? scan_core(parser, next) : 0;
    bool declares =
        end && token_at(parser, skip_pointers(parser, end, &(unsigned){0}))->kind == TOKEN_WORD;

    if (!declares && !is_among(text_at(parser, index + 1), "constexpr inline static explicit"))
        return index;
    *traits |= later;
    return next;
}

size_t scan_type(const struct parser *parser, size_t index)
{
    unsigned traits = 0;
    size_t end = scan_core(parser, skip_prefix(parser, index, &traits));

    return end ? skip_pointers(parser, end, &traits) : 0;
}

unsigned parse_specifiers(struct parser *parser)
{
    unsigned traits = 0;

    parser->at = skip_specifiers(parser, parser->at, &traits);
    return traits;
}

unsigned parse_pointers(struct parser *parser)
{
    unsigned traits = 0;

    parser->at = skip_pointers(parser, parser->at, &traits);
    return traits;
}

/* In an expression, "a < b > c" has no template: what follows one cannot start an operand. */
static size_t template_end(const struct parser *parser, bool in_expression)
{
    size_t end = scan_template_arguments(parser, parser->at);

    if (!end || !in_expression || end == parser->limit)
        return end;
    return is_among(text_at(parser, end), "( :: { ) ] , ; ? : && || == != <<<") ? end : 0;
}

bool parse_name(struct parser *parser, struct syntax *node, bool in_expression)
{
    take(parser, "::");
    for (int parts = 0; parts < MAX_NAME_PARTS; parts++) {
        take(parser, "template");
        if (!is_identifier(token_at(parser, parser->at)))
            return false;
        node->symbol = parser->pieces[parser->at].constant;
        node->name = text_at(parser, parser->at++);
        size_t end = template_end(parser, in_expression);

        if (end && !same(text_at(parser, end), "::"))
            return parse_separated(parser, end - 1, parse_type_or_expression,
                                   &node->template_arguments);
        parser->at = MAX(parser->at, end);
        if (!take(parser, "::"))
            return true;
        g_autofree char *qualifier = g_strconcat(node->qualifier ? node->qualifier : "",
                                                 node->qualifier ? "::" : "", node->name, NULL);

        node->qualifier = model_word(parser->model, qualifier);
    }
    return false;
}

/* "unsigned long" and the like go by their <stdint.h> names. */
static const char *parse_integer_words(struct parser *parser, size_t end)
{
    bool is_unsigned = false;
    int bits = 32;

    for (; parser->at < end; parser->at++) {
        is_unsigned |= sees(parser, "unsigned");
        bits = sees(parser, "long")    ? 64
               : sees(parser, "short") ? 16
               : sees(parser, "char")  ? 8
                                       : bits;
    }
    if (same(text_at(parser, end - 1), "double"))
        return "double";
    g_autofree char *name = g_strdup_printf("%sint%d_t", is_unsigned ? "u" : "", bits);

    return model_word(parser->model, name);
}

struct syntax *parse_base_type(struct parser *parser)
{
    struct syntax *node = node_start(parser, SYNTAX_TYPE, parser->at);

    parser->at = skip_prefix(parser, parser->at, &inside(node)->traits);
    size_t end = scan_core(parser, parser->at);

    if (!end)
        return NULL;
    if (is_among(text_at(parser, parser->at), integer_words)) {
        node->name = parse_integer_words(parser, end);
    } else if (sees(parser, "decltype")) {
        node->name = "decltype";
        parser->at = end;
    } else if (!parse_name(parser, node, false)) {
        return NULL;
    }
    inside(node)->traits |= parse_specifiers(parser);
    return node_finish(parser, node);
}

struct syntax *parse_type(struct parser *parser)
{
    struct syntax *node = parse_base_type(parser);

    if (node) {
        inside(node)->traits |= parse_pointers(parser);
        node_set_range(parser, node, inside(node)->first_piece);
    }
    return node;
}

/* A lone name reads as a type; resolve.c corrects that if it turns out to be a value. */
struct syntax *parse_type_or_expression(struct parser *parser)
{
    size_t end = scan_type(parser, parser->at);
    bool is_pack = end && same(text_at(parser, end), "...");

    end += is_pack;
    if (!end || (end < parser->limit && !same(text_at(parser, end), ",")))
        return parse_assignment(parser);
    struct syntax *type = parse_type(parser);

    take(parser, "...");
    return type;
}
