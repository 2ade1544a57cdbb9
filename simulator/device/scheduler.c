/* A seat is a core with a stack. The first has the caller's stack, so a launch in which no block
 * waits never switches: it is a plain loop over the blocks. */
#include "simulator/device/scheduler.h"

#include "simulator/device/atomic.h"
#include "simulator/device/budget.h"
#include "simulator/device/fiber.h"
#include "simulator/device/hollow.h"
#include "simulator/device/lazy_loads.h"
#include "simulator/device/machine.h"
#include "simulator/device/polling.h"
#include "simulator/device/pool.h"
#include "simulator/device/sync.h"

#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>

struct wait {
    int (*awaited)(const void *data); /* NULL if the block can run */
    const void *data;
    const char *advice;
};

struct seat {
    struct core core; /* whose block is -1 while the seat is free */
    struct fiber fiber;
    struct wait wait;
};

static _Alignas(4096) uint8_t first_ub[UB_ROOM];
static struct seat first_seat = {.core = {.block = -1, .ub = first_ub, .pool.first_serial = 1}};
static struct seat *seats[SEAT_LIMIT] = {&first_seat};
struct core *core = &first_seat.core;

static struct run {
    struct launch *launch;
    int begun; /* blocks */
    int seats_used;
    int running; /* seat */
    uint64_t switches;
    bool is_over;
    bool is_stopped;
    struct optim_site last_calls[SEAT_LIMIT]; /* of the first blocks, once they have ended */
} run;

static jmp_buf stopped;

struct launch *scheduler_launch(void)
{
    return run.launch;
}

static void emit_block_event(enum event_kind kind)
{
    event_emit(&(struct event){.kind = kind,
                               .site = run.launch->entry,
                               .api = run.launch->name,
                               .number = core->block,
                               .seat = run.running});
}

static void move_to(int seat)
{
    int from = run.running;

    if (seat == from)
        return;
    run.running = seat;
    run.switches++;
    core = &seats[seat]->core;
    fiber_switch(&seats[from]->fiber, &seats[seat]->fiber);
    if (run.is_stopped)
        longjmp(stopped, 1);
}

void scheduler_leave(void)
{
    core = &first_seat.core;
    core->block = -1;
    core_enter(NULL, (struct optim_site){0});
    lazy_loads_clear();
    run.launch = NULL;
}

void scheduler_stop(void)
{
    run.is_stopped = true;
    /* A jump may not cross from one stack to another. */
    move_to(0);
    longjmp(stopped, 1);
}

static void begin_block(void)
{
    const struct machine_settings *settings = machine_settings();

    core->block = run.begun++;
    core->block_count = run.launch->block_dim;
    core->poison = settings->poison;
    core->ub_bytes = (uint32_t)settings->chip->ub_bytes;
    core_enter(run.launch->name, run.launch->entry);
    memset(&core->state, 0, sizeof core->state);
    if (hollow_is_on)
        hollow_begin_block();
    else
        memset(core->ub, core->poison, core->ub_bytes);
    pool_forget();
    polling_run_block();
    emit_block_event(EVENT_BLOCK_BEGIN);
}

static void run_block(void)
{
    int64_t budget_before = budget_left;
    uint64_t switches = run.switches;

    begin_block();
    run.launch->body(run.launch->arguments);
    if (core->block < SEAT_LIMIT)
        run.last_calls[core->block] = core->site;
    pool_check_event_supply();
    sync_check_leftovers();
    atomic_check_leftover();
    if (run.switches == switches)
        budget_end_block(budget_before - budget_left, run.launch->blocks - run.begun);
    emit_block_event(EVENT_BLOCK_END);
    lazy_loads_clear();
    core->block = -1;
}

static int awaited_by(const struct seat *seat)
{
    return seat->wait.awaited ? seat->wait.awaited(seat->wait.data) : AWAITS_NOBODY;
}

static bool is_taken(const struct seat *seat)
{
    return seat->core.block >= 0;
}

static bool is_ready(const struct seat *seat)
{
    return is_taken(seat) && awaited_by(seat) == AWAITS_NOBODY;
}

/* The first such seat after the running one, which comes last; or -1. */
static int next_seat(bool (*fits)(const struct seat *))
{
    for (int step = 1; step <= run.seats_used; step++)
        if (fits(seats[(run.running + step) % run.seats_used]))
            return (run.running + step) % run.seats_used;
    return -1;
}

