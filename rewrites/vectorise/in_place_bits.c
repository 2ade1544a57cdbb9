/* A loop that keeps each element whose bit in a packed mask is set, and gives the others one value.
 * That is what Select does. */
#include "rewrites/vectorise/in_place_loop.h"

#include "rewrites/support/style.h"
#include "rewrites/vectorise/form.h"

#include <inttypes.h>

struct masking {
    const struct syntax *loop;
    struct counting words; /* over the elements, if there is no loop over the bits */
    struct counting bits;
    const struct syntax *length; /* NULL for all the bits of those words */
    const struct syntax *mask, *to, *kept, *fill;
    int64_t width; /* of a word */
};

static bool is_number(const struct syntax *node, int64_t number)
{
    return constant_of(node) == (double)number;
}

/* Of an operation that commutes, the operand beside that number; else NULL. */
static const struct syntax *beside(const struct syntax *node, const char *sign, int64_t number)
{
    if (!syntax_is(node, SYNTAX_BINARY, sign))
        return NULL;
    return is_number(node->right, number)  ? node->left
           : is_number(node->left, number) ? node->right
                                           : NULL;
}

/* The left operand, if the right one is that number; else NULL. */
static const struct syntax *before(const struct syntax *node, const char *sign, int64_t number)
{
    return syntax_is(node, SYNTAX_BINARY, sign) && is_number(node->right, number) ? node->left
                                                                                  : NULL;
}

static bool counts_words(const struct masking *masking, const struct syntax *node)
{
    return is_counter(node, &masking->words, masking->loop);
}

static bool is_element_index(const struct masking *masking, const struct syntax *node)
{
    if (!masking->bits.loop)
        return counts_words(masking, node);
    node = index_behind(node, masking->loop);
    if (!syntax_is(node, SYNTAX_BINARY, "+"))
        return false;
    bool is_first = is_counter(node->left, &masking->bits, masking->loop);
    const struct syntax *start = index_behind(is_first ? node->right : node->left, masking->loop);

    return (is_first || is_counter(node->right, &masking->bits, masking->loop)) &&
           counts_words(masking, beside(start, "*", masking->width));
}

static bool is_bit_index(const struct masking *masking, const struct syntax *node)
{
    node = index_behind(node, masking->loop);
    return masking->bits.loop ? is_counter(node, &masking->bits, masking->loop)
                              : counts_words(masking, before(node, "%", masking->width)) ||
                                    counts_words(masking, beside(node, "&", masking->width - 1));
}

static int64_t width_of(struct number_type type)
{
    for (enum optim_dtype dtype = 0; type.dtypes >> dtype; dtype++)
        if (type.dtypes == DTYPE_BIT(dtype) && !dtype_is_float(dtype) && dtype != OPTIM_BOOL &&
            dtype_size(dtype) <= sizeof(int32_t))
            return (int64_t)dtype_size(dtype) * CHAR_BIT;
    return 0;
}

/* Is it the word that has the element's bit? The first one names the mask. */
static bool read_word(struct masking *masking, const struct syntax *node)
{
    const struct syntax *word = syntax_uncast(node);
    struct element_access access;

    if (syntax_is(word, SYNTAX_NAME, NULL) && word->symbol &&
        syntax_contains(masking->loop, word->symbol->declaration))
        word = syntax_uncast(word->symbol->declaration->right);
    if (!word || !element_access_of(word, &access) || access.is_global || access.is_write ||
        (masking->mask && !syntax_equal(masking->mask, access.tensor)))
        return false;
    struct number_type type = element_type(access.tensor, masking->loop);
    const struct syntax *index = index_behind(access.index, masking->loop);
    int64_t width = masking->width = width_of(type);

    masking->mask = access.tensor;
    node = value_behind(index_behind(node, masking->loop), masking->loop, type);
    if (!width || index_behind(node, masking->loop) != word)
        return false;
    return masking->bits.loop
               ? counts_words(masking, index) && is_number(masking->bits.limit, width)
               : counts_words(masking, before(index, "/", width)) ||
                     counts_words(masking, before(index, ">>", g_bit_nth_lsf(width, -1)));
}

/* Does the test hold just when the element's bit is `is_set`? */
static bool tests_bit(struct masking *masking, const struct syntax *test, bool is_set)
{
    test = index_behind(test, masking->loop);
    if (syntax_is(test, SYNTAX_UNARY, "!"))
        return tests_bit(masking, test->left, !is_set);
    if (before(test, "==", 0) || before(test, "!=", 0))
        return tests_bit(masking, test->left, is_set == (test->name[0] == '!'));
    if (beside(before(test, "==", 1), "&", 1))
        test = test->left;
    if (!is_set || !syntax_is(test, SYNTAX_BINARY, "&"))
        return false;
    const struct syntax *shift = index_behind(beside(test, "&", 1), masking->loop);

    if (syntax_is(shift, SYNTAX_BINARY, ">>"))
        return read_word(masking, shift->left) && is_bit_index(masking, shift->right);
    return syntax_is(test->right, SYNTAX_BINARY, "<<") && is_number(test->right->left, 1) &&
           read_word(masking, test->left) && is_bit_index(masking, test->right->right);
}

