#include "orchestrator/report/demo.h"

#include "orchestrator/gate/statistics.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"

#include <math.h>

static struct text known(const char *value)
{
    return value ? text_plain(value) : text_lookup("word.unknown");
}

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
    struct text method =
        SAY("bench.demo_method", WITH("samples", "%d", result->timing.samples),
            WITH("warmup", "%d", result->timing.warmup),
            WITH_TEXT("regime",
                      text_lookup(result->timing.graph ? "bench.demo_graph" : "bench.demo_eager")));

    return result->demo->form == DEMO_SCRIPT ? say_then(method, text_lookup("bench.demo_whole"))
                                             : method;
}

static void add_fields(struct document *document, const struct demo_result *result)
{
    const struct card_facts *card = result->card;
    const struct blank fields[] = {
        {"bench.demo_cann", known(card->cann_version)},
        {"stopped.torch", known(card->torch_version)},
        {"stopped.torch_npu", known(card->torch_npu_version)},
        {"stopped.environment", say_named("bench.demo_in", environment_kind(card))},
        {"bench.demo_name", card_facts_title(card)},
        {"offers.device", text_plain(internf("%d (%s)", card->device, card->soc))},
        {"bench.demo_how", say_demo_method(result)},
        {"bench.demo_op", text_plain(result->op)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        add_bullet(document, say_labelled(fields[i].name, fields[i].value));
}

static void add_shapes(struct document *document, const struct demo *demo)
{
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "bench.demo_inputs");
    add_text_column(document, "column.dtype");
    add_text_column(document, "bench.demo_outputs");
    for (guint i = 0; i < demo->cases->len; i++) {
        const struct demo_case *each = AT(demo->cases, struct demo_case, i);

        add_cellf(document, "%u", i);
        add_cell(document, known(each->inputs));
        add_cell(document, known(each->dtypes));
        add_cell(document, known(each->outputs));
    }
}

static void add_figures(struct document *document, const GArray *series)
{
    static const char *const figures[] = {"column.time",       "bench.demo_interval",
                                          "bench.demo_spread", "bench.demo_launches",
                                          "bench.demo_sum",    "bench.demo_host"};

    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.status");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        add_number_column(document, figures[i]);
    for (guint i = 0; i < series->len; i++) {
        const struct case_time *time = AT(series, struct case_time, i);
        struct time_summary summary = time_summarise(time);

        add_cellf(document, "%u", i);
        add_cell(document, say_named("word", case_status_names[time->status]));
        add_cellf(document, "%s", say_time(summary.median_us));
        add_cellf(document, "%s",
                  isnan(summary.low_us) ? "-"
                                        : internf("%.2f-%.2f", summary.low_us, summary.high_us));
        add_cellf(document, "%s",
                  isnan(summary.spread) ? "-" : internf("%.1f%%", 100 * summary.spread));
        add_cellf(document, "%s", time->launches ? internf("%d", time->launches) : "-");
        add_cellf(document, "%s", say_time(summary.sum_us));
        add_cellf(document, "%s", say_time(summary.host_us));
    }
    for (guint i = 0; i < series->len; i++) {
        const char *message = AT(series, struct case_time, i)->message;

        if (message)
            add_bullet(document,
                       SAY("bench.problem", WITH("case", "%u", i), WITH("why", "%s", message)));
    }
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
    add_figures(document, result->series);
    add_paragraph(document, text_lookup("bench.demo_unchecked"));
}

static void json_add_case(cJSON *entry, const struct demo_case *each, const struct case_time *time)
{
    struct time_summary summary = time_summarise(time);

    json_add_string(entry, "status", case_status_names[time->status]);
    cJSON_AddNumberToObject(entry, "latency_us", summary.median_us);
    cJSON_AddNumberToObject(entry, "low_us", summary.low_us);
    cJSON_AddNumberToObject(entry, "high_us", summary.high_us);
    cJSON_AddNumberToObject(entry, "spread", summary.spread);
    cJSON_AddNumberToObject(entry, "sum_us", summary.sum_us);
    cJSON_AddNumberToObject(entry, "host_us", summary.host_us);
    cJSON_AddNumberToObject(entry, "samples", summary.count);
    cJSON_AddNumberToObject(entry, "launches", time->launches ? time->launches : (double)NAN);
    json_add_string(entry, "message", time->message);
    json_add_string(entry, "shapes", each->inputs);
    json_add_string(entry, "dtypes", each->dtypes);
    json_add_string(entry, "output_shapes", each->outputs);
}

void json_add_demo(cJSON *object, const struct demo_result *result, enum language language)
{
    const struct card_facts *card = result->card;

    json_add_string(object, "op", result->op);
    json_add_backend(object,
                     &(struct backend_facts){.name = "npu", .soc = card->soc, .card = *card});
    json_add_string(object, "cann_version", card->cann_version);
    json_add_string(object, "torch_version", card->torch_version);
    json_add_string(object, "torch_npu_version", card->torch_npu_version);
    json_add_string(object, "environment_kind", environment_kind(card));
    json_add_string(object, "environment_name", environment_name(card));
    json_add_string(object, "method", say_demo_method(result).in[language]);
    json_add_string(object, "regime", result->timing.graph ? "graph" : "eager");
    json_add_string(object, "demo", result->demo->code);
    json_add_string(object, "demo_form", demo_form_names[result->demo->form]);
    cJSON *cases = cJSON_AddArrayToObject(object, "cases");

    for (guint i = 0; i < result->series->len; i++) {
        cJSON *entry = json_append(cases);

        cJSON_AddNumberToObject(entry, "case", i);
        json_add_case(entry, AT(result->demo->cases, struct demo_case, i),
                      AT(result->series, struct case_time, i));
    }
}
