/* Makes candidates of leads, and ranks them. */
#include "orchestrator/propose/leads.h"

#include <string.h>

/* An earlier candidate is the plainer one, and a later one must beat it by this much. */
#define WORTH_SWITCHING 1.01

static void candidate_free(void *data)
{
    struct candidate *candidate = data;

    file_changes_free(&candidate->changes);
    record_list_free(&evidence_type, &candidate->evidence);
    g_free(candidate);
}

static void outlook_free(void *outlook)
{
    outlook_clear(outlook);
    g_free(outlook);
}

void search_start(struct search *search, const struct brief *brief, const GArray *ideas)
{
    *search = (struct search){brief,
                              ideas,
                              .leads = g_ptr_array_new_with_free_func(g_free),
                              .candidates = g_ptr_array_new_with_free_func(candidate_free),
                              .outlooks = g_ptr_array_new_with_free_func(outlook_free),
                              .seen = g_hash_table_new(NULL, NULL)};
}

void search_clear(struct search *search)
{
    g_ptr_array_unref(search->candidates);
    g_ptr_array_unref(search->leads);
    g_ptr_array_unref(search->outlooks);
    g_hash_table_unref(search->seen);
}

static bool is_asked_for(const struct config *config, const char *rule)
{
    return !strings_contain(config->skip, rule) &&
           (LENGTH(config->only) == 0 || strings_contain(config->only, rule));
}

bool review_has_finding(const struct review *review, const char *rule)
{
    EACH (const struct finding, finding, review ? review->findings : NULL)
        if (g_str_equal(finding->rule, rule))
            return true;
    return false;
}

const char *credited_rule(const struct brief *brief, const struct idea *idea)
{
    const struct config *config = &brief->session->project.config;
    const char *second = idea->second_rule;
    bool takes_second =
        second && !review_has_finding(brief->review, idea->rule) &&
        (review_has_finding(brief->review, second) ||
         (strings_contain(config->only, second) && !strings_contain(config->only, idea->rule)));

    return intern(takes_second ? second : idea->rule);
}

bool brief_allows(const struct brief *brief, const struct idea *idea)
{
    return !strings_contain(brief->failed_ideas, idea->id) &&
           !(brief->barred_ideas && strings_contain(*brief->barred_ideas, idea->id)) &&
           is_asked_for(&brief->session->project.config, credited_rule(brief, idea));
}

const char *lead_id(const struct candidate *base, const struct idea *idea)
{
    return base ? internf("%s + %s", base->lead->id, idea->id) : intern(idea->id);
}

const struct lead *search_add_lead(struct search *search, struct lead lead)
{
    lead.id = lead_id(lead.base, lead.idea);
    g_ptr_array_add(search->leads, g_memdup2(&lead, sizeof lead));
    return search->leads->pdata[search->leads->len - 1];
}

static const struct file_change *change_of(const GArray *changes, const char *path)
{
    EACH (const struct file_change, change, changes)
        if (strcmp(change->path, path) == 0)
            return change;
    return NULL;
}

static bool same_changes(const GArray *a, const GArray *b)
{
    EACH (const struct file_change, change, a)
        if (!change_of(b, change->path) ||
            !g_bytes_equal(change->content, change_of(b, change->path)->content))
            return false;
    return LENGTH(a) == LENGTH(b);
}

/* Names the candidate, and tells whether it may be made. */
static bool claim(struct search *search, struct candidate *candidate, const char *values)
{
    const struct lead *lead = candidate->lead;

    candidate->variant = internf("%s%s%s%s", lead->base ? lead->base->variant : "",
                                 lead->base ? " + " : "", lead->idea->id, values);
    return search->candidates->len < search->limit &&
           !strings_contain(search->brief->failed_variants, candidate->variant) &&
           g_hash_table_add(search->seen, (void *)candidate->variant);
}

/* One of the source's own numbers may decide the results, which timing does not show. So outputs
 * are compared until they have been right, and for good once they have been wrong. */
static void learn_from_kin(const struct search *search, struct candidate *candidate)
{
    const struct idea *idea = candidate->lead->idea;
    bool was_right = false, was_wrong = false;

    for (guint i = 0; i < search->screened; i++) {
        const struct candidate *kin = candidate_at(search, i);

        if (kin->lead != candidate->lead)
            continue;
        was_right |= candidate_is_sound(kin);
        was_wrong |= kin->changes_results;
        candidate->is_unliftable |= kin->is_unliftable;
        candidate->to_beat = MAX(candidate->to_beat, kin->is_rule ? 0 : kin->to_beat);
    }
    candidate->wants_results =
        idea->is_stated || was_wrong || (idea->knobs[0].present && !was_right);
}

static struct candidate *enter(struct search *search, struct candidate *candidate, bool is_rendered)
{
    const struct candidate *base = candidate->lead->base;
    bool is_new = is_rendered;

    EACH (const struct file_change, change, base ? base->changes : NULL)
        if (!change_of(candidate->changes, change->path))
            APPEND(&candidate->changes,
                   (&(struct file_change){change->path, g_bytes_ref(change->content)}));
    for (guint i = 0; is_new && i < search->candidates->len; i++)
        is_new = !same_changes(candidate_at(search, i)->changes, candidate->changes);
    if (!is_new) {
        file_changes_free(&candidate->changes);
        return NULL;
    }
    learn_from_kin(search, candidate);
    g_ptr_array_add(search->candidates, g_memdup2(candidate, sizeof *candidate));
    return candidate_at(search, search->candidates->len - 1);
}

