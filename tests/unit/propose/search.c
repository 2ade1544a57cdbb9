/* Which candidate the search proposes. Ideas and screening are stood in for by a table. */
#include "base/files.h"
#include "orchestrator/progress.h"
#include "orchestrator/propose/screen.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

enum { CASES = 4, VALUES = 3, PRESENT = 64 };

/* An idea. One without `tiles` has no knob. */
struct row {
    const char *id;
    double screened, checked;   /* speed-ups; the same, and a sure gain, if `checked` is 0 */
    enum speed_verdict verdict; /* of the check */
    const char *problem;        /* likewise */
    const char *after;          /* the idea whose source offers it; NULL for the round's own */
    bool needs_card;
    struct {
        int64_t value;
        double small, large; /* the speed-ups of two cases each; 0 for wrong outputs */
    } tiles[VALUES];
};

static const int64_t case_sizes[CASES] = {3000, 5000, 70000, 900000};
static const struct row *rows; /* up to one without an id */
static atomic_int screenings, checks;

static bool write_text(GArray **changes, const char *text)
{
    APPEND(changes, (&(struct file_change){intern("op.cpp"), g_bytes_new(text, strlen(text) + 1)}));
    return true;
}

static bool render(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan)
{
    const struct row *row = idea->data;

    plan->title = plan->hypothesis = plan->change = text_plain(idea->id);
    return write_text(changes,
                      internf("%s %s %d", row->after ? row->after : "", idea->id, (int)values[0]));
}

static bool render_rule(const struct idea *idea, struct size_rule rule G_GNUC_UNUSED,
                        GArray **changes, struct plan *plan G_GNUC_UNUSED)
{
    return write_text(changes, internf("%s by size", idea->id));
}

static GArray *ideas_after(const char *id)
{
    GArray *ideas = g_array_new(false, false, sizeof(struct idea));

    for (const struct row *row = rows; row->id; row++) {
        struct idea idea = {row->id,
                            "1.1",
                            "1.5",
                            .needs_card = row->needs_card,
                            .render = render,
                            .data = (void *)row};

        if (g_strcmp0(row->after, id) != 0)
            continue;
        for (size_t i = 0; i < VALUES && row->tiles[i].value; i++) {
            APPEND(&idea.knobs[0].values, &row->tiles[i].value);
            idea.knobs[0].name = "tile";
            idea.knobs[0].present = PRESENT;
            idea.knob_count = 1;
            idea.render_rule = render_rule;
        }
        APPEND(&ideas, &idea);
    }
    return ideas;
}

GArray *ideas_find(const struct subject *subject G_GNUC_UNUSED,
                   const struct review *review G_GNUC_UNUSED)
{
    return ideas_after(NULL);
}

void ideas_free(GArray *ideas)
{
    EACH (struct idea, idea, ideas)
        g_clear_pointer(&idea->knobs[0].values, g_array_unref);
    g_array_unref(ideas);
}

bool candidate_look_out(const struct brief *brief G_GNUC_UNUSED, struct candidate *candidate,
                        struct outlook *outlook, GError **err G_GNUC_UNUSED)
{
    outlook->ideas = ideas_after(candidate->lead->id);
    return true;
}

void outlook_clear(struct outlook *outlook)
{
    ideas_free(outlook->ideas);
}

static GArray *times_with(double small, double large)
{
    GArray *evidence = NULL;

    for (int i = 0; i < CASES; i++)
        APPEND(&evidence, (&(struct evidence){.time_us = 100 / (i < CASES / 2 ? small : large)}));
    return evidence;
}

bool candidate_screen(const struct brief *brief, struct candidate *candidate,
                      GError **err G_GNUC_UNUSED)
{
    const struct row *row = candidate->lead->idea->data;
    double small = row->screened, large = row->screened;

    for (guint i = 0; i < VALUES; i++)
        if (candidate->is_rule || i == candidate->choice[0]) {
            small = MAX(small, row->tiles[i].small);
            large = MAX(large, row->tiles[i].large);
        }
    candidate->changes_results = small == 0 && candidate->wants_results;
    if (candidate->changes_results)
        candidate->problem = text_plain("other outputs");
    candidate->evidence = small == 0 ? times_with(9, 9) : times_with(small, large);
    candidate->speed =
        speed_judge(brief->evidence, candidate->evidence, &brief->session->project.config.gate);
    screenings++;
    return true;
}

