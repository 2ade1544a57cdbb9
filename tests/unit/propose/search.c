/* Which candidate the search proposes. Ideas and screening are stood in for by a table. */
#include "base/files.h"
#include "orchestrator/progress.h"
#include "orchestrator/propose/screen.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

/* An idea without knobs. */
struct row {
    const char *id;
    double screened, checked;   /* speed-ups */
    enum speed_verdict verdict; /* of the check */
    const char *problem;        /* likewise */
};

static const struct row *rows; /* up to one without an id */

static bool render(const struct idea *idea, const int64_t *values G_GNUC_UNUSED, GArray **changes,
                   struct plan *plan G_GNUC_UNUSED)
{
    APPEND(changes,
           (&(struct file_change){intern("op.cpp"), g_bytes_new(idea->id, strlen(idea->id) + 1)}));
    return true;
}

GArray *ideas_find(const struct subject *subject G_GNUC_UNUSED,
                   const struct review *review G_GNUC_UNUSED)
{
    GArray *ideas = NULL;

    for (const struct row *row = rows; row->id; row++)
        APPEND(&ideas, (&(struct idea){row->id, "1.1", .render = render, .data = (void *)row}));
    return ideas;
}

void ideas_free(GArray *ideas)
{
    g_array_unref(ideas);
}

bool candidate_screen(const struct brief *brief G_GNUC_UNUSED, struct candidate *candidate,
                      GError **err G_GNUC_UNUSED)
{
    const struct row *row = candidate->idea->data;

    candidate->speed = (struct speed){row->screened > 1.03 ? SPEED_FASTER : SPEED_NO_GAIN,
                                      .speedup = row->screened};
    return true;
}

bool candidate_check(const struct brief *brief G_GNUC_UNUSED, struct candidate *candidate,
                     GError **err G_GNUC_UNUSED)
{
    const struct row *row = candidate->idea->data;

    candidate->speed = (struct speed){row->verdict, row->checked, .doubt = "all x2"};
    candidate->problem = row->problem;
    candidate->is_checked = true;
    return true;
}

static struct proposal proposal_among(const struct row *table)
{
    struct session session = {.project.config = {.budget = 16, .jobs = 2}};
    struct brief brief = {&session, &(struct baseline){0}, .tree = folder_temporary(NULL)};
    struct proposal proposal;

    rows = table;
    assert_true(search_proposer.propose(&search_proposer, &brief, &proposal, NULL));

    g_autoptr(GBytes) written = file_read(path_join(brief.tree, "op.cpp"), NULL);

    assert_ptr_equal(written ? intern(g_bytes_get_data(written, NULL)) : NULL, proposal.idea);
    path_remove(brief.tree);
    return proposal;
}

static void a_sure_gain_comes_before_a_larger_one_that_needs_a_card(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"doubtful", 3, 3, SPEED_NEEDS_CARD, NULL},
        {"small", 1.1, 1.1, SPEED_FASTER, NULL},
        {"sure", 1.2, 1.25, SPEED_FASTER, NULL},
        {0},
    });

    assert_string_equal(proposal.idea, "sure");
    assert_float_equal(proposal.expected_speedup, 1.25, 0);
}

static void the_best_gain_that_needs_a_card_is_offered_if_none_is_sure(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"small", 1.1, 1.1, SPEED_NEEDS_CARD, NULL},
        {"large", 2, 2, SPEED_NEEDS_CARD, NULL},
        {"uneven", 3, 3, SPEED_REGRESSION, NULL},
        {"wrong", 4, 4, SPEED_FASTER, "other outputs"},
        {0},
    });

    assert_string_equal(proposal.idea, "large");
}

static void what_only_screening_found_faster_is_never_proposed(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"flattered", 2, 1.01, SPEED_NO_GAIN, NULL},
        {"wrong", 4, 4, SPEED_FASTER, "other outputs"},
        {0},
    });

    assert_null(proposal.idea);
    assert_float_equal(proposal.best_speedup, 1.01, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sure_gain_comes_before_a_larger_one_that_needs_a_card),
        cmocka_unit_test(the_best_gain_that_needs_a_card_is_offered_if_none_is_sure),
        cmocka_unit_test(what_only_screening_found_faster_is_never_proposed),
    };

    progress_start(VERBOSITY_QUIET, LANGUAGE_EN);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
