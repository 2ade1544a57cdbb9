/* See meeting.h. */
#include "simulator/device/meeting.h"

#include "simulator/device/machine.h"

void meeting_enter(const char *api, struct optim_site site)
{
    const struct launch *launch = scheduler_launch();
    int cores = machine_settings()->chip->vector_cores;

    if (launch->extras.task == OPTIM_TASK_MIXED_1_1)
        cores = machine_settings()->chip->cube_cores;
    core_enter(api, site);
    if (launch->blocks > cores)
        core_fatal(FAULT_DEADLOCK,
                   "joins cores, but the launch (%s:%d) has %d blocks and the chip runs %d at "
                   "once, so it hangs. Keep blockDim within the number of cores.",
                   SITE_ARGS(launch->entry), launch->blocks, cores);
}

void meeting_signal(enum optim_pipe pipe, int64_t channel)
{
    event_emit(&CORE_EVENT(EVENT_SIGNAL, .pipe = (enum pipe)pipe, .number = channel));
}

void meeting_await(int64_t channel, int trips_to_gm)
{
    event_emit(&CORE_EVENT(EVENT_AWAIT, .number = channel, .repeats = trips_to_gm));
}