static bool is_plain_if(const struct syntax *statement)
{
    return statement->kind == SYNTAX_IF && !statement->init && !statement->otherwise;
}

/* "if (!bit) to(i) = fill;", or "to(i) = bit ? kept(i) : fill;". */
static bool read_choice(struct masking *masking, const struct syntax *statement)
{
    struct syntax_list branch =
        statements_of(is_plain_if(statement) ? &statement->body : &statement);
    struct element_access store;
    struct element_access load;

    if (branch.count != 1 || !is_local_store(branch.items[0], &store))
        return false;
    const struct syntax *value = stored_value(&store);

    masking->to = masking->kept = store.tensor;
    masking->fill = value;
    if (is_plain_if(statement))
        return tests_bit(masking, statement->condition, false) &&
               is_element_index(masking, store.index);
    if (value->kind != SYNTAX_CONDITIONAL)
        return false;
    bool is_first = element_access_of(value->left, &load);
    struct number_type type = element_type(store.tensor, statement);

    if (!is_first && !element_access_of(value->right, &load))
        return false;
    masking->kept = load.tensor;
    masking->fill = is_first ? value->right : value->left;
    return !load.is_global && is_same_type(element_type(load.tensor, statement), type) &&
           is_same_type(number_type_of(statement->file->model, syntax_type(masking->fill)), type) &&
           tests_bit(masking, value->condition, is_first) &&
           is_element_index(masking, store.index) && is_element_index(masking, load.index);
}

/* "if (word == -1) continue;", where nothing would be stored. */
static bool skips_full_word(struct masking *masking, const struct syntax *statement)
{
    const struct syntax *test = statement->condition;
    int64_t ones = (INT64_C(1) << masking->width) - 1;

    return lone_jump(statement->body, "continue") && masking->kept == masking->to &&
           (before(test, "==", -1) || before(test, "==", ones)) &&
           test->right->kind != SYNTAX_CAST && read_word(masking, test->left);
}

/* Would a part of what the loop's limit was worked out from still give the same? */
static bool is_still_the_same(const struct masking *masking, const struct syntax *part)
{
    if (syntax_contains(masking->words.limit, part))
        return true;
    EACH_NODE (node, part)
        EACH (const struct definition, definition, node->symbol ? node->symbol->definitions : NULL)
            if (definition->kind != DEFINITION_INITIAL && definition->kind != DEFINITION_ARGUMENT)
                return false;
    return function_of(part) == function_of(masking->loop) && is_fixed_in(part, masking->loop);
}

/* "if (i >= length) break;", where the words are just enough for that length. */
static bool ends_at_length(struct masking *masking, const struct syntax *statement)
{
    const struct syntax *test = statement->condition;
    const struct syntax *sum = before(flow_origin(masking->words.limit), "/", masking->width);

    if (masking->length || !syntax_is(test, SYNTAX_BINARY, ">=") ||
        !is_element_index(masking, test->left) || !is_still_the_same(masking, sum) ||
        !(lone_jump(statement->body, "break") || lone_jump(statement->body, "continue")))
        return false;
    masking->length = test->right;
    return syntax_equal(beside(sum, "+", masking->width - 1), test->right) ||
           syntax_equal(beside(before(sum, "-", 1), "+", masking->width), test->right);
}

static const struct syntax *last_statement(const struct syntax *loop)
{
    struct syntax_list body = statements_of(&loop->body);

    return body.count ? body.items[body.count - 1] : loop->body;
}

/* All statements of the body but the last. */
static bool read_preamble(struct masking *masking, const struct syntax *loop)
{
    struct syntax_list body = statements_of(&loop->body);

    for (size_t i = 0; i + 1 < body.count; i++) {
        const struct syntax *statement = body.items[i];

        if (!only_names_values(statement) &&
            !(is_plain_if(statement) &&
              (loop == masking->bits.loop ? ends_at_length(masking, statement)
                                          : skips_full_word(masking, statement))))
            return false;
    }
    return true;
}

static bool read_masking(struct masking *masking, const struct memories *memories)
{
    const struct syntax *loop = masking->loop;
    const struct syntax *last = last_statement(loop);

    if (last->kind != SYNTAX_FOR)
        masking->length = masking->words.limit;
    else if (counts_from_zero(last, loop, &masking->bits))
        last = last_statement(last);
    else
        return false;
    if (!read_choice(masking, last) || !read_preamble(masking, loop) ||
        (masking->bits.loop && !read_preamble(masking, masking->bits.loop)))
        return false;
    const struct syntax *tensors[] = {masking->to, masking->mask, masking->kept};

    for (size_t i = 0; i < G_N_ELEMENTS(tensors); i++)
        if (!is_fixed_in(tensors[i], loop) || !starts_on_block(tensors[i]) ||
            (tensors[i] != masking->to && !(i > 1 && syntax_equal(tensors[i], masking->to)) &&
             memory_of(memories, tensors[i]) & memory_of(memories, masking->to)))
            return false;
    return is_harmless_in(masking->fill, loop) &&
           fits_vector_lanes(element_type(masking->to, loop));
}

