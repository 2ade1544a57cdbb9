/* Where a kernel finds its workspace: the system's part comes first, and then the user's. */
#include "simulator/device/scheduler.h"
#include "simulator/include/optim/kernel/cores_abi.h"

#define SYSTEM_WORKSPACE_BYTES ((uintptr_t)16 << 20)

/* As on the card, the argument counts for nothing once the workspace is known. */
uint8_t *optim_user_workspace(uint8_t *workspace)
{
    uint8_t *known = scheduler_launch()->extras.user_workspace;

    return known ? known : (uint8_t *)((uintptr_t)workspace + SYSTEM_WORKSPACE_BYTES);
}

void optim_set_system_workspace(uint8_t *workspace, bool is_forced)
{
    void **known = &scheduler_launch()->extras.user_workspace;

    if (workspace && (is_forced || !*known))
        *known = (void *)((uintptr_t)workspace + SYSTEM_WORKSPACE_BYTES);
}

/* Kernels test it for null, and leave its bytes to the cube's library. So where the launch was
 * given the user's part alone there is no memory behind it, and a use is out of bounds. */
uint8_t *optim_system_workspace(void)
{
    uint8_t *user = scheduler_launch()->extras.user_workspace;

    return user ? (uint8_t *)((uintptr_t)user - SYSTEM_WORKSPACE_BYTES) : NULL;
}
