/* One call of an operator on the simulated chip, and its launches. Blocks run one after another,
 * each on a core that starts afresh. */
#include "simulator/device/machine.h"

#include "simulator/device/allocation.h"
#include "simulator/device/pool.h"
#include "simulator/device/sync.h"
#include "simulator/include/optim/launch.h"
#include "simulator/timing/timing.h"

#include <setjmp.h>
#include <string.h>

enum { MAX_BLOCKS = 65535 };

static _Alignas(GM_PADDING) uint8_t ub[UB_ROOM];
static struct core only_core = {.block = -1, .ub = ub, .pool.first_serial = 1};
struct core *const core = &only_core;

static struct machine_settings settings;

/* What stopped the call, if anything has. */
static struct stop {
    enum call_status status;
    const char *message;
    struct optim_site site;
} stop;

static struct {
    bool is_running;
    const char *name;
    struct optim_site entry;
    jmp_buf exit;
} launch;

void machine_begin(const struct machine_settings *new_settings)
{
    /* Whole lanes are loaded at the end of an operand, so UB needs room behind it. */
    g_assert(new_settings->chip->ub_bytes <= UB_ROOM / 2);
    settings = *new_settings;
    stop = (struct stop){.status = CALL_FINISHED};
    core->poison = settings.poison;
    core->ub_bytes = (uint32_t)settings.chip->ub_bytes;
    gm_keep_released(true);
    faults_begin(settings.auto_sync_off);
    timing_begin(settings.chip);
}

static void emit_launch_event(enum event_kind kind, int64_t number)
{
    event_emit(
        &(struct event){.kind = kind, .site = launch.entry, .api = launch.name, .number = number});
}

static void announce_launch(bool begins)
{
    if (settings.on_launch)
        settings.on_launch(begins);
}

static void end_launch(void)
{
    if (core->block >= 0)
        emit_launch_event(EVENT_BLOCK_END, core->block);
    announce_launch(false);
    emit_launch_event(EVENT_LAUNCH_END, core->block_count);
    launch.is_running = false;
    core->block = -1;
    core_enter(NULL, (struct optim_site){0});
}

void machine_end(struct outcome *outcome)
{
    if (launch.is_running)
        end_launch();
    outcome->faults = faults_end();
    timing_end(&outcome->evidence);
    gm_keep_released(false);
    if (stop.status == CALL_FINISHED)
        return;
    outcome->status = stop.status;
    outcome->message = stop.message;
    outcome->at = (struct location){intern(stop.site.file), stop.site.line};
}

const struct machine_settings *machine_settings(void)
{
    return &settings;
}

struct optim_site machine_last_site(void)
{
    return core->site;
}

int machine_block(void)
{
    return core->block;
}

void machine_unsupported(struct optim_site site, const char *what)
{
    if (stop.status == CALL_FINISHED)
        stop = (struct stop){CALL_UNSUPPORTED, intern(what), site};
    if (launch.is_running)
        longjmp(launch.exit, 1);
}

static void abort_call(struct optim_site site, const char *name)
{
    stop = (struct stop){CALL_ABORTED, internf("a fault stopped the kernel %s", name), site};
}

void launch_abort(void)
{
    g_assert(launch.is_running);
    abort_call(core->site, launch.name);
    longjmp(launch.exit, 1);
}

static void run_block(int block, void (*body)(void *), void *arguments)
{
    core->block = block;
    core_enter(launch.name, launch.entry);
    memset(&core->state, 0, sizeof core->state);
    memset(core->ub, core->poison, core->ub_bytes);
    pool_forget();
    emit_launch_event(EVENT_BLOCK_BEGIN, block);
    body(arguments);
    pool_check_event_supply();
    sync_check_leftovers();
    emit_launch_event(EVENT_BLOCK_END, block);
    core->block = -1;
}

static void run_blocks(void (*body)(void *), void *arguments)
{
    for (uint32_t block = 0; block < core->block_count; block++)
        run_block((int)block, body, arguments);
}

struct optim_launch_extras *optim_next_launch(void)
{
    static struct optim_launch_extras extras;

    return &extras;
}

int optim_launch(const char *name, struct optim_site entry, uint32_t block_dim,
                 void (*body)(void *), void *arguments)
{
    if (stop.status != CALL_FINISHED)
        return 1;
    if (block_dim == 0 || block_dim > MAX_BLOCKS) {
        fault_report(FAULT_API_LIMIT, SEVERITY_ERROR, entry,
                     "%s is launched with a blockDim of %" PRIu32 ", which must be from 1 to %d. "
                     "Clamp it in the host code, and launch nothing for an empty tensor.",
                     name, block_dim, MAX_BLOCKS);
        abort_call(entry, name);
        return 1;
    }
    launch.name = name;
    launch.entry = entry;
    core->block_count = block_dim;
    announce_launch(true);
    emit_launch_event(EVENT_LAUNCH_BEGIN, block_dim);
    launch.is_running = true;
    if (setjmp(launch.exit) == 0)
        run_blocks(body, arguments);
    end_launch();
    return stop.status != CALL_FINISHED;
}

int64_t optim_block_index(void)
{
    return core->block;
}

int64_t optim_block_count(void)
{
    return core->block_count;
}

uint8_t *optim_ub(void)
{
    return core->ub;
}
