#include "orchestrator/program/stage.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/python.h"
#include "orchestrator/program/printed.h"
#include "orchestrator/progress.h"
#include "workspace/file_kinds.h"
#include "workspace/layout.h"

#include <string.h>
#include <sys/stat.h>
#include <utime.h>

#define GOLDEN_NAME "golden|expect|(^|[_.-])ref(erence)?[_.-]"
#define NOT_DATA "\\.(py|pyc|sh|md|h|hpp|cpp|cc|asc)$"

/* A source file may lie in a folder that holds much else. */
enum { COPIED_FILES = 2000, COPIED_BYTES = 1 << 30 };
/* A script gets this long to import its packages, besides the user's time limit. */
enum { START_SECONDS = 60 };

struct allowance {
    int files;
    gint64 bytes;
};

static bool copy_file(struct stage *stage, const char *from, const char *to, struct allowance *left,
                      GError **err)
{
    g_autoptr(GMappedFile) content = g_mapped_file_new(from, false, NULL);
    size_t size = content ? g_mapped_file_get_length(content) : 0;

    if (!content || (gint64)size > left->bytes) {
        stage->is_partial = true;
        return true;
    }
    left->bytes -= (gint64)size;
    return file_write(to, size ? g_mapped_file_get_contents(content) : "", size, err);
}

/* Golden files may be kept in output/. */
static bool is_worth_copying(const char *folder)
{
    return !is_generated_folder(folder) || strcmp(name_of(folder), "output") == 0;
}

/* The nearest files first. Links are followed, so that nothing is ever written through one. */
static bool copy_folder(struct stage *stage, const char *source, GError **err)
{
    struct allowance left = {COPIED_FILES, COPIED_BYTES};
    g_autoptr(GArray) folders = NULL;

    strings_add(&folders, ".");
    for (guint i = 0; i < folders->len && left.files >= 0; i++) {
        const char *folder = *AT(folders, const char *, i);
        g_autoptr(GArray) names = folder_list(path_join(source, folder));

        if (!folder_create(path_join(stage->copy, folder), err))
            return false;
        EACH (const char *, name, names) {
            const char *inner = path_join(folder, *name);
            const char *path = path_join(source, inner);

            if (--left.files < 0)
                break;
            if (path_is_folder(path) && is_worth_copying(path))
                strings_add(&folders, inner);
            else if (path_is_file(path) &&
                     !copy_file(stage, path, path_join(stage->copy, inner), &left, err))
                return false;
        }
    }
    stage->is_partial |= left.files < 0;
    return true;
}

/* A script may write beside itself, so it is its copy that runs, if it has one. */
static const char *script_path(const struct stage *stage, const struct script *script)
{
    const struct session *session = stage->session;
    const char *path = path_join(session->project.root, script->path);
    const char *folder = session->op.recipe.folder;
    const char *inner = strcmp(folder, ".") == 0 ? script->path : path_below(folder, script->path);
    const char *copy = inner ? path_join(stage->copy, inner) : NULL;

    return copy && path_is_file(copy) ? copy : path;
}

static bool run_with(const struct stage *stage, const struct script *script, const char *types_file,
                     struct process_result *result, GError **err)
{
    const struct config *config = &stage->session->project.config;
    const char *start[] = {stage->python,
                           "-B",
                           paths_data("python/script_runner.py"),
                           internf("%" G_GINT64_FORMAT, config->seed),
                           types_file,
                           script_path(stage, script)};
    g_autoptr(GArray) argv = g_array_new(true, false, sizeof(const char *));

    g_array_append_vals(argv, start, G_N_ELEMENTS(start));
    g_array_append_vals(argv, array_begin(script->arguments), LENGTH(script->arguments));

    struct process process = {array_begin(argv), stage->run_folder, NULL,
                              START_SECONDS + config->timeout_s};

    process_result_clear(result);
    if (!process_run(&process, result, err))
        return false;
    return !result->timed_out ||
           fail_at(err, STATUS_BAD_INPUT, script->path, 0,
                   "the script did not finish in %.0f s; mend it, or raise --timeout",
                   process.timeout_s);
}

/* In the first Python that has its imports. */
static bool run_script(struct stage *stage, const struct script *script, const char *types_file,
                       struct process_result *result, GError **err)
{
    g_autoptr(GArray) pythons = python_candidates(stage->session->project.config.python);
    const char *cause = "there is no python3 on PATH";

    if (stage->python)
        g_array_prepend_val(pythons, stage->python);
    EACH (const char *, python, pythons) {
        stage->python = *python;
        if (!run_with(stage, script, types_file, result, err))
            return false;

        const char *last = printed_last_line(result->errors);

        if (result->exit_code == 0 || !g_str_has_prefix(last, "ModuleNotFoundError"))
            return true;
        cause = internf("%s says %s", *python, last);
    }
    return fail_at(err, STATUS_ENVIRONMENT, script->path, 0,
                   "no Python can run this script: %s. Install what is missing, or name another "
                   "interpreter with `python:` in optim.yaml",
                   cause);
}

