/* Writes the loop a second time, with as many rows in a turn as a call has repeats. Each repeat
 * does just what one of the old calls did. */
#include "rewrites/strided/repeats.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"
#include "rewrites/strided/moved.h"
#include "rewrites/strided/vector_rows.h"
#include "rewrites/support/algebra.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <math.h>

enum { REPEAT_BYTES = 256, MOST_REPEATS = UINT8_MAX, MOST_STRIDE = UINT8_MAX };

static const char mask_calls[] =
    "ResetMask SetMaskCount SetMaskNorm SetVectorMask set_mask_count set_mask_norm set_vector_mask";

static void loops_free(void *loops)
{
    EACH (struct vector_rows, rows, (GArray *)loops)
        g_array_unref(rows->calls);
    g_array_unref(loops);
}

static struct phrase bytes_of_row(const struct row_call *call, struct phrase elements)
{
    return phrase_combine(
        elements, '*',
        phrase_named(internf("sizeof(%s)", syntax_text(call->element)), NAN,
                     (double)MAX(element_size(syntax_type(call->operands[0].base)).most,
                                 (int64_t)sizeof(float))));
}

static void need_bytes(GArray **tests, const struct row_call *call, struct phrase elements,
                       int most)
{
    struct phrase bytes = bytes_of_row(call, elements);

    if (!(elements.value >= 0 && bytes.most <= most))
        strings_add_once(tests, internf("%s <= %d", bytes.text, most));
}

/* A pitch is whole blocks wherever there is a second row, since operands start on a block. */
static const char *limits_of(const struct vector_rows *rows)
{
    g_autoptr(GArray) tests = NULL;

    EACH (const struct row_call, call, rows->calls) {
        struct phrase pitch = call->operands[0].offset.pitch;
        const char *count = phrase_operand(call->count, BINDS_AS_SUM);

        if (!(call->count.value > 0))
            strings_add_once(&tests, internf("%s > 0", count));
        need_bytes(&tests, call, call->count, REPEAT_BYTES);
        if (!phrase_is_at_most(call->count, pitch))
            strings_add_once(&tests,
                             internf("%s <= %s", count, phrase_operand(pitch, BINDS_AS_SUM)));
        for (size_t i = 0; i < call->operand_count; i++)
            if (call->operands[i].offset.pitch.text != call->count.text)
                need_bytes(&tests, call, call->operands[i].offset.pitch,
                           MOST_STRIDE * CHIP_BLOCK_BYTES);
    }
    return tests ? strings_join(tests, " && ") : NULL;
}

/* The names of the new locals, which all loops share. */
struct locals {
    const char *repeats;
    GArray *strides; /* strings */
};

/* `values` are those of the loop's strides so far. */
static const char *stride_name(struct patch *patch, struct locals *locals, GArray **values,
                               const struct row_call *call, struct phrase pitch)
{
    const char *value =
        phrase_combine(bytes_of_row(call, pitch), '/', phrase_number(CHIP_BLOCK_BYTES)).text;
    guint index = 0;

    if (phrase_is(pitch, "0"))
        return "0";
    strings_add_once(values, value);
    while (*AT(*values, const char *, index) != value)
        index++;
    if (index == LENGTH(locals->strides))
        strings_add(
            &locals->strides,
            edit_fresh_name(patch_edits(patch), style_local(call->vector.call, "row stride")));
    return *AT(locals->strides, const char *, index);
}

/* What takes the place of a call's count. */
static const char *repeat_arguments(struct patch *patch, struct locals *locals, GArray **values,
                                    const struct row_call *call)
{
    const char *blocks = "", *strides = "";

    for (size_t i = 0; i < call->operand_count; i++) {
        blocks = internf("%s1, ", blocks);
        strides = internf("%s%s%s", strides, i ? ", " : "",
                          stride_name(patch, locals, values, call, call->operands[i].offset.pitch));
    }
    bool is_fill = call->operand_count == 1;

    return internf("%s, %s, %s%s%s%s", syntax_text(call->vector.count), locals->repeats,
                   is_fill ? "" : "{", blocks, strides, is_fill ? "" : "}");
}

static const char *batched_loop(struct patch *patch, const struct vector_rows *rows,
                                struct locals *locals)
{
    const struct syntax *loop = rows->reader.loop;
    const char *counter = rows->reader.counted.counter->name, *body = "";
    const char *left = internf(
        "%s - %s", phrase_operand(phrase_of(rows->reader.counted.limit), BINDS_AS_SUM), counter);
    const struct row_call *call = AT(rows->calls, struct row_call, 0);
    g_autoptr(GArray) values = NULL;

    for (size_t i = 0; i < loop->body->children.count; i++) {
        const struct syntax *statement = loop->body->children.items[i];
        g_autoptr(GArray) swaps = NULL;

        if (call != array_end(rows->calls) && call->vector.call == statement->left) {
            struct swap swap = {call->vector.count, repeat_arguments(patch, locals, &values, call)};

            APPEND(&swaps, &swap);
            call++;
        }
        body = internf("%s%s", body,
                       moved_inwards(moved_text(patch, statement, swaps),
                                     file_indent_at(loop->file, statement->start)));
    }
    for (guint i = LENGTH(values); i-- > 0;)
        body = internf("\tuint8_t %s = %s;\n%s", *AT(locals->strides, const char *, i),
                       *AT(values, const char *, i), body);
    return internf("%s\nfor (%s %s; %s += %d) {\n\tuint8_t %s = %s < %d ? %s : %d;\n%s}",
                   style_comment(loop->file, "Each short row is one repeat of a call."),
                   syntax_text(loop->init), syntax_text(loop->condition), counter, MOST_REPEATS,
                   locals->repeats, left, MOST_REPEATS, left, MOST_REPEATS, body);
}

