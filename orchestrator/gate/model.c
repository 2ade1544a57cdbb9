#include "orchestrator/gate/model.h"

#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/progress.h"

#include <math.h>

/* The case's "model", or a new object. */
static cJSON *model_key(const struct case_spec *spec)
{
    g_autoptr(cJSON) whole = spec->json ? cJSON_Parse(spec->json) : NULL;

    return cJSON_IsObject(cJSON_GetObjectItem(whole, "model"))
               ? cJSON_DetachItemFromObject(whole, "model")
               : cJSON_CreateObject();
}

void model_case_set(struct case_spec *spec, const char *key, const char *json)
{
    g_autoptr(cJSON) model = model_key(spec);

    cJSON_DeleteItemFromObject(model, key);
    cJSON_AddItemToObject(model, key, cJSON_Parse(json));
    char *printed = cJSON_PrintUnformatted(model);

    case_set_key(spec, "model", printed);
    cJSON_free(printed);
}

bool model_case_has_mapping(const struct case_spec *spec)
{
    g_autoptr(cJSON) model = model_key(spec);

    return cJSON_IsObject(cJSON_GetObjectItem(model, "arguments"));
}

const char *model_mapping_words(const char *mapping)
{
    g_autoptr(cJSON) json = cJSON_Parse(mapping);
    g_autoptr(GArray) parts = NULL;
    const cJSON *entry;

    cJSON_ArrayForEach(entry, json)
    {
        strings_add(&parts, internf("%s = %s", entry->string, entry->valuestring));
    }
    return strings_join(parts, ", ");
}

void model_note_mapping(const char *mapping)
{
    progress_note(SAY("cases.binding", WITH("arguments", "%s", model_mapping_words(mapping))));
}

static bool ask(const struct session *session, const char *action, const struct case_spec *spec,
                struct answer *answer, GError **err)
{
    g_auto(Exchange) exchange = {.action = action};

    *answer = (struct answer){0};
    if (!exchange_add(&exchange, session, spec, err) || !reference_ask(session, &exchange, err))
        return false;
    record_copy(&answer_type, answer, AT(exchange.answers, struct answer, 0));
    return true;
}

bool model_ask(const struct session *session, const char *action, const struct case_spec *spec,
               struct answer *answer, GError **err)
{
    return ask(session, action, spec, answer, err) &&
           (!answer->error || fail_at(err, STATUS_BAD_INPUT, session->op.reference_file,
                                      answer->line, "%s", answer->error));
}

static bool describe(const struct session *session, struct case_spec *spec, const char **problem,
                     int64_t *work, GError **err)
{
    struct location at = spec->at;
    struct answer answer;

    if (!ask(session, "describe", spec, &answer, err))
        return false;
    *problem = answer.error;
    *work = answer.work;
    EACH (const struct value, value, answer.values) {
        struct case_input input = {.value = *value};

        record_copy(&case_input_type, APPEND(&spec->inputs, &input), &input);
    }
    case_refresh(spec);
    spec->at = at;
    record_list_free(&case_output_type, &spec->outputs);
    EACH (const struct tensor, tensor, answer.outputs) {
        struct case_output output = {.has_shape = true};

        record_copy(&tensor_type, APPEND(&output.tensors, tensor), tensor);
        APPEND(&spec->outputs, &output);
    }
    record_clear(&answer_type, &answer);
    return true;
}

bool model_describe(const struct session *session, struct case_spec *spec, const char **problem,
                    GError **err)
{
    return describe(session, spec, problem, &(int64_t){0}, err);
}

void attempt_clear(struct attempt *attempt)
{
    record_clear(&case_spec_type, &attempt->spec);
    *attempt = (struct attempt){0};
}

enum reach sample_reach(const struct sample *sample)
{
    const struct grade *grade = &sample->baseline[0];

    if (sample->problem || sample->rejection || grade->verdict == VERDICT_REFUSED)
        return REACH_NOWHERE;
    if (outcome_is_too_large(&grade->outcome))
        return REACH_COSTLY;
    if (!grade_is_right(grade))
        return REACH_WRONG;
    return grade_is_sound(grade) ? REACH_RIGHT : REACH_FAULTY;
}

