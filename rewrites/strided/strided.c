/* Writes the one copy, with a test for each of its limits that the source does not show to hold.
 * DataCopyPad has the widest fields, and takes any pitch in GM. */
#include "rewrites/strided/strided.h"

#include "checkers/facts/loops.h"
#include "checkers/facts/workload.h"
#include "rewrites/strided/moved.h"
#include "rewrites/strided/rows.h"
#include "rewrites/support/algebra.h"
#include "rewrites/support/chips.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/patch.h"
#include "rewrites/support/style.h"

#include <math.h>
#include <string.h>

struct merger {
    const struct subject *subject;
    GArray *loops; /* struct rows */
    double share;
};

/* The fields of the copy, and what they need. */
struct bursts {
    struct phrase count, bytes, global_gap, local_gap;
    const char *runs;   /* the test for a loop that makes a turn; NULL if it always does */
    const char *limits; /* the tests for a loop that one copy can make; NULL if it always can */
    bool is_impossible;
};

static void merger_free(void *data)
{
    struct merger *merger = data;

    g_array_unref(merger->loops);
    g_free(merger);
}

static void add_test(struct bursts *bursts, const char *test)
{
    if (!bursts->limits)
        bursts->limits = test;
    else if (!strstr(internf("&& %s &&", bursts->limits), internf("&& %s &&", test)))
        bursts->limits = internf("%s && %s", bursts->limits, test);
}

static void need_at_most(struct bursts *bursts, struct phrase a, struct phrase b)
{
    bursts->is_impossible |= a.value > b.most;
    if (!phrase_is_at_most(a, b))
        add_test(bursts, internf("%s <= %s", phrase_operand(a, BINDS_AS_SUM),
                                 phrase_operand(b, BINDS_AS_SUM)));
}

static struct phrase size_of(const struct rows *rows)
{
    struct type type = syntax_type(rows->copy.global);
    struct size_range range = element_size(type);
    bool is_known = type_dtypes(type);
    struct phrase size =
        phrase_named(internf("sizeof(%s)", rows->element),
                     is_known && range.least == range.most ? (double)range.most : NAN,
                     is_known ? (double)range.most : (double)sizeof(int64_t));

    size.is_wide = true;
    return size;
}

/* DataCopy leaves out a last part of a block, which DataCopyPad would move. */
static void need_whole_blocks(struct bursts *bursts, const struct rows *rows)
{
    if (!rows->copy.count ||
        flow_bytes_are_multiple(rows->copy.count, syntax_type(rows->copy.global), CHIP_BLOCK_BYTES))
        return;
    bursts->is_impossible |= fmod(bursts->bytes.value, CHIP_BLOCK_BYTES) > 0;
    add_test(bursts, internf("%s %% %d == 0", phrase_operand(bursts->bytes, BINDS_AS_PRODUCT),
                             CHIP_BLOCK_BYTES));
}

/* Strides are gaps: in bytes in GM, and in UB in blocks from the end of the row's last block. */
static struct bursts bursts_of(const struct rows *rows, const struct chip *chip)
{
    struct phrase size = size_of(rows);
    struct phrase to_length = rows->counts_bytes ? size : phrase_number(1);
    struct phrase to_bytes = rows->counts_bytes ? phrase_number(1) : size;
    struct phrase global = phrase_combine(rows->global.pitch, '*', to_length);
    struct phrase local = phrase_combine(rows->local.pitch, '*', to_length);
    struct phrase taken =
        phrase_combine(rows->length, '+', phrase_combine(rows->padded, '*', to_length));
    struct bursts bursts = {
        .count = phrase_combine(rows->limit, '-', rows->first),
        .bytes = phrase_combine(rows->length, '*', to_bytes),
        .global_gap = phrase_combine(phrase_combine(global, '-', rows->length), '*', to_bytes),
        .local_gap =
            phrase_combine(phrase_combine(phrase_combine(local, '-', taken), '*', to_bytes), '/',
                           phrase_number(CHIP_BLOCK_BYTES)),
    };

    if (!(rows->first.most < rows->limit.value))
        bursts.runs = internf("%s > %s", phrase_operand(rows->limit, BINDS_AS_SUM),
                              phrase_operand(rows->first, BINDS_AS_SUM));
    /* No more rows than fit UB. */
    if (!(rows->local.pitch.value * size.value * MOST_BURSTS >= (double)chip->ub_bytes))
        need_at_most(&bursts, bursts.count, phrase_number(MOST_BURSTS));
    need_whole_blocks(&bursts, rows);
    need_at_most(&bursts, taken, local);
    need_at_most(&bursts, rows->length, global);
    if (!(bursts.global_gap.most <= UINT32_MAX))
        add_test(&bursts, internf("%s <= UINT32_MAX / %s",
                                  phrase_operand(rows->global.pitch, BINDS_AS_SUM), size.text));
    return bursts;
}

/* The names of the two structs of parameters. */
struct names {
    const char *copy, *padding;
};

static struct names new_names(struct patch *patch, const struct source_file *file)
{
    return (struct names){edit_fresh_name(patch_edits(patch), style_variable(file, "row params")),
                          edit_fresh_name(patch_edits(patch), style_variable(file, "no padding"))};
}