static struct seat *seat_of(int block)
{
    for (int seat = 0; seat < run.seats_used; seat++)
        if (seats[seat]->core.block == block)
            return seats[seat];
    return NULL;
}

static const char *whereabouts(int block)
{
    const struct seat *seat = seat_of(block);

    if (seat)
        return internf("core %d, which waits in %s at %s:%d", block, seat->core.api,
                       SITE_ARGS(seat->core.site));
    return internf("core %d, which has left the kernel after %s:%d", block,
                   SITE_ARGS(run.last_calls[block]));
}

void scheduler_deadlock(int awaited, const char *advice)
{
    if (run.begun < run.launch->blocks)
        core_fatal(FAULT_DEADLOCK,
                   "waits for ever: the launch (%s:%d) has %d blocks, and the rest cannot start "
                   "while these hold the chip's %d vector cores. Keep blockDim within the cores.",
                   SITE_ARGS(run.launch->entry), run.launch->blocks, run.seats_used);
    core_fault_cause(FAULT_DEADLOCK, SEVERITY_ERROR, advice, "waits for ever for %s. %s",
                     awaited >= 0 ? whereabouts(awaited) : "a flag that no core is left to set",
                     advice);
    launch_abort();
}

/* Nobody can run. The lowest block that waits tells of it, from whichever stack this is. */
_Noreturn static void report_standstill(void)
{
    struct seat *waiter = NULL;

    for (int block = 0; !waiter; block++)
        waiter = seat_of(block);
    core = &waiter->core;
    scheduler_deadlock(awaited_by(waiter), waiter->wait.advice);
}

/* Runs blocks on this seat until the launch is over, which only the first seat sees. */
static void serve(void)
{
    while (!run.is_over) {
        run_block();
        if (run.begun < run.launch->blocks)
            continue;

        int ready = next_seat(is_ready);

        if (ready < 0 && next_seat(is_taken) >= 0)
            report_standstill();
        run.is_over = ready < 0;
        move_to(MAX(ready, 0));
    }
}

static struct seat *new_seat(void)
{
    uint8_t *ub = mmap(NULL, UB_ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (ub == MAP_FAILED)
        return NULL;

    struct seat *seat = g_new0(struct seat, 1);

    seat->core.ub = ub;
    seat->core.pool.first_serial = 1;
    return seat;
}

/* A seat on which the next block can begin, or -1. */
static int free_seat(void)
{
    int seat = 0;

    if (run.begun == run.launch->blocks)
        return -1;
    while (seat < run.seats_used && is_taken(seats[seat]))
        seat++;
    if (seat < run.seats_used)
        return seat;
    if (seat == machine_settings()->chip->vector_cores)
        return -1;
    if (!seats[seat])
        seats[seat] = new_seat();
    if (!seats[seat] || !fiber_prepare(&seats[seat]->fiber, serve))
        machine_unsupported(core->site, "more waiting cores than this machine has memory for");
    seats[seat]->core.block = -1;
    seats[seat]->wait = (struct wait){0};
    return run.seats_used++;
}

void scheduler_yield(void)
{
    int seat = free_seat();

    if (seat < 0)
        seat = next_seat(is_ready);
    if (seat < 0)
        report_standstill();
    if (seat == run.running)
        return;
    lazy_loads_finish();
    move_to(seat);
    polling_run_block();
    emit_block_event(EVENT_BLOCK_RESUME);
}

void scheduler_wait(int (*awaited)(const void *data), const void *data, const char *advice)
{
    struct seat *seat = seats[run.running];

    seat->wait = (struct wait){awaited, data, advice};
    if (!is_ready(seat))
        scheduler_yield();
    seat->wait = (struct wait){0};
}

void scheduler_run(struct launch *launch)
{
    run = (struct run){.launch = launch, .seats_used = 1};
    first_seat.wait = (struct wait){0};
    if (setjmp(stopped) == 0)
        serve();
}

bool scheduler_guards(const void *address)
{
    for (int seat = 1; seat < SEAT_LIMIT && seats[seat]; seat++)
        if (fiber_guards(&seats[seat]->fiber, address))
            return true;
    return false;
}
