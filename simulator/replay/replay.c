#include "simulator/replay/replay.h"

#include "simulator/replay/contention.h"
#include "simulator/replay/waits.h"

#include <string.h>

struct block {
    int core;
    struct traffic traffic;
    struct pipes pipes;
};

struct replay {
    struct chip chip;
    enum pipe free_pipe;
    struct weight weight; /* of the step at hand */
    int sharers;          /* see replay_share */
    const struct replay *undivided;
    double time_us;

    struct launch_time launch;
    double crowding;
    struct traffic traffic;             /* of the blocks that have ended, or of host work */
    double core_bytes[CHIP_CORE_LIMIT]; /* each core's part of it */
    struct waits waits;
    struct block *seats[SEAT_LIMIT];
    struct block *block; /* NULL outside one */
    bool repeats_block;
    struct core_time last_time; /* of the block that ended last */
    struct traffic last_traffic;
};

#define MODEL(name) (replay->chip.model[MODEL_##name].value)

struct replay *replay_new(const struct chip *chip, enum pipe free_pipe)
{
    struct replay *replay = g_new0(struct replay, 1);

    replay->chip = *chip;
    replay->free_pipe = free_pipe;
    replay->weight = FULL_WEIGHT;
    return replay;
}

void replay_free(struct replay *replay)
{
    if (!replay)
        return;
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        g_free(replay->seats[seat]);
    waits_clear(&replay->waits);
    g_free(replay);
}

static void begin_launch(struct replay *replay, int blocks)
{
    int chip_cores = replay->chip.vector_cores;
    struct launch_time *launch = &replay->launch;

    launch->core_count = CLAMP(blocks, 1, chip_cores);
    memset(launch->cores, 0, (size_t)launch->core_count * sizeof *launch->cores);
    memset(replay->core_bytes, 0, sizeof replay->core_bytes);

    int cores = replay->sharers ? replay->sharers : launch->core_count;

    replay->crowding = (cores - 1.0) / MAX(chip_cores - 1, 1);
}

/* A block beyond the first wave goes to the core that is free first. */
static int take_core(struct replay *replay, int block)
{
    struct launch_time *launch = &replay->launch;
    int core = 0;

    if (block < launch->core_count)
        return block;
    for (int i = 1; i < launch->core_count; i++)
        if (launch->cores[i].cycles < launch->cores[core].cycles)
            core = i;
    launch->cores[core].cycles += MODEL(BLOCK_RESTART_US) * replay->chip.clock_mhz;
    return core;
}

static void begin_block(struct replay *replay, int number, int seat)
{
    if (!replay->seats[seat])
        replay->seats[seat] = g_new(struct block, 1);
    replay->block = replay->seats[seat];
    replay->block->core = take_core(replay, number);
    replay->block->traffic = (struct traffic){0};
    pipes_begin(&replay->block->pipes);
}

static void end_block(struct replay *replay)
{
    const struct block *block = g_steal_pointer(&replay->block);
    struct core_time *core = &replay->launch.cores[block->core];
    struct core_time *time = &replay->last_time;

    if (!replay->repeats_block) {
        time->cycles = pipes_end(&block->pipes);
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            time->pipe_cycles[pipe] = block->pipes.lanes[pipe].working;
        replay->last_traffic = block->traffic;
    }
    replay->repeats_block = false;
    core->cycles += time->cycles;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        core->pipe_cycles[pipe] += time->pipe_cycles[pipe];
    traffic_add(&replay->traffic, replay->last_traffic);
    replay->core_bytes[block->core] += traffic_bytes(replay->last_traffic);
}

static void take_traffic(struct replay *replay, const struct step *end)
{
    replay->launch.memory = traffic_time(replay->traffic, end->end.footprint_bytes, &replay->chip);
    replay->traffic = (struct traffic){0};
}

static void share_evenly(struct replay *replay)
{
    struct launch_time *launch = &replay->launch;
    const struct launch_time *undivided = &replay->undivided->launch;
    double divided = 0, each = 0;

    for (int i = 0; i < launch->core_count; i++) {
        double own = MIN(undivided->cores[i].cycles, launch->cores[i].cycles);

        divided += launch->cores[i].cycles - own;
        each = MAX(each, own);
    }
    launch->core_count = replay->sharers;
    for (int i = 0; i < replay->sharers; i++) {
        launch->cores[i] = (struct core_time){.cycles = each + divided / replay->sharers};
        replay->core_bytes[i] = traffic_bytes(replay->traffic) / replay->sharers;
    }
}

