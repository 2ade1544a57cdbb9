/* What the search costs on each example, on two jobs and with a cache that has seen no candidate.
 *
 * Screening: the whole of the search in a three-round run, over the candidates that it screened.
 * That takes in finding ideas, guards, builds, timing every case, and the full check of each
 * winner.
 *
 * An edit: the kernel source gains a comment, and is built, loaded and timed on every case. The
 * bare call is the same compiler with the same flags and precompiled header, making an object of
 * that source alone. A msopgen kernel needs its generated text too, and one call for each dtype.
 * Both are CPU times, the least of a few tries. */
#include "base/files.h"
#include "base/paths.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/loop/loop.h"
#include "orchestrator/progress.h"
#include "simulator/driver/project_path.h"
#include "simulator/driver/toolchain.h"
#include "workspace/tree.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { JOBS = 2, TRIES = 3, TARGET_RATE = 10, TARGET_RATIO = 2 };

static const char *const examples[] = {"swish", "rms_norm", "take_columns", "scaled_add",
                                       "soft_shrink"};

static const char *scratch;

static struct figures {
    int screened;
    double search_s, search_cpu_s;
    double edit_s, bare_s, bare_without_header_s;
} figures;

static double cpu_seconds(void)
{
    static const int whose[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
    double seconds = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(whose); i++) {
        struct rusage usage;

        getrusage(whose[i], &usage);
        seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    }
    return seconds;
}

static bool timed_search(const struct proposer *proposer, const struct brief *brief,
                         struct proposal *proposal, GError **err)
{
    gint64 start = g_get_monotonic_time();
    double start_cpu_s = cpu_seconds();
    bool done = search_proposer.propose(proposer, brief, proposal, err);

    figures.search_s += (double)(g_get_monotonic_time() - start) / 1e6;
    figures.search_cpu_s += cpu_seconds() - start_cpu_s;
    figures.screened += proposal->screened;
    return done;
}

/* A compiler that notes each call's words in a file of its own, while the folder for them exists.
 */
static const char *spying_compiler(GError **err)
{
    const char *script = path_join(scratch, "compiler");
    const char *compiler = g_getenv("CXX") ? g_getenv("CXX") : "g++";

    if (!file_write_text(
            script,
            internf("set -- %s \"$@\"\ncalls=${0%%/*}/calls\n"
                    "[ -d \"$calls\" ] && printf '%%s\\n' \"$@\" >\"$calls/$$\"\nexec \"$@\"\n",
                    compiler),
            err))
        return NULL;
    return internf("sh '%s'", script);
}

/* The noted call that compiled a kernel, as a bare one. NULL for any other call. */
static GArray *bare_call(const char *noted, const struct recipe *recipe, bool has_header)
{
    g_autoptr(GBytes) text = file_read(noted, NULL);
    g_auto(GStrv) words = g_strsplit(g_bytes_get_data(text, NULL), "\n", -1);
    GArray *command = NULL;

    if (!g_strv_contains((const char *const *)words, "-S"))
        return NULL;
    for (char **word = words; **word; word++) {
        if (strcmp(*word, "-S") == 0) {
            words_add(&command, "-c", "-o", path_join(scratch, "bare.o"), NULL);
            word += 2;
        } else if (!has_header && strstr(word[1], "/prelude.h")) {
            words_add(&command, "-include", paths_data("include/optim/kernel.h"), NULL);
            word++;
        } else if (strcmp(*word, "-x") == 0 && recipe->layout == LAYOUT_TORCH) {
            strings_add(&command,
                        path_join(PROJECT_ALIAS, *AT(recipe->kernel.sources, const char *, 0)));
            break;
        } else {
            strings_add(&command, *word);
        }
    }
    return command;
}

static bool time_bare_calls(const struct session *session, bool has_header, double *least_s,
                            GError **err)
{
    g_autoptr(GArray) calls = folder_list(path_join(scratch, "calls"));
    double start_s = cpu_seconds();

    EACH (const char *, call, calls) {
        g_autoptr(GArray) command =
            bare_call(internf("%s/calls/%s", scratch, *call), &session->op.recipe, has_header);
        g_auto(ProcessResult) result = {0};

        if (command && !tool_run(command, session->project.root, 0, &result, err))
            return false;
        if (result.exit_code != 0)
            return fail(err, STATUS_ENVIRONMENT, "the bare call failed: %s", result.errors->str);
    }
    *least_s = fmin(*least_s, cpu_seconds() - start_s);
    return true;
}