bool candidate_check(const struct brief *brief G_GNUC_UNUSED, struct candidate *candidate,
                     GError **err G_GNUC_UNUSED)
{
    const struct row *row = candidate->lead->idea->data;

    if (row->checked > 0)
        candidate->speed = (struct speed){row->verdict, row->checked, .doubt = "all x2"};
    if (row->problem)
        candidate->problem = text_plain(row->problem);
    candidate->is_checked = true;
    checks++;
    return true;
}

/* `brief` needs only what sets the round apart. */
static struct proposal proposal_for(struct brief brief, int budget, const struct row *table)
{
    struct session session = brief.session ? *brief.session : (struct session){0};
    g_autoptr(GArray) evidence = times_with(1, 1);
    struct baseline baseline = {0};
    struct proposal proposal;

    for (int i = 0; i < CASES; i++) {
        struct sample *sample = APPEND(&baseline.perf.samples, &(struct sample){0});
        struct value *value = APPEND(&sample->call.arguments, &(struct value){0});
        struct tensor *tensor = APPEND(&value->tensors, &(struct tensor){0});

        APPEND(&tensor->shape, &case_sizes[i]);
    }
    session.project.config.budget = budget;
    session.project.config.jobs = 2;
    session.project.config.gate = (struct gate_limits){3, 1, 3, 2};
    brief.session = &session;
    brief.baseline = &baseline;
    brief.subject = &(struct subject){0};
    brief.evidence = evidence;
    brief.tree = folder_temporary(NULL);
    rows = table;
    screenings = checks = 0;
    assert_true(search_proposer.propose(&search_proposer, &brief, &proposal, NULL));
    assert_int_equal(path_is_file(path_join(brief.tree, "op.cpp")), proposal.idea != NULL);
    assert_int_equal(proposal.screened, screenings);
    assert_in_range(screenings, 0, budget);
    path_remove(brief.tree);
    sample_set_clear(&baseline.perf);
    return proposal;
}

static struct proposal proposal_among(const struct row *table)
{
    return proposal_for((struct brief){0}, 24, table);
}

static void a_sure_gain_comes_before_a_larger_one_that_needs_a_card(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"doubtful", 3, 3, .verdict = SPEED_NEEDS_CARD},
        {"small", .screened = 1.1},
        {"sure", 1.2, 1.25, .verdict = SPEED_FASTER},
        {0},
    });

    assert_string_equal(proposal.idea, "sure");
    assert_float_equal(proposal.expected_speedup, 1.25, 0);
}

static void the_best_gain_that_needs_a_card_is_offered_if_none_is_sure(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"small", 1.1, 1.1, .verdict = SPEED_NEEDS_CARD},
        {"large", 2, 2, .verdict = SPEED_NEEDS_CARD},
        {"uneven", 3, 3, .verdict = SPEED_REGRESSION},
        {"wrong", 4, .problem = "other outputs"},
        {0},
    });

    assert_string_equal(proposal.idea, "large");
}

static void what_only_screening_found_faster_is_never_proposed(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"flattered", 2, 1.01, .verdict = SPEED_NO_GAIN},
        {"wrong", 4, .problem = "other outputs"},
        {0},
    });

    assert_null(proposal.idea);
    assert_float_equal(proposal.best_speedup, 1.01, 1e-9);
    assert_string_equal(proposal.failed_title.in[0], "wrong");
    assert_string_equal(proposal.failure.in[0], "other outputs");
}

