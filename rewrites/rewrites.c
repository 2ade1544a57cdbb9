/* The table of rewrites. */
#include "rewrites/rewrites.h"

#include "base/array.h"
#include "rewrites/barriers/barriers.h"
#include "rewrites/barriers/bind.h"
#include "rewrites/barriers/rebind.h"
#include "rewrites/buffering/ahead.h"
#include "rewrites/buffering/buffering.h"
#include "rewrites/buffering/unused.h"
#include "rewrites/bypass/bypass.h"
#include "rewrites/cores/align.h"
#include "rewrites/cores/cores.h"
#include "rewrites/cores/least_work.h"
#include "rewrites/knobs/knobs.h"
#include "rewrites/knobs/ub_size.h"
#include "rewrites/peephole/fill.h"
#include "rewrites/peephole/peephole.h"
#include "rewrites/pipe/pipe.h"
#include "rewrites/retile/retile.h"
#include "rewrites/spread/spread.h"
#include "rewrites/strided/repeats.h"
#include "rewrites/strided/strided.h"
#include "rewrites/support/offer.h"
#include "rewrites/vectorise/in_place.h"
#include "rewrites/vectorise/vectorise.h"

typedef void find_ideas(GArray **ideas, const struct subject *subject, const struct review *review);

/* In the order of their usual gain: more cores first, since they multiply whatever follows. */
static const struct finder {
    find_ideas *find;
    const char *rules[5]; /* that its ideas may serve */
    /* Where `find` costs too much for a review of the source alone: could it serve the rule? */
    bool (*might_serve)(const struct subject *subject, const char *rule);
} finders[] = {
    // clang-format off
    {retile_find, .rules = {"1.1", "1.5"}},
    {cores_find, .rules = {"1.1", "1.3"}},
    {spread_find, .rules = {"1.4", "1.7"}},
    {vectorise_find, .rules = {"2.5", "3.6"}},
    {in_place_find, .rules = {"2.5", "3.6"}},
    {least_work_find, .rules = {"1.6"}},
    {align_find, .rules = {"2.2"}},
    {buffering_find, .rules = {"5.2"}},
    {ahead_find, .rules = {"3.8"}},
    {barriers_find, .rules = {"5.4"}},
    {bind_find, .rules = {"3.2"}},
    {rebind_find, .rules = {"3.2"}},
    {unused_find, .rules = {"4.7"}},
    {strided_find, .rules = {"2.3"}},
    {repeats_find, .rules = {"2.6"}},
    {fill_find, .rules = {"2.7"}},
    {bypass_find, .rules = {"2.4"}},
    {peephole_find, .rules = {"3.7", "4.6"}},
    {pipe_find, .rules = {"3.1"}},
    {ub_size_find, .rules = {"1.5"}},
    {knobs_find, .rules = {"1.1", "1.5", "1.6", "2.1"}, .might_serve = knobs_might_serve},
    // clang-format on
};

GArray *ideas_find(const struct subject *subject, const struct review *review)
{
    GArray *ideas = g_array_new(FALSE, FALSE, sizeof(struct idea));
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        finders[i].find(&ideas, subject, review);
    return ideas;
}

static void add_ideas_for(GArray **ideas, const struct finder *finder,
                          const struct subject *subject, const struct finding *finding)
{
    g_autoptr(GArray) findings = NULL;
    g_autoptr(GArray) all = NULL;

    APPEND(&findings, finding);
    if (g_strv_contains(finder->rules, finding->rule))
        finder->find(&all, subject, &(struct review){.findings = findings});
    EACH (struct idea, idea, all) {
        if (g_str_equal(idea->rule, finding->rule) ||
            g_strcmp0(idea->second_rule, finding->rule) == 0)
            APPEND(ideas, idea);
        else
            idea_clear(idea);
    }
}

GArray *ideas_for(const struct subject *subject, const struct finding *finding)
{
    GArray *ideas = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        add_ideas_for(&ideas, &finders[i], subject, finding);
    return ideas;
}

bool ideas_exist(const struct subject *subject, const struct finding *finding)
{
    GArray *ideas = NULL;
    bool exist = false;

    for (size_t i = 0; i < G_N_ELEMENTS(finders) && !exist; i++) {
        if (finders[i].might_serve && !subject->evidence_count)
            exist = finders[i].might_serve(subject, finding->rule);
        else
            add_ideas_for(&ideas, &finders[i], subject, finding);
        exist |= ideas != NULL;
    }
    ideas_free(ideas);
    return exist;
}

void ideas_free(GArray *ideas)
{
    EACH (struct idea, idea, ideas)
        idea_clear(idea);
    g_clear_pointer(&ideas, g_array_unref);
}
