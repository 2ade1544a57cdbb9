#include "rewrites/vectorise/form.h"

#include "checkers/facts/ascendc.h"
#include "rewrites/support/patch.h"
#include "rewrites/support/style.h"
#include "rewrites/vectorise/legality.h"

#include <inttypes.h>

/* Below so many lanes the scalar loop is faster: with a trip to GM, and without. */
enum { LEAST_GLOBAL_LENGTH = 32, LEAST_LOCAL_LENGTH = 8 };
/* Buffers whose size is only known at run time are left at least this. */
enum { LEAST_OTHER_BYTES = 16 * 1024 };
enum { MAX_HOPS = 6 };

#define LIBRARY_WORDS                                                                              \
    "Add Adds Sub Mul Muls Div Max Maxs Min Mins Abs Sqrt Axpy Cast Compare Select Duplicate "     \
    "Gather ReduceSum ReduceMax ReduceMin ToFloat ToBfloat16"

static const char *library_of(const struct syntax *owner)
{
    g_autofree char *above = g_strndup(owner->file->text, owner->start);

    EACH_NODE (node, owner->file->tree)
        if ((node->kind == SYNTAX_FUNCTION && name_is_in(node->name, LIBRARY_WORDS)) ||
            (node->kind == SYNTAX_TYPE && node->qualifier && name_has(node->name, "Tensor")))
            return "AscendC::";
    return strstr(above, "using namespace AscendC") ? "" : "AscendC::";
}

static const struct symbol *last_member(const struct symbol *owner)
{
    const struct symbol *last = NULL;

    for (size_t i = 0; i < owner->declaration->children.count; i++) {
        const struct syntax *member = owner->declaration->children.items[i];

        if (member->kind == SYNTAX_DECLARATION && member->arguments.count && !member->in_macro)
            last = member->arguments.items[0]->symbol;
    }
    return last;
}

struct tile_names tile_names_for(const struct symbol *owner)
{
    const struct source_file *file = owner->declaration->file;
    const struct symbol *like = last_member(owner);
    g_autoptr(Edits) edits = edits_new(file->model);

    return (struct tile_names){
        library_of(owner->declaration),
        edit_fresh_name(edits, TILE_CLASS_NAME),
        like ? edit_fresh_name(edits, style_member(like, "tiles")) : NULL,
        edit_fresh_name(edits, "Lanes"),
        edit_fresh_name(edits, style_constant(file, "vector length")),
        edit_fresh_name(edits, style_constant(file, "vector rows")),
        edit_fresh_name(edits, style_constant(file, "vector cols")),
        edit_fresh_name(edits, "lane"),
        edit_fresh_name(edits, style_variable(file, "tile row")),
        edit_fresh_name(edits, style_variable(file, "tile col")),
    };
}

/* Has it one value for as long as the kernel runs on a core? */
static bool is_settled(const struct syntax *expression, int hops)
{
    EACH_NODE (node, expression) {
        const struct symbol *symbol = node->kind == SYNTAX_NAME ? node->symbol : NULL;

        if (node->kind == SYNTAX_CALL || hops == 0 || (symbol && symbol->kind == SYMBOL_PARAMETER))
            return false;
        EACH (const struct definition, definition, symbol ? symbol->definitions : NULL)
            if (symbol->kind == SYMBOL_LOCAL
                    ? symbol->definitions->len > 1 || !is_settled(definition->value, hops - 1)
                    : syntax_repeating_loop(definition->at) != NULL)
                return false;
    }
    return true;
}

/* The turns of an axis as they can be written before the nest; "" if the source fixes them. */
static const char *turns_before(const struct nest *nest, const struct axis *axis,
                                bool must_be_settled)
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
        if (must_be_settled && !is_settled(parts[i], MAX_HOPS))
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
static const char *length_of(const struct kernel *kernel, const struct nest *nest,
                             const GPtrArray *nests)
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
        const char *turns = turns_before(nest, action->axis, written != 0);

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

