/* Builds ideas, and keeps back those that cannot gain or cannot be written. */
#include "rewrites/support/offer.h"

#include "base/array.h"
#include "checkers/facts/ascendc.h"

#include <math.h>

const struct evidence *hopeful_case(const struct subject *subject,
                                    bool (*is_hopeful)(const struct evidence *evidence,
                                                       const struct subject *subject))
{
    const struct evidence *slowest = NULL;
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        bool is_at_limit = evidence->time_us < 1.05 * (evidence->launch_us + evidence->memory_us);
        if (!is_at_limit && is_hopeful(evidence, subject) &&
            (!slowest || evidence->time_us > slowest->time_us))
            slowest = evidence;
    }
    return slowest;
}

bool call_has_run(const struct subject *subject, const struct syntax *call)
{
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct site_stats *site = site_of_call(&subject->evidence[i], call);
        if (site && site->calls)
            return true;
    }
    return !subject->evidence_count;
}

double calls_time_share(const struct subject *subject, const GPtrArray *calls)
{
    double shares = 0;
    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        double busy_us = 0;
        for (guint j = 0; j < calls->len; j++) {
            const struct site_stats *site = site_of_call(evidence, calls->pdata[j]);
            busy_us += site ? site->busy_us : 0;
        }
        double spare_us = evidence->time_us - evidence->launch_us - evidence->floor_us;
        shares += fmin(busy_us, fmax(spare_us, 0)) / evidence->time_us;
    }
    return subject->evidence_count ? shares / (double)subject->evidence_count : NAN;
}

/* The gate asks for 3%. A call's neighbours and its issue make up the rest. */
bool share_could_pass(double share)
{
    return !(share < 0.02);
}

void idea_add_knob(struct idea *idea, const char *name, const int64_t *values, size_t count)
{
    struct knob *knob = &idea->knobs[idea->knob_count++];
    *knob = (struct knob){.name = name};
    for (size_t i = 0; i < count; i++) {
        bool is_wanted = values[i] > 0;
        EACH (const int64_t, value, knob->values)
            is_wanted &= *value != values[i];
        if (is_wanted)
            APPEND(&knob->values, &values[i]);
    }
}

static bool can_be_written(const struct idea *idea)
{
    int64_t values[IDEA_MAX_KNOBS] = {0};
    for (size_t i = 0; i < idea->knob_count; i++) {
        if (!idea->knobs[i].values)
            return false;
        values[i] = *AT(idea->knobs[i].values, int64_t, 0);
    }
    GArray *changes = NULL;
    struct plan plan = {0};
    bool is_written = idea->render(idea, values, &changes, &plan);
    file_changes_free(&changes);
    return is_written;
}

void idea_offer(GArray **ideas, struct idea *idea)
{
    if (can_be_written(idea))
        APPEND(ideas, idea);
    else
        idea_clear(idea);
}

void idea_clear(struct idea *idea)
{
    for (size_t i = 0; i < idea->knob_count; i++)
        g_clear_pointer(&idea->knobs[i].values, g_array_unref);
    if (idea->free_data)
        idea->free_data(idea->data);
}
