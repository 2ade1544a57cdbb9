/* optim verify and optim bench, of a stand-alone program. It is case 0. */
#include "orchestrator/commands/commands.h"
#include "orchestrator/program/printed.h"
#include "orchestrator/program/program.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <math.h>

enum { LINES_SHOWN = 20, LAUNCHES_SHOWN = 20 };

static bool has_passed(const struct program_exam *exam)
{
    return !program_failure(exam).in[0];
}

static struct text say_judge(const struct session *session, const struct program_exam *exam)
{
    const char *script = session->op.plan.check.path;

    return SAY(internf("program.judge.%s", judge_names[exam->judge]),
               WITH("script", "%s", script ? script : ""),
               WITH("files", "%s", strings_join(exam->compared, ", ")));
}

static void add_verdict(struct document *document, const struct session *session,
                        const struct program_exam *exam)
{
    add_paragraph(document, exam->problem.in[0] ? exam->problem : say_judge(session, exam));
    EACH (const struct text, note, exam->notes)
        add_bullet(document, *note);
    if (exam->outcome.faults) {
        add_heading(document, 2, text_lookup("heading.faults"));
        add_faults(document, exam->outcome.faults);
    }
}

static void add_printed(struct document *document, const char *heading, const GString *printed,
                        const struct options *options)
{
    g_autofree char *tail =
        printed ? printed_tail(printed, options->verbose ? G_MAXINT : LINES_SHOWN) : NULL;

    if (!tail || !*tail)
        return;
    add_heading(document, 2, text_lookup(heading));
    add_code(document, "", tail);
}

static void json_add_printed(cJSON *json, const char *key, const GString *printed)
{
    g_autofree char *tail = printed ? printed_tail(printed, G_MAXINT) : NULL;

    json_add_string(json, key, tail);
}

static void json_add_exam(cJSON *json, const struct session *session,
                          const struct program_exam *exam)
{
    g_autoptr(GArray) notes = NULL;

    EACH (const struct text, note, exam->notes)
        strings_add(&notes, note->in[session->language]);
    json_add_string(json, "op", session->op.name);
    json_add_backend(json, &session->backend.facts);
    json_add_string(json, "oracle", exam->judge == JUDGE_NONE ? "none" : "reference");
    json_add_string(json, "judge", judge_names[exam->judge]);
    json_add_string(json, "problem", exam->problem.in[session->language]);
    json_add_strings(json, "notes", notes);
    cJSON_AddNumberToObject(json, "exit_status",
                            exam->exit_status < 0 ? (double)NAN : exam->exit_status);
    json_add_printed(json, "printed", exam->printed);
    json_add_printed(json, "check_printed", exam->check_printed);
}

static struct text say_title(const char *key, const struct session *session)
{
    return SAY(key, WITH("op", "%s", session->op.name),
               WITH_TEXT("clock", say_clock(&session->backend.facts)),
               WITH_TEXT("soc", say_chip(&session->backend.facts)));
}

bool program_verify(struct session *session, const struct options *options, cJSON *json,
                    enum status *status, GError **err)
{
    g_auto(ProgramExam) exam = {0};
    g_auto(Document) document = {0};

    if (!program_examine(session, ON_BOTH_CHIPS, &exam, err))
        return false;

    bool passed = has_passed(&exam);

    *status = passed ? STATUS_OK : STATUS_REJECTED;
    json_add_exam(json, session, &exam);
    cJSON_AddBoolToObject(json, "passed", passed);
    cJSON_AddNumberToObject(json, "cases_run", 1);
    cJSON_AddNumberToObject(json, "cases_failed", !passed);
    cJSON_AddNumberToObject(json, "cases_left_out", 0);
    cJSON_AddNumberToObject(json, "distinct_shapes", 1);
    json_add_faults(json, exam.outcome.faults);

    cJSON *failures = cJSON_AddArrayToObject(json, "failures");