static void end_launch(struct replay *replay, const struct step *end)
{
    if (replay->sharers)
        share_evenly(replay);

    struct launch_time *launch = &replay->launch;
    double start_us = MODEL(LAUNCH_US) + MODEL(LAUNCH_CORE_US) * launch->core_count;

    waits_clear(&replay->waits);
    take_traffic(replay, end);
    launch->slowest = 0;
    for (int i = 1; i < launch->core_count; i++)
        if (launch->cores[i].cycles > launch->cores[launch->slowest].cycles)
            launch->slowest = i;
    launch->core_us = launch->cores[launch->slowest].cycles / replay->chip.clock_mhz;
    launch->launch_us = start_us + (end->end.has_pipe ? MODEL(PIPE_SETUP_US) : 0);
    launch->time_us =
        launch->launch_us + contention_us(&replay->chip, launch->core_us, launch->memory.time_us,
                                          replay->core_bytes, launch->core_count);
    replay->time_us += launch->time_us;
}

/* The framework's kernel is unknown, so its time follows from its traffic alone. */
static void end_host_work(struct replay *replay, const struct step *end, bool is_free)
{
    struct launch_time *work = &replay->launch;
    double link_us = (double)end->end.link_bytes / MODEL(HOST_LINK_GB_PER_S) / 1000;

    take_traffic(replay, end);
    work->core_count = 0;
    work->core_us = 0;
    work->launch_us = end->end.link_bytes ? MODEL(HOST_TRANSFER_US) : MODEL(HOST_CALL_US);

    double memory_us = MODEL(HOST_TRAFFIC_FACTOR) * work->memory.time_us;

    work->time_us = is_free ? 0 : work->launch_us + MAX(link_us, memory_us);
    replay->time_us += work->time_us;
}

static void add_traffic(struct replay *replay, const struct step_traffic *more)
{
    struct traffic all = {(double)more->missed, (double)more->hit, (double)more->written, 0};

    traffic_add(replay->block ? &replay->block->traffic : &replay->traffic,
                traffic_times(all, replay->weight.bytes));
}

/* Work of the scalar unit. */
static double unless_free(const struct replay *replay, double cycles)
{
    return replay->free_pipe == PIPE_SCALAR ? 0 : cycles;
}

static double fixed_cost(const struct replay *replay, double cycles)
{
    return unless_free(replay, cycles * replay->weight.fixed);
}

static struct effect run_instruction(struct replay *replay, const struct step *step, bool is_free)
{
    struct block *block = replay->block;

    if (!is_free)
        pipes_work(&block->pipes, fixed_cost(replay, MODEL(CALL_CYCLES)));
    if (is_free || step->pipe == replay->free_pipe)
        return pipes_run(&block->pipes, step, 0, 0);

    struct weight weight = replay->weight;
    struct cycles cycles;

    if (step->kind == STEP_VECTOR) {
        cycles = vector_work_cycles(&step->vector, &replay->chip);
    } else {
        struct traffic traffic = copy_traffic(&step->copy, &replay->chip, replay->crowding);

        cycles = copy_cycles(&step->copy, &replay->chip, replay->crowding);
        traffic_add(&block->traffic, traffic_times(traffic, weight.bytes));
    }
    return pipes_run(&block->pipes, step,
                     MAX(cycles.work * weight.work, cycles.least * weight.fixed),
                     cycles.latency * weight.fixed);
}

/* `waiter` goes on once `cause` has reached `time`. */
static struct effect wait_for(struct replay *replay, enum pipe waiter, double time, enum pipe cause)
{
    struct pipes *pipes = &replay->block->pipes;

    if (waiter == PIPE_SCALAR)
        return pipes_read_back(pipes, time, cause, fixed_cost(replay, MODEL(READ_BACK_CYCLES)));
    pipes_hold(pipes, waiter, time, cause);
    return (struct effect){0};
}

