/* SyncAll, CrossCoreSetFlag and CrossCoreWaitFlag: counters that the chip keeps for its cores. A
 * core's nth wait for a flag ends once every core of its group has set it n times. */
#include "simulator/device/machine.h"
#include "simulator/device/meeting.h"
#include "simulator/device/sync.h"
#include "simulator/device/task.h"
#include "simulator/include/optim/kernel/cores_abi.h"

#include <string.h>

enum { FLAGS = 16, COUNTER_LIMIT = 15, SYNC_ALL_FLAG = 14 };
enum mode { MODE_ALL, MODE_PAIR, MODE_CUBE, MODE_COUNT };

struct counter {
    uint32_t sets[MODE_COUNT];
    uint32_t waits[MODE_COUNT];
    enum mode mode; /* of the latest set */
};

static struct counter counters[SEAT_LIMIT][FLAGS];
static bool are_used;

struct turn {
    int block;
    int flag;
    enum mode mode;
};

void hard_flags_clear(void)
{
    if (are_used)
        memset(counters, 0, sizeof counters);
    are_used = false;
}

/* The first block of the group that has not set the flag more often than `times`. */
static int laggard(const struct turn *turn, uint32_t times)
{
    int size = turn->mode == MODE_ALL ? scheduler_launch()->blocks : (int)optim_task_ratio();
    int first = turn->block / size * size;

    for (int block = first; block < first + size; block++)
        if (counters[block][turn->flag].sets[turn->mode] <= times)
            return block;
    return AWAITS_NOBODY;
}

static int awaited(const void *data)
{
    const struct turn *turn = data;

    return laggard(turn, counters[turn->block][turn->flag].waits[turn->mode]);
}

static int64_t channel(const struct turn *turn, uint32_t use)
{
    return turn->mode == MODE_ALL
               ? channel_of(CHANNEL_ALL, turn->flag, use)
               : channel_of(CHANNEL_PAIR, turn->block / 2 * FLAGS + turn->flag, use);
}

static void set_flag(enum mode mode, enum optim_pipe pipe, int flag)
{
    struct counter *counter = &counters[core->block][flag];
    struct turn turn = {core->block, flag, mode};

    are_used = true;
    counter->mode = mode;
    meeting_signal(pipe, channel(&turn, counter->sets[mode]++));
    if (laggard(&turn, counter->waits[mode] + COUNTER_LIMIT) == AWAITS_NOBODY)
        core_fatal(FAULT_API_LIMIT,
                   "brings flag %d to more than %d sets that are not yet waited for, which "
                   "overflows its counter. Pair each set with a CrossCoreWaitFlag.",
                   flag, COUNTER_LIMIT);
}

static void wait_for_flag(int flag, const char *advice)
{
    struct counter *counter = &counters[core->block][flag];
    struct turn turn = {core->block, flag, counter->mode};

    if (task_is_mixed() && counter->sets[turn.mode] == counter->waits[turn.mode])
        machine_unsupported(core->site, "CrossCoreWaitFlag for a flag of the cube core");
    scheduler_wait(awaited, &turn, advice);
    meeting_await(channel(&turn, counter->waits[turn.mode]++), 0);
}

void optim_sync_all(bool is_vector_only, struct optim_site site)
{
    meeting_enter("SyncAll", site);
    if (!is_vector_only && scheduler_launch()->extras.task == OPTIM_TASK_UNSTATED)
        machine_unsupported(site, "SyncAll<false>, which waits for the cube cores");
    if (!is_vector_only && !task_is_mixed())
        core_fatal(FAULT_DEADLOCK,
                   "waits for cube cores, of which this type of kernel starts none. Use %s.",
                   "SyncAll<true>");
    sync_barrier(OPTIM_PIPE_ALL);
    set_flag(MODE_ALL, OPTIM_PIPE_MTE3, SYNC_ALL_FLAG);
    wait_for_flag(SYNC_ALL_FLAG, "Every core must call SyncAll as often as the others, also one "
                                 "that has no work.");
}

/* The card looks at the low four bits of an id. */
void optim_cross_core_set(int mode, enum optim_pipe pipe, int flag, struct optim_site site)
{
    meeting_enter("CrossCoreSetFlag", site);
    if (mode == MODE_CUBE)
        machine_unsupported(site, "CrossCoreSetFlag in mode 2, which signals the cube core");
    if (mode == MODE_PAIR && scheduler_launch()->extras.task == OPTIM_TASK_UNSTATED)
        machine_unsupported(site, "CrossCoreSetFlag in mode 1 without a mixed KERNEL_TASK_TYPE");
    if (mode == MODE_PAIR && !task_is_mixed())
        core_fatal(FAULT_API_LIMIT,
                   "joins the vector cores of one AI core, which only a mixed kernel has. Use mode "
                   "0, or %s.",
                   "KERNEL_TYPE_MIX_AIC_1_2");
    if (pipe == OPTIM_PIPE_S || pipe == OPTIM_PIPE_ALL)
        core_fatal(FAULT_API_LIMIT,
                   "names %s, which the card does not take. Name the pipe whose work the other "
                   "cores need, usually PIPE_MTE3.",
                   pipe == OPTIM_PIPE_S ? "PIPE_S" : "PIPE_ALL");
    set_flag((enum mode)mode, pipe, flag % FLAGS);
}

void optim_cross_core_wait(int flag, struct optim_site site)
{
    meeting_enter("CrossCoreWaitFlag", site);
    wait_for_flag(flag % FLAGS, "Every core of the group, this one too, must call CrossCoreSetFlag "
                                "with that id for each wait.");
}
