/* The table of rewrites. */
#include "rewrites/rewrites.h"

#include "base/array.h"
#include "rewrites/barriers/barriers.h"
#include "rewrites/barriers/bind.h"
#include "rewrites/buffering/buffering.h"
#include "rewrites/buffering/unused.h"
#include "rewrites/bypass/bypass.h"
#include "rewrites/cores/align.h"
#include "rewrites/cores/cores.h"
#include "rewrites/cores/least_work.h"
#include "rewrites/knobs/knobs.h"
#include "rewrites/knobs/ub_size.h"
#include "rewrites/peephole/peephole.h"
#include "rewrites/pipe/pipe.h"
#include "rewrites/retile/retile.h"
#include "rewrites/spread/spread.h"
#include "rewrites/strided/strided.h"
#include "rewrites/support/offer.h"
#include "rewrites/vectorise/vectorise.h"

typedef void find_ideas(GArray **ideas, const struct subject *subject, const struct review *review);

/* In the order of their usual gain: more cores first, since they multiply whatever follows. */
static const struct finder {
    find_ideas *find;
    const char *rules[5]; /* that its ideas may serve */
} finders[] = {
    // clang-format off
    {retile_find, {"1.1", "1.5"}},
    {cores_find, {"1.1", "1.3"}},
    {spread_find, {"1.4", "1.7"}},
    {vectorise_find, {"2.5", "3.6"}},
    {least_work_find, {"1.6"}},
    {align_find, {"2.2"}},
    {buffering_find, {"5.2"}},
    {barriers_find, {"5.4"}},
    {bind_find, {"3.2"}},
    {unused_find, {"4.7"}},
    {strided_find, {"2.3"}},
    {bypass_find, {"2.4"}},
    {peephole_find, {"3.7", "4.6"}},
    {pipe_find, {"3.1"}},
    {ub_size_find, {"1.5"}},
    {knobs_find, {"1.1", "1.5", "1.6", "2.1"}},
    // clang-format on
};

GArray *ideas_find(const struct subject *subject, const struct review *review)
{
    GArray *ideas = g_array_new(FALSE, FALSE, sizeof(struct idea));
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        finders[i].find(&ideas, subject, review);
    return ideas;
}

GArray *ideas_for(const struct subject *subject, const struct finding *finding)
{
    g_autoptr(GArray) findings = NULL;
    g_autoptr(GArray) all = NULL;
    GArray *ideas = NULL;

    APPEND(&findings, finding);
    for (size_t i = 0; i < G_N_ELEMENTS(finders); i++)
        if (g_strv_contains(finders[i].rules, finding->rule) &&
            (subject->evidence_count || finders[i].find != knobs_find))
            finders[i].find(&all, subject, &(struct review){.findings = findings});
    EACH (struct idea, idea, all) {
        if (g_str_equal(idea->rule, finding->rule))
            APPEND(&ideas, idea);
        else
            idea_clear(idea);
    }
    return ideas;
}

bool ideas_exist(const struct subject *subject, const struct finding *finding)
{
    GArray *ideas = ideas_for(subject, finding);
    bool is_about_tiles = g_str_equal(finding->rule, "1.5") || g_str_equal(finding->rule, "2.1");
    bool exist = ideas || (!subject->evidence_count && is_about_tiles && knobs_exist(subject));

    ideas_free(ideas);
    return exist;
}

void ideas_free(GArray *ideas)
{
    EACH (struct idea, idea, ideas)
        idea_clear(idea);
    g_clear_pointer(&ideas, g_array_unref);
}