static void an_idea_goes_by_the_rule_that_was_found_or_asked_for(void **state G_GNUC_UNUSED)
{
    static const struct row table[] = {{"retile", .screened = 2}, {0}};
    static const struct {
        const char *found[2], *only, *skip, *rule;
    } asks[] = {
        {.rule = "1.1"},
        {{"1.5"}, .rule = "1.5"},
        {{"1.5", "1.1"}, .rule = "1.1"},
        {.only = "1.5", .rule = "1.5"},
        {.only = "5.2"},
        {.skip = "1.1"},
        {{"1.5"}, .skip = "1.1", .rule = "1.5"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(asks); i++) {
        g_autoptr(GArray) findings = NULL;
        g_autoptr(GArray) only = NULL;
        g_autoptr(GArray) skip = NULL;

        for (size_t j = 0; j < 2 && asks[i].found[j]; j++)
            APPEND(&findings, (&(struct finding){.rule = asks[i].found[j]}));
        if (asks[i].only)
            strings_add(&only, asks[i].only);
        if (asks[i].skip)
            strings_add(&skip, asks[i].skip);
        struct brief brief = {&(struct session){.project.config = {.only = only, .skip = skip}},
                              .review = &(struct review){.findings = findings}};

        assert_ptr_equal(proposal_for(brief, 24, table).rule, intern(asks[i].rule));
    }
}

static void every_idea_is_screened_before_any_is_varied(void **state G_GNUC_UNUSED)
{
    struct row table[19] = {0};

    for (int i = 0; i < 18; i++)
        table[i] = (struct row){internf("idea %d", i),
                                .tiles = {{128, 1.1, 1.1}, {256, 1.2, 1.2}, {512, 1.3, 1.3}}};
    table[17].tiles[0].small = table[17].tiles[0].large = 5;
    assert_string_equal(proposal_among(table).idea, "idea 17");
    assert_int_equal(proposal_for((struct brief){0}, 15, table).left_out, 3);
}

static void an_idea_far_behind_waits_for_a_later_round(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"spread", .screened = 30},
        {"tile", .tiles = {{128, 1.05, 1.05}, {256, 1.2, 1.2}, {512, 1.3, 1.3}}},
        {0},
    });

    assert_int_equal(proposal.screened, 2);
}

static void a_knob_is_not_taken_further_the_way_that_loses(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"tile", .tiles = {{32, 0.9, 0.9}, {16, 0.8, 0.8}, {128, 1.1, 1.1}}},
        {0},
    });

    assert_int_equal(proposal.screened, 2);
    assert_string_equal(proposal.variant, "tile tile=128");
}

static void a_constant_that_decides_the_results_is_tried_twice_in_a_run(void **state G_GNUC_UNUSED)
{
    static const struct row table[] = {
        {"stride", .tiles = {{512, 0, 0}, {256, 0, 0}, {128, 0, 0}}},
        {0},
    };
    g_autoptr(GArray) barred = NULL;
    struct brief brief = {.barred_ideas = &barred};

    assert_int_equal(proposal_for(brief, 24, table).screened, 2);
    assert_true(strings_contain(barred, "stride"));
    assert_int_equal(proposal_for(brief, 24, table).screened, 0);
}

static void a_tile_that_is_wrong_only_when_long_stays_a_knob(void **state G_GNUC_UNUSED)
{
    struct proposal proposal = proposal_among((const struct row[]){
        {"tile", .tiles = {{512, 0, 0}, {256, 0, 0}, {128, 1.5, 1.5}}},
        {0},
    });

    assert_string_equal(proposal.variant, "tile tile=128");
}

static void small_and_large_cases_get_one_round_threshold(void **state G_GNUC_UNUSED)
{
    struct row table[] = {{"tile", .tiles = {{16, 1.5, 0.7}, {256, 0.8, 1.3}}}, {0}};

    assert_string_equal(proposal_among(table).variant, "tile tile=16 below 16384, else 256");
    table[0].tiles[1].small = 1.48;
    assert_string_equal(proposal_among(table).variant, "tile tile=256");
}

static void
an_edit_that_gains_nothing_shares_a_round_with_what_it_unlocks(void **state G_GNUC_UNUSED)
{
    static const struct row table[] = {
        {"small", .screened = 1.2},
        {"tails", .screened = 0.98},
        {"cores", 4, .after = "tails"},
        {0},
    };
    struct proposal proposal = proposal_among(table);
    g_autoptr(GArray) failed = NULL;

    assert_string_equal(proposal.idea, "tails + cores");
    assert_string_equal(proposal.plan.title.in[0], "cores");
    assert_string_equal(proposal.plan.change.in[0], "First: tails Then: cores");
    assert_string_equal(proposal_for((struct brief){.idea = proposal.idea}, 24, table).idea,
                        proposal.idea);
    strings_add(&failed, proposal.idea);
    assert_string_equal(proposal_for((struct brief){.failed_ideas = failed}, 24, table).idea,
                        "small");
}