static bool time_edit(const struct session *session, const struct baseline *baseline, GError **err)
{
    const char *root = session->project.root;
    const char *kernel = path_join(root, *AT(session->op.recipe.kernel.sources, const char *, 0));
    g_autoptr(GBytes) text = file_read(kernel, err);

    if (!text ||
        !file_write_text(kernel,
                         internf("%s// edited\n", (const char *)g_bytes_get_data(text, NULL)), err))
        return false;

    double start_s = cpu_seconds();
    g_autoptr(Build) build = session_build(session, baseline->backend, root, NULL, JOBS, err);
    g_autoptr(Grades) grades =
        build ? trial_quick(session, build, &baseline->perf, NULL, err) : NULL;

    figures.edit_s = fmin(figures.edit_s, cpu_seconds() - start_s);
    EACH (const struct grade, grade, grades)
        if (!grade_finished(grade))
            return fail(err, STATUS_ENVIRONMENT, "a case was not timed: %s", grade->message);
    return grades != NULL;
}

static bool measure(const char *example, const char *compiler, GError **err)
{
    g_auto(Session) session = {.command_line = "optim run"};
    g_auto(Loop) loop = {0};
    struct proposer proposer = search_proposer;
    const char *calls = path_join(scratch, "calls");

    figures =
        (struct figures){.edit_s = INFINITY, .bare_s = INFINITY, .bare_without_header_s = INFINITY};
    proposer.propose = timed_search;
    if (!project_open(&session.project, &session.op, path_join(scratch, "project"), example, err) ||
        !(session.rules = rule_base_load(err)))
        return false;
    session.project.config.backend = "sim";
    session.project.config.compiler = compiler;
    session.project.config.jobs = JOBS;
    session.choice = backend_choose(&session.project.config, session.op.recipe.layout);

    bool done = loop_open(&loop, &session, &proposer, LOOP_NEW, err) && loop_run(&loop, err);

    for (int try = 0; done && try < TRIES; try++) {
        done = folder_create(calls, err) && time_edit(&session, &loop.panel.simulated, err) &&
               time_bare_calls(&session, true, &figures.bare_s, err) &&
               (try > 0 || time_bare_calls(&session, false, &figures.bare_without_header_s, err));
        path_remove(calls);
    }
    return done;
}

static bool print_row(const char *example)
{
    double rate = figures.screened / figures.search_s;
    double ratio = figures.edit_s / figures.bare_s;

    printf("| %s | %.0f ms | %.0f ms | %.2fx | %.2fx | %d | %.0f ms | %.1f |\n", example,
           figures.edit_s * 1e3, figures.bare_s * 1e3, ratio,
           figures.edit_s / figures.bare_without_header_s, figures.screened,
           figures.search_cpu_s / figures.screened * 1e3, rate);
    fflush(stdout);
    if (ratio >= TARGET_RATIO)
        fprintf(stderr, "An edit of %s is over the target of %dx\n", example, TARGET_RATIO);
    if (rate < TARGET_RATE)
        fprintf(stderr, "The search on %s is under the target of %d a second\n", example,
                TARGET_RATE);
    return ratio < TARGET_RATIO && rate >= TARGET_RATE;
}

static bool print_table(const char *const *names, size_t count, bool *is_met, GError **err)
{
    const char *compiler = spying_compiler(err);

    if (!compiler || !tree_copy_shipped(paths_data("examples"), path_join(scratch, "project"), err))
        return false;
    puts("| Example | Edit, rebuilt and timed | Bare call | Ratio | Ratio to a call without the "
         "header "
         "| Candidates | CPU time of each | Candidates a second "
         "|\n|---|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < count; i++) {
        if (!measure(names[i], compiler, err))
            return false;
        *is_met &= print_row(names[i]);
    }
    return true;
}

/* Arguments name the examples to measure, instead of all. */
int main(int argc, char **argv)
{
    const char *const *names = argc > 1 ? (const char *const *)argv + 1 : examples;
    size_t count = argc > 1 ? (size_t)argc - 1 : G_N_ELEMENTS(examples);
    g_autoptr(GError) error = NULL;
    bool is_met = true;

    progress_start(VERBOSITY_QUIET, LANGUAGE_EN);
    if ((scratch = folder_temporary(&error))) {
        g_setenv("OPTIM_CACHE_DIR", path_join(scratch, "cache"), true);
        print_table(names, count, &is_met, &error);
        path_remove(scratch);
    }
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return error || !is_met;
}