static void write_loop(struct patch *patch, const struct vector_rows *rows, struct locals *locals)
{
    const struct syntax *loop = rows->reader.loop;
    const char *limits = limits_of(rows), *text = batched_loop(patch, rows, locals);
    const char *pragma = moved_pragma(patch, loop);
    const char *old = internf("%s%s", pragma, moved_text(patch, loop, NULL));

    if (limits)
        text = internf("if (%s) {\n%s} else {\n%s}", limits, moved_inwards(text, ""),
                       moved_inwards(old, file_indent_at(loop->file, loop->start)));
    patch_replace(patch, loop, text);
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const GArray *loops = idea->data;
    const struct syntax *first = AT(loops, struct vector_rows, 0)->reader.loop;
    g_autoptr(Patch) patch = patch_new(first->file->model);
    g_autoptr(GArray) places = NULL;
    struct locals locals = {
        .repeats = edit_fresh_name(patch_edits(patch), style_local(first, "row repeats"))};

    (void)values;
    EACH (const struct vector_rows, rows, loops) {
        g_autofree char *file = g_path_get_basename(rows->reader.loop->file->path);

        write_loop(patch, rows, &locals);
        strings_add(&places, internf("%s:%d", file, rows->reader.loop->line));
    }
    g_clear_pointer(&locals.strides, g_array_unref);

    struct blank where = WITH("places", "%s", strings_join(places, ", "));

    *plan =
        (struct plan){text_lookup("rewrite.repeats.title"), SAY("rewrite.repeats.read", where),
                      SAY("rewrite.repeats.change", where), text_lookup("rewrite.repeats.risk")};
    return patch_finish(patch, changes);
}

static bool has_had_short_rows(const struct subject *subject, const struct syntax *call)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct site_stats *site = site_of_call(&subject->evidence[i], call);

        if (site && site->calls && site->bytes <= site->calls * REPEAT_BYTES)
            return true;
    }
    return !subject->evidence_count;
}

/* Each loop must pay for its own second copy. */
static bool could_gain(const struct subject *subject, const struct vector_rows *rows)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new();

    EACH (const struct row_call, call, rows->calls) {
        int64_t size = element_size(syntax_type(call->operands[0].base)).least;

        if (call->count.value * (double)size > REPEAT_BYTES ||
            call->count.value > call->operands[0].offset.pitch.most ||
            !has_had_short_rows(subject, call->vector.call))
            return false;
        g_ptr_array_add(calls, (void *)call->vector.call);
    }
    return loop_may_repeat(rows->reader.loop) && share_could_pass(calls_time_share(subject, calls));
}

/* Is it the loop for the rows that another branch cannot take as repeats? */
static bool is_fallback(const struct vector_rows *rows)
{
    const struct syntax *branch = rows->reader.loop->parent, *test = branch->parent;
    const struct syntax *call = AT(rows->calls, struct row_call, 0)->vector.call;
    struct vector_call vector;

    if (test->kind != SYNTAX_IF)
        return false;
    EACH_NODE (node, branch == test->body ? test->otherwise : test->body)
        if (is_api_call(node, call->name) && vector_call_of(node, &vector) && vector.repeats)
            return true;
    return false;
}

/* A call with a count leaves the mask full, and one with repeats does not. That matters to those
 * that set none: "Add<T, false>", and the compiler's own, like "vadd". */
static bool may_inherit_mask(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, NULL);

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        struct vector_call vector;

        if (call->symbol || call->receiver || !call->name)
            continue;
        if (call->name[0] == 'v' || is_api_call(call, mask_calls))
            return true;
        for (size_t j = 0; j < call->arguments.count; j++)
            if (syntax_is(call->arguments.items[j], SYNTAX_NAME, "MASK_PLACEHOLDER"))
                return true;
        for (size_t j = 1; j < call->template_arguments.count; j++)
            if (constant_of(call->template_arguments.items[j]) == 0 &&
                vector_call_of(call, &vector) && vector.repeats)
                return true;
    }
    return false;
}

void repeats_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    struct syntax_list nodes = source_nodes(subject->source, SYNTAX_FOR);
    GArray *loops = NULL;

    (void)review;
    if (may_inherit_mask(subject->source))
        return;
    for (size_t i = 0; i < nodes.count; i++) {
        struct vector_rows rows = {0};

        if (syntax_is_kernel(nodes.items[i]) && vector_rows_find(&rows, nodes.items[i]) &&
            !is_fallback(&rows) && could_gain(subject, &rows))
            APPEND(&loops, &rows);
        else
            g_clear_pointer(&rows.calls, g_array_unref);
    }
    if (loops)
        idea_offer(ideas, &(struct idea){"row-repeats", "2.6", .render = render, .data = loops,
                                         .free_data = loops_free});
}
