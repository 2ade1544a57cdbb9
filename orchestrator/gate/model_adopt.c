/* The user's own cases, for an operator whose reference is a Model. See model_cases.h. */
#include "orchestrator/gate/model.h"
#include "orchestrator/gate/model_cases.h"

/* Those that fit all the cases without one, as far as any do; else those of the first. */
static bool find_common_mappings(const struct session *session, const GArray *cases,
                                 GArray **common, GError **err)
{
    EACH (const struct case_spec, spec, cases) {
        struct answer answer = {0};
        g_autoptr(GArray) kept = NULL;

        if (model_case_has_mapping(spec) || LENGTH(*common) == 1)
            continue;
        if (!model_ask(session, "mappings", spec, &answer, err))
            return false;
        EACH (const char *, mapping, answer.mappings)
            if (!*common || strings_contain(*common, *mapping))
                strings_add(&kept, *mapping);
        record_clear(&answer_type, &answer);
        if (kept) {
            g_clear_pointer(common, g_array_unref);
            *common = g_steal_pointer(&kept);
        }
    }
    return true;
}

/* Leaves `best` empty if every case has its mapping. */
static bool choose_mapping(const struct session *session, const struct build *baseline,
                           const GArray *cases, struct attempt *best, GError **err)
{
    g_autoptr(GArray) mappings = NULL;
    const struct case_spec *smallest = AT(cases, struct case_spec, 0);

    if (!find_common_mappings(session, cases, &mappings, err))
        return false;
    if (LENGTH(mappings) < 2) {
        best->mapping = mappings ? *AT(mappings, const char *, 0) : NULL;
        return true;
    }
    EACH (const struct case_spec, spec, cases)
        if (case_elements(spec) < case_elements(smallest))
            smallest = spec;
    return model_try(&(struct model_trial){session, baseline, .mappings = mappings}, smallest, best,
                     err);
}

bool model_cases_adopt(const struct session *session, const struct build *baseline, GArray *cases,
                       GError **err)
{
    g_auto(Attempt) best = {0};

    if (!choose_mapping(session, baseline, cases, &best, err))
        return false;
    if (best.mapping)
        model_note_mapping(best.mapping);
    EACH (struct case_spec, spec, cases) {
        const char *problem = NULL;

        if (!model_case_has_mapping(spec))
            model_case_set(spec, "arguments", best.mapping);
        if (!spec->inputs && !model_describe(session, spec, &problem, err))
            return false;
        if (problem)
            return fail_at(err, STATUS_BAD_INPUT, spec->at.file, spec->at.line, "%s", problem);
    }
    return true;
}