static bool take_grade(struct attempt *attempt, const struct sample *sample, GError **err)
{
    const struct grade *grade = &sample->baseline[0];

    attempt->reach = sample_reach(sample);
    attempt->message = sample->rejection ? sample->rejection : grade->message;
    attempt->instructions = grade->outcome.instructions;
    attempt->was_stopped = grade->verdict == VERDICT_STOPPED;
    if (attempt->reach == REACH_COSTLY)
        attempt->message = effort_excess(&grade->outcome);
    return attempt->reach != REACH_WRONG || grade->verdict != VERDICT_UNSUPPORTED ||
           fail_at(err, STATUS_UNSUPPORTED, grade->outcome.at.file, grade->outcome.at.line, "%s",
                   grade->message);
}

static bool run_hollow(const struct model_trial *trial, int64_t limit, struct attempt *attempt,
                       GError **err)
{
    g_auto(SampleSet) set = {.patience_s = INFINITY, .instruction_limit = limit, .is_hollow = true};
    struct sample *sample = sample_set_add(&set, &attempt->spec, SAMPLE_SHAPE, 0);
    g_autoptr(Grades) grades = trial_probe(trial->session, trial->baseline, &set, err);

    if (!grades)
        return false;
    sample->baseline[0] = *AT(grades, struct grade, 0);
    *AT(grades, struct grade, 0) = (struct grade){0};
    if (!take_grade(attempt, sample, err))
        return false;
    attempt->reach = MIN(attempt->reach, REACH_WRONG);
    return true;
}

static bool run_with_values(const struct model_trial *trial, struct attempt *attempt, GError **err)
{
    g_auto(SampleSet)
        set = {.instruction_limit = trial->instruction_limit, .skips_other_chip = true};

    case_forget_output_shapes(&sample_set_add(&set, &attempt->spec, SAMPLE_SHAPE, 0)->spec);
    return trial_establish(trial->session, trial->baseline, &set, 0, err) &&
           take_grade(attempt, AT(set.samples, struct sample, 0), err);
}

/* The host is asked first, since values and the Model's outputs can take long to work out. */
static bool try_mapping(const struct model_trial *trial, struct attempt *attempt, GError **err)
{
    model_case_set(&attempt->spec, "arguments", attempt->mapping);
    if (attempt->spec.inputs)
        return run_with_values(trial, attempt, err);
    if (!describe(trial->session, &attempt->spec, &attempt->message, &attempt->model_work, err))
        return false;
    if (attempt->message)
        return true;
    if (case_size(&attempt->spec) > CASE_ELEMENT_LIMIT) {
        attempt->message = internf("it is above the size limit of %d elements", CASE_ELEMENT_LIMIT);
        return true;
    }
    if (trial->work_limit && attempt->model_work > trial->work_limit) {
        attempt->message = "the Model itself would take too long";
        return true;
    }
    if (!run_hollow(trial, trial->is_hollow ? trial->instruction_limit : 1, attempt, err))
        return false;
    return trial->is_hollow || attempt->reach == REACH_NOWHERE ||
           run_with_values(trial, attempt, err);
}

bool model_try(const struct model_trial *trial, const struct case_spec *spec, struct attempt *best,
               GError **err)
{
    attempt_clear(best);
    EACH (const char *, mapping, trial->mappings) {
        g_auto(Attempt) attempt = {.mapping = *mapping};

        record_copy(&case_spec_type, &attempt.spec, spec);
        if (!try_mapping(trial, &attempt, err))
            return false;
        if (!best->mapping || attempt.reach > best->reach) {
            struct attempt worse = *best;

            *best = attempt;
            attempt = worse;
        }
        /* Only a refusal or wrong values speak against a mapping. */
        if (best->reach != REACH_NOWHERE && (best->reach != REACH_WRONG || trial->is_hollow))
            break;
    }
    return true;
}
