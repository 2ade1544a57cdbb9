/* Bounds the platform's count by the size of the input, before the tiling reads it. To the rest of
 * the host that is a chip with fewer cores.
 *
 * A launch takes "cores * start + work / cores", which is least for the root of "work / start". */
#include "rewrites/cores/least_work.h"

#include "checkers/facts/conditions.h"
#include "rewrites/cores/pitch.h"
#include "rewrites/cores/raise.h"
#include "rewrites/cores/supply.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <inttypes.h>
#include <string.h>

/* Below this, halving a core's time does not pay for starting another. */
static const double LEAST_CORE_US = 0.5;

enum { LEAST_LENGTH = 64 };

struct bound {
    const struct evidence *example; /* NULL in a static review */
    struct core_count count;
    struct algebra algebra;
    struct split split;
    struct count_site site;
    const struct syntax *threshold; /* the test of "if (total <= tile) cores = 1;"; may be NULL */
};

/* The launch costs more than the work, or the work is long and cores are idle. */
static const struct evidence *find_example(const struct subject *subject)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        bool has_too_many = evidence->block_dim > 2 && evidence->core_us < 2 * evidence->launch_us;
        if (has_too_many || (evidence->block_dim == 1 && evidence->core_us > LEAST_CORE_US))
            return evidence;
    }
    return NULL;
}

/* On any count, each core's scalar stores must fill whole lines (G11). */
static bool stores_stay_apart(const struct bound *bound, const struct source_model *model)
{
    g_autoptr(GArray) stores = gm_stores(model);
    g_autofree struct ruler *ruler = g_new0(struct ruler, 1);
    ruler_init(ruler, &bound->count, &bound->split);
    EACH (const struct gm_store, store, stores) {
        struct pitch pitch;
        if (store->is_scalar && (!pitch_of(ruler, &bound->split, store, &pitch) ||
                                 !pitch.is_dense || pitch_group(&pitch) != 1))
            return false;
    }
    return true;
}

static bool is_tested_again(const struct syntax *test)
{
    EACH_NODE (node, test->file->tree) {
        if (node != test && syntax_equal(node, test))
            return true;
    }
    return false;
}

/* "else cores = total / tile;" is only sure to give a core because of the test before it. */
static bool count_relies_on(const struct bound *bound, const struct syntax *test)
{
    g_autoptr(GPtrArray) slice = flow_slice(bound->count.launch->block_dim);
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        struct quotient quotient;
        if (node->order > test->order && syntax_is(node, SYNTAX_BINARY, "/") &&
            idiom_quotient(node, &quotient) && !quotient.rounds_up &&
            (flow_from_call(quotient.divisor, "GetCoreMemSize") ||
             (constant_of(quotient.divisor) > LEAST_LENGTH &&
              syntax_equal(syntax_uncast(quotient.dividend), bound->site.total))))
            return true;
    }
    return false;
}

static const struct syntax *find_threshold(const struct bound *bound)
{
    EACH_NODE (node, function_of(bound->site.place)->body) {
        struct condition condition = {node->condition, true};
        const struct syntax *one = node->kind == SYNTAX_IF ? set_to_one(node->body) : NULL;
        const struct syntax *lesser = NULL;
        const struct syntax *greater = NULL;
        if (one && node->order >= bound->site.place->order &&
            condition_orders(&condition, &lesser, &greater) &&
            syntax_equal(lesser, bound->site.total) &&
            flow_from_symbol(bound->count.launch->block_dim, one->symbol) &&
            flow_from_call(greater, "GetCoreMemSize") && !is_tested_again(node->condition) &&
            !count_relies_on(bound, node->condition))
            return node->condition;
    }
    return NULL;
}

static struct plan make_plan(const struct bound *bound, const char *cores, int64_t length)
{
    const struct evidence *example = bound->example;
    struct text change = SAY("rewrite.least_work.change", WITH("cores", "%s", cores),
                             WITH("length", "%" PRId64, length));
    if (bound->threshold)
        change = SAY("rewrite.least_work.change_threshold", WITH_TEXT("change", change),
                     WITH("test", "%s", syntax_summary(bound->threshold)));
    return (struct plan){
        .title = text_lookup("rewrite.least_work.title"),
        .hypothesis =
            example ? SAY("rewrite.least_work.observed", WITH("used", "%d", example->block_dim),
                          WITH("launch_us", "%.1f", example->launch_us),
                          WITH("core_us", "%.1f", example->core_us))
                    : text_lookup("rewrite.least_work.read"),
        .change = change,
        .risk = text_lookup("rewrite.least_work.risk"),
    };
}

