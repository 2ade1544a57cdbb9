/* The waits that the vendor's library builds from flags in the kernel's own GM: the software
 * SyncAll, IBSet and IBWait, GroupBarrier, and the turns of WaitPreBlock and NotifyNextBlock.
 *
 * Each flag is the first word of a 32 B block. The flags take the values that they have on the
 * card, but without events: the observers are told of the order that they give instead. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/meeting.h"
#include "simulator/device/sync.h"
#include "simulator/include/optim/kernel/cores_abi.h"

/* A look at a flag, and the store that answers it; a barrier looks at its own flag before that. */
enum { FLAG_TRIPS = 2, BARRIER_TRIPS = 3 };

/* The software SyncAll on one piece of GM. */
struct barrier {
    uint8_t *flags;
    uint32_t arrivals[SEAT_LIMIT];
    uint32_t completions;
};

struct turns {
    bool is_begun;
    uint32_t passes;
};

static GPtrArray *barriers;
static struct turns turns[SEAT_LIMIT];

void soft_flags_clear(void)
{
    g_clear_pointer(&barriers, g_ptr_array_unref);
    memset(turns, 0, sizeof turns);
}

static int32_t flag_value(const uint8_t *flag)
{
    gm_settle(flag);
    hollow_require_gm(flag, sizeof(int32_t));
    return (int32_t)element_load(flag, OPTIM_INT32);
}

static void store_flag(uint8_t *flag, int32_t value)
{
    element_store(flag, OPTIM_INT32, (uint32_t)value);
    hollow_mark_gm(flag, sizeof(int32_t), true);
}

/* Checks both pieces of memory, and gives the first flag. */
static uint8_t *reach(struct optim_flag_memory memory, int64_t first, int count, int scratch_blocks)
{
    uint8_t *flags = (uint8_t *)((uintptr_t)memory.global->address + (uint64_t)first * BLOCK_BYTES);
    struct span scratch = {
        .is_write = true, .bytes = (uint64_t)scratch_blocks * BLOCK_BYTES, .count = 1};

    access_gm(flags, (uint64_t)count * BLOCK_BYTES, true);
    access_operand(&scratch, memory.local, BLOCK_BYTES, "workspace");
    sync_barrier(OPTIM_PIPE_ALL);
    return flags;
}

static void check_zeroed(uint8_t *flag)
{
    if (gm_first_unwritten(flag, sizeof(int32_t)) == sizeof(int32_t))
        return;
    core_fault_cause(FAULT_UNINITIALIZED, SEVERITY_ERROR, "flags that nothing has zeroed", "%s",
                     "finds its flag in GM unwritten, so on a card it hangs or does not wait. Zero "
                     "that memory first, best in the host code.");
    store_flag(flag, 0);
    gm_mark(flag, sizeof(int32_t), true);
}

static struct barrier *barrier_at(uint8_t *flags)
{
    if (!barriers)
        barriers = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < barriers->len; i++)
        if (((struct barrier *)barriers->pdata[i])->flags == flags)
            return barriers->pdata[i];

    struct barrier *barrier = g_new0(struct barrier, 1);

    barrier->flags = flags;
    g_ptr_array_add(barriers, barrier);
    return barrier;
}

struct arrival {
    const struct barrier *barrier;
    int cores;
    uint32_t number;
};

static int absentee(const void *data)
{
    const struct arrival *arrival = data;

    for (int block = 0; block < arrival->cores; block++)
        if (arrival->barrier->arrivals[block] < arrival->number)
            return block;
    return AWAITS_NOBODY;
}

/* The flags count the barriers, so they may also be equal from an earlier launch. */
static void count_barrier(struct barrier *barrier, int cores)
{
    int32_t count = flag_value(barrier->flags);

    for (int block = 0; block < cores; block++) {
        uint8_t *flag = barrier->flags + (size_t)block * BLOCK_BYTES;

        if (barrier->completions == 0 && (flag_value(flag) != count || count < 0))
            core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                       "finds the flag of core %d at %" PRId32 ", so on a card it hangs or does "
                       "not wait. Zero that memory first, and use it for nothing else.",
                       block, flag_value(flag));
        store_flag(flag, (int32_t)((uint32_t)count + 1));
    }
    barrier->completions++;
}

void optim_soft_sync_all(struct optim_flag_memory memory, int32_t cores, struct optim_site site)
{
    meeting_enter("SyncAll", site);

    int blocks = scheduler_launch()->blocks;

    if (cores < 0 || cores > blocks)
        core_fatal(FAULT_DEADLOCK,
                   "waits for %" PRId32 " cores, but the launch has %d. Pass the number of cores "
                   "that call it.",
                   cores, blocks);
    cores = cores ? cores : blocks;

    /* A core beyond those that are waited for still waits for them. */
    int flags = MAX(cores, core->block + 1);
    struct barrier *barrier = barrier_at(reach(memory, 0, flags, flags));
    struct arrival arrival = {barrier, cores, ++barrier->arrivals[core->block]};
    int64_t channel = channel_of(CHANNEL_SOFT, (uintptr_t)barrier->flags, arrival.number);

    check_zeroed(barrier->flags + (size_t)core->block * BLOCK_BYTES);
    if (core->block < cores)
        meeting_signal(OPTIM_PIPE_MTE3, channel);
    scheduler_wait(absentee, &arrival,
                   "Each of the cores must call SyncAll as often as the others, on the same GM.");
    if (barrier->completions < arrival.number)
        count_barrier(barrier, cores);
    meeting_await(channel, BARRIER_TRIPS);
}

