/* What all parts of the parser share: the cursor, nodes, lists and recovery. */
#include "checkers/source/parser.h"

/* Together they keep trees below SYNTAX_MAX_DEPTH: a level of nesting adds one statement. */
enum { MAX_NESTING = 160, MAX_EXPRESSION_HEIGHT = 200 };

static const char keywords[] =
    "if else for while do switch case default return break continue goto new delete throw sizeof "
    "operator template namespace using typedef try catch this true false nullptr public private "
    "protected and or not";

const struct token *token_at(const struct parser *parser, size_t index)
{
    static const struct token end = {TOKEN_END, .text = ""};

    return index < parser->limit ? parser->pieces[index].token : &end;
}

const char *text_at(const struct parser *parser, size_t index)
{
    return token_at(parser, index)->text;
}

bool sees(const struct parser *parser, const char *text)
{
    return same(text_at(parser, parser->at), text);
}

bool take(struct parser *parser, const char *text)
{
    bool found = sees(parser, text);

    parser->at += found;
    return found;
}

bool at_end(const struct parser *parser)
{
    return parser->at >= parser->limit;
}

bool is_identifier(const struct token *token)
{
    return token->kind == TOKEN_WORD && !is_among(token->text, keywords);
}

bool looks_like_macro(const char *word)
{
    return g_ascii_isupper(word[0]) && word[1] &&
           !word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")];
}

/* Of the bracket here. The end of the file closes what is still open. */
static size_t closer_at(const struct parser *parser, size_t index)
{
    return index < parser->limit ? MIN(parser->pieces[index].partner, parser->limit) : 0;
}

size_t after_group(const struct parser *parser, size_t index)
{
    return MIN(MAX(closer_at(parser, index), index) + 1, parser->limit);
}

struct syntax *node_start(struct parser *parser, enum syntax_kind kind, size_t first_piece)
{
    struct syntax_inside *node = model_allocate(parser->model, sizeof *node);

    node->syntax.kind = kind;
    node->syntax.file = parser->file;
    node->first_piece = first_piece;
    return &node->syntax;
}

static void cover(struct syntax *node, const struct token *first, const struct token *last)
{
    node->start = first->start;
    node->end = MAX(last->end, first->start);
    node->line = first->line;
    node->last_line = last->line;
}

void node_set_range(const struct parser *parser, struct syntax *node, size_t first_piece)
{
    if (!parser->count)
        return;
    size_t last_piece = MIN(MAX(parser->at, first_piece + 1), parser->count) - 1;
    const struct piece *first = &parser->pieces[MIN(first_piece, last_piece)];
    const struct piece *last = &parser->pieces[last_piece];

    if (!first->from_body && !last->from_body && last->token - first->token == last - first) {
        node->in_macro = false;
        cover(node, first->token, last->token);
        return;
    }
    node->in_macro = (first > parser->pieces && first[-1].first == first->first) ||
                     (last_piece + 1 < parser->count && last[1].first == last->first);
    cover(node, first->first, last->last);
}

struct syntax_list take_pending(struct parser *parser, guint mark)
{
    struct syntax_list list = {NULL, parser->pending->len - mark};

    if (list.count)
        list.items =
            model_copy(parser->model, parser->pending->pdata + mark, list.count * sizeof(void *));
    g_ptr_array_set_size(parser->pending, (gint)mark);
    return list;
}

/* Adds to `pending`, keeping what follows `mark` in source order. */
static void add_children(struct parser *parser, guint mark, struct syntax_list list)
{
    for (size_t i = 0; i < list.count; i++) {
        const struct syntax *child = list.items[i];
        guint place = parser->pending->len;

        while (child && place > mark &&
               inside(parser->pending->pdata[place - 1])->first_piece > inside(child)->first_piece)
            place--;
        if (child)
            g_ptr_array_insert(parser->pending, (gint)place, (void *)child);
    }
}

struct syntax *node_finish(struct parser *parser, struct syntax *node)
{
    const struct syntax *parts[] = {node->left, node->right, node->init,     node->condition,
                                    node->step, node->body,  node->otherwise};
    guint mark = parser->pending->len;

    add_children(parser, mark, (struct syntax_list){parts, G_N_ELEMENTS(parts)});
    add_children(parser, mark, node->template_arguments);
    add_children(parser, mark, node->arguments);
    add_children(parser, mark, node->children);
    node->children = take_pending(parser, mark);
    for (size_t i = 0; i < node->children.count; i++) {
        struct syntax_inside *child = inside(node->children.items[i]);

        child->syntax.parent = node;
        child->syntax.position = i;
        inside(node)->height = MAX(inside(node)->height, child->height + 1);
    }
    node_set_range(parser, node, inside(node)->first_piece);
    return syntax_is_expression(node) && inside(node)->height > MAX_EXPRESSION_HEIGHT ? NULL : node;
}

struct syntax *parse_nested(struct parser *parser, parse_step parse)
{
    guint mark = parser->pending->len;
    struct syntax *node = NULL;

    if (parser->depth++ < MAX_NESTING)
        node = parse(parser);
    parser->depth--;
    g_ptr_array_set_size(parser->pending, (gint)mark); /* a failure may leave half a list */
    return node;
}

struct syntax *parse_bracketed(struct parser *parser, parse_step parse)
{
    struct parser inner = *parser;

    inner.limit = closer_at(parser, inner.at++);
    if (!inner.limit)
        return NULL;
    struct syntax *node = parse_nested(&inner, parse);

    parser->at = after_group(parser, parser->at);
    return at_end(&inner) ? node : NULL;
}

