/* Collects the marks in a preprocessed kernel, and caches what they say. */
#include "simulator/driver/survey.h"

#include "base/files.h"
#include "simulator/driver/artifact.h"
#include "simulator/driver/diagnostics.h"
#include "simulator/driver/project_path.h"

#include <inttypes.h>
#include <string.h>

#define SURVEY_NAME "survey.json"

static const struct field survey_fields[] = {
    FIELD(struct survey, traits, RECORD, &traits_type),
    FIELD_LIST(struct survey, entries, RECORD, &entry_type),
    FIELD_LIST(struct survey, tested_keys, STRING, NULL),
    FIELD(struct survey, tests_other_keys, BOOL, NULL),
    FIELD(struct survey, tiling_type, STRING, NULL),
    FIELD(struct survey, has_other_tilings, BOOL, NULL),
    FIELD_LIST(struct survey, library_tilings, STRING, NULL),
    FIELD(struct survey, template_keys, RECORD, &template_keys_type),
};
const struct record_type survey_type = RECORD_TYPE(struct survey, survey_fields);

/* optim_tiling_key == (7) */
static void read_key_test(struct survey *survey, struct token token)
{
    uint64_t key = 0;

    token_advance(&token);
    if (strncmp(token.start, "==", 2) != 0) {
        survey->tests_other_keys = true;
        return;
    }
    token_skip(&token, 2);
    if (token_is(&token, "(") && token_read_number(&token, &key))
        strings_add_once(&survey->tested_keys, internf("%" PRIu64, key));
    else
        survey->tests_other_keys = true;
}

static bool read_mark(struct survey *survey, struct token token)
{
    if (token_is(&token, "optim_tiling_key")) {
        read_key_test(survey, token);
    } else if (token_is(&token, "optim_default_tiling")) {
        survey->tiling_type = token_argument_text(token);
    } else if (token_is(&token, "optim_other_tilings")) {
        survey->has_other_tilings = true;
    } else if (token_is(&token, "optim_library_tiling")) {
        token_skip(&token, 2);
        strings_add(&survey->library_tilings, token_text(&token));
    }
    return template_keys_read(&survey->template_keys, token);
}

static bool read_marks(struct survey *survey, const char *text, const char *fallback, GError **err)
{
    for (struct token token = token_first(text); *token.start; token_advance(&token))
        if (strncmp(token.start, "optim_", strlen("optim_")) == 0 && !read_mark(survey, token))
            return fail_at(err, STATUS_UNSUPPORTED, project_path(token.at.file, fallback),
                           token.at.line,
                           UNSUPPORTED_PREFIX "values of ASCENDC_TPL_ macros that are not "
                                              "numbers or macros for numbers");
    return true;
}

static bool make_survey(const char *folder, const void *context, GError **err)
{
    const struct unit *unit = context;
    g_auto(ProcessResult) result = {0};

    if (!step_preprocess(unit, &result, err))
        return false;

    struct survey survey = {.traits = traits_of(result.out->str, unit->target->fallback),
                            .entries = entries_find(result.out->str, unit->target->fallback)};
    bool made = read_marks(&survey, result.out->str, unit->target->fallback, err) &&
                record_save(&survey_type, &survey, path_join(folder, SURVEY_NAME), err);
    record_clear(&survey_type, &survey);
    return made;
}

bool survey_take(const struct unit *unit, struct survey *survey, GError **err)
{
    const char *folder = artifact_get(artifact_key_of("survey", unit->key), make_survey, unit, err);

    return folder && record_load(&survey_type, survey, path_join(folder, SURVEY_NAME), err);
}
