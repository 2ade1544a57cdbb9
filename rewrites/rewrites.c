/* The table of rewrites. */
#include "rewrites/rewrites.h"

#include "base/array.h"
#include "rewrites/buffering/buffering.h"
#include "rewrites/cores/cores.h"
#include "rewrites/knobs/knobs.h"
#include "rewrites/retile/retile.h"
#include "rewrites/support/offer.h"

typedef void find_ideas(GArray **ideas, const struct subject *subject, const struct review *review);

/* In the order of their usual gain: more cores first, since they multiply whatever follows. */
static const struct finder {
    find_ideas *find;
    const char *rules[5]; /* that its ideas may serve */
} finders[] = {
    {retile_find, {"1.1", "1.5"}},
    {cores_find, {"1.1"}},
    {buffering_find, {"5.2"}},
    {knobs_find, {"1.1", "1.5", "1.6", "2.1"}},
};

GArray *ideas_find(const struct subject *subject, const struct review *review)
{
    GArray *ideas = g_array_new(FALSE, FALSE, sizeof(struct idea));
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        finders[i].find(&ideas, subject, review);
    return ideas;
}

static bool finds_for(const struct finder *finder, const struct subject *subject,
                      const struct review *review, const char *rule)
{
    GArray *ideas = NULL;
    bool is_found = false;

    /* Trying their values costs far more than a review of the source. */
    if (finder->find == knobs_find && !subject->evidence_count)
        return knobs_exist(subject);
    finder->find(&ideas, subject, review);
    EACH (const struct idea, idea, ideas)
        is_found |= g_str_equal(idea->rule, rule);
    ideas_free(ideas);
    return is_found;
}

bool ideas_exist(const struct subject *subject, const struct review *review, const char *rule)
{
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        if (g_strv_contains(finders[i].rules, rule) &&
            finds_for(&finders[i], subject, review, rule))
            return true;
    return false;
}

void ideas_free(GArray *ideas)
{
    EACH (struct idea, idea, ideas)
        idea_clear(idea);
    g_clear_pointer(&ideas, g_array_unref);
}