bool parse_separated(struct parser *parser, size_t close, parse_step parse,
                     struct syntax_list *list)
{
    struct parser inner = *parser;
    guint mark = parser->pending->len;

    if (!close)
        return false;
    inner.limit = close;
    for (inner.at++; !at_end(&inner); take(&inner, ",")) {
        size_t first = inner.at;
        struct syntax *item = parse_nested(&inner, parse);

        if (!item || !(at_end(&inner) || sees(&inner, ","))) {
            while (!at_end(&inner) && !sees(&inner, ","))
                inner.at = after_group(&inner, inner.at);
            item = node_finish(&inner, node_start(&inner, SYNTAX_UNKNOWN, first));
        }
        g_ptr_array_add(parser->pending, item);
    }
    *list = take_pending(parser, mark);
    parser->at = MIN(close + 1, parser->limit);
    return true;
}

bool parse_group(struct parser *parser, parse_step parse, struct syntax_list *list)
{
    return parse_separated(parser, closer_at(parser, parser->at), parse, list);
}

/* The item that starts at `first` ends with the first ";" or "}" from where reading stopped. */
static struct syntax *recover(struct parser *parser, size_t first)
{
    size_t stop = parser->at;
    bool ended = false;

    for (parser->at = first; !at_end(parser) && !ended;) {
        ended = is_among(text_at(parser, parser->at), "; { }");
        parser->at = after_group(parser, parser->at);
        ended &= parser->at >= stop;
    }
    return node_finish(parser, node_start(parser, SYNTAX_UNKNOWN, first));
}

struct syntax_list parse_items(struct parser *parser, size_t limit, parse_step parse)
{
    struct parser inner = *parser;
    guint mark = parser->pending->len;

    for (inner.limit = limit; !at_end(&inner);) {
        size_t first = inner.at;

        if (take(&inner, ";"))
            continue;
        struct syntax *item = parse_nested(&inner, parse);

        if (!item || inner.at == first)
            item = recover(&inner, first);
        g_ptr_array_add(parser->pending, item);
    }
    parser->at = limit;
    return take_pending(parser, mark);
}

bool parse_braced_items(struct parser *parser, parse_step parse, struct syntax_list *list)
{
    size_t close = closer_at(parser, parser->at);

    if (!close || !take(parser, "{"))
        return false;
    *list = parse_items(parser, close, parse);
    take(parser, "}");
    return true;
}

/* Braces are trusted most: a "}" also ends the other brackets that are open inside it. */
static void pair_brackets(struct piece *pieces, size_t count)
{
    g_autofree size_t *open = g_new(size_t, count + 1);
    size_t depth = 0;

    for (size_t i = 0; i < count; i++) {
        int sign = pieces[i].token->kind == TOKEN_SIGN ? pieces[i].token->text[0] : 0;
        int opener = sign == ')' ? '(' : sign == ']' ? '[' : sign == '}' ? '{' : 0;

        pieces[i].partner = sign == '{' ? count : 0;
        if (sign == '(' || sign == '[' || sign == '{')
            open[depth++] = i;
        while (sign == '}' && depth && pieces[open[depth - 1]].token->text[0] != '{')
            depth--;
        if (opener && depth && pieces[open[depth - 1]].token->text[0] == opener)
            pieces[open[--depth]].partner = i;
    }
}

static struct parser parser_for(const struct source_file *file, GArray *pieces, GPtrArray *pending)
{
    pair_brackets(array_begin(pieces), pieces->len);
    return (struct parser){.model = (struct source_model *)file->model,
                           .file = file,
                           .pieces = array_begin(pieces),
                           .count = pieces->len,
                           .limit = pieces->len,
                           .pending = pending};
}

const struct syntax *parse_file(const struct source_file *file, GArray *pieces,
                                const GPtrArray *constants)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    struct parser parser = parser_for(file, pieces, pending);
    struct syntax *root = node_start(&parser, SYNTAX_FILE, 0);
    struct syntax_list items = parse_items(&parser, parser.count, parse_declaration);
    struct syntax_list macros = list_of(constants);

    EACH (const struct piece, piece, pieces)
        if (piece->partner == parser.count)
            gap_add(file, piece->first->line, text_lookup("reading.open_brace"));
    for (size_t i = 0, m = 0; i < items.count || m < macros.count;) {
        bool macro_is_next = i == items.count ||
                             (m < macros.count && macros.items[m]->start < items.items[i]->start);
        struct syntax *child =
            &inside(macro_is_next ? macros.items[m++] : items.items[i++])->syntax;

        child->parent = root;
        child->position = pending->len;
        g_ptr_array_add(pending, child);
    }
    root->children = take_pending(&parser, 0);
    root->end = file->size;
    root->line = 1;
    root->last_line = file->tokens[file->token_count].line;
    return root;
}

const struct syntax *parse_lone_expression(const struct source_file *file, GArray *pieces)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    struct parser parser = parser_for(file, pieces, pending);
    const struct syntax *node = parse_assignment(&parser);

    return at_end(&parser) ? node : NULL;
}

struct syntax *macro_node(const struct token *name, const struct token *end,
                          const struct syntax *value)
{
    struct parser parser = {.model = (struct source_model *)value->file->model,
                            .file = value->file};
    struct syntax *node = node_start(&parser, SYNTAX_MACRO, 0);

    node->name = name->text;
    node->right = value;
    node->children = (struct syntax_list){&node->right, 1};
    inside(value)->syntax.parent = node;
    cover(node, name - 2, end - 1);
    return node;
}
