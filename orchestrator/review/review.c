#include "orchestrator/review/review.h"

#include "base/parallel.h"
#include "orchestrator/profile/what_if.h"
#include "orchestrator/program/program.h"
#include "orchestrator/progress.h"
#include "orchestrator/propose/proposer.h"

/* Habits come with the first, and raise the questions of the second. The third is for a rule that
 * asks by what it has heard. */
enum { MOST_PASSES = 3 };

struct inquiry {
    const struct session *session;
    const struct review_request *request;
    GArray *evidence;  /* a copy of the request's, which gets the habits and the answers */
    GArray *questions; /* struct question */
    int pass;
};

static void take_answers(struct evidence *evidence, struct evidence *replayed)
{
    EACH (const struct scenario_time, answer, replayed->scenarios)
        APPEND(&evidence->scenarios, answer);
    if (!evidence->habits)
        evidence->habits = g_steal_pointer(&replayed->habits);
}

static struct subject subject_of(const struct inquiry *inquiry)
{
    struct subject subject =
        session_subject(inquiry->session, inquiry->request->source, inquiry->evidence);

    subject.card = inquiry->request->card;
    subject.case_numbers = array_begin(inquiry->request->case_numbers);
    return subject;
}

/* A replay that does not finish leaves its gains unknown. */
static bool replay_case(void *context, size_t index, GError **err)
{
    const struct inquiry *inquiry = context;
    const struct review_request *request = inquiry->request;
    g_autoptr(GArray) scenarios = NULL;
    struct subject subject = subject_of(inquiry);
    struct outcome outcome;

    EACH (const struct question, question, inquiry->questions)
        if (question->index == index)
            APPEND(&scenarios, &question->scenario);
    if (!scenarios && inquiry->pass > 0)
        return true;

    struct timing_request timing = {.habits = inquiry->pass == 0, .scenarios = scenarios};
    bool ran =
        request->baseline
            ? what_if_replay(inquiry->session, request->build, &request->baseline->perf,
                             (guint)subject_case_number(&subject, index), timing, &outcome, err)
            : program_time(inquiry->session, timing, &outcome, err);

    if (ran && outcome.status == CALL_FINISHED)
        take_answers(AT(inquiry->evidence, struct evidence, index), &outcome.evidence);
    record_clear(&outcome_type, &outcome);
    return ran;
}

static bool review_with_replays(struct inquiry *inquiry, struct review *review, GError **err)
{
    const struct session *session = inquiry->session;
    const struct config *config = &session->project.config;
    struct subject subject = subject_of(inquiry);

    subject.questions = &inquiry->questions;
    for (;; inquiry->pass++) {
        review_run(review, session->rules, &subject, config->only, config->skip);
        if (!inquiry->evidence || inquiry->pass == MOST_PASSES ||
            (inquiry->pass > 0 && !inquiry->questions))
            return true;
        if (!parallel_for(inquiry->evidence->len, config->jobs, replay_case, inquiry, err))
            return false;
        questions_free(&inquiry->questions);
        record_clear(&review_type, review);
    }
}

/* A fix that was built and timed shows that at least so much is there. The what-if stays where it
 * is higher: a rewrite may do only part of what the rule asks. */
static bool screen_fix(const struct inquiry *inquiry, const struct subject *subject,
                       const GArray *ideas, struct finding *finding, GArray **gaining, GError **err)
{
    const struct review_request *request = inquiry->request;
    g_autoptr(GArray) findings = NULL;

    APPEND(&findings, finding);
    struct brief brief = {.session = inquiry->session,
                          .baseline = request->baseline,
                          .tree = request->tree,
                          .subject = subject,
                          .evidence = request->evidence,
                          .review = &(struct review){.findings = findings}};
    const char *idea;
    double speedup;

    progress_step(SAY("progress.screen_fix", WITH("rule", "%s", finding->rule)));
    if (!search_gain(&brief, ideas, &idea, &speedup, err))
        return false;
    if (!idea)
        return true;
    strings_add(gaining, idea);
    finding->is_fixable = true;
    finding->fix_speedup = speedup;
    if (!(finding->expected_speedup > speedup)) {
        finding->expected_speedup = speedup;
        finding->basis = BASIS_SCREENED;
    }
    return true;
}

/* A fix that mends two findings is timed once, and its gain goes to the weightier. */
static bool screen_fixes(const struct inquiry *inquiry, const struct subject *subject,
                         GArray *findings, GError **err)
{
    g_autoptr(GArray) gaining = NULL;
    bool done = true;

    EACH (struct finding, finding, findings) {
        GArray *ideas = done ? ideas_for(subject, finding) : NULL;

        EACH (const struct idea, idea, ideas)
            finding->is_fixable |= strings_contain(gaining, idea->id);
        if (ideas && !finding->is_fixable)
            done = screen_fix(inquiry, subject, ideas, finding, &gaining, err);
        ideas_free(ideas);
    }
    return done;
}

static bool look_for_fixes(const struct inquiry *inquiry, struct review *review, GError **err)
{
    const struct review_request *request = inquiry->request;
    struct subject subject = subject_of(inquiry);
    bool screens = request->evidence && request->tree;
    GArray *untried[] = {review->negligible, review->suppressed, screens ? NULL : review->findings};

    /* `optim run` does not take a stand-alone program. */
    if (!request->looks_for_fixes || inquiry->session->op.recipe.layout == LAYOUT_PROGRAM)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(untried); i++)
        EACH (struct finding, finding, untried[i])
            finding->is_fixable = ideas_exist(&subject, finding);
    if (screens && !screen_fixes(inquiry, &subject, review->findings, err))
        return false;
    review_rank(review, inquiry->session->rules);
    return true;
}

bool review_operator(const struct session *session, const struct review_request *request,
                     struct review *review, GError **err)
{
    struct inquiry inquiry = {.session = session, .request = request};

    EACH (const struct evidence, evidence, request->evidence)
        record_copy(&evidence_type, APPEND(&inquiry.evidence, &(struct evidence){0}), evidence);

    bool done = review_with_replays(&inquiry, review, err) && look_for_fixes(&inquiry, review, err);

    questions_free(&inquiry.questions);
    record_list_free(&evidence_type, &inquiry.evidence);
    return done;
}
