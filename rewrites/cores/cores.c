/* Offers to take the core count from the platform. */
#include "rewrites/cores/cores.h"

#include "checkers/facts/addresses.h"
#include "checkers/facts/loops.h"
#include "rewrites/cores/pitch.h"
#include "rewrites/cores/raise.h"
#include "rewrites/cores/shares.h"
#include "rewrites/cores/ties.h"
#include "rewrites/retile/shape.h"
#include "rewrites/spread/independence.h"
#include "rewrites/support/offer.h"
#include "rewrites/support/style.h"

#include <inttypes.h>

/* A core takes about 0.04 us to start, so doubling eight of them needs this much to win back. */
static const double LEAST_CORE_US = 1.0;
/* Traffic that keeps a core busy for several times what it costs to start. */
static const double LEAST_CORE_BYTES = 32 * 1024;

/* What a deal needs for its cores' outputs to stay apart. Lists hold struct pitch. */
struct regrouping {
    int64_t grain;   /* the share is rounded up to a multiple of this, unless it is 0 */
    GArray *pitches; /* else the share grows, or the loop takes runs, until these fill lines */
};

struct raise {
    const struct subject *subject;
    const struct evidence *slowest; /* NULL in a static review */
    struct core_count count;
    struct algebra algebra;
    struct split split;
    struct ruler ruler;
    struct regrouping regroupings[SPLIT_MAX_DEALS];
    GArray *conditions; /* struct pitch: the old count stays unless these fill lines */
};

static void raise_free(void *data)
{
    struct raise *raise = data;
    for (size_t i = 0; i < SPLIT_MAX_DEALS; i++)
        g_clear_pointer(&raise->regroupings[i].pitches, g_array_unref);
    g_clear_pointer(&raise->conditions, g_array_unref);
    g_free(raise);
}
typedef struct raise Raise; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Raise, raise_free)

static bool leaves_cores_idle(const struct evidence *evidence, const struct subject *subject)
{
    return evidence->block_dim < subject->chip->vector_cores &&
           2 * evidence->cores_busy > evidence->block_dim && !(evidence->core_us < LEAST_CORE_US);
}

static bool runs_in_waves(const struct evidence *evidence, const struct subject *subject)
{
    return evidence->block_dim > subject->chip->vector_cores;
}

static bool is_lowered(const struct raise *raise)
{
    return raise->count.value > raise->subject->chip->vector_cores;
}

static struct text hypothesis(const struct raise *raise)
{
    struct blank limit = WITH("limit", "%" PRId64, raise->count.value);
    struct blank cores = WITH("cores", "%d", raise->subject->chip->vector_cores);
    if (is_lowered(raise))
        return SAY("rewrite.cores.waves", limit, cores);
    if (!raise->slowest)
        return SAY("rewrite.cores.read", limit, cores);
    return SAY("rewrite.cores.observed", limit, cores,
               WITH("core_us", "%.0f", raise->slowest->core_us),
               WITH("memory_us", "%.0f", raise->slowest->memory_us));
}

static struct plan make_plan(const struct raise *raise, int64_t least_work)
{
    struct blank limit = WITH("limit", "%" PRId64, raise->count.value);
    struct location at = syntax_location(raise->split.at);
    struct text change = SAY("rewrite.cores.change", limit);
    bool is_regrouped = false;
    for (size_t i = 0; i < raise->split.deal_count; i++)
        is_regrouped |= raise->regroupings[i].grain || raise->regroupings[i].pitches;
    if (least_work > 1)
        change = SAY("rewrite.cores.change_bounded", limit, WITH("least", "%" PRId64, least_work));
    if (raise->split.rule.kind != COUNT_ANY)
        change = SAY(raise->split.rule.kind == COUNT_BUSY ? "rewrite.cores.change_busy"
                                                          : "rewrite.cores.change_even",
                     WITH_TEXT("change", change), limit);
    if (is_regrouped)
        change = SAY("rewrite.cores.change_regrouped", WITH_TEXT("change", change));
    if (raise->conditions)
        change = SAY("rewrite.cores.change_guarded", WITH_TEXT("change", change), limit);
    return (struct plan){
        .title = text_lookup("rewrite.cores.title"),
        .hypothesis = hypothesis(raise),
        .change = change,
        .risk = SAY("rewrite.cores.risk", WITH("at", "%s:%d", at.file, at.line)),
    };
}

