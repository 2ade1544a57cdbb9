/* The commands, and what they share. */
#pragma once

#include "orchestrator/commands/options.h"
#include "orchestrator/record/times.h"
#include "orchestrator/report/document.h"

typedef bool command_function(const struct options *options, cJSON *json, enum status *status,
                              GError **err);
command_function command_run, command_try, command_log, command_apply;
command_function command_review, command_verify, command_bench, command_profile, command_example;
command_function command_compare, command_env, command_confirm, command_calibrate, command_rules;

/* Finds the operator, and lays the flags over its project's settings. Clear the session either way.
 */
bool command_open(struct session *session, const struct options *options, GError **err);
/* The second half of that, for a session whose project and operator are open. */
bool command_prepare(struct session *session, const struct options *options, GError **err);
/* For a command that needs no operator: the settings of the nearest optim.yaml, if there is one,
 * under the flags. Without one `project->root` is NULL. Clear the project either way. */
bool command_open_settings(struct project *project, enum language *language,
                           const struct options *options, GError **err);
typedef struct project Project; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Project, project_clear)
typedef struct session Session; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

/* recall.c: takes up the seed and the cases file of `run`, unless flags give them; or also its back
 * end, chip, place and regime. */
void command_recall_cases(struct session *session, const struct options *options,
                          const struct run *run);
void command_recall_conditions(struct session *session, const struct options *options,
                               const struct run *run);

/* Builds the working tree's operator and runs its cases. */
bool command_measure(struct session *session, struct baseline *baseline, bool saves_cases,
                     GError **err);

/* Fails unless -C, if it is given, names a folder. */
bool command_check_start(const struct options *options, GError **err);
/* A path from the command line, made absolute. */
const char *command_path(const struct options *options, const char *path);
/* From --lang, else from `configured` (may be NULL), else from the locale. */
enum language command_language(const struct options *options, const char *configured);
/* Prints a result for people. */
void command_print(const struct document *document, enum language language);

/* run.c: gives a run as the command's result, which `document` tells, and heeds --apply. */
bool command_conclude(const struct session *session, const struct options *options,
                      const struct run *run, cJSON *json, struct document *document, GError **err);
/* apply.c: brings the run's result into the working tree, and says so. */
bool command_apply_run(const struct session *session, const struct run *run, cJSON *json,
                       struct document *document, GError **err);

/* bench_demo.c: `optim bench` on a torch operator or on --demo. profile_from.c: `optim profile
 * --from`. */
command_function command_bench_demo, command_profile_from;
/* Reads --from as card_profile_read() does. An error's place is from `root`. */
struct card_profile;
bool command_read_profile(struct card_profile *profile, const struct options *options,
                          const char *focus, const char *root, GError **err);

/* bench.c: the lines of --csv. A time that is not known is NaN. */
void bench_print_csv_head(const struct session *session);
void bench_print_csv_row(const char *name, const char *status, double latency_us);

/* programs.c: verify and bench, once the session has turned out to hold a stand-alone program. */
typedef bool program_command(struct session *session, const struct options *options, cJSON *json,
                             enum status *status, GError **err);
program_command program_verify, program_bench;
/* bench_measured.c: bench and profile, once it has turned out to have a back end that measures. */
program_command bench_measured;
/* confirm.c: also for `optim run --resume`, if that was interrupted. */
program_command confirm_run;