/* The variable that holds the count at the site, which may be a new one. NULL if it is constant. */
static const char *name_count(struct patch *patch, const struct count_site *site)
{
    if (site->cores) {
        patch_keep(patch, site->cores->symbol);
        if (!make_assignable(patch, site->cores->symbol))
            return NULL;
        return site->cores->kind == SYNTAX_VARIABLE ? site->cores->name : syntax_text(site->cores);
    }
    const char *name = edit_fresh_name(patch_edits(patch), style_local(site->place, "aiv num"));
    patch_insert_before(patch, site->place,
                        internf("uint32_t %s = %s;", name, patch_quote(patch, site->query)));
    patch_replace(patch, site->query, name);
    return name;
}

static const char *bound_lines(struct patch *patch, const struct count_site *site,
                               const char *cores, const char *length)
{
    struct edits *edits = patch_edits(patch);
    const char *useful = edit_fresh_name(edits, style_local(site->place, "useful cores"));
    const char *root = internf("const int64_t %s = static_cast<int64_t>(std::sqrt(", useful);
    const char *bound = internf("%s = std::min<int64_t>(%s, %s);", cores, cores, useful);
    if (site->total)
        return internf("%s%s / %s)) + 1;\n%s", root, patch_quote(patch, site->total), length,
                       bound);
    const char *shape = edit_fresh_name(edits, style_local(site->place, "work shape"));
    const char *size = edit_fresh_name(edits, style_local(site->place, "work size"));
    return internf("const gert::StorageShape *%s = %s;\nif (%s != nullptr) {\n"
                   "\tconst int64_t %s = %s->GetStorageShape().GetShapeSize();\n"
                   "\t%s%s / %s)) + 1;\n\t%s\n}",
                   shape, site->shape, shape, size, shape, root, size, length, bound);
}

/* If they are the file's first of their kind, they form one group. */
static void add_includes(struct edits *edits, const struct source_file *file)
{
    bool is_first = !strstr(file->text, "#include <");
    edit_include(edits, file, is_first ? "<algorithm>\n#include <cmath>" : "<algorithm>");
    if (!is_first)
        edit_include(edits, file, "<cmath>");
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct bound *bound = idea->data;
    const struct count_site *site = &bound->site;
    const struct source_file *file = site->place->file;
    g_autoptr(Patch) patch = patch_new(file->model);
    const char *cores = name_count(patch, site);
    if (!cores)
        return false;
    const char *length =
        patch_add_constant(patch, site->place, "core start length", values[0],
                           "Starting one more core takes as long as this many elements do.");
    const char *lines = bound_lines(patch, site, cores, length);
    add_includes(patch_edits(patch), file);
    patch_insert_before(
        patch, site->place,
        internf("%s\n%s",
                style_comment(file, "More cores than this take longer to start than they save."),
                lines));
    if (bound->threshold)
        patch_replace(patch, bound->threshold,
                      internf("%s <= %s", patch_quote(patch, site->total), length));
    *plan = make_plan(bound, cores, values[0]);
    return patch_finish(patch, changes);
}

void least_work_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    static const int64_t lengths[] = {1024, 512, 2048, 256, 4096, 128, LEAST_LENGTH};
    (void)review;
    const struct source_model *model = subject->source;
    g_autofree struct bound *bound = g_new0(struct bound, 1);
    bound->example = find_example(subject);
    if ((subject->evidence_count && !bound->example) || !core_count_find(&bound->count, model) ||
        !bound->count.query || flow_from_call(bound->count.launch->block_dim, "sqrt") ||
        !split_find(&bound->split, &bound->algebra, &bound->count, model) ||
        bound->split.rule.kind != COUNT_ANY || !split_may_grow(&bound->split) ||
        !count_site_find(&bound->site, &bound->count, &bound->split) ||
        count_may_vanish(&bound->count) || !stores_stay_apart(bound, model))
        return;
    bound->threshold = bound->site.total ? find_threshold(bound) : NULL;

    struct idea idea = {.id = "least-work", .rule = "1.6", .render = render, .free_data = g_free};
    idea_add_knob(&idea, "cost of a core's start", lengths, G_N_ELEMENTS(lengths));
    idea.data = g_steal_pointer(&bound);
    idea_offer(ideas, &idea);
}
