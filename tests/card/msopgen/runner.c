/* standin-opdef ROOT TYPE: the stand-in's chip for a msopgen operator, whose kernels are built on
 * demand. Each line of input names a job (simulator/protocol.h) of one call. It leaves outcome.json
 * in the job's folder, and answers with an empty line. */
#include "base/files.h"
#include "simulator/driver/driver.h"
#include "simulator/protocol.h"
#include "workspace/project.h"

#include <stdio.h>

static bool run_job(const struct program *program, const struct job *job, GError **err)
{
    const struct run_request request = {.chip = chip_find(job->chip, err),
                                        .poison = (uint8_t)job->poison,
                                        .keep_results = true,
                                        .timeout_s = 60,
                                        .folder = job->folder,
                                        .leaves_suspects = true};
    struct outcome outcome = {0};
    bool has_run =
        request.chip && program_run(program, &request, array_begin(job->calls), 1, &outcome, err) &&
        record_save(&outcome_type, &outcome, path_join(job->folder, "outcome.json"), err);

    record_clear(&outcome_type, &outcome);
    return has_run;
}

static void serve(const char *root, const struct op *op, GError **err)
{
    g_autoptr(Toolchain) toolchain = toolchain_open(NULL, err);
    const struct build_request request = {.recipe = &op->recipe, .root = root, .jobs = 2};
    g_autoptr(Program) program = toolchain ? program_build(toolchain, &request, err) : NULL;
    char path[4096];

    while (!*err && fgets(path, sizeof path, stdin)) {
        struct job job = {0};

        if (record_load(&job_type, &job, g_strchomp(path), err) && run_job(program, &job, err)) {
            (void)puts("");
            (void)fflush(stdout);
        }
        record_clear(&job_type, &job);
    }
}

int main(int argc, char **argv)
{
    struct project project = {0};
    struct op op = {0};
    g_autoptr(GError) err = NULL;

    if (argc != 3)
        return STATUS_BAD_INPUT;
    if (project_open(&project, &op, argv[1], argv[2], &err))
        serve(project.root, &op, &err);
    op_clear(&op);
    project_clear(&project);
    if (err)
        (void)fprintf(stderr, "standin-opdef: %s\n", err->message);
    return err ? (int)error_status(err) : STATUS_OK;
}