/* Select overwrites the top of UB. Yields the member that says whether the buffers stay below. */
static const char *reserve_test(struct replacer *replacer, const struct tile_room *room)
{
    const char *name = g_hash_table_lookup(replacer->reserves, room->owner);
    const struct symbol *like = last_member(room->owner);
    struct patch *patch = replacer->patch;

    if (name)
        return name;
    name = edit_fresh_name(patch_edits(patch), style_member(like, "can select"));
    patch_insert_after(patch, like->declaration->parent, internf("bool %s = false;", name));
    patch_insert_after(
        patch, room->after,
        internf("%s\n%s%s = %s <= %" PRId64 " * 1024;",
                style_comment(room->after->file, "Select needs the last 8 KB of UB."),
                style_member_access(like), name, room->other_bytes, room->free_bytes / 1024));
    patch_quote(patch, function_of(room->after)->body);
    name = internf("%s%s", style_member_access(like), name);
    g_hash_table_insert(replacer->reserves, (void *)room->owner, (void *)name);
    return name;
}

static const char *view_as(struct patch *patch, const struct syntax *tensor, const char *type)
{
    const char *text = patch_quote(patch, tensor);
    bool is_dependent = syntax_type(syntax_type(tensor).element).kind == TYPE_PARAMETER;

    return type ? internf("%s.%sReinterpretCast<%s>()", text, is_dependent ? "template " : "", type)
                : text;
}

static const char *select_text(struct replacer *replacer, const struct masking *masking)
{
    struct patch *patch = replacer->patch;
    const struct source_file *file = masking->loop->file;
    const char *library = style_library(file);
    struct number_type type = element_type(masking->to, masking->loop);
    const char *fill = quote_as(patch, masking->fill, type);
    const char *lane = NULL;
    const char *head = "";
    g_autoptr(GPtrArray) tensors = g_ptr_array_new();

    if (type.dtypes & ~(DTYPE_BIT(OPTIM_FLOAT16) | DTYPE_BIT(OPTIM_FLOAT32))) {
        const char *held = edit_fresh_name(patch_edits(patch), style_variable(file, "fill value"));

        lane = edit_fresh_name(patch_edits(patch), "Lane");
        head =
            internf("%s\nusing %s = typename %sStd::conditional<sizeof(%s) == sizeof(half), half, "
                    "float>::type;\n%s %s = %s;\n",
                    style_comment(file, "Select only moves bits, but takes just half and float."),
                    lane, library, type.name, type.name, held, fill);
        fill = internf("*reinterpret_cast<%s *>(&%s)", lane, held);
    }
    g_ptr_array_add(tensors, (void *)masking->to);
    g_ptr_array_add(tensors, (void *)masking->mask);
    g_ptr_array_add(tensors, (void *)masking->kept);
    const char *call =
        internf("%sSelect(%s, %s, %s, %s, %sSELMODE::VSEL_TENSOR_SCALAR_MODE, %s);", library,
                view_as(patch, masking->to, lane), view_as(patch, masking->mask, "uint8_t"),
                view_as(patch, masking->kept, lane), fill, library,
                masking->length ? quote_bare(patch, masking->length)
                                : internf("%s * %" PRId64, patch_quote(patch, masking->words.limit),
                                          masking->width));

    return internf("%s%s", head, ordered_calls(replacer, masking->loop, tensors, call));
}

/* Is it all of the "else" of a branch that calls Select, as an earlier round leaves it? */
static bool stands_in_for_select(const struct syntax *loop)
{
    const struct syntax *branch = loop->parent->parent;
    g_autoptr(GPtrArray) calls = syntax_calls(branch->body, "Select", false);

    return branch->otherwise == loop->parent && loop->parent->children.count == 1 && calls->len;
}

bool replace_bit_tests(struct replacer *replacer, const struct counting *counting)
{
    const struct syntax *loop = counting->loop;
    const struct symbol *owner = function_of(loop)->symbol->owner;
    struct masking masking = {loop, .words = *counting};
    struct tile_room room;

    if (!read_masking(&masking, &replacer->memories) || stands_in_for_select(loop) || !owner ||
        owner->kind != SYMBOL_CLASS || !last_member(owner) ||
        !tile_room_of(&room, owner, replacer->subject->source, replacer->subject->chip) ||
        room.is_closed || !tile_room_serves(&room, loop) || room.free_bytes < 0)
        return false;
    const char *brace = brace_of(loop);
    const char *test = internf(
        "%s > 0", patch_quote(replacer->patch, masking.length ? masking.length : counting->limit));
    const char *calls = indented(select_text(replacer, &masking));

    if (!room.other_bytes) {
        patch_replace(replacer->patch, loop, internf("if (%s)%s\n%s\n}", test, brace, calls));
        return true;
    }
    patch_quote(replacer->patch, loop);
    patch_replace(replacer->patch, loop,
                  internf("if (%s && %s)%s\n%s\n}%selse%s\n%s\n}", reserve_test(replacer, &room),
                          test, brace, calls, brace[0] == ' ' ? " " : "\n", brace,
                          indented(piece_old_text(&(struct piece){.loop = loop}))));
    return true;
}
