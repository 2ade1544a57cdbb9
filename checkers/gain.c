#include "checkers/gain.h"

static void ask(const struct subject *subject, size_t index, const struct scenario *scenario)
{
    EACH (const struct question, question, *subject->questions)
        if (question->index == index && question->scenario.name == scenario->name)
            return;

    struct question *question = APPEND(subject->questions, &(struct question){.index = index});

    record_copy(&scenario_type, &question->scenario, scenario);
}

double what_if(const struct check *check, const struct evidence *evidence, struct scenario scenario)
{
    const struct subject *subject = check->subject;

    scenario.name = scenario_name(&scenario);

    double time_us = evidence_scenario_us(evidence, scenario.name);

    if (isnan(time_us) && subject->questions)
        ask(subject, (size_t)(evidence - subject->evidence), &scenario);
    return time_us > 0 ? evidence->time_us / time_us : NAN;
}

struct prospect prospect_of(const struct check *check, case_speedup *speedup, const void *context)
{
    const struct subject *subject = check->subject;
    struct prospect prospect = {.best = subject->evidence};
    double best = 0;
    double log_sum = 0;

    for (size_t i = 0; i < subject->evidence_count; i++) {
        double gain = speedup(check, &subject->evidence[i], context);
        double merit = isnan(gain) ? nextafter(1, 2) : gain;

        log_sum += log(isnan(gain) ? gain : fmax(gain, 1));
        if (merit > best) {
            best = merit;
            prospect.best = &subject->evidence[i];
            prospect.best_index = subject_case_number(subject, i);
        }
    }
    prospect.speedup = exp(log_sum / (double)subject->evidence_count);
    return prospect;
}

void questions_free(GArray **questions)
{
    EACH (struct question, question, *questions)
        record_clear(&scenario_type, &question->scenario);
    g_clear_pointer(questions, g_array_unref);
}
