/* Offers to take the core count from the platform. */
#include "rewrites/cores/cores.h"

#include "rewrites/cores/split.h"
#include "rewrites/retile/shape.h"
#include "rewrites/support/offer.h"

#include <inttypes.h>

/* A core takes about 0.04 us to start, so doubling eight of them needs this much to win back. */
static const double LEAST_CORE_US = 1.0;
/* Traffic that keeps a core busy for several times what it costs to start. */
static const double LEAST_CORE_BYTES = 32 * 1024;

struct raise {
    const struct subject *subject;
    const struct evidence *slowest; /* NULL in a static review */
    struct core_count count;
    struct algebra algebra;
    struct split split;
};

static bool leaves_cores_idle(const struct evidence *evidence, const struct subject *subject)
{
    return evidence->block_dim < subject->chip->vector_cores &&
           evidence->cores_busy == evidence->block_dim && !(evidence->core_us < LEAST_CORE_US);
}

static struct plan make_plan(const struct raise *raise, int64_t least_work)
{
    struct blank limit = WITH("limit", "%" PRId64, raise->count.value);
    struct blank cores = WITH("cores", "%d", raise->subject->chip->vector_cores);
    struct location at = syntax_location(raise->split.at);
    struct text change = SAY("rewrite.cores.change", limit);
    if (least_work > 1)
        change = SAY("rewrite.cores.change_bounded", limit, WITH("least", "%" PRId64, least_work));
    if (raise->split.rule.kind != COUNT_ANY)
        change = SAY(raise->split.rule.kind == COUNT_BUSY ? "rewrite.cores.change_busy"
                                                          : "rewrite.cores.change_even",
                     WITH_TEXT("change", change), limit);
    return (struct plan){
        .title = text_lookup("rewrite.cores.title"),
        .hypothesis = raise->slowest ? SAY("rewrite.cores.observed", limit, cores,
                                           WITH("core_us", "%.0f", raise->slowest->core_us),
                                           WITH("memory_us", "%.0f", raise->slowest->memory_us))
                                     : SAY("rewrite.cores.read", limit, cores),
        .change = change,
        .risk = SAY("rewrite.cores.risk", WITH("at", "%s:%d", at.file, at.line)),
    };
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct raise *raise = idea->data;
    struct algebra algebra = raise->algebra;
    struct core_demand demand = {&algebra, raise->split.work, values[0], "min core work",
                                 NULL,     raise->split.rule};
    g_autoptr(Patch) patch = patch_new(raise->subject->source);
    *plan = make_plan(raise, demand.least_work);
    return core_count_raise(patch, &raise->count, &demand) && patch_finish(patch, changes);
}

/* A stream that can be tiled anew gets every core for every length, which is better than a rule. */
static bool is_better_retiled(const struct raise *raise)
{
    if (raise->split.rule.kind == COUNT_ANY)
        return false;
    g_autoptr(StreamShape) shape = stream_shape_find(raise->subject->source);
    return shape != NULL;
}

/* A cap comes with the source's own bound on the count, so the first guess adds none. */
static void add_work_knob(struct idea *idea, const struct raise *raise)
{
    int64_t elements = (int64_t)LEAST_CORE_BYTES / 8;
    const int64_t of_elements[] = {raise->count.is_fixed ? 0 : 1, elements, elements * 4};
    const int64_t of_rows[G_N_ELEMENTS(of_elements)] = {1, 4};

    idea_add_knob(idea, "least work for a core",
                  raise->split.counts_elements ? of_elements : of_rows, G_N_ELEMENTS(of_elements));
    idea->knobs[0].reshapes = !raise->split.counts_elements; /* 1 is not written down */
}

void cores_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    (void)review;
    g_autofree struct raise *raise = g_new0(struct raise, 1);
    raise->subject = subject;
    raise->slowest = hopeful_case(subject, leaves_cores_idle);
    if ((subject->evidence_count && !raise->slowest) ||
        !core_count_find(&raise->count, subject->source) || !raise->count.limit ||
        raise->count.value >= subject->chip->vector_cores)
        return;
    raise->algebra.block_dim = raise->count.launch->block_dim;
    if (!split_find(&raise->split, &raise->algebra, &raise->count, subject->source) ||
        is_better_retiled(raise))
        return;

    struct idea idea = {.id = "cores", .rule = "1.1", .render = render, .free_data = g_free};
    add_work_knob(&idea, raise);
    idea.data = g_steal_pointer(&raise);
    idea_offer(ideas, &idea);
}