static bool write_regrouping(const struct raise *raise, size_t index, struct patch *patch)
{
    const struct deal *deal = &raise->split.deals[index];
    const struct regrouping *regrouping = &raise->regroupings[index];
    g_autoptr(GArray) uses = NULL;
    struct counted_loop loop;
    if (regrouping->grain &&
        !share_round(patch, deal->at, regrouping->grain,
                     raise->split.needs_rounding ? SHARES_FILL_GM_LINES : SHARES_FILL_CACHE_LINES))
        return false;
    if (!regrouping->pitches)
        return true;
    const struct syntax *place = deal->kind == DEAL_TURNS ? deal->at : after_share(deal->at);
    if (!place || !pitches_spell(&raise->ruler, regrouping->pitches, patch, place, &uses))
        return false;
    if (!flow_counted_loop(deal->at, &loop))
        return share_fill_lines(patch, deal->at, uses);
    /* A number of the kernel's own is on its way out. */
    const char *cores = raise->count.twin ? internf("%sGetBlockNum()", style_library(place->file))
                                          : patch_quote(patch, loop.step);
    return loop_take_run(patch, deal->at, cores, uses);
}

static const char *spell_condition(struct patch *patch, const struct syntax *place,
                                   const void *data)
{
    const struct raise *raise = data;
    g_autoptr(GArray) uses = NULL;
    if (!pitches_spell(&raise->ruler, raise->conditions, patch, place, &uses))
        return NULL;
    g_autoptr(GArray) tests = NULL;
    struct line_writer writer = {.user = place};
    EACH (const struct line_use, use, uses) {
        g_autoptr(GArray) one = NULL;
        APPEND(&one, (&(struct line_use){NULL, use->element}));
        writer.uses = one;
        strings_add_once(&tests, lines_are_split(patch, &writer, use->stride));
    }
    return strings_join(tests, " || ");
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct raise *raise = idea->data;
    struct algebra algebra = raise->algebra;
    struct core_demand demand = {&algebra, raise->split.work, values[0], "min core work",
                                 NULL,     raise->split.rule};
    struct exception exception = {raise->conditions ? spell_condition : NULL, raise};
    g_autoptr(Patch) patch = patch_new(raise->subject->source);
    *plan = make_plan(raise, demand.least_work);
    for (size_t i = 0; i < raise->split.deal_count; i++) {
        if (!write_regrouping(raise, i, patch))
            return false;
    }
    return core_count_raise_unless(patch, &raise->count, &demand, exception) &&
           patch_finish(patch, changes);
}

/* Of cores that take turns, neighbours have neighbouring items on any count above one. So only a
 * kernel that had one core, or a race already, needs runs of items instead. */
static bool keep_turns_apart(struct raise *raise, const struct pitch *pitch)
{
    int64_t group = pitch_group(pitch);
    struct counted_loop loop;
    bool can_take_runs = pitch->is_dense && flow_counted_loop(pitch->deal->at, &loop) &&
                         core_count_is(&raise->count, loop.step);
    if (group == 1 || (raise->count.value > 1 && (group == 0 || !can_take_runs)))
        return raise->count.value > 1 || pitch->is_dense;
    APPEND(&raise->regroupings[pitch->deal - raise->split.deals].pitches, pitch);
    return can_take_runs;
}

/* A second division could be meant to give the same share. */
static bool is_only_share(const struct split *split, const struct deal *deal)
{
    for (size_t i = 0; i < split->deal_count; i++) {
        if (&split->deals[i] != deal && split->deals[i].kind != DEAL_TURNS)
            return false;
    }
    return true;
}

static bool keep_shares_apart(struct raise *raise, const struct pitch *pitch)
{
    const struct deal *deal = pitch->deal;
    struct regrouping *regrouping = &raise->regroupings[deal - raise->split.deals];
    struct count_rule *rule = &raise->split.rule;
    int64_t group = pitch_group(pitch);
    if (!pitch->is_dense)
        return false;
    if (group == 1)
        return true;
    if (deal->kind == DEAL_CLAMPED && pitch->follows_share && deal->rounding == 1 &&
        is_only_share(&raise->split, deal) && split_may_grow(&raise->split)) {
        regrouping->grain = MAX(regrouping->grain, group);
        if (!group)
            APPEND(&regrouping->pitches, pitch);
    } else if (!group) {
        APPEND(&raise->conditions, pitch);
    } else {
        int64_t grain = rule->kind == COUNT_EVEN ? rule->grain : MAX(deal->rounding, 1);
        while (grain % group)
            grain *= 2;
        *rule = (struct count_rule){COUNT_EVEN, grain};
        return deal->rounding > 0 && deal->at == raise->split.at;
    }
    return true;
}

static bool keep_stores_apart(struct raise *raise)
{
    g_autoptr(GArray) stores = gm_stores(raise->subject->source);
    ruler_init(&raise->ruler, &raise->count, &raise->split);
    for (size_t i = 0; raise->split.needs_rounding && i < raise->split.deal_count; i++) {
        if (raise->split.deals[i].kind == DEAL_CLAMPED)
            raise->regroupings[i].grain = gm_line_elements(raise->subject->source);
    }
    EACH (const struct gm_store, store, stores) {
        struct pitch pitch;
        if (!store->is_scalar)
            continue;
        if (!pitch_of(&raise->ruler, &raise->split, store, &pitch) ||
            !(pitch.deal->kind == DEAL_TURNS ? keep_turns_apart(raise, &pitch)
                                             : keep_shares_apart(raise, &pitch)))
            return false;
    }
    return true;
}

