/* Writes a form into the kernel's file. */
#include "rewrites/vectorise/form.h"

#include "checkers/facts/ascendc.h"
#include "rewrites/support/patch.h"
#include "rewrites/support/style.h"

#include <inttypes.h>

/* Buffers whose size is only known at run time are left at least this. */
enum { LEAST_OTHER_BYTES = 16 * 1024 };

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

const struct symbol *last_member(const struct symbol *owner)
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

static const char *both(const char *a, const char *b)
{
    return a && b ? internf("%s && %s", a, b) : a ? a : b;
}

size_t start_with_pragma(const struct syntax *loop)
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

const char *indented(const char *lines)
{
    g_autoptr(GString) text = g_string_new(internf("\t%s", lines));

    g_string_replace(text, "\n", "\n\t", 0);
    g_string_replace(text, "\t\n", "\n", 0);
    return intern(text->str);
}

const char *piece_old_text(const struct piece *piece)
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
    const char *test =
        both(piece->length ? internf("%s >= %s", piece->length, least) : NULL, piece->limits);

    if (form->parts & PART(PART_READY) &&
        (parts_need_room(piece->script.parts) || piece->script.parts & PART(PART_STORE)))
        test = both(internf("%s.IsReady()", form->names.object), test);
    if (piece->limits)
        text = internf(
            "%s\n%s",
            style_comment(loop->file, "Positions are kept as floats, which are exact up to 2^24."),
            text);
    if (test)
        text = internf("if (%s)%s\n%s\n}%selse%s\n%s\n}", test, brace, indented(text),
                       brace[0] == ' ' ? " " : "\n", brace, indented(piece_old_text(piece)));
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
        g_string_append(
            head, constant_text(
                      owner->file,
                      "The elements of a tile, which one vector call works on: a multiple of 1024.",
                      names->length, internf("%" PRId64, tile_length)));
    if (form->parts & PART(PART_BLOCKS))
        g_string_append_printf(
            head, "%s%s",
            constant_text(owner->file,
                          "A tile that spans two loops is a block, with one repeat in each row.",
                          names->columns, "256 / sizeof(float)"),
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