struct form *form_new(const struct kernel *kernel, const struct tile_room *room,
                      const GPtrArray *nests, bool spares_short)
{
    struct syntax_list functions = source_nodes(kernel->source, SYNTAX_FUNCTION);
    struct form form = {*room, kernel->names, .absorbed = g_ptr_array_new()};
    uint64_t given = (kernel->memories.loads ? PART(PART_OWN_LOADS) : 0) |
                     (kernel->memories.stores ? PART(PART_OWN_STORES) : 0);

    for (guint i = 0; i < nests->len; i++)
        given |= has_ranged_loads(nests->pdata[i]) ? PART(PART_RANGED_LOADS) : 0;
    for (guint i = 0; i < nests->len; i++) {
        const struct nest *nest = nests->pdata[i];
        struct piece piece = {nest->counting.loop, nest->counting.unrolled,
                              script_of(nest, &form.names, given), NULL};

        piece.length =
            spares_short && piece.script.is_tiled ? length_of(kernel, nest, nests) : NULL;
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
    for (size_t i = 0; i < functions.count; i++)
        if (!form.least_length && !(form.parts & PART(PART_READY)) &&
            is_absorbed(functions.items[i]->symbol, nests))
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

/* Where the "#pragma unroll" above a loop starts, or else the loop. */
static size_t start_with_pragma(const struct syntax *loop)
{
    const char *text = loop->file->text;
    size_t start = loop->start;

    while (start > 0 && g_ascii_isspace(text[start - 1]))
        start--;
    while (start > 0 && text[start - 1] != '\n')
        start--;
    return g_str_has_prefix(text + start + strspn(text + start, " \t"), "#pragma unroll")
               ? start
               : loop->start;
}

static const char *indented(const char *lines)
{
    g_autoptr(GString) text = g_string_new(internf("\t%s", lines));

    g_string_replace(text, "\n", "\n\t", 0);
    g_string_replace(text, "\t\n", "\n", 0);
    return intern(text->str);
}

static const char *old_text(const struct piece *piece)
{
    const struct syntax *first = piece->unrolled ? piece->unrolled : piece->loop;
    const struct source_file *file = first->file;
    size_t start = start_with_pragma(first);

    start += strspn(file->text + start, " \t");
    g_autoptr(GString) text =
        g_string_new_len(file->text + start, (gssize)(piece->loop->end - start));

    g_string_replace(text, "\r\n", "\n", 0);
    g_string_replace(text, internf("\n%s", file_indent_at(file, first->start)), "\n", 0);
    return intern(text->str);
}

static void remove_pragma(struct patch *patch, const struct syntax *loop)
{
    size_t start = start_with_pragma(loop);

    if (start < loop->start)
        edit_range(patch_edits(patch), loop->file, start,
                   start + strcspn(loop->file->text + start, "\n") + 1, "%s", "");
}

/* What the code reads stays, also if it has moved out of a function. */
static void keep_names(struct patch *patch, const struct syntax *code)
{
    EACH_NODE (node, code)
        patch_keep(patch, node->symbol);
}

static void write_piece(struct patch *patch, const struct form *form, const struct piece *piece,
                        const char *least)
{
    const struct syntax *loop = piece->loop;
    const char *brace = brace_of(loop);
    const char *text = piece->script.text;
    const char *test = piece->length ? internf("%s >= %s", piece->length, least) : NULL;

    if (form->parts & PART(PART_READY) &&
        (parts_need_room(piece->script.parts) || piece->script.parts & PART(PART_STORE)))
        test =
            internf("%s.IsReady()%s%s", form->names.object, test ? " && " : "", test ? test : "");
    if (test)
        text = internf("if (%s)%s\n%s\n}%selse%s\n%s\n}", test, brace, indented(text),
                       brace[0] == ' ' ? " " : "\n", brace, indented(old_text(piece)));
    if (loop->parent->kind != SYNTAX_BLOCK)
        text = internf("{\n%s\n}", indented(text));
    keep_names(patch, loop);
    keep_names(patch, test ? piece->unrolled : NULL);
    remove_pragma(patch, loop);
    patch_replace(patch, loop, text);
    if (piece->unrolled)
        patch_delete(patch, piece->unrolled);
}

static const char *constant_text(const struct source_file *file, const char *comment,
                                 const char *name, const char *value)
{
    return internf("%s%sconstexpr int32_t %s = %s;\n", comment ? style_comment(file, comment) : "",
                   comment ? "\n" : "", name, value);
}

/* Sets the tiles up, and yields the constant that this needs, or "". */
static const char *write_setup(struct patch *patch, const struct form *form, int64_t bytes_left)
{
    const struct tile_room *room = &form->room;
    const struct source_file *file = room->owner->declaration->file;
    const struct symbol *like = last_member(room->owner);
    const char *pipe =
        room->pipe ? room->pipe : edit_fresh_name(patch_edits(patch), style_member(like, "pipe"));
    const char *setup = internf("%s.Init(%s);", form->names.object, pipe);
    const char *most =
        edit_fresh_name(patch_edits(patch), style_constant(file, "max buffer bytes"));

    patch_insert_after(
        patch, like->declaration->parent,
        internf("%s%s %s;", room->pipe ? "" : internf("%sTPipe %s;\n", form->names.library, pipe),
                form->names.type, form->names.object));
    if (!parts_need_room(form->parts))
        return "";
    patch_insert_after(patch, room->after,
                       room->other_bytes
                           ? internf("if (%s <= %s) {\n\t%s\n}", room->other_bytes, most, setup)
                           : setup);
    keep_names(patch, function_of(room->after));
    return room->other_bytes
               ? constant_text(
                     file, "Larger buffers leave no room for the tiles, and keep the scalar loops.",
                     most, internf("%" PRId64 " * 1024", bytes_left / 1024))
               : "";
}

bool form_write(const struct form *form, int64_t tile_length, GArray **changes)
{
    const struct syntax *owner = form->room.owner->declaration;
    const struct tile_names *names = &form->names;
    const uint64_t methods = PART(PART_BLOCKS) - 1;
    int64_t bytes_left = form->room.free_bytes - form_bytes(form, tile_length);
    g_autoptr(Patch) patch = patch_new(owner->file->model);
    g_autoptr(GString) head = g_string_new(NULL);
    const char *least =
        edit_fresh_name(patch_edits(patch), style_constant(owner->file, "min vector length"));
    bool is_tiled = false;

    if (parts_need_room(form->parts) &&
        bytes_left < (form->room.other_bytes ? LEAST_OTHER_BYTES : 0))
        return false;
    EACH (const struct piece, piece, form->pieces) {
        write_piece(patch, form, piece, least);
        is_tiled |= piece->script.is_tiled;
    }
    for (guint i = 0; i < form->absorbed->len; i++) {
        keep_names(patch, form->absorbed->pdata[i]);
        patch_delete(patch, form->absorbed->pdata[i]);
    }
    if (is_tiled)
        g_string_append(head,
                        constant_text(owner->file,
                                      "The elements of a tile, which one vector call works on.",
                                      names->length, internf("%" PRId64, tile_length)));
    if (form->parts & PART(PART_BLOCKS))
        g_string_append_printf(
            head, "%s%s",
            constant_text(owner->file,
                          "A tile that spans two loops is a block, with one repeat in each row.",
                          names->columns, internf("%d", BLOCK_COLUMNS)),
            constant_text(owner->file, NULL, names->rows,
                          internf("%s / %s", names->length, names->columns)));
    if (form->least_length)
        g_string_append(head, constant_text(owner->file, "Fewer elements are faster one by one.",
                                            least, internf("%" PRId64, form->least_length)));
    if (form->parts & methods) {
        g_autofree char *tile_class = tile_class_text(names, form->parts, form->tiles);

        g_string_append(head, write_setup(patch, form, bytes_left));
        g_string_append_printf(head, "%s%s", head->len ? "\n" : "", tile_class);
    }
    if (head->len)
        edit_insert_before(patch_edits(patch), owner, "%s", head->str);
    return patch_finish(patch, changes);
}
