/* Builds a candidate in a tree of its own, and times or checks it. */
#include "orchestrator/propose/screen.h"

#include "base/files.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/propose/folding.h"
#include "rewrites/knobs/lift.h"
#include "workspace/tree.h"

/* A candidate in a copy of the project of its own. */
struct screening {
    const struct brief *brief;
    struct candidate *candidate;
    const char *tree;
};

/* One build and run of what is in that tree. All zero times the real source. */
struct run_plan {
    bool is_check;
    struct build_knobs knobs;
    GArray *scenarios; /* of folding.h, or NULL */
    bool holds;        /* set by it: it ran, and its time is that of the real source */
};

static const char *breached_guard(const struct screening *screening,
                                  const struct source_model *source)
{
    const struct session *session = screening->brief->session;
    g_autoptr(GArray) paths = NULL;

    EACH (const struct file_change, change, screening->candidate->changes)
        strings_add(&paths, change->path);
    struct finding breach =
        session_guard(session, session_subject(session, screening->brief->subject->source, NULL),
                      session_subject(session, source, NULL), paths, false);

    return breach.rule ? internf("guard %s", breach.rule) : NULL;
}

/* Takes `error` over. What the sources are to blame for only puts the candidate out. */
static bool note_failure(struct candidate *candidate, GError *error, GError **err)
{
    if (!build_error_is_verdict(error)) {
        g_propagate_error(err, error);
        return false;
    }
    candidate->problem = intern(error->message);
    g_error_free(error);
    return true;
}

/* NULL if the build or the run fails. */
static GArray *build_and_run(const struct screening *screening, const struct recipe *recipe,
                             const struct run_plan *run, GError **err)
{
    const struct session *session = screening->brief->session;
    const struct baseline *baseline = screening->brief->baseline;
    struct build_request request = {recipe, screening->tree, baseline->fallback_root,
                                    .jobs = session->project.config.jobs, .knobs = run->knobs};
    g_autoptr(Build) build = backend_build(baseline->backend, &request, err);

    if (!build)
        return NULL;
    return run->is_check ? trial_run(session, build, &baseline->perf, 0, TRIAL_RESULTS, err)
                         : trial_quick(session, build, &baseline->perf, run->scenarios, err);
}

/* Gives the candidate its problem or its speed. */
static bool judge(const struct screening *screening, const struct recipe *recipe,
                  struct run_plan *run, GError **err)
{
    const struct brief *brief = screening->brief;
    struct candidate *candidate = screening->candidate;
    GError *error = NULL;
    g_autoptr(Grades) grades = build_and_run(screening, recipe, run, &error);

    if (!grades)
        return note_failure(candidate, error, err);
    GArray *evidence = grades_evidence(grades);

    candidate->problem = exam_perf_objection(brief->baseline, grades).message;
    run->holds = !candidate->problem && !(run->scenarios && folding_matters(evidence));
    candidate->speed = speed_judge(brief->evidence, evidence, &brief->session->project.config.gate);
    record_list_free(&evidence_type, &evidence);
    return true;
}

/* The values (int64_t) in which it may differ from a candidate that is otherwise the same. */
static GArray *tunable_values(const struct candidate *candidate)
{
    GArray *values = NULL;

    for (size_t i = 0; i < candidate->idea->knob_count; i++)
        if (!candidate->idea->knobs[i].reshapes)
            APPEND(&values, AT(candidate->idea->knobs[i].values, int64_t, candidate->choice[i]));
    return values;
}

/* An idea's candidates share their objects, also with the next round's, if the knobs are left to
 * run time. Only its real source can put a candidate out. */
static bool time_source(const struct screening *screening, const struct recipe *recipe,
                        const struct source_model *source, GError **err)
{
    const struct brief *brief = screening->brief;
    g_autoptr(GArray) values = tunable_values(screening->candidate);
    g_autoptr(GArray) scenarios = folding_scenarios(brief->baseline->backend->chips[0]);
    struct run_plan copy = {0};
    GArray *lifted = knobs_lift(brief->subject->source, source, values, &copy.knobs);

    if (lifted) {
        if (knobs_reach_kernel(&copy.knobs))
            copy.scenarios = scenarios;
        bool done =
            tree_write(screening->tree, lifted, err) && judge(screening, recipe, &copy, err);

        file_changes_free(&lifted);
        if (!done || copy.holds)
            return done;
        if (!tree_write(screening->tree, screening->candidate->changes, err))
            return false;
    }
    return judge(screening, recipe, &(struct run_plan){0}, err);
}

static bool screen(const struct screening *screening, const struct recipe *recipe, GError **err)
{
    g_autoptr(SourceModel) source = source_model_load(screening->tree, recipe, err);

    if (!source)
        return false;
    screening->candidate->problem = breached_guard(screening, source);
    return screening->candidate->problem || time_source(screening, recipe, source, err);
}

static bool check(const struct screening *screening, const struct recipe *recipe, GError **err)
{
    screening->candidate->is_checked = true;
    return judge(screening, recipe, &(struct run_plan){.is_check = true}, err);
}

typedef bool (*screening_step)(const struct screening *screening, const struct recipe *recipe,
                               GError **err);

static bool in_own_tree(const struct brief *brief, struct candidate *candidate, screening_step step,
                        GError **err)
{
    const struct session *session = brief->session;
    const char *folder = session_folder(session, err);

    if (!folder)
        return false;
    struct screening screening = {brief, candidate, path_join(folder, "tree")};
    struct recipe recipe = {0};
    bool done = tree_overlay(screening.tree, brief->tree, session->op.recipe.folder,
                             candidate->changes, err) &&
                op_recipe_in(&session->project, &session->op, screening.tree, &recipe, err) &&
                step(&screening, &recipe, err);

    record_clear(&recipe_type, &recipe);
    path_remove(folder);
    return done;
}

bool candidate_screen(const struct brief *brief, struct candidate *candidate, GError **err)
{
    return in_own_tree(brief, candidate, screen, err);
}

bool candidate_check(const struct brief *brief, struct candidate *candidate, GError **err)
{
    return in_own_tree(brief, candidate, check, err);
}
