#include "orchestrator/propose/screen.h"

#include "base/files.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/trial.h"
#include "workspace/tree.h"

static bool screen_guards(const struct brief *brief, const char *tree, struct candidate *candidate,
                          GError **err)
{
    const struct session *session = brief->session;
    g_autoptr(SourceModel) source = session_read_source(session, tree, err);
    g_autoptr(GArray) paths = NULL;

    if (!source)
        return false;
    EACH (const struct file_change, change, candidate->changes)
        strings_add(&paths, change->path);
    struct finding breach =
        session_guard(session, session_subject(session, brief->subject->source, NULL),
                      session_subject(session, source, NULL), paths);

    if (breach.rule)
        candidate->problem = internf("guard %s", breach.rule);
    return true;
}

static bool screen_cases(const struct brief *brief, const struct build *build,
                         enum trial_depth depth, struct candidate *candidate, GError **err)
{
    g_autoptr(Grades) grades =
        trial_run(brief->session, build, &brief->baseline->perf, 0, depth, err);

    if (!grades)
        return false;
    GArray *evidence = grades_evidence(grades);

    candidate->problem = exam_perf_objection(brief->baseline, grades).message;
    candidate->speed = speed_judge(brief->evidence, evidence, &brief->session->project.config.gate);
    record_list_free(&evidence_type, &evidence);
    return true;
}

static bool screen_tree(const struct brief *brief, const char *tree, struct candidate *candidate,
                        GError **err)
{
    g_autoptr(GError) error = NULL;

    if (!screen_guards(brief, tree, candidate, err))
        return false;
    if (candidate->problem)
        return true;
    g_autoptr(Build) build = session_build(brief->session, brief->baseline->backend, tree,
                                           brief->baseline->fallback_root, 1, &error);

    if (!build && build_error_is_verdict(error)) {
        candidate->problem = intern(error->message);
        return true;
    }
    if (!build) {
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    if (!screen_cases(brief, build, TRIAL_TIME, candidate, err))
        return false;
    return candidate->problem || candidate->speed.verdict != SPEED_FASTER ||
           screen_cases(brief, build, TRIAL_RESULTS, candidate, err);
}

bool candidate_screen(const struct brief *brief, struct candidate *candidate, GError **err)
{
    const char *folder = session_folder(brief->session, err);

    if (!folder)
        return false;
    const char *tree = path_join(folder, "tree");
    bool done = tree_overlay(tree, brief->tree, brief->session->op.recipe.folder,
                             candidate->changes, err) &&
                screen_tree(brief, tree, candidate, err);

    path_remove(folder);
    return done;
}
