#include "rewrites/vectorise/form.h"

#include "base/text.h"
#include "checkers/facts/values.h"
#include "rewrites/vectorise/legality.h"

/* Below so many lanes the scalar loop is faster: with a trip to GM, and without. */
enum { LEAST_GLOBAL_LENGTH = 32, LEAST_LOCAL_LENGTH = 8 };
enum { MAX_HOPS = 6 };

/* Is it in the function that sets the kernel up, or in one that only that calls? */
static bool is_in_setup(const struct syntax *node, const struct syntax *setup)
{
    const struct syntax *function = function_of(node);

    if (syntax_repeating_loop(node))
        return false;
    if (!function || function == setup || !syntax_is_kernel(function))
        return true;
    for (size_t i = 0; i < function->symbol->uses.count; i++)
        if (function_of(function->symbol->uses.items[i]) != setup)
            return false;
    return true;
}

/* Has it one value for as long as the kernel runs on a core? */
static bool is_settled(const struct syntax *expression, const struct syntax *setup, int hops)
{
    EACH_NODE (node, expression) {
        const struct symbol *symbol = node->kind == SYNTAX_NAME ? node->symbol : NULL;

        if (node->kind == SYNTAX_CALL || hops == 0 || (symbol && symbol->kind == SYMBOL_PARAMETER))
            return false;
        EACH (const struct definition, definition, symbol ? symbol->definitions : NULL)
            if (symbol->kind == SYMBOL_LOCAL ? symbol->definitions->len > 1 ||
                                                   !is_settled(definition->value, setup, hops - 1)
                                             : !is_in_setup(definition->at, setup))
                return false;
    }
    return true;
}

/* The turns of an axis as they can be written before the nest; "" if the source fixes them. With
 * `setup`, they must not change once that has run. */
static const char *turns_before(const struct nest *nest, const struct axis *axis,
                                const struct syntax *setup)
{
    const struct counting *counting = &axis->counting;
    const struct syntax *parts[] = {counting->first, counting->limit, counting->cap};
    int64_t first = 0;
    int64_t limit = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        EACH_NODE (node, parts[i])
            if (node->symbol && node->symbol->kind <= SYMBOL_PARAMETER &&
                (function_of(node) != function_of(nest->counting.loop) ||
                 syntax_contains(nest->counting.loop, node->symbol->declaration)))
                return NULL;
        if (setup && !is_settled(parts[i], setup, MAX_HOPS))
            return NULL;
    }
    if (!counting->first || counting->step)
        return NULL;
    bool has_first = flow_constant(counting->first, &first);

    if (has_first && !counting->cap && flow_constant(counting->limit, &limit))
        return "";
    return has_first && first <= 1
               ? axis->limit
               : internf("(%s - %s)", axis->limit, syntax_operand_text(counting->first));
}

/* Written GM must be reached either by copies or through the cache, and never by both. So where a
 * nest copies any, it must be the only one, and choose the same path each time. */
static const char *length_of(const struct kernel *kernel, const struct tile_room *room,
                             const struct nest *nest, const GPtrArray *nests)
{
    uint64_t written = nest_copied_memory(nest) & kernel->memories.written;
    const char *length = NULL;
    bool is_seen[AXIS_COUNT] = {0};

    for (guint i = 0; i < nests->len; i++)
        if (nests->pdata[i] != nest && nest_copied_memory(nests->pdata[i]) & written)
            return NULL;
    EACH (const struct action, action, nest->actions) {
        if (action->kind != ACTION_AXIS || is_seen[action->axis->index])
            continue;
        const char *turns =
            turns_before(nest, action->axis, written ? function_of(room->after) : NULL);

        if (!turns || !*turns)
            return NULL;
        is_seen[action->axis->index] = true;
        length = length ? internf("%s * %s", length, turns) : turns;
    }
    return length;
}

static bool reduces(const struct formula *formula)
{
    return formula && (formula->reduction == REDUCTION_SUM || reduces(formula->in[1]));
}