static void two_ideas_share_a_round_only_if_they_need_each_other(void **state G_GNUC_UNUSED)
{
    struct row table[] = {
        {"barrier", .screened = 1.02},
        {"buffers", .screened = 1.02},
        {"buffers", 1.04, .after = "barrier"},
        {0},
    };

    assert_null(proposal_among(table).idea);
    table[2].screened = 1.4;
    assert_string_equal(proposal_among(table).idea, "barrier + buffers");
}

static void a_gain_has_its_own_round_unless_that_is_the_last(void **state G_GNUC_UNUSED)
{
    static const struct row table[] = {
        {"vector", .screened = 20}, {"buffers", 25, .after = "vector"}, {0}};
    struct proposal last = proposal_for((struct brief){.is_last_round = true}, 24, table);

    assert_string_equal(proposal_among(table).idea, "vector");
    assert_string_equal(last.idea, "vector + buffers");
    assert_string_equal(last.plan.title.in[0], "vector");
}

static void a_rival_goes_first_if_the_leader_would_rule_it_out(void **state G_GNUC_UNUSED)
{
    struct row table[] = {
        {"spread", .screened = 30},
        {"vector", .screened = 10},
        {"spread", 200, .after = "vector"},
        {0},
        {0},
    };
    struct proposal proposal = proposal_among(table);

    assert_string_equal(proposal.idea, "vector");
    assert_float_equal(proposal.expected_speedup, 10, 1e-6);
    table[3] = (struct row){"vector", 200, .after = "spread"};
    assert_string_equal(proposal_among(table).idea, "spread");
}

static void what_the_simulator_cannot_judge_gets_a_round_only_on_a_card(void **state G_GNUC_UNUSED)
{
    struct row table[] = {{"pipe", 1, .needs_card = true}, {0}, {0}};
    struct brief measured = {.is_measured = true};

    assert_int_equal(proposal_among(table).screened, 0);
    assert_string_equal(proposal_for(measured, 24, table).idea, "pipe");
    table[1] = (struct row){"sure", .screened = 1.05};
    assert_string_equal(proposal_for(measured, 24, table).idea, "sure");
}

static void values_that_tie_and_need_a_card_are_checked_once(void **state G_GNUC_UNUSED)
{
    static const struct row table[] = {
        {"tile", .checked = 2, .verdict = SPEED_NEEDS_CARD,
         .tiles = {{128, 2, 2}, {256, 2, 2}, {512, 2, 2}}},
        {0},
    };

    assert_string_equal(proposal_for((struct brief){0}, 24, table).idea, "tile");
    assert_int_equal(screenings, 3);
    assert_int_equal(checks, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_that_tie_and_need_a_card_are_checked_once),
        cmocka_unit_test(a_sure_gain_comes_before_a_larger_one_that_needs_a_card),
        cmocka_unit_test(the_best_gain_that_needs_a_card_is_offered_if_none_is_sure),
        cmocka_unit_test(what_only_screening_found_faster_is_never_proposed),
        cmocka_unit_test(an_idea_goes_by_the_rule_that_was_found_or_asked_for),
        cmocka_unit_test(every_idea_is_screened_before_any_is_varied),
        cmocka_unit_test(an_idea_far_behind_waits_for_a_later_round),
        cmocka_unit_test(a_knob_is_not_taken_further_the_way_that_loses),
        cmocka_unit_test(a_constant_that_decides_the_results_is_tried_twice_in_a_run),
        cmocka_unit_test(a_tile_that_is_wrong_only_when_long_stays_a_knob),
        cmocka_unit_test(small_and_large_cases_get_one_round_threshold),
        cmocka_unit_test(an_edit_that_gains_nothing_shares_a_round_with_what_it_unlocks),
        cmocka_unit_test(two_ideas_share_a_round_only_if_they_need_each_other),
        cmocka_unit_test(a_gain_has_its_own_round_unless_that_is_the_last),
        cmocka_unit_test(a_rival_goes_first_if_the_leader_would_rule_it_out),
        cmocka_unit_test(what_the_simulator_cannot_judge_gets_a_round_only_on_a_card),
    };

    progress_start(VERBOSITY_QUIET, LANGUAGE_EN);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
