#include "orchestrator/connect.h"

#include "card/survey/answers.h"
#include "card/survey/survey.h"
#include "orchestrator/connect_question.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/phrases.h"

static struct blank known(const char *name, const char *value)
{
    return WITH_TEXT(name, say_known(value));
}

struct text say_card(const struct card_facts *facts)
{
    return SAY("connect.card", WITH_TEXT("where", card_facts_title(facts)),
               known("cann", facts->cann_version), known("torch", facts->torch_version),
               known("torch_npu", facts->torch_npu_version), WITH("device", "%d", facts->device),
               known("soc", facts->soc));
}

static bool try_aloud(const struct survey *survey, struct environment *environment, GError **err)
{
    struct blank where = WITH_TEXT("where", card_facts_title(&environment->facts));

    if (environment_is_promising(environment) && environment->acquaintance != ENVIRONMENT_TRIED)
        progress_step(SAY("connect.trying", where));
    return survey_try(survey, environment, err);
}

/* Moves `*position` on to the next environment that works; `*found` is NULL if there is none. With
 * `known_only`, it passes over those that the user has never agreed to. */
static bool find_working(struct survey *survey, guint *position, bool known_only,
                         struct environment **found, GError **err)
{
    for (;; (*position)++) {
        if (!survey_get(survey, *position, found, err))
            return false;
        if (!*found)
            return true;
        if (known_only && answer_recall(survey->project, &(*found)->facts) == ANSWER_NONE)
            continue;
        if (!try_aloud(survey, *found, err))
            return false;
        if (environment_is_promising(*found))
            return true;
    }
}

bool card_first_choice(struct survey *survey, struct environment **choice, GError **err)
{
    *choice = NULL;
    if (answers_exist(survey->project) && !find_working(survey, &(guint){0}, true, choice, err))
        return false;
    return *choice || find_working(survey, &(guint){0}, false, choice, err);
}

/* The lines that the user is to see of a choice (struct text). */
static GArray *describe(const struct environment *environment)
{
    GArray *lines = environment_warnings(environment);
    struct text card = say_card(&environment->facts);

    APPEND(&lines, &card);
    return lines;
}

static bool seek_agreement(const struct survey *survey, const struct environment *environment,
                           bool *agreed, GError **err)
{
    const struct card_facts *facts = &environment->facts;
    enum answer answer = answer_recall(survey->project, facts);
    g_autoptr(GArray) lines = describe(environment);

    *agreed = answer == ANSWER_YES || survey->project->config.yes;
    if (*agreed) {
        EACH (const struct text, line, lines)
            progress_note(*line);
    } else if (!question_is_possible()) {
        return fail(err, STATUS_ENVIRONMENT, "%s",
                    SAY(answer == ANSWER_OUTDATED ? "connect.changed_unasked" : "connect.unasked",
                        WITH_TEXT("card", say_card(facts)))
                        .in[survey->language]);
    } else {
        const char *key = answer == ANSWER_OUTDATED ? "connect.ask_again" : "connect.ask";

        if (!question_ask(lines, text_lookup(key), survey->language, agreed, err))
            return false;
    }
    return !*agreed || answer == ANSWER_YES || answer_remember(survey->project, facts, err);
}

/* Offers each environment that works, in the survey's order, until one is accepted. Sets
 * `*accepted` to it, or to NULL. */
static bool offer_others(struct survey *survey, const struct environment *declined,
                         struct environment **accepted, GError **err)
{
    bool agreed = false;

    for (guint position = 0; !agreed; position++) {
        if (!find_working(survey, &position, false, accepted, err))
            return false;
        if (!*accepted)
            return true;
        if (*accepted != declined && !seek_agreement(survey, *accepted, &agreed, err))
            return false;
    }
    return true;
}

static bool choose(struct survey *survey, struct environment **choice, GError **err)
{
    bool agreed = false;

    if (!card_first_choice(survey, choice, err))
        return false;
    if (!*choice)
        return survey_fail(survey, NULL, survey_problem(survey), err);
    if (!seek_agreement(survey, *choice, &agreed, err) ||
        (!agreed && !offer_others(survey, *choice, choice, err)))
        return false;
    return *choice || fail(err, STATUS_ENVIRONMENT, "%s",
                           text_lookup("connect.declined").in[survey->language]);
}

struct card *card_connect_surveyed(struct survey *survey, GError **err)
{
    struct environment *environment = NULL;
    g_autoptr(GError) error = NULL;

    if (!choose(survey, &environment, err))
        return NULL;
    struct card *card = g_new0(struct card, 1);

    survey_describe(survey, environment, card);
    card->route = g_steal_pointer(&survey->route);
    card->link = link_open(card->route, &card->place, &error);
    if (card->link)
        return card;
    survey_fail_with(survey, environment, error, err);
    card_close(card);
    return NULL;
}

struct card *card_connect_for(const struct project *project, enum language language,
                              struct attempt_note note, GError **err)
{
    g_auto(Survey) survey = {0};

    progress_rest(); /* the live line would run over ssh's own prompt */
    if (!survey_open(&survey, project, language, note, err))
        return NULL;
    return card_connect_surveyed(&survey, err);
}

struct card *card_connect(const struct project *project, enum language language, GError **err)
{
    return card_connect_for(project, language, (struct attempt_note){0}, err);
}