static bool prepare(struct stage *stage, const struct script *script, GError **err)
{
    g_auto(ProcessResult) result = {0};

    progress_step(SAY("progress.prepare", WITH("script", "%s", script->path)));
    if (!run_script(stage, script, stage->types_file, &result, err))
        return false;
    return result.exit_code == 0 ||
           fail_at(err, STATUS_BAD_INPUT, script->path, 0,
                   "the data script failed: %s. If it needs other arguments, state them in "
                   "optim.yaml as operators: {%s: {prepare: [%s, ...]}}",
                   printed_last_line(result.errors->len ? result.errors : result.out),
                   stage->session->op.name, script->path);
}

/* What is there before the program runs gets the time 0, by which it is told from its outputs. */
static void backdate(const struct stage *stage)
{
    g_autoptr(GArray) files = folder_walk(stage->copy);

    EACH (const char *, file, files)
        utime(path_join(stage->copy, *file), &(struct utimbuf){0});
}

/* With its times and its links. */
static bool clone_folder(const char *from, const char *to, GError **err)
{
    g_auto(ProcessResult) result = {0};
    struct process process = {.argv = (const char *const[]){"cp", "-a", from, to, NULL}};

    path_remove(to);
    return process_run(&process, &result, err) &&
           (result.exit_code == 0 || fail(err, STATUS_ENVIRONMENT, "cannot copy %s: %s", from,
                                          printed_last_line(result.errors)));
}

bool stage_open(struct stage *stage, const struct session *session, GError **err)
{
    const struct op *op = &session->op;
    const char *folder = session_folder(session, err);

    if (!folder)
        return false;
    *stage = (struct stage){.session = session,
                            .copy = path_join(folder, "program"),
                            .prepared = path_join(folder, "prepared"),
                            .types_file = path_join(folder, "types")};
    stage->run_folder = path_join(stage->copy, op->plan.run_folder);
    /* A project's run.sh makes these two. */
    if (!copy_folder(stage, path_join(session->project.root, op->recipe.folder), err) ||
        !folder_create(path_join(stage->run_folder, "input"), err) ||
        !folder_create(path_join(stage->run_folder, "output"), err) ||
        (op->plan.prepare.path && !prepare(stage, &op->plan.prepare, err)))
        return false;
    backdate(stage);
    return clone_folder(stage->copy, stage->prepared, err);
}

bool stage_rewind(const struct stage *stage, GError **err)
{
    return clone_folder(stage->prepared, stage->copy, err);
}

static bool name_matches(const char *path, const char *pattern)
{
    return g_regex_match_simple(pattern, name_of(path), REGEX_BYTES | G_REGEX_CASELESS, 0);
}

static GArray *list_files(const struct stage *stage, bool golden)
{
    g_autoptr(GArray) files = folder_walk(stage->run_folder);
    GArray *listed = NULL;

    EACH (const char *, file, files) {
        struct stat facts;

        if (name_matches(*file, GOLDEN_NAME) == golden && !name_matches(*file, NOT_DATA) &&
            stat(path_join(stage->run_folder, *file), &facts) == 0 && (golden || facts.st_mtime))
            strings_add(&listed, *file);
    }
    return listed;
}

GArray *stage_outputs(const struct stage *stage)
{
    return list_files(stage, false);
}

GArray *stage_goldens(const struct stage *stage)
{
    return list_files(stage, true);
}

/* Where nothing says otherwise, it takes the output files and then the golden ones. */
bool stage_check(struct stage *stage, struct process_result *result, GError **err)
{
    struct script script = stage->session->op.plan.check;
    g_autoptr(GArray) arguments = script.has_arguments ? NULL : stage_outputs(stage);
    g_autoptr(GArray) goldens = script.has_arguments ? NULL : stage_goldens(stage);

    EACH (const char *, golden, goldens)
        strings_add(&arguments, *golden);
    EACH (const char *, argument, script.arguments)
        strings_add(&arguments, *argument);
    script.arguments = arguments;
    return run_script(stage, &script, "", result, err);
}

bool stage_file_type(const struct stage *stage, const char *path, enum optim_dtype *dtype)
{
    const char *real = layout_real_path(path_join(stage->run_folder, path));
    g_autoptr(GBytes) notes = file_read(stage->types_file, NULL);
    g_auto(GStrv) lines = g_strsplit(notes ? g_bytes_get_data(notes, NULL) : "", "\n", -1);
    bool is_known = false;

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", 2);

        if (fields[0] && g_strcmp0(fields[1], real) == 0)
            is_known = dtype_parse(fields[0], dtype);
    }
    return is_known;
}