/* A call that is written out for some arguments may be kept for others. */
static bool is_still_called(const struct form *form, const char *name)
{
    EACH (const struct piece, piece, form->pieces)
        if (g_regex_match_simple(internf("^(?!\\s*/[/*]).*(?<![:.\\w])%s\\(", name),
                                 piece->script.text, REGEX_BYTES | G_REGEX_MULTILINE, 0))
            return true;
    return false;
}

struct form *form_new(const struct kernel *kernel, const struct tile_room *room,
                      const GPtrArray *nests, bool spares_short)
{
    struct syntax_list functions = source_nodes(kernel->source, SYNTAX_FUNCTION);
    bool keeps_old_loops = false;
    struct form form = {*room, kernel->names, .absorbed = g_ptr_array_new()};
    uint64_t given = (kernel->memories.loads ? PART(PART_OWN_LOADS) : 0) |
                     (kernel->memories.stores ? PART(PART_OWN_STORES) : 0) |
                     (room->is_closed ? PART(PART_BARRIERS) : 0);

    for (guint i = 0; i < nests->len; i++)
        given |= has_ranged_loads(nests->pdata[i]) ? PART(PART_RANGED_LOADS) : 0;
    for (guint i = 0; i < nests->len; i++) {
        const struct nest *nest = nests->pdata[i];
        struct piece piece = {nest->counting.loop, nest->counting.unrolled,
                              .script = script_of(nest, &form.names, given)};

        EACH (const char *, limit, nest->limits)
            piece.limits = internf("%s%s%s <= (1 << 24)", piece.limits ? piece.limits : "",
                                   piece.limits ? " && " : "", *limit);
        keeps_old_loops |= piece.limits != NULL;

        piece.length =
            spares_short && piece.script.is_tiled ? length_of(kernel, room, nest, nests) : NULL;
        if (piece.length)
            form.least_length =
                MAX(form.least_length,
                    nest_copied_memory(nest) ? LEAST_GLOBAL_LENGTH : LEAST_LOCAL_LENGTH);
        form.parts |= piece.script.parts;
        form.tiles = MAX(form.tiles, piece.script.tiles);
        EACH (const struct action, action, nest->actions)
            form.reorders_sums |= action->reduction == REDUCTION_SUM || reduces(action->formula);
        APPEND(&form.pieces, &piece);
    }
    if (parts_need_room(form.parts) && (room->other_bytes || room->may_be_skipped))
        form.parts |= PART(PART_READY);
    form.parts = parts_complete(form.parts);
    keeps_old_loops |= form.least_length || form.parts & PART(PART_READY);
    for (size_t i = 0; i < functions.count && !keeps_old_loops; i++)
        if (is_absorbed(functions.items[i]->symbol, nests) &&
            !is_still_called(&form, functions.items[i]->name))
            g_ptr_array_add(form.absorbed, (void *)functions.items[i]);
    struct form *kept = g_memdup2(&form, sizeof form);

    if (form.pieces && form.names.object && (form.least_length || !spares_short))
        return kept;
    form_free(kept);
    return NULL;
}

void form_free(struct form *form)
{
    if (!form)
        return;
    g_clear_pointer(&form->pieces, g_array_unref);
    g_ptr_array_unref(form->absorbed);
    g_free(form);
}

bool forms_equal(const struct form *a, const struct form *b)
{
    for (guint i = 0; a->pieces->len == b->pieces->len && i < a->pieces->len; i++) {
        const struct piece *x = AT(a->pieces, struct piece, i);
        const struct piece *y = AT(b->pieces, struct piece, i);

        if (x->script.text != y->script.text || x->length != y->length)
            return false;
    }
    return a->pieces->len == b->pieces->len;
}

int64_t form_bytes(const struct form *form, int64_t tile_length)
{
    return (form->tiles + parts_own_tiles(form->parts)) * tile_length * (int64_t)sizeof(float);
}
