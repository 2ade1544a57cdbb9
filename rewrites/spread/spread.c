/* Offers to share a loop among cores. A kernel that ignores its core index gets the platform's
 * cores; one that splits its work already has each of its blocks cut into parts. */
#include "rewrites/spread/spread.h"

#include "checkers/facts/core_split.h"
#include "checkers/facts/cube.h"
#include "rewrites/spread/parts.h"
#include "rewrites/spread/sections.h"
#include "rewrites/spread/single.h"
#include "rewrites/spread/staging.h"
#include "rewrites/spread/tasks.h"
#include "rewrites/spread/unsplit.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <math.h>

enum { MAX_CHOICES = 4, STAGED = 100 };

static const double BLOCK_START_US = 0.04;
/* Less than this on a core is not worth the start of the others. */
static const double LEAST_CORE_US = 3.0;
/* What parts must promise, and what more blocks than cores must add to that. */
static const double LEAST_GAIN = 1.05;

struct spread {
    const struct subject *subject;
    const struct evidence *slowest; /* NULL in a static review */
    struct core_count count;
    struct outline *outline;
    struct sections sections;
    bool has_parts; /* see parts.h */
};

static void spread_free(void *data)
{
    struct spread *spread = data;

    sections_clear(&spread->sections);
    outline_free(spread->outline);
    g_free(spread);
}
typedef struct spread Spread;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spread, spread_free)

static struct plan make_plan(const struct spread *spread, const struct nest *nest, bool is_staged,
                             enum cut cut)
{
    const struct evidence *slowest = spread->slowest;
    struct location at = syntax_location(nest->levels[0].visit->loop);
    struct blank place = WITH("at", "%s:%d", at.file, at.line);
    struct blank cores = WITH("cores", "%d", spread->subject->chip->vector_cores);
    g_autoptr(GArray) counters = NULL;

    for (size_t i = 0; i < nest->depth; i++)
        strings_add(&counters, internf("`%s`", nest->levels[i].counted.counter->name));
    struct text change =
        SAY(spread->has_parts ? "rewrite.spread.change_parts" : "rewrite.spread.change",
            WITH("counters", "%s", strings_join(counters, " x ")));

    if (cut == CUT_FOR_WAVES)
        change = SAY("rewrite.spread.change_waves", WITH_TEXT("change", change));
    if (spread->sections.exits->len || nest->exception)
        change = SAY("rewrite.spread.change_rest", WITH_TEXT("change", change));
    if (nest->uses)
        change = SAY(is_staged ? "rewrite.spread.change_staged" : "rewrite.spread.change_lines",
                     WITH_TEXT("change", change));
    return (struct plan){
        .title =
            text_lookup(spread->has_parts ? "rewrite.spread.title_parts" : "rewrite.spread.title"),
        .hypothesis = slowest ? SAY("rewrite.spread.observed", place, cores,
                                    WITH("blocks", "%d", slowest->block_dim),
                                    WITH("core_us", "%.0f", slowest->core_us))
                              : SAY("rewrite.spread.read", place, cores),
        .change = change,
        .risk = text_lookup("rewrite.spread.risk"),
    };
}

static bool find_sharers(struct parts *parts, const struct syntax *user, struct sharers *sharers)
{
    const char *library = style_library(user->file);

    *sharers = (struct sharers){internf("%sGetBlockIdx()", library),
                                internf("%sGetBlockNum()", library), false};
    return !parts || parts_sharers(parts, user, sharers);
}

static bool write_kernel(struct patch *patch, struct parts *parts, const struct sections *sections,
                         const GArray *nests, bool is_staged)
{
    struct share_writer writer = {.patch = patch};
    struct sharers sharers;

    EACH (const struct nest, nest, nests)
        writer.lines.user = earlier(writer.lines.user, nest->levels[0].visit->loop);
    for (guint i = 0; i < sections->exits->len; i++) {
        if (!find_sharers(parts, sections->exits->pdata[i], &sharers))
            return false;
        share_write_exit(patch, sections->exits->pdata[i], sharers, sections->has_tail);
    }
    EACH (const struct nest, nest, nests) {
        const struct syntax *loop = nest->levels[0].visit->loop;

        if (loop->file != writer.lines.user->file || !find_sharers(parts, loop, &sharers))
            return false;
        if (nest->tasks)
            tasks_write(patch, nest, sharers);
        else
            share_write(&writer, nest, sharers, !is_staged);
    }
    return true;
}

