/* Builds a candidate in a tree of its own, and times or checks it. */
#include "orchestrator/propose/screen.h"

#include "base/files.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/propose/folding.h"
#include "orchestrator/report/phrases.h"
#include "rewrites/knobs/lift.h"
#include "workspace/tree.h"

/* A candidate in a copy of the project of its own. */
struct screening {
    const struct brief *brief;
    struct candidate *candidate;
    struct outlook *outlook; /* to fill; or NULL */
    const char *tree;
};

/* One build and run of what is in that tree. All zero times the real source. */
struct run_plan {
    bool is_check;
    struct build_knobs knobs;
    GArray *scenarios; /* of folding.h, or NULL */
    bool holds;        /* set by it: it ran, and its time is that of the real source */
};

static struct text breached_guard(const struct screening *screening,
                                  const struct source_model *source)
{
    const struct session *session = screening->brief->session;
    g_autoptr(GArray) paths = NULL;

    EACH (const struct file_change, change, screening->candidate->changes)
        strings_add(&paths, change->path);
    struct finding breach =
        session_guard(session, session_subject(session, screening->brief->subject->source, NULL),
                      session_subject(session, source, NULL), paths, false);

    if (!breach.rule)
        return (struct text){0};
    return SAY("search.guard", WITH("guard", "%s", breach.rule),
               WITH_TEXT("message", breach.message));
}

/* Takes `error` over. What the sources are to blame for only puts the candidate out. */
static bool note_failure(struct candidate *candidate, GError *error, GError **err)
{
    if (!build_error_is_verdict(error)) {
        g_propagate_error(err, error);
        return false;
    }
    candidate->problem = say_at(error_location(error), text_plain(error->message));
    candidate->changes_results = false;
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
    struct sample_set cases = baseline->perf;

    if (!build)
        return NULL;
    if (!run->is_check && !screening->candidate->wants_results)
        return trial_quick(session, build, &cases, run->scenarios, err);
    if (!run->is_check)
        cases.timing.scenarios = run->scenarios;
    return trial_run(session, build, &cases, 0, TRIAL_RESULTS, err);
}

/* A change may not ride on the gain of the edit that enables it. */
static struct speed speed_of(const struct brief *brief, const struct candidate *candidate)
{
    const struct gate_limits *limits = &brief->session->project.config.gate;
    const struct candidate *base = candidate->lead->base;
    struct speed speed = speed_judge(brief->evidence, candidate->evidence, limits);

    if (base && base->speed.verdict == SPEED_FASTER &&
        speed_judge(base->evidence, candidate->evidence, limits).verdict != SPEED_FASTER)
        speed.verdict = SPEED_NO_GAIN;
    return speed;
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
    struct objection objection = exam_perf_objection(brief->baseline, grades);

    candidate->problem =
        objection.kind ? say_at(objection.at, text_plain(objection.message)) : (struct text){0};
    candidate->changes_results = objection.kind == OBJECTION_PRECISION;
    record_list_free(&evidence_type, &candidate->evidence);
    candidate->evidence = grades_evidence(grades);
    candidate->speed = speed_of(brief, candidate);
    if (!objection.kind && run->scenarios && folding_matters(candidate->evidence))
        candidate->is_unliftable = true;
    run->holds = !candidate->is_unliftable && (!objection.kind || candidate->changes_results);
    return true;
}

/* The values (int64_t) in which it may differ from a candidate that is otherwise the same. */
static GArray *tunable_values(const struct candidate *candidate)
{
    const struct idea *idea = candidate->lead->idea;
    GArray *values = NULL;

    for (size_t i = 0; i < idea->knob_count; i++)
        if (!idea->knobs[i].reshapes)
            APPEND(&values, AT(idea->knobs[i].values, int64_t, candidate->choice[i]));
    return values;
}

/* An idea's candidates share their objects, also with the next round's, if the knobs are left to
 * run time. Only its real source, or wrong outputs, can put a candidate out. */
static bool time_source(const struct screening *screening, const struct recipe *recipe,
                        const struct source_model *source, GError **err)
{
    const struct brief *brief = screening->brief;
    const struct candidate *candidate = screening->candidate;
    g_autoptr(GArray) values = tunable_values(candidate);
    g_autoptr(GArray) scenarios = folding_scenarios(brief->baseline->backend->chips[0]);
    struct run_plan copy = {0};
    GArray *lifted = NULL;

    if (!candidate->is_unliftable && !candidate->is_rule)
        lifted = knobs_lift(candidate->lead->source, source, values, &copy.knobs);
    if (lifted) {
        if (knobs_reach_kernel(&copy.knobs))
            copy.scenarios = scenarios;
        bool done =
            tree_write(screening->tree, lifted, err) && judge(screening, recipe, &copy, err);

        file_changes_free(&lifted);
        if (!done || copy.holds)
            return done;
        if (!tree_write(screening->tree, candidate->changes, err))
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
    return screening->candidate->problem.in[0] || time_source(screening, recipe, source, err);
}

static bool check(const struct screening *screening, const struct recipe *recipe, GError **err)
{
    screening->candidate->is_checked = true;
    return judge(screening, recipe, &(struct run_plan){.is_check = true}, err);
}

/* Its review asks no questions: the rewrites only need to know where the findings are. */
static bool look_out(const struct screening *screening, const struct recipe *recipe, GError **err)
{
    const struct session *session = screening->brief->session;
    const struct config *config = &session->project.config;
    struct outlook *outlook = screening->outlook;

    outlook->source = source_model_load(screening->tree, recipe, err);
    if (!outlook->source)
        return false;
    EACH (const struct evidence, evidence, screening->candidate->evidence)
        record_copy(&evidence_type, APPEND(&outlook->evidence, evidence), evidence);
    outlook->subject = session_subject(session, outlook->source, outlook->evidence);
    review_run(&outlook->review, session->rules, &outlook->subject, config->only, config->skip);
    outlook->ideas = search_ideas(session, &outlook->subject, &outlook->review);
    return true;
}

typedef bool (*screening_step)(const struct screening *screening, const struct recipe *recipe,
                               GError **err);

static bool in_own_tree(struct screening screening, screening_step step, GError **err)
{
    const struct session *session = screening.brief->session;
    const char *folder = session_folder(session, err);
    struct recipe recipe = {0};

    if (!folder)
        return false;
    screening.tree = path_join(folder, "tree");
    bool done = tree_overlay(screening.tree, screening.brief->tree, session->op.recipe.folder,
                             screening.candidate->changes, err) &&
                op_recipe_in(&session->project, &session->op, screening.tree, &recipe, err) &&
                step(&screening, &recipe, err);

    record_clear(&recipe_type, &recipe);
    path_remove(folder);
    return done;
}

bool candidate_screen(const struct brief *brief, struct candidate *candidate, GError **err)
{
    return in_own_tree((struct screening){brief, .candidate = candidate}, screen, err);
}

bool candidate_check(const struct brief *brief, struct candidate *candidate, GError **err)
{
    return in_own_tree((struct screening){brief, .candidate = candidate}, check, err);
}

bool candidate_look_out(const struct brief *brief, struct candidate *candidate,
                        struct outlook *outlook, GError **err)
{
    return in_own_tree((struct screening){brief, candidate, .outlook = outlook}, look_out, err);
}

void outlook_clear(struct outlook *outlook)
{
    ideas_free(outlook->ideas);
    record_clear(&review_type, &outlook->review);
    record_list_free(&evidence_type, &outlook->evidence);
    g_clear_pointer(&outlook->source, source_model_free);
}
