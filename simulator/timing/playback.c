#include "simulator/timing/playback.h"

#include "simulator/replay/replay.h"
#include "simulator/timing/scenarios.h"
#include "simulator/timing/sites.h"
#include "simulator/timing/timeline.h"
#include "simulator/timing/trace_writer.h"

/* Scenarios take their steps in batches, which stay in the processor's cache. */
enum { BATCH_STEPS = 512 };

static struct playback {
    const struct chip *chip;
    struct timing_request request;
    struct replay *replay;
    struct evidence sum;
    double longest_us;
    bool is_busy[CHIP_CORE_LIMIT]; /* in this launch, the core has touched GM */
    size_t waiting;                /* in `batch` */
} call;

static struct step batch[BATCH_STEPS];

void playback_begin(const struct chip *chip, const struct timing_request *request)
{
    replay_free(call.replay);
    record_clear(&evidence_type, &call.sum);
    call = (struct playback){chip, *request, .replay = replay_new(chip, PIPE_COUNT)};
    scenarios_begin(chip, request->scenarios);
    if (request->timeline_slices)
        timeline_begin(request->timeline_slices);
    if (request->trace_folder)
        trace_writer_begin(request->trace_folder);
}

static void pass_batch_on(void)
{
    scenarios_play(batch, call.waiting);
    trace_writer_add(batch, call.waiting);
    call.waiting = 0;
}

static void draw(int site, struct effect effect)
{
    double start = replay_block_start(call.replay);
    double mhz = call.chip->clock_mhz;

    timeline_add(replay_core(call.replay), effect.pipe, sites_at(site),
                 (start + effect.start) / mhz, (start + effect.end) / mhz);
}

static void draw_step(const struct step *step, struct effect effect)
{
    if (step->kind == STEP_COPY || step->kind == STEP_VECTOR)
        draw(step->site, replay_issue(call.replay));
    if (effect.end > effect.start && step->site != NO_SITE)
        draw(step->site, effect);
}

static void end_part(const char *name)
{
    const struct launch_time *part = replay_ended(call.replay);

    if (call.request.timeline_slices)
        timeline_end_part(&(struct timeline_part){.name = name,
                                                  .is_host_work = part->core_count == 0,
                                                  .launch_us = part->launch_us,
                                                  .core_us = part->core_us,
                                                  .time_us = part->time_us,
                                                  .slowest_core = part->slowest});
}

static void end_host_work(int site)
{
    double time_us = replay_ended(call.replay)->time_us;

    call.sum.host_us += time_us;
    sites_charge(site, &(struct effect){.end = time_us});
    sites_settle(1);
    end_part(sites_at(site)->api);
}

void playback_add(const struct step *step)
{
    struct effect effect = replay_step(call.replay, step, false);

    if (step->site != NO_SITE)
        sites_charge(step->site, &effect);
    if (step->kind == STEP_COPY ||
        (step->kind == STEP_TRAFFIC && sites_at(step->site)->kind != SITE_HOST))
        call.is_busy[replay_core(call.replay)] = true;
    if (step->kind == STEP_HOST)
        end_host_work(step->site);
    if (call.request.timeline_slices)
        draw_step(step, effect);
    if (!call.request.scenarios && !call.request.trace_folder)
        return;
    batch[call.waiting++] = *step;
    if (call.waiting == BATCH_STEPS)
        pass_batch_on();
}

static void note_longest(const struct launch_time *launch, const struct launch_notes *notes,
                         int busy)
{
    struct evidence *sum = &call.sum;

    call.longest_us = launch->time_us;
    sum->block_dim = notes->stats.block_dim;
    sum->cores_busy = busy;
    sum->ub_peak_bytes = notes->ub_peak_bytes;
    g_clear_pointer(&sum->core_list, g_array_unref);
    for (int i = 0; i < launch->core_count; i++)
        APPEND(&sum->core_list, &(double){launch->cores[i].cycles / call.chip->clock_mhz});
}

void playback_end_launch(const struct step *end, const struct launch_notes *notes)
{
    playback_add(end);

    const struct launch_time *launch = replay_ended(call.replay);
    struct evidence *sum = &call.sum;
    struct launch_stats stats = notes->stats;
    double mhz = call.chip->clock_mhz;
    int busy = 0;

    for (int i = 0; i < launch->core_count; i++)
        busy += call.is_busy[i];

    int counted = busy ? busy : launch->core_count;

    for (int i = 0; i < launch->core_count; i++)
        if (call.is_busy[i] || !busy)
            sum->mean_core_us += launch->cores[i].cycles / mhz / counted;
    memset(call.is_busy, 0, sizeof call.is_busy);
    stats.time_us = launch->time_us;
    if (sum->launches++ < LAUNCHES_LISTED)
        APPEND(&sum->launch_list, &stats);
    sum->launch_us += launch->launch_us;
    sum->core_us += launch->core_us;
    sum->memory_us += launch->memory.time_us;
    sum->hbm_bytes += (int64_t)launch->memory.hbm_bytes;
    sum->l2_bytes += (int64_t)launch->memory.l2_bytes;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        sum->pipe_us[pipe] += launch->cores[launch->slowest].pipe_cycles[pipe] / mhz;
    if (launch->time_us > call.longest_us)
        note_longest(launch, notes, busy);
    sites_settle(1 / mhz / counted);
    end_part(stats.name);
}

double playback_elapsed_us(void)
{
    return call.replay ? replay_time_us(call.replay) : 0;
}

void playback_end(struct outcome *outcome)
{
    pass_batch_on();
    outcome->evidence = call.sum;
    outcome->evidence.time_us = replay_time_us(call.replay);
    outcome->evidence.scenarios = scenarios_end();
    outcome->trace = trace_writer_end();
    if (call.request.timeline_slices)
        timeline_end(&outcome->timeline);
    replay_free(call.replay);
    call = (struct playback){0};
}
