/* The loop within a core: a tile of fixed size, and a last turn that moves only what is left. */
#include "rewrites/retile/writer.h"

#include "base/text.h"
#include "rewrites/retile/access.h"

#include <inttypes.h>

/* Elements that make whole 32-byte blocks in any dtype. */
enum { BLOCK_ELEMENTS = CHIP_BLOCK_BYTES };

static void write_tile(struct writer *writer, int64_t length)
{
    const struct syntax *tile = writer->shape->tile;
    patch_replace(
        writer->patch, tile,
        tile->kind == SYNTAX_LITERAL || !function_of(tile)
            ? internf("%" PRId64, length)
            : patch_add_constant(writer->patch, tile, "tile length", length,
                                 "Elements in a tile. All buffers together must fit in UB."));
}

static void write_limit(struct writer *writer, const char *tile)
{
    const struct stream_shape *shape = writer->shape;
    const struct syntax *limit = shape->turns.limit;
    if (shape->turns.step) {
        patch_replace(writer->patch, limit, writer->share);
        return;
    }
    const char *turns = internf("(%s + %s - 1) / %s", writer->share, tile, tile);
    const struct symbol *local = syntax_uncast(limit)->symbol;
    if (local && local->kind == SYMBOL_LOCAL && LENGTH(local->definitions) == 1 &&
        local->declaration->right && local->uses.count == 1 &&
        local->declaration->parent->position + 1 == shape->loop->position) {
        patch_replace(writer->patch, local->declaration->right, turns);
        return;
    }
    const char *name = writer_variable(writer, "loop count");
    const char *type = shape->turns.counter->type.name;
    patch_insert_before(writer->patch, shape->loop,
                        internf("%s %s = %s;", type ? type : writer->type, name, turns));
    patch_replace(writer->patch, limit, name);
}

static const char *spell_in_loop(struct writer *writer, const struct supply *supply,
                                 const struct syntax *call)
{
    return syntax_contains(writer->shape->loop->body, call) ? supply->name : NULL;
}

static bool is_live_length(const struct stream_shape *shape, const struct syntax *use)
{
    while (use->parent->kind == SYNTAX_CAST)
        use = use->parent;
    const struct syntax *call = use->parent;
    return g_ptr_array_find(shape->lengths, use, NULL) ||
           ((g_ptr_array_find(shape->global_copies, call, NULL) ||
             g_ptr_array_find(shape->local_copies, call, NULL)) &&
            call_length(call) == use);
}

/* Is it a parameter that serves as nothing but the length of this turn? */
static bool only_carries_length(const struct stream_shape *shape, const struct symbol *symbol)
{
    if (!symbol || symbol->kind != SYMBOL_PARAMETER || symbol->owner->is_entry ||
        symbol->owner == function_of(shape->loop)->symbol)
        return false;
    for (size_t i = 0; i < symbol->uses.count; i++) {
        const struct syntax *use = symbol->uses.items[i];
        const struct symbol *next = symbol_for_argument(use);
        if (!is_live_length(shape, use) && (next == symbol || !only_carries_length(shape, next)))
            return false;
    }
    return true;
}

/* How the place of `length` can name the length of this turn; NULL if it cannot. */
static const char *live_length(struct writer *writer, struct supply *supply,
                               const struct syntax *length)
{
    const struct stream_shape *shape = writer->shape;
    const struct symbol *symbol = syntax_uncast(length)->symbol;
    if (shape->clamp && origin_of(length) == shape->clamp)
        return patch_quote(writer->patch, length);
    if (!only_carries_length(shape, symbol)) {
        bool has_it = spell_in_loop(writer, supply, length) ||
                      writer_supply(writer, supply, function_of(length));
        g_ptr_array_add(supply->functions, (void *)shape->loop);
        return has_it ? supply->name : NULL;
    }
    EACH (const struct definition, definition, symbol->definitions) {
        const char *value =
            definition->value ? live_length(writer, supply, definition->value) : NULL;
        if (!value)
            return NULL;
        patch_replace(writer->patch, definition->value, value);
    }
    return patch_quote(writer->patch, length);
}

/* A declaration of copy parameters, which later copies in its block can share. */
struct parameters {
    const char *words, *fields, *type; /* interned */
    const char *name;
    const struct syntax *block;
};

/* A name that another function has for such parameters, and that of `copy` has not; or NULL. */
static const char *spare_name(const GArray *declared, const char *words, const struct syntax *copy)
{
    EACH (const struct parameters, known, declared) {
        bool is_spare = known->words == words;
        EACH (const struct parameters, other, declared)
            is_spare &=
                other->name != known->name || function_of(other->block) != function_of(copy);
        if (is_spare)
            return known->name;
    }
    return NULL;
}

static const char *declare_once(struct writer *writer, GArray **declared, const struct syntax *copy,
                                const char *type, const char *words, const char *fields)
{
    const struct syntax *statement = syntax_statement(copy);
    struct parameters wanted = {intern(words), intern(fields), intern(type),
                                spare_name(*declared, intern(words), copy), statement->parent};
    EACH (const struct parameters, other, *declared) {
        if (other->type == wanted.type && other->fields == wanted.fields &&
            other->block->kind == SYNTAX_BLOCK && syntax_contains(other->block, copy))
            return other->name;
    }
    if (!wanted.name)
        wanted.name = writer_variable(writer, words);
    APPEND(declared, &wanted);
    patch_insert_before(writer->patch, statement,
                        internf("%s%s %s%s;", writer->library, type, wanted.name, fields));
    return wanted.name;
}

