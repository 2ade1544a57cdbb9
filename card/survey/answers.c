#include "card/survey/answers.h"

#include "base/files.h"
#include "workspace/state.h"

#include <string.h>

#define FILE_NAME "environments.json"
#define FORMAT_VERSION 1

struct agreement {
    const char *place;
    const char *contents;
};

struct answers {
    int format_version;
    GArray *agreed; /* struct agreement, one for each place */
};

static const struct field agreement_fields[] = {
    FIELD(struct agreement, place, STRING, NULL),
    FIELD(struct agreement, contents, STRING, NULL),
};
static const struct record_type agreement_type = RECORD_TYPE(struct agreement, agreement_fields);

static const struct field answers_fields[] = {
    FIELD(struct answers, format_version, INT, NULL),
    FIELD_LIST(struct answers, agreed, RECORD, &agreement_type),
};
static const struct record_type answers_type = RECORD_TYPE(struct answers, answers_fields);

static const char *digest_of(const char *const *parts, size_t count)
{
    g_autoptr(GString) all = g_string_new("");

    for (size_t i = 0; i < count; i++)
        g_string_append_len(all, parts[i] ? parts[i] : "",
                            parts[i] ? (gssize)strlen(parts[i]) + 1 : 1);
    return digest_bytes(all->str, all->len);
}

/* The device is left out: which one is free changes from day to day. */
static struct agreement agreement_to(const struct card_facts *facts)
{
    const char *const place[] = {facts->ssh, facts->container, facts->conda, facts->python};
    const char *const contents[] = {
        facts->python_version, facts->cann_folder,       facts->cann_version, facts->driver_version,
        facts->torch_version,  facts->torch_npu_version, facts->soc};

    return (struct agreement){digest_of(place, G_N_ELEMENTS(place)),
                              digest_of(contents, G_N_ELEMENTS(contents))};
}

bool answers_exist(const struct project *project)
{
    return project->root && path_is_file(state_path(project, FILE_NAME));
}

/* struct agreement */
static GArray *load_agreed(const struct project *project)
{
    struct answers answers = {0};

    if (answers_exist(project) &&
        record_load(&answers_type, &answers, state_path(project, FILE_NAME), NULL) &&
        answers.format_version != FORMAT_VERSION)
        record_clear(&answers_type, &answers);
    return answers.agreed;
}

enum answer answer_recall(const struct project *project, const struct card_facts *facts)
{
    g_autoptr(GArray) agreed = load_agreed(project);
    struct agreement now = agreement_to(facts);

    EACH (const struct agreement, then, agreed)
        if (then->place == now.place)
            return then->contents == now.contents ? ANSWER_YES : ANSWER_OUTDATED;
    return ANSWER_NONE;
}

bool answer_remember(const struct project *project, const struct card_facts *facts, GError **err)
{
    g_autoptr(GArray) before = load_agreed(project);
    g_autoptr(GArray) agreed = NULL;
    struct agreement now = agreement_to(facts);

    if (!project->root)
        return true;
    EACH (const struct agreement, then, before)
        if (then->place != now.place)
            APPEND(&agreed, then);
    APPEND(&agreed, &now);
    return state_create(project, err) &&
           record_save(&answers_type, &(struct answers){FORMAT_VERSION, agreed},
                       state_path(project, FILE_NAME), err);
}
