#include "simulator/timing/timing.h"

#include "simulator/habits/habits.h"
#include "simulator/observe/flag_order.h"
#include "simulator/observe/spans.h"
#include "simulator/timing/arithmetic.h"
#include "simulator/timing/buffers.h"
#include "simulator/timing/memory.h"
#include "simulator/timing/playback.h"
#include "simulator/timing/scalar_unit.h"
#include "simulator/timing/scenarios.h"
#include "simulator/timing/sites.h"
#include "simulator/timing/tally.h"
#include "simulator/timing/vector_cost.h"

#include <string.h>

static struct recording {
    const struct chip *chip;
    bool seeks_habits;
    bool tells_shares;
    bool is_in_launch;
    bool has_pipe;
    struct launch_notes launch;
    bool is_taken[SEAT_LIMIT];
    int seat;
} call;

static struct flag_order flags[SEAT_LIMIT];

void timing_begin(const struct chip *chip, const struct timing_request *request)
{
    call = (struct recording){.chip = chip,
                              .seeks_habits = request->habits,
                              .tells_shares = scenarios_need_shares(request->scenarios)};
    if (call.seeks_habits)
        habits_begin(chip);
    memory_begin(chip);
    buffers_begin(chip);
    sites_clear();
    playback_begin(chip, request);
}

static void add_block_step(enum step_kind kind, int64_t number, int seat)
{
    step_add(&(struct step){
        .kind = (uint8_t)kind, .site = NO_SITE, .block = {(int)MIN(number, G_MAXINT), seat}});
}

static void begin_launch(const struct event *event)
{
    call.is_in_launch = true;
    call.has_pipe = false;
    call.launch =
        (struct launch_notes){.stats = {.name = intern(event->api),
                                        .at = {intern(event->site.file), event->site.line},
                                        .block_dim = (int)MIN(event->number, G_MAXINT)}};
    memory_begin_launch(CLAMP(call.launch.stats.block_dim, 1, call.chip->vector_cores));
    add_block_step(STEP_LAUNCH, event->number, 0);
}

static void take_seat(enum step_kind kind, int64_t block, int seat)
{
    add_block_step(kind, block, seat);
    call.is_taken[seat] = true;
    call.seat = seat;
    scalar_unit_empty_cache();
    sites_begin_block();
}

static void begin_block(int64_t block, int seat)
{
    take_seat(STEP_BLOCK, block, seat);
    flags[seat] = (struct flag_order){0};
    dependence_begin_block(seat);
    memory_begin_block(seat);
    buffers_begin_block(seat);
}

static void resume_block(int seat)
{
    take_seat(STEP_RESUME, 0, seat);
    dependence_resume_block(seat);
    memory_resume_block(seat);
    buffers_resume_block(seat);
}

static void end_block(void)
{
    int64_t peak_bytes = buffers_peak_bytes();

    add_block_step(STEP_BLOCK_END, 0, 0);
    call.launch.ub_peak_bytes = MAX(call.launch.ub_peak_bytes, peak_bytes);
    call.is_taken[call.seat] = false;
}

static void end_launch(void)
{
    struct step end = {.kind = STEP_LAUNCH_END, .site = NO_SITE};

    if (!call.is_in_launch)
        return;
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        if (call.is_taken[seat]) {
            resume_block(seat);
            end_block();
        }
    end.end.footprint_bytes = memory_footprint_bytes();
    end.end.has_pipe = call.has_pipe;
    playback_end_launch(&end, &call.launch);
    call.is_in_launch = false;
}

static enum site_kind kind_of(const struct event *instruction, const struct span *gm)
{
    if (gm)
        return gm->is_write ? SITE_COPY_OUT : SITE_COPY_IN;
    return strcmp(instruction->api, "DataCopy") == 0 || strcmp(instruction->api, "Copy") == 0
               ? SITE_COPY_LOCAL
               : SITE_VECTOR;
}

static void add_shares(const struct event *event, int site)
{
    for (enum pipe pipe = PIPE_VECTOR; pipe < PIPE_COUNT; pipe++)
        for (int writes = 0; writes <= 1 && pipe != event->pipe; writes++) {
            int back = dependence_across(event, pipe, writes);

            if (back)
                step_add(&(struct step){.kind = STEP_SHARES,
                                        .pipe = (uint8_t)pipe,
                                        .back = (uint8_t)back,
                                        .site = site,
                                        .shares = {event->pipe, writes}});
        }
}

static void add_instruction(const struct event *event)
{
    const struct span *gm = span_in(event, SPACE_GM);
    struct step step = {.kind = gm ? STEP_COPY : STEP_VECTOR, .pipe = (uint8_t)event->pipe};

    step.site = sites_count(event, kind_of(event, gm));
    if (call.tells_shares)
        add_shares(event, step.site);
    step.back = (uint8_t)dependence_add(event);
    if (gm) {
        step.copy = memory_copy(gm, event->is_uncached);
        step.copy.is_atomic = event->is_atomic;
    } else {
        step.vector = vector_work_of(event);
    }
    step_add(&step);
    if (call.seeks_habits)
        habits_observe(event, &step);
    if (gm && gm->is_write)
        step_add_store(gm, PIPE_STORE);
    for (int i = 0; i < event->span_count; i++)
        if (event->spans[i].space == SPACE_UB)
            buffers_touch(&event->spans[i], event->pipe);
}

