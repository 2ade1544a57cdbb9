/* What every layout of operator shares, and the table of those that differ. */
#include "simulator/runner/operator.h"

#include "simulator/runner/frames.h"

#include <dlfcn.h>

static const struct operator_kind *const kinds[LAYOUT_COUNT] = {
    [LAYOUT_TORCH] = &torch_operator,
    [LAYOUT_OPDEF] = &opdef_operator,
    [LAYOUT_PROGRAM] = &standalone_program,
};

static const struct operator_kind *loaded;
static const char *host_library; /* the one that holds the host code */

/* Where the running call's answers go. */
static struct {
    GArray **returned;
    struct outcome *outcome;
    struct optim_site thrown_at;
} answers;

void *operator_open(const char *path, int scope, GError **err)
{
    void *library = dlopen(path, RTLD_NOW | scope);

    if (!library) {
        (void)fail(err, STATUS_BAD_INPUT, "cannot load the operator: %s", dlerror());
        return NULL;
    }
    return library;
}

bool operator_load(const struct job *job, GError **err)
{
    if (loaded)
        return true;
    frames_set_libraries(job->kernel_library, job->host_library);
    host_library = job->host_library ? job->host_library : job->kernel_library;
    if (!kinds[job->layout]->load(job, err))
        return false;
    loaded = kinds[job->layout];
    return true;
}

struct optim_site operator_site(void)
{
    return loaded->site();
}

void operator_call(const struct invocation *invocation)
{
    answers.returned = invocation->returned;
    answers.outcome = invocation->outcome;
    loaded->call(invocation);
}

void optim_call_return(const struct optim_argument *result)
{
    optim_tensor_retain(result->tensor);
    APPEND(answers.returned, result);
}

void optim_call_refuse(const char *message, struct optim_site site)
{
    g_autofree char *valid = g_utf8_make_valid(message ? message : "", -1);

    if (!site.file)
        site = answers.thrown_at;
    answers.outcome->status = CALL_REFUSED;
    answers.outcome->message = intern(valid);
    answers.outcome->at = (struct location){intern(site.file), site.line};
}

bool optim_dtype_named(const char *name, enum optim_dtype *dtype)
{
    return dtype_parse(name, dtype);
}

/* Every C++ throw comes through here on its way to the C++ runtime: a standard exception does not
 * carry its line, and the stack is gone once it is caught. */
typedef void (*throw_function)(void *exception, void *type, void (*destroy)(void *));
void __cxa_throw(void *exception, void *type, void (*destroy)(void *));

void __cxa_throw(void *exception, void *type, void (*destroy)(void *))
{
    struct frames frames = {0};
    void *library = dlopen(host_library, RTLD_NOW | RTLD_NOLOAD);
    throw_function real_throw = (throw_function)dlsym(library, "__cxa_throw");

    frames_capture(&frames);
    answers.thrown_at = frames_locate(&frames);
    real_throw(exception, type, destroy);
    g_assert_not_reached();
}