static bool gains_in_a_case(const struct brief *brief, const struct candidate *candidate)
{
    for (guint i = 0; i < LENGTH(brief->evidence); i++)
        if (evidence_time_us(brief->evidence, i) >
            evidence_time_us(candidate->evidence, i) * SPEED_CERTAIN_FROM)
            return true;
    return false;
}

/* Does a value that was screened speak against another of the same number in the source? One that
 * has failed or only lost does against those beyond it, and a clear gain against the other side. */
static bool speaks_against(const struct brief *brief, const struct candidate *kin, int64_t value)
{
    const struct knob *knob = &kin->lead->idea->knobs[0];
    int64_t tried = *AT(knob->values, int64_t, kin->choice[0]);

    if ((tried > knob->present) != (value > knob->present))
        return candidate_is_sound(kin) && kin->speed.speedup >= SPEED_CERTAIN_FROM &&
               !kin->speed.slower && !kin->lead->idea->render_rule;
    if (tried > knob->present ? value <= tried : value >= tried)
        return false;
    return !candidate_is_sound(kin) ||
           (kin->speed.speedup * WORTH_SWITCHING <= 1 && !gains_in_a_case(brief, kin));
}

static bool is_hopeless(const struct search *search, const struct lead *lead, int64_t value)
{
    const struct idea *idea = lead->idea;

    for (guint i = 0; idea->knobs[0].present && !idea->is_stated && i < search->screened; i++) {
        const struct candidate *kin = candidate_at(search, i);

        if (kin->lead == lead && !kin->is_rule && speaks_against(search->brief, kin, value))
            return true;
    }
    return false;
}

struct candidate *queue_choice(struct search *search, const struct lead *lead, const guint *choice)
{
    const struct idea *idea = lead->idea;
    struct candidate candidate = {.lead = lead};
    int64_t values[IDEA_MAX_KNOBS] = {0};
    const char *words = "";

    for (size_t i = 0; i < idea->knob_count; i++) {
        candidate.choice[i] = choice[i];
        values[i] = *AT(idea->knobs[i].values, int64_t, choice[i]);
        words = internf("%s %s=%" G_GINT64_FORMAT, words, idea->knobs[i].name, values[i]);
    }
    if (is_hopeless(search, lead, values[0]) || !claim(search, &candidate, words))
        return NULL;
    return enter(search, &candidate,
                 idea->render(idea, values, &candidate.changes, &candidate.plan));
}

struct candidate *queue_rule(struct search *search, const struct lead *lead, struct size_rule rule)
{
    const struct idea *idea = lead->idea;
    struct candidate candidate = {.lead = lead, .is_rule = true};

    if (!claim(search, &candidate,
               internf(" %s=%" G_GINT64_FORMAT " below %" G_GINT64_FORMAT
                       ", else %" G_GINT64_FORMAT,
                       idea->knobs[0].name, rule.small, rule.threshold, rule.large)))
        return NULL;
    return enter(search, &candidate,
                 idea->render_rule(idea, rule, &candidate.changes, &candidate.plan));
}

guint queue_neighbours(struct search *search, const struct lead *lead, const guint *from,
                       guint count)
{
    const struct idea *idea = lead->idea;
    bool has_more = true;
    guint queued = 0;

    for (guint value = 0; has_more; value++) {
        has_more = false;
        for (size_t knob = 0; knob < idea->knob_count && queued < count; knob++) {
            guint choice[IDEA_MAX_KNOBS];

            if (value >= idea->knobs[knob].values->len)
                continue;
            memcpy(choice, from, sizeof choice);
            choice[knob] = value;
            queued += queue_choice(search, lead, choice) != NULL;
            has_more = true;
        }
    }
    return queued;
}

struct candidate *queue_first_guess(struct search *search, const struct lead *lead)
{
    static const guint first[IDEA_MAX_KNOBS] = {0};

    return queue_choice(search, lead, first) || queue_neighbours(search, lead, first, 1)
               ? candidate_at(search, search->candidates->len - 1)
               : NULL;
}

bool candidate_is_sound(const struct candidate *candidate)
{
    return candidate && !candidate->problem.in[0];
}

static bool is_needed(const struct candidate *candidate)
{
    return candidate_is_sound(candidate) && candidate->speed.speedup > candidate->to_beat;
}

bool candidate_is_sure_gain(const struct candidate *candidate)
{
    return is_needed(candidate) && candidate->speed.verdict == SPEED_FASTER;
}

/* What the simulator cannot judge is searched in a measured run only, where a tie is no verdict. */
bool candidate_is_worth_a_round(const struct candidate *candidate)
{
    return candidate_is_sure_gain(candidate) ||
           (is_needed(candidate) &&
            (candidate->speed.verdict == SPEED_NEEDS_CARD ||
             (candidate->lead->idea->needs_card && candidate->speed.verdict != SPEED_REGRESSION)));
}

/* Whatever their means, a sure gain beats one that needs a card, and that beats one that could not
 * be kept. A run on a card asks for no scenarios, and so has only sure gains. */
static double merit(const struct candidate *candidate)
{
    if (!candidate_is_worth_a_round(candidate))
        return is_needed(candidate) ? candidate->speed.speedup : 0;
    return candidate_is_sure_gain(candidate)
               ? 1e12 * MAX(candidate->speed.speedup, candidate->outlook)
               : 1e6 * candidate->speed.speedup;
}

struct candidate *search_best(const struct search *search, const struct lead *lead)
{
    struct candidate *best = NULL;

    for (guint i = 0; i < search->screened; i++) {
        struct candidate *candidate = candidate_at(search, i);

        if ((lead ? candidate->lead == lead : !candidate->lead->is_preview) &&
            (!best || merit(candidate) > merit(best) * WORTH_SWITCHING))
            best = candidate;
    }
    return best;
}