/* The first knob's value is the number of a way, from 1, plus STAGED if results go through UB. */
static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct spread *spread = idea->data;
    const struct outline *outline = spread->outline;
    const GArray *nests = spread->sections.ways->pdata[values[0] % STAGED - 1];
    bool is_staged = values[0] > STAGED;
    enum cut cut = spread->has_parts ? (enum cut)values[1] : CUT_FOR_CORES;
    g_autoptr(Patch) patch = patch_new(spread->subject->source);
    struct parts parts = {.patch = patch, .outline = outline, .count = &spread->count};

    *plan = make_plan(spread, array_begin(nests), is_staged, cut);
    if (is_staged && !staging_write(patch, outline, spread->subject->chip))
        return false;
    if (spread->has_parts)
        return parts_write(&parts, cut) &&
               write_kernel(patch, &parts, &spread->sections, nests, is_staged) &&
               patch_finish(patch, changes);
    return write_kernel(patch, NULL, &spread->sections, nests, is_staged) &&
           launch_all_cores(patch, outline, spread->count, nests, spread->sections.has_tail,
                            spread->subject->chip->vector_cores) &&
           patch_finish(patch, changes);
}

static bool takes_long(const struct evidence *evidence, const struct subject *subject)
{
    (void)subject;
    return evidence->core_us >= LEAST_CORE_US;
}

/* The mean gain of the cases from parts, if all of a block's time is in the loop. */
static double gain_of_parts(const struct subject *subject, enum cut cut)
{
    double cores = subject->chip->vector_cores;
    double sum = 0;

    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        double blocks = MAX(evidence->block_dim, 1);
        double parts = (double)parts_count((int64_t)blocks, (int64_t)cores, cut);
        double share = ceil(blocks * parts / cores) / ceil(blocks / cores) / parts;
        double core_us = fmax(evidence->core_us * share, evidence->memory_us);
        double saved_us =
            fmax(evidence->core_us - core_us, 0) - BLOCK_START_US * blocks * (parts - 1);

        sum += log(evidence->time_us / fmax(evidence->time_us - saved_us, evidence->launch_us));
    }
    return exp(sum / (double)subject->evidence_count);
}

static bool is_offered(const GArray *ideas, const char *rule)
{
    EACH (const struct idea, idea, ideas)
        if (g_str_equal(idea->rule, rule))
            return true;
    return false;
}

/* The cuts that are worth a try; 0 stands for none. There is none if a plainly
 * higher count is on offer. */
static void choose_cuts(const struct spread *spread, const GArray *ideas, int64_t cuts[2])
{
    const struct subject *subject = spread->subject;
    const GPtrArray *calls = spread->outline->block_calls;

    if (spread->count.is_fixed && spread->count.value > 1 && is_offered(ideas, "1.1"))
        return;
    /* Blocks that are parts already are not cut again. */
    for (guint i = 0; i < calls->len; i++)
        if (syntax_is(((const struct syntax *)calls->pdata[i])->parent, SYNTAX_BINARY, "%"))
            return;
    if (!subject->evidence_count) {
        if (spread->count.is_fixed ? spread->count.value < subject->chip->vector_cores / 2
                                   : core_bounds_of(subject->source).axis != NULL)
            cuts[0] = CUT_FOR_CORES;
        return;
    }
    double plain = gain_of_parts(subject, CUT_FOR_CORES);

    cuts[0] = plain > LEAST_GAIN ? CUT_FOR_CORES : 0;
    cuts[1] = gain_of_parts(subject, CUT_FOR_WAVES) > LEAST_GAIN * plain ? CUT_FOR_WAVES : 0;
}

/* The wrapper that a msopgen kernel has for its own tests is given its count, and is passed over.
 */
