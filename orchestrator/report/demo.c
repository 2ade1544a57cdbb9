#include "orchestrator/report/demo.h"

#include "orchestrator/report/json.h"
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"

static const char *environment_kind(const struct card_facts *card)
{
    if (card->container)
        return "container";
    return card->conda ? "conda" : "host";
}

static const char *environment_name(const struct card_facts *card)
{
    if (card->container)
        return card->container;
    return card->conda ? card->conda : card->python;
}

static struct text say_demo_method(const struct demo_result *result)
{
    struct text method = SAY(
        "bench.demo_method", WITH("samples", "%d", result->timing.samples),
        WITH("warmup", "%d", result->timing.warmup),
        WITH_TEXT("regime", text_lookup(result->timing.graph ? "method.graph" : "method.eager")));

    return result->demo->form == DEMO_SCRIPT ? say_then(method, text_lookup("bench.demo_whole"))
                                             : method;
}

static void add_fields(struct document *document, const struct demo_result *result)
{
    const struct card_facts *card = result->card;
    const struct blank fields[] = {
        {"bench.demo_cann", say_known(card->cann_version)},
        {"stopped.torch", say_known(card->torch_version)},
        {"stopped.torch_npu", say_known(card->torch_npu_version)},
        {"stopped.environment", say_named("bench.demo_in", environment_kind(card))},
        {"bench.demo_name", card_facts_title(card)},
        {"offers.device", text_plain(internf("%d (%s)", card->device, card->soc))},
        {"bench.demo_how", say_demo_method(result)},
        {"bench.demo_op", text_plain(result->op)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        add_bullet(document, say_labelled(fields[i].name, fields[i].value));
    if (card->variables)
        add_bullet(document, SAY("conditions.variables",
                                 WITH("list", "%s", strings_join(card->variables, " "))));
}

static void add_shapes(struct document *document, const struct demo *demo)
{
    for (guint i = 0; i < demo->cases->len; i++) {
        const struct demo_case *each = AT(demo->cases, struct demo_case, i);

        add_bullet(document, SAY("bench.demo_case", WITH("case", "%u", i),
                                 WITH_TEXT("inputs", say_known(each->inputs)),
                                 WITH_TEXT("outputs", say_known(each->outputs))));
    }
}

static void add_figures(struct document *document, const struct demo_result *result)
{
    g_autoptr(GArray) rows = measurement_rows(result->measurement, NULL);

    for (guint i = 0; i < rows->len; i++) {
        const struct demo_case *each = AT(result->demo->cases, struct demo_case, i);

        AT(rows, struct time_row, i)->shapes = each->inputs ? each->inputs : "-";
        AT(rows, struct time_row, i)->dtypes = each->dtypes ? each->dtypes : "-";
    }
    add_measured_times(document, rows, result->measurement);
    add_measured_pipes(document, rows, result->measurement->before);
}

void report_demo(struct document *document, const struct demo_result *result)
{
    add_heading(document, 1,
                SAY("title.bench", WITH("op", "%s", result->op),
                    WITH_TEXT("clock", text_lookup("clock.measured")),
                    WITH("soc", "%s", result->card->soc)));
    add_fields(document, result);
    add_heading(document, 2, text_lookup("bench.demo_shapes"));
    add_shapes(document, result->demo);
    add_heading(document, 2, text_lookup("bench.demo_code"));
    add_code(document, "python", result->demo->code);
    add_heading(document, 2, text_lookup("bench.demo_figures"));
    add_figures(document, result);
    add_paragraph(document, text_lookup("bench.demo_unchecked"));
}

void json_add_demo(cJSON *object, const struct demo_result *result)
{
    const struct card_facts *card = result->card;
    const struct backend_facts backend = {.name = "npu", .soc = card->soc, .card = *card};

    json_add_string(object, "op", result->op);
    json_add_backend(object, &backend);
    json_add_method(object, &backend, &result->timing);
    json_add_string(object, "cann_version", card->cann_version);
    json_add_string(object, "torch_version", card->torch_version);
    json_add_string(object, "torch_npu_version", card->torch_npu_version);
    json_add_string(object, "environment_kind", environment_kind(card));
    json_add_string(object, "environment_name", environment_name(card));
    json_add_string(object, "demo", result->demo->code);
    json_add_string(object, "demo_form", demo_form_names[result->demo->form]);
    cJSON *cases = cJSON_AddArrayToObject(object, "cases");

    for (guint i = 0; i < result->demo->cases->len; i++) {
        const struct demo_case *each = AT(result->demo->cases, struct demo_case, i);
        cJSON *entry = json_append(cases);

        cJSON_AddNumberToObject(entry, "case", i);
        json_add_case_time(entry, AT(result->measurement->before, struct case_time, i));
        json_add_string(entry, "shapes", each->inputs);
        json_add_string(entry, "dtypes", each->dtypes);
        json_add_string(entry, "output_shapes", each->outputs);
    }
}
