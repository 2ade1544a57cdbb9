/* Deals the events out, blocks to cores, and sums launches and host work up to a call:
 *
 *     launch = start-up + (slowest core ^ p + memory ^ p) ^ (1 / p)
 */
#include "simulator/timing/timing.h"

#include "simulator/observe/spans.h"
#include "simulator/timing/buffers.h"
#include "simulator/timing/memory.h"
#include "simulator/timing/replay.h"
#include "simulator/timing/sites.h"
#include "simulator/timing/vector_cost.h"
#include "simulator/timing/waits.h"

#include <math.h>
#include <string.h>

/* The blocks that one core has run. */
struct core_time {
    struct block_time time;
    bool is_busy;
};

struct launch {
    struct core_time *cores; /* NULL outside a launch */
    int core_count;
    int block_dim;
    struct launch_stats stats;
    bool has_pipe;
    int64_t ub_peak_bytes;
    double miss_latency;
    struct core_time *seats[SEAT_LIMIT]; /* NULL where no block is */
    int seat;
};

static struct call {
    const struct chip *chip;
    struct evidence sum;
    double longest_us;
    struct launch launch;
    struct core_time *core; /* NULL outside a block */
} call;

#define MODEL(name) (call.chip->model[MODEL_##name].value)

void timing_begin(const struct chip *chip)
{
    g_free(call.launch.cores);
    g_clear_pointer(&call.sum.launch_list, g_array_unref);
    call = (struct call){.chip = chip};
    memory_begin(chip);
    buffers_begin(chip);
    sites_clear();
}

static void begin_launch(int block_dim)
{
    int chip_cores = call.chip->vector_cores;
    int count = CLAMP(block_dim, 1, chip_cores);
    double crowding = (count - 1.0) / MAX(chip_cores - 1, 1);

    call.launch = (struct launch){
        .cores = g_new0(struct core_time, count),
        .core_count = count,
        .block_dim = block_dim,
        .miss_latency = MODEL(MISS_LATENCY_CYCLES) + MODEL(MISS_QUEUE_CYCLES) * crowding,
    };
}

/* A block beyond the first wave goes to the core that is free first. */
static void begin_block(int64_t block, int seat)
{
    struct launch *launch = &call.launch;

    if (block < launch->core_count) {
        call.core = &launch->cores[block];
    } else {
        call.core = launch->cores;
        for (int i = 1; i < launch->core_count; i++)
            if (launch->cores[i].time.cycles < call.core->time.cycles)
                call.core = &launch->cores[i];
        call.core->time.cycles += MODEL(BLOCK_RESTART_US) * call.chip->clock_mhz;
    }
    launch->seats[seat] = call.core;
    launch->seat = seat;
    replay_begin(call.chip, seat);
    memory_begin_block(launch->core_count);
    buffers_begin_block(seat);
    sites_begin_block();
}

static void resume_block(int seat)
{
    call.core = call.launch.seats[seat];
    call.launch.seat = seat;
    replay_resume(seat);
    memory_begin_block(call.launch.core_count);
    buffers_resume_block(seat);
    sites_begin_block();
}

static void end_block(void)
{
    struct block_time time = replay_end();
    int64_t peak_bytes = buffers_peak_bytes();

    call.core->time.cycles += time.cycles;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        call.core->time.pipe_cycles[pipe] += time.pipe_cycles[pipe];
    call.launch.ub_peak_bytes = MAX(call.launch.ub_peak_bytes, peak_bytes);
    call.core = call.launch.seats[call.launch.seat] = NULL;
}

static double start_up_us(const struct launch *launch)
{
    double cores_us = MODEL(LAUNCH_US) + MODEL(LAUNCH_CORE_US) * launch->core_count;

    return MAX(cores_us, MODEL(LAUNCH_LEAST_US)) + (launch->has_pipe ? MODEL(PIPE_SETUP_US) : 0);
}

struct core_summary {
    const struct block_time *slowest;
    int busy;
    int counted; /* the busy ones, or all if none is */
    double mean_cycles;
};

static struct core_summary summarise_cores(const struct launch *launch)
{
    struct core_summary summary = {.slowest = &launch->cores[0].time};

    for (int i = 0; i < launch->core_count; i++)
        summary.busy += launch->cores[i].is_busy;
    summary.counted = summary.busy ? summary.busy : launch->core_count;
    for (int i = 0; i < launch->core_count; i++) {
        const struct core_time *core = &launch->cores[i];

        if (core->time.cycles > summary.slowest->cycles)
            summary.slowest = &core->time;
        if (core->is_busy || !summary.busy)
            summary.mean_cycles += core->time.cycles;
    }
    summary.mean_cycles /= summary.counted;
    return summary;
}

