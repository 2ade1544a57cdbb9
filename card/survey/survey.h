/* The environments of a machine, in the order in which they are offered: its plain Pythons, its
 * conda environments, and then the same in each running container. What the settings name is the
 * only one of its kind. Each is found only when it is asked for, since a shared machine has many.
 */
#pragma once

#include "card/survey/environment.h"

enum survey_stage { SURVEY_PYTHONS, SURVEY_CONDAS, SURVEY_NEXT_SITE, SURVEY_DONE };

struct survey {
    const struct project *project; /* borrowed */
    enum language language;
    struct attempt_note note; /* what was to be run, for a failure report */
    struct route *route;
    GPtrArray *sites;        /* struct site; the first is the machine, or the named container */
    GPtrArray *environments; /* struct environment */

    enum survey_stage stage;      /* what is to be listed next, at the last site */
    GArray *containers;           /* strings */
    const char *client_complaint; /* why the containers could not be listed */
};

/* Surveys the first site. A machine that cannot be reached fails with the whole failure report. On
 * the main thread. Clear it either way. */
bool survey_open(struct survey *survey, const struct project *project, enum language language,
                 struct attempt_note note, GError **err);
void survey_clear(struct survey *survey);
typedef struct survey Survey; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

/* Sets `*environment` to the one at that position, which has been looked at; NULL past the last. */
bool survey_get(struct survey *survey, guint position, struct environment **environment,
                GError **err);

/* As environment_try, but a broken route fails with the whole failure report. */
bool survey_try(const struct survey *survey, struct environment *environment, GError **err);

/* verdict.c. Of those that have been looked at, the one that comes nearest to measuring; or NULL.
 */
const struct environment *survey_nearest(const struct survey *survey);
/* An environment's site, or for NULL the first; NULL if the machine could not be reached. */
const struct site *survey_site(const struct survey *survey, const struct environment *environment);
/* Why the nearest environment cannot measure. */
struct text survey_problem(const struct survey *survey);

/* Sets all that a card knows before it is reached: from `environment`, or if that is NULL from the
 * first site. The caller clears `card->facts`. */
void survey_describe(const struct survey *survey, const struct environment *environment,
                     struct card *card);
/* Fails with the failure report of `environment`, or for NULL of the nearest one. */
bool survey_fail(const struct survey *survey, const struct environment *environment,
                 struct text cause, GError **err);
/* The same for an error of the route or the link. An interrupt stays what it is. */
bool survey_fail_with(const struct survey *survey, const struct environment *environment,
                      const GError *error, GError **err);