/* The flags of queues and library calls are no calls of their own. They show in the stalls of the
 * instructions that they hold up, unless it is the scalar unit that waits. */
static int site_of_flag(const struct event *event)
{
    if (event->number < FLAG_FIRST_OF_QUEUES)
        return sites_count(event, SITE_SYNC);
    return event->kind == EVENT_WAIT_FLAG && event->to_pipe == PIPE_SCALAR
               ? sites_find(event, SITE_SYNC)
               : NO_SITE;
}

static void add_flag(const struct event *event)
{
    bool sets = event->kind == EVENT_SET_FLAG;
    struct step step = {.kind = sets ? STEP_SET_FLAG : STEP_WAIT_FLAG,
                        .pipe = (uint8_t)event->pipe,
                        .site = site_of_flag(event)};

    step.flag.slot = (sets ? flag_order_set : flag_order_wait)(&flags[call.seat], event);
    step.flag.waiter = event->to_pipe;
    if (step.flag.slot >= 0)
        step_add(&step);
}

static void add_barrier(const struct event *event)
{
    int site = sites_count(event, SITE_SYNC);

    dependence_barrier(event->pipe);
    if (event->pipe != PIPE_SCALAR)
        step_add(&(struct step){.kind = STEP_BARRIER, .pipe = (uint8_t)event->pipe, .site = site});
}

/* Idling for the slowest core is no work, but the wait's own latency is. */
static void add_await(const struct event *event)
{
    int site = sites_count(event, SITE_SYNC);

    step_add(&(struct step){.kind = STEP_AWAIT, .site = site, .channel = event->number});
    if (event->repeats)
        step_add_scalar(site, MODEL_FLAG_TRIP_CYCLES, (double)event->repeats);
    else
        step_add_scalar(site, MODEL_CROSS_CORE_CYCLES, 1);
}

static void add_queue_call(const struct event *event)
{
    step_add_scalar(sites_count(event, SITE_SYNC), MODEL_QUEUE_CALL_CYCLES, 1);
    if (event->number)
        buffers_count_turn(&event->spans[0]);
}

static void add_host_work(const struct event *event)
{
    struct step traffic = {.kind = STEP_TRAFFIC, .site = sites_count(event, SITE_HOST)};
    struct step end = {.kind = STEP_HOST, .site = traffic.site};

    memory_begin_launch(1);
    for (int i = event->span_count - 1; i >= 0; i--) { /* the sources first */
        memory_stream(&event->spans[i], &traffic.traffic);
        if (event->number)
            end.end.link_bytes = MAX(end.end.link_bytes, span_bytes(&event->spans[i]));
    }
    end.end.footprint_bytes = memory_footprint_bytes();
    step_add(&traffic);
    step_add(&end);
}

void timing_observe(const struct event *event)
{
    const struct span *span = &event->spans[0];

    if (event->kind != EVENT_SCALAR) {
        tallies_empty();
        arithmetic_settle(event->kind);
        if (call.seeks_habits && event->kind != EVENT_INSTRUCTION)
            habits_observe(event, NULL);
    }
    switch (event->kind) {
    case EVENT_LAUNCH_BEGIN:
        begin_launch(event);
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
        call.has_pipe = true;
        buffers_reset();
        break;
    case EVENT_BUFFER:
        buffers_add(event);
        break;
    case EVENT_QUEUE_CALL:
        add_queue_call(event);
        break;
    case EVENT_INSTRUCTION:
        add_instruction(event);
        break;
    case EVENT_SCALAR:
        (span->space == SPACE_GM ? timing_observe_scalar_gm : timing_observe_scalar_ub)(event);
        break;
    case EVENT_SET_FLAG:
    case EVENT_WAIT_FLAG:
        add_flag(event);
        break;
    case EVENT_BARRIER:
        add_barrier(event);
        break;
    case EVENT_SIGNAL:
        step_add(&(struct step){.kind = STEP_SIGNAL,
                                .pipe = (uint8_t)event->pipe,
                                .site = NO_SITE,
                                .channel = event->number});
        break;
    case EVENT_AWAIT:
        add_await(event);
        break;
    case EVENT_POLL:
        step_add(&(struct step){.kind = STEP_POLL,
                                .site = sites_find(event, SITE_SYNC),
                                .range = {span->address, span_end(span)}});
        break;
    case EVENT_CACHE_CLEAN:
        scalar_unit_clean(event, sites_count(event, SITE_SYNC));
        break;
    case EVENT_HOST_WORK:
        add_host_work(event);
        break;
    case EVENT_RESULT:
        memory_note_result(span);
        break;
    }
}

double timing_elapsed_us(void)
{
    return playback_elapsed_us();
}

void timing_end(struct outcome *outcome)
{
    struct evidence *evidence = &outcome->evidence;

    end_launch();
    playback_end(outcome);
    /* Each launch spills by the footprint so far, and the floor by the final one. */
    evidence->floor_us = MIN(memory_floor_us(), evidence->time_us);
    evidence->buffers = buffers_end();
    evidence->habits = call.seeks_habits ? habits_end() : NULL;
    sites_end(evidence);
    memory_end();
}