static void end_launch(void)
{
    struct launch *launch = &call.launch;
    struct evidence *sum = &call.sum;

    if (!launch->cores)
        return;
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        if (launch->seats[seat]) {
            resume_block(seat);
            end_block();
        }
    waits_clear();

    struct core_summary cores = summarise_cores(launch);
    double mhz = call.chip->clock_mhz;
    double core_us = cores.slowest->cycles / mhz;
    double memory_us = memory_take_us();
    double time_us = start_up_us(launch) + chip_contended_us(call.chip, core_us, memory_us);

    launch->stats.block_dim = launch->block_dim;
    launch->stats.time_us = time_us;
    if (sum->launches++ < LAUNCHES_LISTED)
        APPEND(&sum->launch_list, &launch->stats);
    sum->time_us += time_us;
    sum->launch_us += start_up_us(launch);
    sum->core_us += core_us;
    sum->mean_core_us += cores.mean_cycles / mhz;
    sum->memory_us += memory_us;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        sum->pipe_us[pipe] += cores.slowest->pipe_cycles[pipe] / mhz;
    if (time_us > call.longest_us) {
        call.longest_us = time_us;
        sum->block_dim = launch->block_dim;
        sum->cores_busy = cores.busy;
        sum->ub_peak_bytes = launch->ub_peak_bytes;
    }
    sites_settle(1 / mhz / cores.counted);
    g_clear_pointer(&launch->cores, g_free);
}

static void count_gm(const struct span *span, uint64_t bytes)
{
    call.core->is_busy = true;
    *(span->is_write ? &call.sum.gm_written_bytes : &call.sum.gm_read_bytes) += (int64_t)bytes;
}

static void run_copy(const struct event *event, const struct span *gm)
{
    struct transfer transfer = memory_copy(gm);
    double latency = MODEL(COPY_LATENCY_CYCLES) + (transfer.missed ? call.launch.miss_latency : 0);
    double busy = transfer.cycles * (event->is_atomic ? MODEL(ATOMIC_STORE_FACTOR) : 1);

    count_gm(gm, span_bytes(gm));
    sites_count(event, gm->is_write ? SITE_COPY_OUT : SITE_COPY_IN,
                replay_instruction(event, busy, latency));
    if (gm->is_write)
        waits_note_store(gm, PIPE_STORE);
}

static void run_vector(const struct event *event)
{
    double busy = vector_cycles(call.chip, event);
    bool is_copy = strcmp(event->api, "DataCopy") == 0 || strcmp(event->api, "Copy") == 0;

    sites_count(event, is_copy ? SITE_COPY_LOCAL : SITE_VECTOR,
                replay_instruction(event, busy, MODEL(VECTOR_LATENCY_CYCLES)));
}

static void run_instruction(const struct event *event)
{
    const struct span *gm = span_in(event, SPACE_GM);

    if (gm)
        run_copy(event, gm);
    else
        run_vector(event);
    for (int i = 0; i < event->span_count; i++)
        if (event->spans[i].space == SPACE_UB)
            buffers_touch(&event->spans[i], event->pipe);
}

G_GNUC_NO_INLINE static void run_scalar_miss(const struct event *event)
{
    const struct span *span = &event->spans[0];
    double cycles = event->is_uncached ? memory_scalar_uncached(span) : memory_scalar(span);

    sites_count_scalar(event, replay_scalar(cycles));
    if (event->is_uncached && span->is_write)
        waits_note_store(span, PIPE_SCALAR);
}

void timing_observe_scalar_gm(const struct event *event)
{
    const struct span *span = &event->spans[0];

    count_gm(span, span->bytes);
    if (G_LIKELY(!event->is_uncached && memory_is_plain_hit(span)))
        sites_count_scalar(event, replay_scalar(MODEL(SCALAR_HIT_CYCLES)));
    else
        run_scalar_miss(event);
}

void timing_observe_scalar_ub(const struct event *event)
{
    buffers_touch_element(&event->spans[0]);
    sites_count_scalar(event, replay_scalar_ub(&event->spans[0]));
}

static void run_cleaning(const struct event *event)
{
    const struct span *line = event->span_count ? &event->spans[0] : NULL;

    sites_count(event, SITE_SYNC,
                replay_scalar(line ? memory_clean_line(line->address) : memory_clean_cache()));
    waits_note_store(line, PIPE_SCALAR);
}

