/* Walking the tree, comparing nodes, and their text. */
#include "checkers/source/build.h"

enum { SUMMARY_CHARACTERS = 80 };

const struct syntax *syntax_skip(const struct syntax *node, const struct syntax *root)
{
    for (; node && node != root && node->parent; node = node->parent)
        if (node->position + 1 < node->parent->children.count)
            return node->parent->children.items[node->position + 1];
    return NULL;
}

const struct syntax *syntax_next(const struct syntax *node, const struct syntax *root)
{
    return node && node->children.count ? node->children.items[0] : syntax_skip(node, root);
}

bool syntax_is(const struct syntax *node, enum syntax_kind kind, const char *name)
{
    return node && node->kind == kind && (!name || same(node->name, name));
}

bool syntax_is_loop(const struct syntax *node)
{
    if (syntax_is(node, SYNTAX_DO, NULL))
        return !is_among(node->condition->name, "0 false");
    return node && (node->kind == SYNTAX_FOR || node->kind == SYNTAX_RANGE_FOR ||
                    node->kind == SYNTAX_WHILE);
}

bool syntax_is_expression(const struct syntax *node)
{
    return node && node->kind >= SYNTAX_LITERAL;
}

const struct syntax *syntax_argument(const struct syntax *node, size_t index)
{
    return node && index < node->arguments.count ? node->arguments.items[index] : NULL;
}

const struct syntax *syntax_uncast(const struct syntax *node)
{
    while (syntax_is(node, SYNTAX_CAST, NULL))
        node = node->right;
    return node;
}

const struct symbol *syntax_base_symbol(const struct syntax *node)
{
    while ((node = syntax_uncast(node))) {
        if (node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER)
            return node->symbol;
        if (node->kind == SYNTAX_INDEX ||
            (node->kind == SYNTAX_UNARY && is_among(node->name, "* & ++ --")) ||
            (node->kind == SYNTAX_BINARY && is_among(node->name, "+ -")))
            node = node->left;
        else if (node->kind == SYNTAX_CALL &&
                 is_among(node->name, "ReinterpretCast Get GetWithOffset GetPhyAddr"))
            node = node->receiver;
        else
            break;
    }
    return NULL;
}

const struct syntax *syntax_enclosing(const struct syntax *node, enum syntax_kind kind)
{
    do
        node = node ? node->parent : NULL;
    while (node && node->kind != kind);
    return node;
}

const struct syntax *syntax_enclosing_loop(const struct syntax *node)
{
    for (; node && node->kind != SYNTAX_FUNCTION; node = node->parent)
        if (syntax_is_loop(node->parent) && node != node->parent->init &&
            node != node->parent->right)
            return node->parent;
    return NULL;
}

const struct syntax *syntax_repeating_loop(const struct syntax *node)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    g_ptr_array_add(places, (void *)node);
    for (guint i = 0; i < places->len; i++) {
        const struct syntax *loop = syntax_enclosing_loop(places->pdata[i]);
        const struct syntax *function = syntax_enclosing(places->pdata[i], SYNTAX_FUNCTION);

        if (loop)
            return loop;
        if (!function || function->symbol->is_entry || !g_hash_table_add(seen, (void *)function))
            continue;
        for (size_t j = 0; j < function->symbol->uses.count; j++)
            if (syntax_is_live(function->symbol->uses.items[j]) || !syntax_is_live(node))
                g_ptr_array_add(places, (void *)function->symbol->uses.items[j]);
    }
    return NULL;
}

static bool is_statement(const struct syntax *node)
{
    if (node->kind == SYNTAX_UNKNOWN)
        return node->parent->kind == SYNTAX_BLOCK || node->parent->kind <= SYNTAX_CLASS;
    return !syntax_is_expression(node) && node->kind != SYNTAX_VARIABLE &&
           node->kind != SYNTAX_TYPE;
}

const struct syntax *syntax_statement(const struct syntax *node)
{
    while (node && !is_statement(node))
        node = node->parent;
    return node;
}

bool syntax_contains(const struct syntax *root, const struct syntax *node)
{
    return root && node && root->file == node->file && root->order <= node->order &&
           node->order <= inside(root)->last_order;
}

bool syntax_mentions(const struct syntax *root, const struct symbol *symbol)
{
    for (size_t i = 0; symbol && i < symbol->uses.count; i++)
        if (syntax_contains(root, symbol->uses.items[i]))
            return true;
    return false;
}

static bool launches_kernels(const struct syntax *function)
{
    EACH (struct launch, launch, function->file->model->launches)
        if (syntax_contains(function, launch->call))
            return true;
    return false;
}

