/* Only vector cores run. A mixed launch is taken to give its cube cores nothing to do: code that
 * does is refused where it names their instructions or waits for them. */
#include "simulator/device/task.h"

#include "simulator/device/machine.h"
#include "simulator/include/optim/kernel/cores_abi.h"

#include <string.h>

struct declaration {
    const char *function;
    int64_t tiling_key;
    enum optim_task task;
};

static GArray *declarations; /* of every kernel that the process has loaded */

void optim_declare_task(const char *function, int64_t tiling_key, enum optim_task task)
{
    APPEND(&declarations, &((struct declaration){intern(function), tiling_key, task}));
}

/* A declaration outside any function holds for every kernel, and one for a tiling key beats the
 * default. -1 if it does not apply. */
static int precedence(const struct declaration *declaration, const char *function, uint64_t key)
{
    bool is_own = declaration->function == function;
    bool is_global = !*declaration->function || strcmp(declaration->function, "top level") == 0;

    if (!is_own && !is_global)
        return -1;
    if (declaration->tiling_key == OPTIM_ANY_TILING_KEY)
        return is_own;
    return (uint64_t)declaration->tiling_key == key ? 2 : -1;
}

static int ratio_of(enum optim_task task)
{
    return task == OPTIM_TASK_MIXED_1_2 ? 2 : 1;
}

/* Without its namespace and template arguments, as __func__ has it. */
static const char *bare_name(const char *name)
{
    g_autofree char *plain = g_strndup(name, strcspn(name, "< "));
    const char *colon = strrchr(plain, ':');

    return intern(colon ? colon + 1 : plain);
}

void task_resolve(struct launch *launch)
{
    const char *function = bare_name(launch->name);
    int best = launch->extras.task == OPTIM_TASK_UNSTATED ? -1 : G_MAXINT;

    EACH (const struct declaration, declaration, declarations)
        if (precedence(declaration, function, launch->extras.tiling_key) > best) {
            best = precedence(declaration, function, launch->extras.tiling_key);
            launch->extras.task = declaration->task;
        }
    launch->blocks = (int)launch->block_dim * ratio_of(launch->extras.task);
}

void optim_confirm_task(enum optim_task task, struct optim_site site)
{
    const struct launch *launch = scheduler_launch();

    if (launch && launch->extras.task == OPTIM_TASK_UNSTATED && task != OPTIM_TASK_VECTOR)
        machine_unsupported(site, "a mixed or cube KERNEL_TASK_TYPE outside the kernel's entry");
}

bool task_is_mixed(void)
{
    enum optim_task task = scheduler_launch()->extras.task;

    return task == OPTIM_TASK_MIXED_1_1 || task == OPTIM_TASK_MIXED_1_2;
}

int64_t optim_task_ratio(void)
{
    return scheduler_launch() ? ratio_of(scheduler_launch()->extras.task) : 1;
}