static bool reads_an_output(const struct outline *outline)
{
    EACH (const struct access, write, outline->accesses) {
        EACH (const struct access, read, write->is_write ? outline->accesses : NULL) {
            if (!read->is_write && read->storage == write->storage && read->storage->is_global)
                return true;
        }
    }
    return false;
}

static bool turns_need_each_other(const struct raise *raise, const struct outline *outline)
{
    for (guint i = 0; i < outline->visits->len; i++) {
        const struct visit *visit = outline->visits->pdata[i];
        for (size_t j = 0; j < raise->split.deal_count; j++) {
            if (raise->split.deals[j].at == visit->loop && !turns_are_independent(outline, visit))
                return true;
        }
    }
    return false;
}

/* DataCopy moves whole blocks, and one core may have mended what it wrote too much. */
static bool keeps_to_its_core(const struct split *split, const struct gm_store *store)
{
    if (store->is_scalar)
        return split->deals[0].kind == DEAL_TURNS;
    bool has_whole_blocks =
        split->needs_rounding || (split->counts_elements && split->rule.kind == COUNT_EVEN);
    return store->tensor && address_follows_core(store->tensor) &&
           !address_comes_from_data(store->tensor) &&
           (has_whole_blocks || is_api_call(store->at, "DataCopyPad"));
}

/* A split that has only ever run on one core may not be one: cores may each hold part of a sum. */
static bool is_proven(const struct raise *raise)
{
    if (raise->count.value > 1)
        return true;
    g_autoptr(GArray) stores = gm_stores(raise->subject->source);
    EACH (const struct gm_store, store, stores) {
        if (!keeps_to_its_core(&raise->split, store))
            return false;
    }
    struct outline *outline = outline_of(raise->subject->source);
    if (!outline)
        return false;
    bool is_apart = !reads_an_output(outline) && !turns_need_each_other(raise, outline);
    outline_free(outline);
    return is_apart;
}

/* Fewer blocks have larger shares, and no old count to fall back on. */
static bool can_be_lowered(const struct raise *raise)
{
    return raise->split.rule.kind != COUNT_EVEN && split_may_grow(&raise->split);
}

/* The rule is kept for the new limit, so that must be what is launched. */
static bool can_keep_rule(struct raise *raise)
{
    return raise->split.rule.kind == COUNT_ANY ||
           core_count_takes_limit(&raise->count, &raise->algebra, raise->split.work);
}

/* A stream that can be tiled anew gets every core for every length, which is better than a rule. */
static bool is_better_retiled(const struct raise *raise)
{
    if (raise->split.rule.kind == COUNT_ANY)
        return false;
    g_autoptr(StreamShape) shape = stream_shape_find(raise->subject->source);
    return shape != NULL;
}

/* A cap comes with the source's own bound on the count, so the first guess adds none. Nor does it
 * for scalar work, of which a few elements are enough for a core. */
static void add_work_knob(struct idea *idea, const struct raise *raise)
{
    int64_t elements = (int64_t)LEAST_CORE_BYTES / 8;
    const int64_t of_elements[] = {raise->count.is_fixed ? 0 : 1, elements, elements * 4};
    const int64_t of_rows[] = {1, 4};
    /* With a least amount of work, a small input has fewer cores and larger shares than it had. */
    bool may_grow = split_may_grow(&raise->split);
    bool is_light =
        may_grow && raise->split.counts_elements && !stores_scalars(raise->subject->source);
    size_t count = is_light ? G_N_ELEMENTS(of_elements) : may_grow ? G_N_ELEMENTS(of_rows) : 1;

    idea_add_knob(idea, "least work for a core", is_light ? of_elements : of_rows, count);
    idea->knobs[0].reshapes = !is_light; /* 1 is not written down */
}

void cores_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    (void)review;
    g_autoptr(Raise) raise = g_new0(struct raise, 1);
    raise->subject = subject;
    if (!core_count_find(&raise->count, subject->source) || !raise->count.limit ||
        raise->count.value == subject->chip->vector_cores)
        return;
    raise->slowest = hopeful_case(subject, is_lowered(raise) ? runs_in_waves : leaves_cores_idle);
    if ((subject->evidence_count && !raise->slowest) ||
        !split_find(&raise->split, &raise->algebra, &raise->count, subject->source) ||
        is_better_retiled(raise) || cores_are_numbered(&raise->count, subject->source) ||
        !keep_stores_apart(raise) || !can_keep_rule(raise) || !is_proven(raise) ||
        (is_lowered(raise) && !can_be_lowered(raise)))
        return;

    struct idea idea = {.id = "cores",
                        .rule = is_lowered(raise) ? "1.3" : "1.1",
                        .render = render,
                        .free_data = raise_free};
    add_work_knob(&idea, raise);
    idea.data = g_steal_pointer(&raise);
    idea_offer(ideas, &idea);
}
