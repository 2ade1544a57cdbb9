/* Finds, in the times that screening has taken, one threshold on the size with a better value on
 * each side. It is a power of two, and so says nothing of the cases' own shapes. */
#include "orchestrator/propose/leads.h"

#include <math.h>

enum { MOST_RULES = 2, LARGEST_THRESHOLD_LOG2 = 30 };

struct side {
    int64_t value;
    double gain; /* the sum of the logarithms of its cases' speed-ups */
    guint count; /* of those cases */
};

static int64_t size_of_case(const struct brief *brief, guint index)
{
    const struct sample *sample = AT(brief->baseline->perf.samples, struct sample, index);
    g_autoptr(GArray) tensors = values_tensors(sample->call.arguments);

    return LENGTH(tensors) ? shape_elements(AT(tensors, struct tensor, 0)->shape) : 0;
}

/* With no gain at all if one of the side's cases gets too much slower. */
static struct side side_with(const struct brief *brief, const struct candidate *candidate,
                             int64_t threshold, bool is_small)
{
    const struct knob *knob = &candidate->lead->idea->knobs[0];
    struct side side = {.value = *AT(knob->values, int64_t, candidate->choice[0])};

    for (guint i = 0; i < LENGTH(brief->evidence); i++) {
        struct time_change change = {evidence_time_us(brief->evidence, i),
                                     evidence_time_us(candidate->evidence, i), false};

        if ((size_of_case(brief, i) < threshold) != is_small)
            continue;
        side.count++;
        side.gain += speed_regresses(&change, &brief->session->project.config.gate)
                         ? -INFINITY
                         : log(speed_ratio(change.before_us, change.after_us));
    }
    return side;
}

/* The value in the source stays unless another is clearly better. */
static struct side best_side(const struct search *search, const struct lead *lead,
                             int64_t threshold, bool is_small)
{
    double tie = log(1 + search->brief->session->project.config.gate.tie_percent / 100);
    struct side best = {.value = lead->idea->knobs[0].present};

    for (guint i = 0; i < search->screened; i++) {
        const struct candidate *candidate = candidate_at(search, i);

        if (candidate->lead != lead || candidate->is_rule || !candidate_is_sound(candidate))
            continue;
        struct side side = side_with(search->brief, candidate, threshold, is_small);

        best.count = side.count;
        if (side.gain > best.gain + tie * side.count)
            best = side;
    }
    return best;
}

/* Returns the speed-up to expect; 0 if one value is best everywhere. Of thresholds that part the
 * cases alike, it takes the middle one. */
static double best_rule(const struct search *search, const struct lead *lead,
                        struct size_rule *rule)
{
    double best = 0;
    int first = 0;

    for (int power = 1; power <= LARGEST_THRESHOLD_LOG2; power++) {
        struct side small = best_side(search, lead, INT64_C(1) << power, true);
        struct side large = best_side(search, lead, INT64_C(1) << power, false);

        if (!small.count || !large.count || small.value == large.value)
            continue;
        double speedup = exp((small.gain + large.gain) / (small.count + large.count));

        if (speedup < best)
            continue;
        first = speedup > best ? power : first;
        best = speedup;
        *rule = (struct size_rule){INT64_C(1) << (first + power) / 2, small.value, large.value};
    }
    return best;
}

/* A rule is more to read than a number, so it must gain what a round would have to. */
void queue_size_rules(struct search *search)
{
    const struct gate_limits *limits = &search->brief->session->project.config.gate;
    const struct candidate *leader = search_best(search, NULL);
    double leading = candidate_is_sure_gain(leader) ? leader->speed.speedup : 1;
    double least = 1 + limits->min_gain_percent / 100;

    for (guint i = 0, queued = 0; i < search->leads->len && queued < MOST_RULES; i++) {
        const struct lead *lead = search->leads->pdata[i];
        struct size_rule rule = {0};

        if (lead->base || !lead->idea->render_rule ||
            best_rule(search, lead, &rule) < leading * least)
            continue;
        struct candidate *candidate = queue_rule(search, lead, rule);

        if (candidate && candidate_is_sure_gain(search_best(search, lead)))
            candidate->to_beat = search_best(search, lead)->speed.speedup * least;
        queued += candidate != NULL;
    }
}
