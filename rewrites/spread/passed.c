/* Follows what a kernel is passed into the host, as far as that is a product or a quotient. */
#include "rewrites/spread/walk.h"

#include "base/text.h"

enum { MAX_HOST_DEPTH = 12 };

/* Constants stay names, so that nothing is written that holds only for their present values. */
static struct sum host_size(struct atoms *atoms, const struct syntax *node, int depth)
{
    int64_t number = 0;

    while (node->kind == SYNTAX_CAST && syntax_type(node).kind == TYPE_INTEGER &&
           element_bytes(syntax_type(node)) >= 4)
        node = node->right;
    if (depth > 0 && node->kind == SYNTAX_LITERAL && flow_constant(node, &number))
        return sum_number(number);
    struct sum size = SUM_LOST;
    bool is_integer = depth < MAX_HOST_DEPTH && syntax_type(node).kind != TYPE_FLOAT;

    if (is_integer && node->kind == SYNTAX_BINARY && name_is_in(node->name, "* /") &&
        syntax_type(node).kind == TYPE_INTEGER) {
        struct sum left = host_size(atoms, node->left, depth + 1);

        size = atom_operation(atoms, node->name, left, host_size(atoms, node->right, depth + 1));
    } else if (is_integer && node->kind == SYNTAX_NAME) {
        g_autoptr(GArray) definitions = flow_definitions(node);
        const struct definition *last =
            definitions ? AT(definitions, struct definition, definitions->len - 1) : NULL;

        if (LENGTH(definitions) == 1 && last->kind == DEFINITION_INITIAL &&
            last->value->kind != SYNTAX_LITERAL && element_bytes(node->symbol->type) >= 4)
            size = host_size(atoms, last->value, depth + 1);
        else if (last && !syntax_enclosing_loop(node))
            size =
                atom_named(atoms, internf("%zu after %zu of %u", node->symbol->declaration->order,
                                          last->at->order, definitions->len));
    }
    return size.is_lost ? atom_named(atoms, internf("node %zu", node->order)) : size;
}

struct sum passed_size(struct atoms *atoms, const struct symbol *symbol)
{
    const struct definition *first = array_begin(symbol->definitions);

    if (LENGTH(symbol->definitions) == 1 && first->value && first->kind != DEFINITION_UPDATE &&
        !syntax_is_kernel(first->value) && element_bytes(symbol->type) >= 4)
        return host_size(atoms, first->value, 0);
    return atom_named(atoms, internf("node %zu", symbol->declaration->order));
}
