#include "orchestrator/profile/what_if.h"

#include "orchestrator/gate/trial.h"

#include <math.h>

static const char *add_scenario(struct timing_request *request, struct scenario scenario)
{
    scenario.name = internf("what if %u", LENGTH(request->scenarios));
    APPEND(&request->scenarios, &scenario);
    return scenario.name;
}

const char *what_if_lines_free(struct timing_request *request, const struct location *lines,
                               size_t count)
{
    struct scenario scenario = {.kind = SCENARIO_FREE_LINES};

    for (size_t i = 0; i < count; i++)
        APPEND(&scenario.lines, &lines[i]);
    return add_scenario(request, scenario);
}

const char *what_if_pipe_free(struct timing_request *request, enum pipe pipe)
{
    return add_scenario(request, (struct scenario){.kind = SCENARIO_FREE_PIPE, .pipe = pipe});
}

bool what_if_replay(const struct session *session, const struct build *build,
                    const struct sample_set *set, guint index, struct timing_request request,
                    struct outcome *outcome, GError **err)
{
    guint original = AT(set->samples, struct sample, index)->original;
    g_autoptr(GArray) borrowed = NULL;
    struct sample_set one = *set;

    APPEND(&borrowed, AT(set->samples, struct sample, original ? original - 1 : index));
    one.samples = borrowed;
    request.only = true;

    g_autoptr(Grades) grades = trial_time(session, build, &one, request, err);

    *outcome = (struct outcome){0};
    if (grades)
        record_copy(&outcome_type, outcome, &AT(grades, struct grade, 0)->outcome);
    return grades != NULL;
}

double what_if_speedup(const struct outcome *outcome, const char *name)
{
    const struct evidence *evidence = &outcome->evidence;
    double time_us = name ? evidence_scenario_us(evidence, name) : NAN;

    return outcome->status == CALL_FINISHED && time_us > 0 ? evidence->time_us / time_us : NAN;
}
