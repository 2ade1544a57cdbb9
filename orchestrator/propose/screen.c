#include "orchestrator/propose/screen.h"

#include "base/files.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/trial.h"
#include "rewrites/knobs/lift.h"
#include "workspace/tree.h"

/* A candidate in a copy of the project of its own. */
struct screening {
    const struct brief *brief;
    struct candidate *candidate;
    const char *tree;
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
                      session_subject(session, source, NULL), paths);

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

static bool build_and_run(const struct screening *screening, const struct recipe *recipe,
                          struct build_knobs knobs, enum trial_depth depth, GError **err)
{
    const struct brief *brief = screening->brief;
    const struct config *config = &brief->session->project.config;
    struct build_request request = {recipe, screening->tree, brief->baseline->fallback_root,
                                    .jobs = config->jobs, .knobs = knobs};
    GError *error = NULL;
    g_autoptr(Build) build = backend_build(brief->baseline->backend, &request, &error);
    g_autoptr(Grades) grades =
        build ? trial_run(brief->session, build, &brief->baseline->perf, 0, depth, &error) : NULL;

    if (!grades)
        return note_failure(screening->candidate, error, err);
    GArray *evidence = grades_evidence(grades);

    screening->candidate->problem = exam_perf_objection(brief->baseline, grades).message;
    screening->candidate->speed = speed_judge(brief->evidence, evidence, &config->gate);
    record_list_free(&evidence_type, &evidence);
    return true;
}

/* A list of int64_t. */
static GArray *chosen_values(const struct candidate *candidate)
{
    GArray *values = NULL;

    for (size_t i = 0; i < candidate->idea->knob_count; i++)
        APPEND(&values, AT(candidate->idea->knobs[i].values, int64_t, candidate->choice[i]));
    return values;
}

/* An idea's candidates share their objects, also with the next round's, if the knobs are left to
 * run time. Only its real source can put a candidate out. */
static bool time_source(const struct screening *screening, const struct recipe *recipe,
                        const struct source_model *source, GError **err)
{
    struct candidate *candidate = screening->candidate;
    g_autoptr(GArray) values = chosen_values(candidate);
    struct build_knobs knobs;
    GArray *lifted = knobs_lift(screening->brief->subject->source, source, values, &knobs);

    if (lifted) {
        bool done = tree_write(screening->tree, lifted, err) &&
                    build_and_run(screening, recipe, knobs, TRIAL_QUICK, err);

        file_changes_free(&lifted);
        if (!done || !candidate->problem)
            return done;
        if (!tree_write(screening->tree, candidate->changes, err))
            return false;
    }
    return build_and_run(screening, recipe, (struct build_knobs){0}, TRIAL_QUICK, err);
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
    return build_and_run(screening, recipe, (struct build_knobs){0}, TRIAL_RESULTS, err);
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
