/* One call of an operator on the simulated chip, and its launches. */
#include "simulator/device/machine.h"

#include "simulator/device/allocation.h"
#include "simulator/device/budget.h"
#include "simulator/device/hollow.h"
#include "simulator/device/lazy_loads.h"
#include "simulator/device/meeting.h"
#include "simulator/device/polling.h"
#include "simulator/device/task.h"
#include "simulator/timing/timing.h"

enum { MAX_BLOCKS = 65535 };

static struct machine_settings settings;

/* What stopped the call, if anything has. */
static struct stop {
    enum call_status status;
    const char *message;
    struct optim_site site;
} stop;

/* Not on the stack, which a signal may take away before the launch is ended. */
static struct launch launch;
static struct optim_launch_extras next_extras;

void machine_begin(const struct machine_settings *new_settings)
{
    /* Whole lanes are loaded at the end of an operand, so UB needs room behind it. */
    g_assert(new_settings->chip->ub_bytes <= UB_ROOM / 2);
    settings = *new_settings;
    hollow_is_on = settings.timing.only && !settings.has_data;
    faults_are_sought = !settings.timing.only;
    stop = (struct stop){.status = CALL_FINISHED};
    core->poison = settings.poison;
    core->ub_bytes = (uint32_t)settings.chip->ub_bytes;
    next_extras = (struct optim_launch_extras){0};
    budget_begin(settings.instruction_limit);
    gm_keep_released(true);
    faults_begin(settings.auto_sync_off);
    timing_begin(settings.chip, &settings.timing);
}

static void emit_launch_event(enum event_kind kind)
{
    event_emit(&(struct event){
        .kind = kind, .site = launch.entry, .api = launch.name, .number = launch.blocks});
}

static void announce_launch(bool begins)
{
    if (settings.on_launch)
        settings.on_launch(begins);
}

static void begin_launch(void)
{
    announce_launch(true);
    budget_begin_launch();
    polling_begin_launch(launch.blocks);
    emit_launch_event(EVENT_LAUNCH_BEGIN);
}

static void end_launch(void)
{
    scheduler_leave();
    hard_flags_clear();
    soft_flags_clear();
    announce_launch(false);
    emit_launch_event(EVENT_LAUNCH_END);
}

void machine_end(struct outcome *outcome)
{
    if (scheduler_launch())
        end_launch();
    budget_end(outcome);
    outcome->faults = faults_end();
    timing_end(outcome);
    gm_keep_released(false);
    outcome->is_timing_only = hollow_is_on;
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

bool machine_is_stack_guard(const void *address)
{
    return scheduler_guards(address);
}

void machine_unsupported(struct optim_site site, const char *what)
{
    if (stop.status == CALL_FINISHED)
        stop = (struct stop){CALL_UNSUPPORTED, intern(what), site};
    if (scheduler_launch())
        scheduler_stop();
}

static void abort_call(struct optim_site site, const char *name)
{
    stop = (struct stop){CALL_ABORTED, internf("a fault stopped the kernel %s", name), site};
}

void launch_abort(void)
{
    g_assert(scheduler_launch());
    abort_call(core->site, launch.name);
    scheduler_stop();
}

struct optim_launch_extras *optim_next_launch(void)
{
    return &next_extras;
}

int optim_launch(const char *name, struct optim_site entry, uint32_t block_dim,
                 void (*body)(void *), void *arguments)
{
    launch = (struct launch){name, entry, block_dim, 0, next_extras, body, arguments};
    next_extras = (struct optim_launch_extras){0};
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
    task_resolve(&launch);
    if (launch.extras.task == OPTIM_TASK_CUBE) {
        machine_unsupported(entry, "a kernel that runs on cube cores only");
        return 1;
    }
    begin_launch();
    scheduler_run(&launch);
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
    lazy_loads_forbid();
    return core->ub;
}