/* Idling for the slowest core is no work, but the wait's own latency is. */
static void run_await(const struct event *event)
{
    double cycles = event->repeats ? (double)event->repeats *
                                         (MODEL(COPY_LATENCY_CYCLES) + MODEL(READ_BACK_CYCLES))
                                   : MODEL(CROSS_CORE_CYCLES);

    waits_await(event);
    sites_count(event, SITE_SYNC, replay_scalar(cycles));
}

static void run_sync(const struct event *event)
{
    double cycles = replay_sync(event);

    /* A queue's flags belong to its call, which has been counted. */
    if (event->kind == EVENT_BARRIER || event->number < FLAG_FIRST_OF_QUEUES)
        sites_count(event, SITE_SYNC, cycles);
}

static void run_queue_call(const struct event *event)
{
    sites_count(event, SITE_SYNC, replay_scalar(MODEL(QUEUE_CALL_CYCLES)));
    if (event->number)
        buffers_count_turn(&event->spans[0]);
}

/* The framework's kernel is unknown, so it is taken to run at the chip's bandwidth. */
static void run_host_work(const struct event *event)
{
    uint64_t widest_bytes = 0;

    memory_begin_block(1);
    for (int i = event->span_count - 1; i >= 0; i--) { /* the sources first */
        memory_stream(&event->spans[i]);
        widest_bytes = MAX(widest_bytes, span_bytes(&event->spans[i]));
    }

    double memory_us = memory_take_us();
    double link_us = (double)widest_bytes / MODEL(HOST_LINK_GB_PER_S) / 1000;
    double time_us = event->number ? MODEL(HOST_TRANSFER_US) + MAX(link_us, memory_us)
                                   : MODEL(HOST_CALL_US) + memory_us;

    call.sum.time_us += time_us;
    call.sum.host_us += time_us;
    sites_count(event, SITE_HOST, time_us * call.chip->clock_mhz);
    sites_settle(1 / call.chip->clock_mhz);
}

void timing_observe(const struct event *event)
{
    switch (event->kind) {
    case EVENT_LAUNCH_BEGIN:
        begin_launch((int)MIN(event->number, G_MAXINT));
        call.launch.stats.name = intern(event->api);
        call.launch.stats.at = (struct location){intern(event->site.file), event->site.line};
        break;
    case EVENT_LAUNCH_END:
        end_launch();
        break;
    case EVENT_BLOCK_BEGIN:
        begin_block(event->number, event->seat);
        break;
    case EVENT_BLOCK_RESUME:
        resume_block(event->seat);
        break;
    case EVENT_BLOCK_END:
        end_block();
        break;
    case EVENT_PIPE_INIT:
        call.launch.has_pipe = true;
        buffers_reset();
        break;
    case EVENT_BUFFER:
        buffers_add(event);
        break;
    case EVENT_QUEUE_CALL:
        run_queue_call(event);
        break;
    case EVENT_INSTRUCTION:
        run_instruction(event);
        break;
    case EVENT_SCALAR:
        if (event->spans[0].space == SPACE_GM)
            timing_observe_scalar_gm(event);
        else
            timing_observe_scalar_ub(event);
        break;
    case EVENT_SIGNAL:
        waits_signal(event);
        break;
    case EVENT_AWAIT:
        run_await(event);
        break;
    case EVENT_POLL:
        waits_poll(&event->spans[0]);
        break;
    case EVENT_CACHE_CLEAN:
        run_cleaning(event);
        break;
    case EVENT_SET_FLAG:
    case EVENT_WAIT_FLAG:
    case EVENT_BARRIER:
        run_sync(event);
        break;
    case EVENT_HOST_WORK:
        run_host_work(event);
        break;
    case EVENT_RESULT:
        memory_note_result(&event->spans[0]);
        break;
    }
}

double timing_elapsed_us(void)
{
    return call.sum.time_us;
}

void timing_end(struct evidence *evidence)
{
    end_launch();
    *evidence = call.sum;
    call.sum.launch_list = NULL;
    evidence->floor_us = memory_floor_us();
    /* Each launch spills by the footprint so far, and the floor by the final one. */
    evidence->time_us = MAX(evidence->time_us, evidence->floor_us);
    evidence->sites = sites_list();
    evidence->buffers = buffers_end();
    sites_clear();
    memory_end();
}