bool syntax_is_kernel(const struct syntax *node)
{
    const struct syntax *function =
        syntax_is(node, SYNTAX_FUNCTION, NULL) ? node : syntax_enclosing(node, SYNTAX_FUNCTION);

    if (!function)
        return node && node->file->is_kernel;
    if (function->symbol->is_device || node->file->is_host)
        return function->symbol->is_device;
    /* In a program's file, what only main() leads to is the host's. */
    if (node->file->model->has_entry && syntax_is_live(function))
        return symbol_inside(function->symbol)->runs_on_device;
    return !launches_kernels(function);
}

GPtrArray *syntax_calls(const struct syntax *root, const char *name, bool follow)
{
    GPtrArray *calls = g_ptr_array_new();
    g_autoptr(GPtrArray) stack = g_ptr_array_new(); /* pairs: a root, and where its walk goes on */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    g_hash_table_add(seen, (void *)(syntax_is(root, SYNTAX_FUNCTION, NULL) ? root->body : root));
    for (const struct syntax *node = root; node || stack->len;) {
        if (!node) {
            node = g_ptr_array_steal_index(stack, stack->len - 1);
            root = g_ptr_array_steal_index(stack, stack->len - 1);
            continue;
        }
        if (!syntax_is_live(node) && syntax_is_live(root)) {
            node = syntax_skip(node, root);
            continue;
        }
        bool is_call = node->kind == SYNTAX_CALL;
        const struct syntax *body =
            is_call && node->symbol ? node->symbol->declaration->body : NULL;

        if (syntax_is(node, SYNTAX_CALL, name))
            g_ptr_array_add(calls, (void *)node);
        node = syntax_next(node, root);
        if (follow && body && g_hash_table_add(seen, (void *)body)) {
            g_ptr_array_add(stack, (void *)root);
            g_ptr_array_add(stack, (void *)node);
            node = root = body;
        }
    }
    return calls;
}

bool syntax_equal(const struct syntax *a, const struct syntax *b)
{
    int64_t a_value;
    int64_t b_value;

    if (!a || !b || a->kind != b->kind || a->symbol != b->symbol ||
        a->children.count != b->children.count)
        return false;
    if (a->kind == SYNTAX_UNKNOWN)
        return a == b;
    if (a->kind == SYNTAX_LITERAL && integer_parse(a->name, &a_value))
        return integer_parse(b->name, &b_value) && a_value == b_value;
    if (g_strcmp0(a->name, b->name) != 0 || (inside(a)->traits ^ inside(b)->traits) & TRAIT_POINTER)
        return false;
    for (size_t i = 0; i < a->children.count; i++)
        if (!syntax_equal(a->children.items[i], b->children.items[i]))
            return false;
    return true;
}

struct location syntax_location(const struct syntax *node)
{
    return node ? (struct location){node->file->path, node->line} : (struct location){0};
}

const char *syntax_text(const struct syntax *node)
{
    if (!node)
        return NULL;
    return internf("%.*s", (int)(node->end - node->start), node->file->text + node->start);
}

const char *syntax_operand_text(const struct syntax *node)
{
    bool can_split = node && (node->kind == SYNTAX_BINARY || node->kind == SYNTAX_ASSIGN ||
                              node->kind == SYNTAX_CONDITIONAL || node->kind == SYNTAX_UNARY);

    return can_split ? internf("(%s)", syntax_text(node)) : syntax_text(node);
}

const struct token *token_from(const struct source_file *file, size_t offset)
{
    size_t low = 0;

    for (size_t high = file->token_count; low < high;) {
        size_t middle = (low + high) / 2;

        if (file->tokens[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &file->tokens[low];
}

const char *syntax_summary(const struct syntax *node)
{
    if (!node)
        return NULL;
    g_autoptr(GString) words = g_string_new(NULL);

    for (const struct token *token = token_from(node->file, node->start);
         token->start < node->end && words->len <= (size_t)SUMMARY_CHARACTERS * 4; token++) {
        if (words->len && token[-1].end < token->start)
            g_string_append_c(words, ' ');
        g_string_append(words, token->text);
    }
    g_autofree char *valid = g_strdelimit(g_utf8_make_valid(words->str, -1), "\r\n\t", ' ');

    if (g_utf8_strlen(valid, -1) <= SUMMARY_CHARACTERS)
        return intern(valid);
    return internf("%.*s...",
                   (int)(g_utf8_offset_to_pointer(valid, SUMMARY_CHARACTERS - 3) - valid), valid);
}
