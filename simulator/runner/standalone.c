/* A stand-alone program (LAYOUT_PROGRAM). Its one call runs main() in the job's working folder,
 * with the call's strings as arguments, and returns the exit status. */
#include "simulator/program/transfers.h"
#include "simulator/runner/guard.h"
#include "simulator/runner/operator.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef int (*main_function)(int argc, char **argv, char **environment);

static main_function entry;
static GPtrArray *words; /* argv, which the program may change and keep */

static void on_exit_status(int status)
{
    optim_call_return(&(struct optim_argument){
        .kind = OPTIM_ARGUMENT_SCALAR, .scalar = {OPTIM_INT64, {.integer = status & 0xff}}});
}

static bool load(const struct job *job, GError **err)
{
    if (job->work_folder && chdir(job->work_folder) != 0)
        return fail(err, STATUS_ENVIRONMENT, "cannot enter %s: %s", job->work_folder,
                    g_strerror(errno));
    setvbuf(stdout, NULL, _IOLBF, 0);
    transfers_begin(job->spoil_results);
    words = g_ptr_array_new();
    g_ptr_array_add(words, g_strdup(job->name));

    void *library = operator_open(job->kernel_library, RTLD_LOCAL, err);

    if (!library)
        return false;
    entry = (main_function)dlsym(library, "main");
    return entry ||
           fail(err, STATUS_BAD_INPUT,
                "%s has no main() as it is built; check its #if lines and its defines", job->name);
}

static struct optim_site site(void)
{
    return (struct optim_site){0};
}

/* It leaves by exit(), which runs the program's destructors before it comes to the guard. */
static void call(const struct invocation *invocation)
{
    EACH (const struct value, argument, invocation->call->arguments)
        g_ptr_array_add(words, g_strdup(argument->string));
    g_ptr_array_add(words, NULL);
    dup2(STDOUT_FILENO, STDERR_FILENO); /* one text, in the order of its printing */
    guard_expect_exit(on_exit_status);
    exit(entry((int)words->len - 1, (char **)words->pdata, environ));
}

const struct operator_kind standalone_program = {load, site, call};
