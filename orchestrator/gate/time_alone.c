#include "orchestrator/gate/time_alone.h"

#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/gate/trial.h"

/* It may make the arguments, and it gives the shapes of the outputs that a caller allocates. */
static bool reference_has_a_say(const struct session *session, const struct sample_set *set)
{
    const struct schema *schema = &session->op.schema;

    EACH (const struct sample, sample, set->samples)
        for (guint i = 0; session->reference && i < LENGTH(schema->outputs); i++) {
            const struct case_output *stated = case_output(&sample->spec, schema, i);

            if (!stated || !stated->has_shape)
                return true;
        }
    return reference_makes_inputs(session->reference);
}

/* With no path, zeros cannot be taken for a tensor's values. */
static bool make_hollow_calls(const struct session *session, struct sample_set *set, GError **err)
{
    set->is_hollow = true;

    bool made = inputs_make(session, set, 0, false, err);

    set->is_hollow = false;
    EACH (struct sample, sample, set->samples)
        EACH (struct value, argument, sample->call.arguments)
            EACH (struct tensor, tensor, argument->tensors)
                tensor->path = NULL;
    return made;
}

static bool take_grades(const struct session *session, const struct build *build,
                        struct sample_set *set, bool is_tried_hollow, GError **err)
{
    struct timing_request timing = set->timing;

    timing.only = is_tried_hollow;

    g_autoptr(GArray) grades = trial_time(session, build, set, timing, err);

    for (guint i = 0; i < LENGTH(grades); i++) {
        struct sample *sample = AT(set->samples, struct sample, i);

        grade_clear(&sample->baseline[0]);
        sample->baseline[0] = *AT(grades, struct grade, i);
        sample->baseline[1].verdict = VERDICT_INVALID;
    }
    return grades != NULL;
}

static bool needs_values(const struct sample_set *set)
{
    EACH (const struct sample, sample, set->samples)
        if (!sample->problem && !sample->baseline[0].outcome.is_timing_only)
            return true;
    return false;
}

bool time_alone(const struct session *session, const struct build *build, struct sample_set *set,
                GError **err)
{
    bool begins_hollow = !reference_has_a_say(session, set);

    if (begins_hollow) {
        if (!make_hollow_calls(session, set, err) || !take_grades(session, build, set, true, err))
            return false;
        if (!needs_values(set))
            return true;
        EACH (struct sample, sample, set->samples)
            record_clear(&call_type, &sample->call);
    }
    return inputs_make(session, set, 0, false, err) &&
           take_grades(session, build, set, !begins_hollow, err);
}