static void write_padded_copy(struct writer *writer, GArray **declared, const struct syntax *copy,
                              const char *length)
{
    const struct syntax *global = copy_global_operand(copy);
    const char *element = syntax_text(syntax_type(global).element);
    const char *arguments = declare_once(
        writer, declared, copy, "DataCopyExtParams", "copy params",
        internf("{1, static_cast<uint32_t>(%s * sizeof(%s)), 0, 0, 0}", length, element));
    if (global == syntax_argument(copy, 1))
        arguments = internf("%s, %s", arguments,
                            declare_once(writer, declared, copy,
                                         internf("DataCopyPadExtParams<%s>", element), "pad params",
                                         "{false, 0, 0, 0}"));
    patch_replace(writer->patch, copy->left,
                  internf("%sDataCopyPad", copy->qualifier ? "AscendC::" : ""));
    patch_replace(writer->patch, call_length(copy), arguments);
}

static bool follows_directly(const struct syntax *copy, const struct syntax *next)
{
    return copy->parent->parent == next->parent->parent &&
           copy->parent->position + 1 == next->parent->position;
}

/* Has a chip without DataCopyPad keep the copy at `index`, with the turn's length. Copies in a row
 * share one #if, and `lines` collects them. */
static bool fall_back(struct writer *writer, guint index, const char *length, const char **lines)
{
    const GPtrArray *copies = writer->shape->global_copies;
    const struct syntax *copy = copies->pdata[index];
    const struct syntax *statement = copy->parent;
    if (statement->kind != SYNTAX_STATEMENT || statement->parent->kind != SYNTAX_BLOCK)
        return false;
    /* The simulator never sees these lines, so they must be the old ones. */
    for (size_t i = 0; i < 2; i++) {
        EACH_NODE (node, syntax_argument(copy, i)) {
            if (patch_removes(writer->patch, node))
                return false;
        }
    }
    if (!**lines)
        patch_insert_before(writer->patch, statement, "#if __CCE_AICORE__ >= 220");
    *lines = internf("%s%s(%s, %s, %s);\n", *lines, syntax_text(copy->left),
                     patch_quote(writer->patch, syntax_argument(copy, 0)),
                     patch_quote(writer->patch, syntax_argument(copy, 1)), length);
    if (index + 1 == copies->len || !follows_directly(copy, copies->pdata[index + 1])) {
        patch_insert_after(writer->patch, statement, internf("#else\n%s#endif", *lines));
        *lines = "";
    }
    return true;
}

static bool write_lengths(struct writer *writer, struct supply *supply)
{
    const struct stream_shape *shape = writer->shape;
    g_autoptr(GArray) declared = NULL;
    const char *fallback = "";
    for (guint i = 0; i < shape->global_copies->len; i++) {
        const struct syntax *copy = shape->global_copies->pdata[i];
        const char *length = live_length(writer, supply, call_length(copy));
        if (!length)
            return false;
        if (shape->has_older_chip && !fall_back(writer, i, length, &fallback))
            return false;
        write_padded_copy(writer, &declared, copy, length);
    }
    for (guint i = 0; i < shape->local_copies->len; i++) {
        const struct syntax *count = call_length(shape->local_copies->pdata[i]);
        const char *length = live_length(writer, supply, count);
        if (!length)
            return false;
        patch_replace(writer->patch, count,
                      internf("(%s + %d) / %d * %d", length, BLOCK_ELEMENTS - 1, BLOCK_ELEMENTS,
                              BLOCK_ELEMENTS));
    }
    for (guint i = 0; i < shape->lengths->len; i++) {
        const char *length = live_length(writer, supply, shape->lengths->pdata[i]);
        if (!length)
            return false;
        patch_replace(writer->patch, shape->lengths->pdata[i], length);
    }
    return true;
}

bool write_loop(struct writer *writer, int64_t tile_length)
{
    const struct stream_shape *shape = writer->shape;
    const struct syntax *tile_name =
        algebra_find_name(&writer->after, polynomial_unknown(UNKNOWN_TILE), shape->loop, true);
    if (!tile_name)
        return false;
    const char *tile = patch_quote(writer->patch, tile_name);
    write_tile(writer, tile_length);
    write_limit(writer, tile);

    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    struct supply supply = {writer->type, writer_variable(writer, "cur length"), spell_in_loop,
                            functions};
    if (!write_lengths(writer, &supply))
        return false;
    if (!g_ptr_array_find(functions, shape->loop, NULL))
        return true;
    const char *counter = shape->turns.counter->name;
    const char *left = writer_variable(writer, "remaining");
    patch_insert_before(writer->patch, shape->loop->body->children.items[0],
                        internf("%s %s = %s - %s;\n%s %s = %s < %s ? %s : %s;", writer->type, left,
                                writer->share,
                                shape->turns.step ? counter : internf("%s * %s", counter, tile),
                                writer->type, supply.name, left, tile, left, tile));
    return true;
}