static uint8_t *reach_ib_flag(struct optim_flag_memory memory, int32_t block, int32_t event)
{
    int64_t row = (int64_t)core->block_count * (memory.is_vector_only ? 1 : 2);

    return reach(memory, row * event + block, 1, 1);
}

static int awaits_clear(const void *flag)
{
    return flag_value(flag) == 0 ? AWAITS_NOBODY : AWAITS_ANYBODY;
}

static int awaits_set(const void *flag)
{
    return flag_value(flag) == 1 ? AWAITS_NOBODY : AWAITS_ANYBODY;
}

/* Either call waits for the other's last, so each orders what came before it. */
static void turn_flag(uint8_t *flag, int32_t value)
{
    int64_t channel = channel_of(CHANNEL_FLAG, (uintptr_t)flag, 0);

    meeting_await(channel, FLAG_TRIPS);
    store_flag(flag, value);
    meeting_signal(OPTIM_PIPE_MTE3, channel);
}

void optim_ib_set(struct optim_flag_memory memory, int32_t block, int32_t event,
                  struct optim_site site)
{
    meeting_enter("IBSet", site);

    uint8_t *flag = reach_ib_flag(memory, block, event);

    check_zeroed(flag);
    scheduler_wait(awaits_clear, flag,
                   "IBSet waits until its flag is 0: zero the memory first, and let an IBWait take "
                   "each set.");
    turn_flag(flag, 1);
}

void optim_ib_wait(struct optim_flag_memory memory, int32_t block, int32_t event,
                   struct optim_site site)
{
    meeting_enter("IBWait", site);

    uint8_t *flag = reach_ib_flag(memory, block, event);

    scheduler_wait(
        awaits_set, flag,
        "Each IBWait needs an IBSet of its own, with the same GM, blockIdx and eventID.");
    turn_flag(flag, 0);
}

struct tally {
    const uint8_t *counter;
    uint32_t wanted;
};

static int awaits_tally(const void *data)
{
    const struct tally *tally = data;

    return (uint32_t)flag_value(tally->counter) >= tally->wanted ? AWAITS_NOBODY : AWAITS_ANYBODY;
}

/* The card keeps a copy of both counters for each member, a line apart. Here the first stands for
 * all. Each call waits for the other group's counter, and then adds to its own. */
void optim_group_meet(uint8_t *memory, uint64_t bytes, bool arrives, uint32_t wanted,
                      struct optim_site site)
{
    meeting_enter(arrives ? "Arrive" : "Wait", site);
    access_gm(memory, bytes, true);

    uint8_t *own = memory + (arrives ? 0 : CHIP_CACHE_LINE_BYTES);
    uint8_t *other = memory + (arrives ? CHIP_CACHE_LINE_BYTES : 0);

    check_zeroed(own);
    check_zeroed(other);
    scheduler_wait(awaits_tally, &(struct tally){other, wanted},
                   "Each core of a GroupBarrier must call Arrive or Wait as often as the others.");
    meeting_await(channel_of(CHANNEL_FLAG, (uintptr_t)other, 0), 1);
    store_flag(own, (int32_t)((uint32_t)flag_value(own) + 1));
    meeting_signal(OPTIM_PIPE_MTE3, channel_of(CHANNEL_FLAG, (uintptr_t)own, 0));
}

void optim_begin_turns(struct optim_flag_memory memory, struct optim_site site)
{
    meeting_enter("InitDetermineComputeWorkspace", site);

    int blocks = scheduler_launch()->blocks;
    uint8_t *flags = reach(memory, 0, blocks, blocks + 1);

    if (core->block == 0) {
        memset(flags, 0, (size_t)blocks * BLOCK_BYTES);
        gm_mark_known(flags, (size_t)blocks * BLOCK_BYTES);
    }
    turns[core->block].is_begun = true;
}

static struct turns *enter_turns(const char *api, struct optim_site site)
{
    meeting_enter(api, site);
    if (!turns[core->block].is_begun)
        core_fatal(FAULT_DEADLOCK, "finds its flags unprepared. Call %s first, on every core.",
                   "InitDetermineComputeWorkspace");
    sync_barrier(OPTIM_PIPE_ALL);
    return &turns[core->block];
}

static int block_before(int block)
{
    return (block ? block : scheduler_launch()->blocks) - 1;
}

/* The turn goes round: the first block has it at the start, and then from the last. */
static int holder_of_turn(const void *data)
{
    int block = *(const int *)data;
    int before = block_before(block);

    return turns[before].passes + (block == 0) > turns[block].passes ? AWAITS_NOBODY : before;
}

void optim_await_turn(struct optim_site site)
{
    enter_turns("WaitPreBlock", site);

    int block = core->block;

    scheduler_wait(holder_of_turn, &block,
                   "Every core must call WaitPreBlock and NotifyNextBlock as often as the others.");
    meeting_await(channel_of(CHANNEL_TURN, block_before(block), 0), FLAG_TRIPS);
}

void optim_pass_turn(struct optim_site site)
{
    enter_turns("NotifyNextBlock", site)->passes++;
    meeting_signal(OPTIM_PIPE_MTE3, channel_of(CHANNEL_TURN, core->block, 0));
}