/* The steps of a block that a free line leaves out. */
static struct effect work_or_wait(struct replay *replay, const struct step *step)
{
    struct pipes *pipes = &replay->block->pipes;

    switch (step->kind) {
    case STEP_SCALAR:
        return pipes_work(pipes,
                          unless_free(replay, step->scalar.times * replay->weight.work *
                                                  replay->chip.model[step->scalar.cycles].value));
    case STEP_READ_BACK:
        return pipes_need(pipes, step->pipe, step->back,
                          fixed_cost(replay, MODEL(READ_BACK_CYCLES)));
    case STEP_WAIT_FLAG:
        return wait_for(replay, step->flag.waiter, pipes->flag_times[step->flag.slot], step->pipe);
    case STEP_BARRIER:
        return step->pipe == PIPE_COUNT
                   ? wait_for(replay, PIPE_SCALAR, pipes_end(pipes), pipes_last(pipes))
                   : wait_for(replay, step->pipe, pipes->lanes[step->pipe].done, step->pipe);
    default:
        return pipes_idle(pipes, waits_end(&replay->waits, step), PIPE_SCALAR);
    }
}

struct effect replay_step(struct replay *replay, const struct step *step, bool is_free)
{
    switch ((enum step_kind)step->kind) {
    case STEP_COPY:
    case STEP_VECTOR:
        return run_instruction(replay, step, is_free);
    case STEP_SCALAR:
    case STEP_READ_BACK:
    case STEP_WAIT_FLAG:
    case STEP_BARRIER:
    case STEP_AWAIT:
    case STEP_POLL:
        return is_free ? (struct effect){0} : work_or_wait(replay, step);
    case STEP_SET_FLAG:
        replay->block->pipes.flag_times[step->flag.slot] =
            pipes_done(&replay->block->pipes, step->pipe);
        break;
    case STEP_SIGNAL:
    case STEP_STORED:
        waits_note(&replay->waits, step, pipes_done(&replay->block->pipes, step->pipe));
        break;
    case STEP_SHARES:
        break;
    case STEP_TRAFFIC:
        if (!is_free && !(replay->block && replay->free_pipe == PIPE_SCALAR))
            add_traffic(replay, &step->traffic);
        break;
    case STEP_LAUNCH:
        begin_launch(replay, step->block.number);
        break;
    case STEP_LAUNCH_END:
        end_launch(replay, step);
        break;
    case STEP_BLOCK:
        begin_block(replay, step->block.number, step->block.seat);
        break;
    case STEP_RESUME:
        replay->block = replay->seats[step->block.seat];
        break;
    case STEP_BLOCK_REPEAT:
        replay->repeats_block = true;
        break;
    case STEP_BLOCK_END:
        end_block(replay);
        break;
    case STEP_HOST:
        end_host_work(replay, step, is_free);
        break;
    }
    return (struct effect){0};
}

__attribute__((flatten)) void replay_steps(struct replay *replay, const struct step *steps,
                                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        replay_step(replay, &steps[i], false);
}

void replay_weighted(struct replay *replay, const struct step *step, struct weight weight)
{
    replay->weight = weight;
    replay_step(replay, step, false);
    replay->weight = FULL_WEIGHT;
}

void replay_share(struct replay *replay, int cores, const struct replay *undivided)
{
    replay->sharers = CLAMP(cores, 1, replay->chip.vector_cores);
    replay->undivided = undivided;
}

struct pipes *replay_pipes(struct replay *replay)
{
    return &replay->block->pipes;
}

int replay_core(const struct replay *replay)
{
    return replay->block->core;
}

double replay_block_start(const struct replay *replay)
{
    return replay->launch.cores[replay->block->core].cycles;
}

struct effect replay_issue(const struct replay *replay)
{
    double end = replay->block->pipes.lanes[PIPE_SCALAR].free;

    return (struct effect){.pipe = PIPE_SCALAR, .start = end - MODEL(CALL_CYCLES), .end = end};
}

const struct launch_time *replay_ended(const struct replay *replay)
{
    return &replay->launch;
}

double replay_time_us(const struct replay *replay)
{
    return replay->time_us;
}