    if (!passed) {
        cJSON *entry = json_append(failures);

        cJSON_AddNumberToObject(entry, "case", 0);
        json_add_string(entry, "message", program_failure(&exam).in[session->language]);
    }
    add_heading(&document, 1,
                say_title(passed ? "title.program_passed" : "title.program_failed", session));
    add_verdict(&document, session, &exam);
    add_printed(&document, "heading.printed", exam.printed, options);
    add_printed(&document, "heading.check_printed", exam.check_printed, options);
    if (!options->json)
        command_print(&document, session->language);
    return true;
}

static void add_launches(struct document *document, const struct evidence *evidence, guint most)
{
    add_paragraph(document, SAY("program.time", WITH("time", "%s", say_time(evidence->time_us)),
                                WITH("count", "%d", evidence->launches),
                                WITH("floor", "%s", say_time(evidence->floor_us))));
    add_table(document);
    add_number_column(document, "column.launch_number");
    add_text_column(document, "column.kernel");
    add_text_column(document, "column.launched_at");
    add_number_column(document, "column.blocks");
    add_number_column(document, "column.time");
    for (guint i = 0; i < MIN(LENGTH(evidence->launch_list), most); i++) {
        const struct launch_stats *launch = AT(evidence->launch_list, struct launch_stats, i);

        add_cellf(document, "%u", i);
        add_cellf(document, "%s", launch->name);
        add_cellf(document, "%s", say_location(launch->at));
        add_cellf(document, "%d", launch->block_dim);
        add_cellf(document, "%s", say_time(launch->time_us));
    }
}

static void json_add_launches(cJSON *json, const GArray *launches)
{
    cJSON *list = cJSON_AddArrayToObject(json, "launches");

    EACH (const struct launch_stats, launch, launches) {
        cJSON *entry = json_append(list);

        json_add_string(entry, "kernel", launch->name);
        json_add_string(entry, "file", launch->at.file);
        cJSON_AddNumberToObject(entry, "line", launch->at.line);
        cJSON_AddNumberToObject(entry, "block_dim", launch->block_dim);
        cJSON_AddNumberToObject(entry, "time_us", launch->time_us);
    }
}

bool program_bench(struct session *session, const struct options *options, cJSON *json,
                   enum status *status, GError **err)
{
    /* The time of a wrong answer means nothing. */
    static const struct evidence unknown = {.time_us = NAN, .floor_us = NAN};
    g_auto(ProgramExam) exam = {0};
    g_auto(Document) document = {0};

    if (!program_examine(session, ON_TIMED_CHIP, &exam, err))
        return false;

    bool passed = has_passed(&exam);
    const struct evidence *evidence = passed ? &exam.outcome.evidence : &unknown;

    *status = passed ? STATUS_OK : STATUS_REJECTED;
    json_add_exam(json, session, &exam);

    cJSON *entry = json_append(cJSON_AddArrayToObject(json, "cases"));

    cJSON_AddNumberToObject(entry, "case", 0);
    json_add_string(entry, "status", passed ? "pass" : "fail");
    cJSON_AddNumberToObject(entry, "latency_us", evidence->time_us);
    cJSON_AddNumberToObject(entry, "floor_us", evidence->floor_us);
    json_add_string(entry, "message", program_failure(&exam).in[session->language]);
    json_add_faults(entry, exam.outcome.faults);
    json_add_launches(entry, evidence->launch_list);
    add_heading(&document, 1,
                say_title(passed ? "title.program_bench" : "title.program_failed", session));
    if (passed)
        add_launches(&document, evidence, options->verbose ? G_MAXUINT : LAUNCHES_SHOWN);
    add_verdict(&document, session, &exam);
    if (options->csv) {
        bench_print_csv_head(session);
        bench_print_csv_row("0", passed ? "pass" : "fail", evidence->time_us);
    } else if (!options->json) {
        command_print(&document, session->language);
    }
    return true;
}
