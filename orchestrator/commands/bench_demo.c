/* `optim bench` on a torch operator or on --demo. It needs no project, and writes no file. */
#include "orchestrator/commands/bench_demo.h"

#include "base/files.h"
#include "card/caller.h"
#include "card/demo/literals.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/connect.h"
#include "orchestrator/gate/interleave.h"
#include "orchestrator/gate/statistics.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/demo.h"

static bool has_call_flags(const struct options *options)
{
    return options->shapes || options->dtypes || options->arguments;
}

bool bench_demo_is_asked(const struct options *options)
{
    return options->demo || has_call_flags(options) ||
           (options->operand && is_torch_name(options->operand));
}

bool bench_demo_takes(const struct options *options)
{
    g_auto(Project) project = {0};
    enum language language;

    if (!options->operand || !is_python_name(options->operand) ||
        !command_open_settings(&project, &language, options, NULL))
        return false;
    return backend_choose(&project.config, LAYOUT_TORCH).ops == &npu_backend;
}

static bool check_flags(const struct options *options, GError **err)
{
    if (options->demo && (has_call_flags(options) || options->cases))
        return fail(err, STATUS_BAD_INPUT,
                    "a --demo makes its own inputs; leave out --shape, --dtype, --arg and --cases");
    if (options->cases && (options->shapes || options->dtypes))
        return fail(err, STATUS_BAD_INPUT,
                    "--cases gives the shapes and dtypes; leave out --shape and --dtype");
    return options->demo || options->operand ||
           fail(err, STATUS_BAD_INPUT,
                "name the torch operator, as in `optim bench torch.softmax --shape 8x1024`");
}

static bool read_cases(const struct options *options, GArray **cases, GError **err)
{
    g_autoptr(GBytes) content = file_read(command_path(options, options->cases), err);

    return content && cases_parse(content, options->cases, cases, err);
}

static bool make_demo(struct demo *demo, const struct options *options, GError **err)
{
    GArray *cases = NULL;

    if (options->demo)
        return demo_read(demo, command_path(options, options->demo), options->demo, err);
    bool made = (!options->cases || read_cases(options, &cases, err)) &&
                demo_generate(demo,
                              &(struct demo_wish){options->operand, options->shapes,
                                                  options->dtypes, options->arguments, cases},
                              err);

    record_list_free(&case_spec_type, &cases);
    return made;
}

/* On stderr, like the question that follows it, and whatever the verbosity. */
static void show(const struct demo *demo, const char *key, enum language language)
{
    g_auto(Document) document = {0};

    add_paragraph(&document, text_lookup(key));
    add_code(&document, "python", demo->code);
    progress_stop();
    document_print(&document, language, stderr);
    fputc('\n', stderr);
}

struct bench {
    const struct config *config;
    struct caller *caller;
    GArray *calls;
    int64_t l2_bytes;
};

static bool take_turn(void *context, enum side_role role, int samples, GArray **series,
                      GError **err)
{
    const struct bench *bench = context;
    const struct sweep_request request = {.calls = array_begin(bench->calls),
                                          .count = bench->calls->len,
                                          .warmup = bench->config->timing.warmup,
                                          .samples = samples,
                                          .graph = bench->config->timing.graph,
                                          .timeout_s = bench->config->timeout_s,
                                          .l2_bytes = bench->l2_bytes,
                                          .folder = folder_temporary(err)};
    bool taken = request.folder && caller_time(bench->caller, &request, series, err);

    (void)role;
    if (request.folder)
        path_remove(request.folder);
    return taken;
}

/* A demo of which no case has a time gets the failure report. */
static bool check_timed(const struct card *card, const struct demo *demo, const GArray *series,
                        GError **err)
{
    return series_has_pass(series) ||
           card_fail(card, demo_note(demo), AT(series, struct case_time, 0)->message, err);
}

static bool time_demo(struct card *card, struct demo *demo, struct measurement *measurement,
                      GError **err)
{
    const char *shown = demo->code;

    progress_step(text_lookup("bench.demo_trying"));
    g_autoptr(Installation) installation = demo_install(card, demo, err);

    if (!installation)
        return false;
    if (demo->code != shown)
        show(demo, "bench.demo_completed", card->language);
    struct bench bench = {card->config, caller_open(installation, err),
                          demo_calls(0, demo->cases->len), demo_l2_bytes(card)};
    const struct interleaving interleaving = {card->config->timing, {true}, take_turn, &bench};
    bool timed = bench.caller && interleave(&interleaving, measurement, err) &&
                 check_timed(card, demo, measurement->before, err);

    caller_close(bench.caller);
    record_list_free(&call_type, &bench.calls);
    return timed;
}

static void present(const struct demo_result *result, const struct options *options, cJSON *json,
                    enum language language)
{
    g_auto(Document) document = {0};

    json_add_demo(json, result);
    report_demo(&document, result);
    if (options->json)
        return;
    if (!options->csv) {
        command_print(&document, language);
        return;
    }
    progress_stop();
    document_print(&document, language, stderr);
    puts("case,status,latency_us");
    for (guint i = 0; i < result->measurement->before->len; i++) {
        const struct case_time *time = AT(result->measurement->before, struct case_time, i);

        bench_print_csv_row(case_time_name(time, i), case_status_names[time->status],
                            time_summarise(time).median_us);
    }
}

static bool check_backend(const struct config *config, GError **err)
{
    return g_str_equal(config->backend, "auto") || g_str_equal(config->backend, "npu") ||
           fail(err, STATUS_ENVIRONMENT,
                "a torch operator or a demo can only be timed on a card, and the back end is '%s'. "
                "Use --backend npu",
                config->backend);
}

bool command_bench_demo(const struct options *options, cJSON *json, enum status *status,
                        GError **err)
{
    g_auto(Project) project = {0};
    g_auto(Demo) demo = {0};
    struct measurement measurement = {0};
    enum language language;

    if (!check_flags(options, err) || !command_open_settings(&project, &language, options, err) ||
        !make_demo(&demo, options, err) || !check_backend(&project.config, err))
        return false;
    show(&demo, demo.file ? "bench.demo_given" : "bench.demo_generated", language);
    struct card *card = card_connect_for(&project, language, demo_note(&demo), err);
    bool timed = card && time_demo(card, &demo, &measurement, err);

    if (timed) {
        const char *name = demo.callee ? demo.callee : options->operand;

        present(&(struct demo_result){name ? name : demo.file, &demo, &card->facts,
                                      project.config.timing, &measurement},
                options, json, language);
        EACH (const struct case_time, time, measurement.before)
            if (time->status != CASE_PASS)
                *status = STATUS_REJECTED;
    }
    record_clear(&measurement_type, &measurement);
    card_close(card);
    return timed;
}