static const char *copy_text(const struct rows *rows, const struct bursts *bursts,
                             struct names names)
{
    const char *library = rows->copy.call->qualifier ? "AscendC::" : "";
    bool is_load = rows->copy.is_load;
    const char *const fields[][2] = {
        {"blockCount", bursts->count.text},
        {"blockLen", bursts->bytes.text},
        {"srcStride", (is_load ? bursts->global_gap : bursts->local_gap).text},
        {"dstStride", (is_load ? bursts->local_gap : bursts->global_gap).text},
    };
    const char *lines = internf("%sDataCopyExtParams %s;\n", library, names.copy);

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        lines = internf("%s%s.%s = %s;\n", lines, names.copy, fields[i][0], fields[i][1]);
    if (!is_load)
        return internf("%s%sDataCopyPad(%s, %s, %s);", lines, library, rows->global.first,
                       rows->local.first, names.copy);
    if (rows->padding_declaration)
        lines = internf("%s%s\n", lines, rows->padding_declaration);
    else if (!rows->padding)
        lines = internf("%s%sDataCopyPadExtParams<%s> %s{false, 0, 0, 0};\n", lines, library,
                        rows->element, names.padding);
    return internf("%s%sDataCopyPad(%s, %s, %s, %s);", lines, library, rows->local.first,
                   rows->global.first, names.copy, rows->padding ? rows->padding : names.padding);
}

static void write_loop(struct patch *patch, const struct rows *rows, const struct bursts *bursts,
                       struct names names)
{
    const struct syntax *loop = rows->loop;
    const char *indent = file_indent_at(loop->file, loop->start);
    const char *old = internf("%s%s", moved_pragma(patch, loop), syntax_text(loop));
    const char *text = copy_text(rows, bursts, names);

    if (bursts->limits)
        text = internf("if (%s%s%s) {\n%s} else {\n%s}", bursts->runs ? bursts->runs : "",
                       bursts->runs ? " && " : "", bursts->limits, moved_inwards(text, indent),
                       moved_inwards(old, indent));
    else if (bursts->runs || rows->padding_declaration)
        text = internf("%s{\n%s}", bursts->runs ? internf("if (%s) ", bursts->runs) : "",
                       moved_inwards(text, indent));
    EACH_NODE (node, loop)
        if (node->symbol && strstr(text, node->symbol->name))
            patch_keep(patch, node->symbol);
    patch_replace(patch, loop, text);
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct merger *merger = idea->data;
    g_autoptr(Patch) patch = patch_new(merger->subject->source);
    g_autoptr(GArray) places = NULL;
    struct names names = {0};
    const struct syntax *named_in = NULL; /* the function whose own scope has those names */
    bool keeps_loop = false;

    (void)values;
    EACH (const struct rows, rows, merger->loops) {
        struct bursts bursts = bursts_of(rows, merger->subject->chip);
        g_autofree char *file = g_path_get_basename(rows->loop->file->path);

        if (!names.copy || named_in == function_of(rows->loop))
            names = new_names(patch, rows->loop->file);
        if (!bursts.limits && !bursts.runs)
            named_in = function_of(rows->loop);
        write_loop(patch, rows, &bursts, names);
        strings_add(&places, internf("%s:%d", file, rows->loop->line));
        keeps_loop |= bursts.limits != NULL;
    }
    struct blank where = WITH("places", "%s", strings_join(places, ", "));

    *plan = (struct plan){
        .title = text_lookup("rewrite.strided.title"),
        .hypothesis =
            SAY(isnan(merger->share) ? "rewrite.strided.read" : "rewrite.strided.observed", where,
                WITH("share", "%.0f", 100 * merger->share)),
        .change =
            SAY(keeps_loop ? "rewrite.strided.change_tested" : "rewrite.strided.change", where),
        .risk = text_lookup("rewrite.strided.risk"),
    };
    return patch_finish(patch, changes);
}

void strided_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(GArray) copies = gm_copies(subject);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    g_autoptr(GArray) loops = NULL;

    (void)review;
    bool may_pad = chips_have_padded_copy(subject->source);

    EACH (const struct gm_copy, copy, copies) {
        struct rows rows;

        if (!may_pad && !is_api_call(copy->call, "DataCopyPad"))
            continue;
        if (!call_has_run(subject, copy->call) || !rows_find(&rows, copy) ||
            is_fallback_copy(copy->call) || !loop_may_repeat(rows.loop) ||
            bursts_of(&rows, subject->chip).is_impossible)
            continue;
        APPEND(&loops, &rows);
        g_ptr_array_add(calls, (void *)copy->call);
    }
    struct merger merger = {subject, .share = calls_time_share(subject, calls)};

    if (!loops || !share_could_pass(merger.share))
        return;
    merger.loops = g_steal_pointer(&loops);
    idea_offer(ideas,
               &(struct idea){"strided-copy", "2.3", .render = render,
                              .data = g_memdup2(&merger, sizeof merger), .free_data = merger_free});
}