static bool launches_agree(const struct core_count *count, const struct source_model *model)
{
    EACH (const struct launch, launch, source_launches(model))
        if ((count->launch->style != LAUNCH_SET_BLOCK_DIM ||
             launch->style == LAUNCH_SET_BLOCK_DIM) &&
            (function_of(launch->call) != function_of(count->launch->call) ||
             !syntax_equal(launch->block_dim, count->launch->block_dim)))
            return false;
    return true;
}

/* A kernel that has only ever had one block, and needs no other, is read as that block. */
static bool find_outline(struct spread *spread)
{
    const struct source_model *model = spread->subject->source;
    bool is_msopgen = spread->count.launch->style == LAUNCH_SET_BLOCK_DIM;

    if (launches_one_block(model) && (is_msopgen || (launches_agree(&spread->count, model) &&
                                                     is_plain_launch(&spread->count)))) {
        spread->outline = outline_of_one_block(model);
        if (!spread->outline || ignores_its_core(spread->outline))
            return spread->outline;
        g_clear_pointer(&spread->outline, outline_free);
    }
    if (launches_agree(&spread->count, model) && !source_calls(model, "GetBlockDim").count)
        spread->outline = outline_of(model);
    return spread->outline;
}

/* Every access to GM that a run made must be one that the outline has. */
static bool agrees_with_runs(const struct outline *outline, const struct subject *subject)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        EACH (const struct site_stats, site, subject->evidence[i].sites) {
            bool is_store = site->kind == SITE_COPY_OUT ||
                            (site->kind == SITE_SCALAR_GM && name_is_in(site->api, "SetValue"));
            bool is_known = !is_store && site->kind != SITE_COPY_IN;

            EACH (const struct access, access, outline->accesses) {
                const struct syntax *statement = syntax_statement(access->node);

                is_known |= access->storage->is_global && access->is_write == is_store &&
                            statement->file->path == site->at.file &&
                            statement->line <= site->at.line &&
                            site->at.line <= statement->last_line;
            }
            if (!is_known)
                return false;
        }
    }
    return true;
}

/* Keeps the choices that can be written, with results through UB first. */
static void add_choices(struct idea *idea, const struct spread *spread, const int64_t cuts[2])
{
    int64_t choices[MAX_CHOICES];
    size_t count = 0;

    for (int64_t way = 0; way <= (int64_t)spread->sections.ways->len && count < MAX_CHOICES;
         way++) {
        const GArray *nests = spread->sections.ways->pdata[MAX(way - 1, 0)];
        const int64_t values[] = {way ? way : STAGED + 1, cuts[0] ? cuts[0] : cuts[1]};
        GArray *changes = NULL;
        struct plan plan;

        if ((way || staging_may_pay(spread->outline, array_begin(nests))) &&
            render(idea, values, &changes, &plan))
            choices[count++] = values[0];
        file_changes_free(&changes);
    }
    idea_add_knob(idea, "loops to share", choices, count);
    if (spread->has_parts)
        idea_add_knob(idea, "way to cut a block", cuts, 2);
    for (size_t i = 0; i < idea->knob_count; i++)
        idea->knobs[i].reshapes = true;
}

void spread_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    (void)review;
    const struct source_model *model = subject->source;
    g_autoptr(Spread) spread = g_new0(struct spread, 1);

    spread->subject = subject;
    spread->slowest = hopeful_case(subject, takes_long);
    if ((subject->evidence_count && !spread->slowest) || uses_cube(model) ||
        !core_count_find(&spread->count, model) || !find_outline(spread) ||
        !agrees_with_runs(spread->outline, subject) ||
        !sections_find(&spread->sections, spread->outline))
        return;
    bool is_unsplit = ignores_its_core(spread->outline);
    int64_t cuts[2] = {0};

    spread->has_parts =
        !spread->outline->is_one_block &&
        (!is_unsplit || (spread->count.is_fixed && !is_plain_launch(&spread->count)));
    if (spread->has_parts)
        choose_cuts(spread, *ideas, cuts);
    if (spread->has_parts && !cuts[0] && !cuts[1])
        return;
    struct idea idea = {.id = "spread",
                        .rule = is_unsplit ? "1.4" : "1.7",
                        .render = render,
                        .data = spread,
                        .free_data = spread_free};

    add_choices(&idea, g_steal_pointer(&spread), cuts);
    idea_offer(ideas, &idea);
}
