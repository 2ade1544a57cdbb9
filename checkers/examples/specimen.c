#include "checkers/examples/specimen.h"

#include <math.h>
#include <string.h>

int specimen_line(const char *code, const char *marker)
{
    const char *found = marker ? strstr(code, marker) : NULL;
    int line = 1;

    for (const char *at = code; found && at < found; at++)
        line += *at == '\n';
    return found ? line : 0;
}

/* A place is written as text on its line: in the kernel, or else in the host. */
static void add_place(cJSON *json, const struct node *node, struct example_code code)
{
    bool is_at = strcmp(node->key, "at") == 0;
    int host_line = specimen_line(code.host, node->scalar);
    int line = specimen_line(code.kernel, node->scalar);

    cJSON_AddStringToObject(json, is_at ? "file" : "other_file",
                            !line && host_line ? SPECIMEN_HOST : SPECIMEN_KERNEL);
    cJSON_AddNumberToObject(json, is_at ? "line" : "other_line", line ? line : host_line);
}

static cJSON *json_of(const struct node *node, struct example_code code)
{
    if (node->kind == NODE_SCALAR) {
        cJSON *value = cJSON_Parse(node->scalar);
        return value ? value : cJSON_CreateString(node->scalar);
    }
    if (node->kind == NODE_MAP && !LENGTH(node->children))
        return cJSON_CreateNull();
    cJSON *json = node->kind == NODE_LIST ? cJSON_CreateArray() : cJSON_CreateObject();
    EACH (const struct node, child, node->children) {
        if (node->kind == NODE_LIST)
            cJSON_AddItemToArray(json, json_of(child, code));
        else if (strcmp(child->key, "at") == 0 || strcmp(child->key, "other") == 0)
            add_place(json, child, code);
        else
            cJSON_AddItemToObject(json, child->key, json_of(child, code));
    }
    return json;
}

static bool read_run(struct evidence *evidence, const struct node *given, const struct node *run,
                     struct example_code code, GError **err)
{
    const struct node *layers[] = {given, run};
    g_autoptr(cJSON) json = cJSON_CreateObject();

    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        if (layers[i] && layers[i]->kind != NODE_MAP)
            return fail_node(err, layers[i], "'%s' must map names to figures", layers[i]->key);
        EACH (const struct node, figure, layers[i] ? layers[i]->children : NULL) {
            cJSON_DeleteItemFromObject(json, figure->key);
            cJSON_AddItemToObject(json, figure->key, json_of(figure, code));
        }
    }
    return record_from_json(&evidence_type, evidence, json, err);
}

static bool read_card(struct card_counters *card, const struct node *map, GError **err)
{
    static const char *const keys[] = {"time_us",           "block_dim",           "pipe_share",
                                       "slowest_over_mean", "bank_conflict_share", NULL};
    const struct node *shares = node_get(map, "pipe_share");
    int64_t block_dim = 0;

    *card = (struct card_counters){
        .time_us = NAN, .slowest_over_mean = NAN, .bank_conflict_share = NAN};
    for (guint i = 0; i < PIPE_COUNT; i++) {
        bool is_given = shares && i < LENGTH(shares->children);

        card->pipe_share[i] = NAN;
        if (is_given &&
            !node_double(AT(shares->children, struct node, i), &card->pipe_share[i], err))
            return false;
    }
    if (!node_check_keys(map, keys, err) || !node_int(node_get(map, "block_dim"), &block_dim, err))
        return false;
    card->block_dim = (int)block_dim;
    return node_double(node_get(map, "time_us"), &card->time_us, err) &&
           node_double(node_get(map, "slowest_over_mean"), &card->slowest_over_mean, err) &&
           node_double(node_get(map, "bank_conflict_share"), &card->bank_conflict_share, err);
}

bool specimen_make(struct specimen *specimen, const struct example *example, bool is_edited,
                   GError **err)
{
    struct example_code code = is_edited ? example->code : example->before;
    const struct source_text texts[] = {{SPECIMEN_HOST, code.host, .is_host = true},
                                        {SPECIMEN_KERNEL, code.kernel, .is_kernel = true}};
    const struct node *run = node_get(example->own, is_edited ? "run" : "run_before");
    const struct node *card = example_setting(example, "card");
    const struct node *soc = example_setting(example, "soc");

    *specimen = (struct specimen){.source = source_model_parse(texts, G_N_ELEMENTS(texts))};
    specimen->subject = (struct subject){
        .source = specimen->source,
        .chip = chip_find(soc ? soc->scalar : CHIP_DEFAULT, err),
        .evidence = run ? &specimen->evidence : NULL,
        .evidence_count = run ? 1 : 0,
        .card = card ? &specimen->card : NULL,
    };
    return specimen->subject.chip && (!card || read_card(&specimen->card, card, err)) &&
           (!run || read_run(&specimen->evidence, node_get(example->given, "run"), run, code, err));
}

void specimen_clear(struct specimen *specimen)
{
    g_clear_pointer(&specimen->source, source_model_free);
    record_clear(&evidence_type, &specimen->evidence);
}

bool specimen_read_fault(const struct node *node, struct fault *fault, GError **err)
{
    g_autoptr(cJSON) json = json_of(node, (struct example_code){"", ""});

    return record_from_json(&fault_type, fault, json, err);
}
