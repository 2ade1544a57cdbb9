/* Like the device, this emits a store's event first and moves its bytes afterwards. */
#include "tests/support/stream.h"

#include "simulator/device/scalar_events.h"
#include "simulator/faults/faults.h"
#include "simulator/timing/timing.h"

#include <sys/mman.h>

#define TENSOR_SPACING ((uint64_t)514 * MIB)

static struct stream {
    struct timing_request request;
    uint64_t shift;
    bool keeps_values;
    bool in_launch;
    int blocks; /* begun in this launch */
} stream;

uint64_t tensor_at(int index)
{
    static uint64_t base;

    if (!base) {
        void *range = mmap(NULL, 4 * TENSOR_SPACING + MIB, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

        g_assert(range != MAP_FAILED);
        base = ((uintptr_t)range / MIB + 1) * MIB;
    }
    return base + index * TENSOR_SPACING + stream.shift * (index + 1) % MIB;
}

void stream_shift_tensors(uint64_t bytes)
{
    stream.shift = bytes;
}

struct span gm(int tensor, uint64_t offset, uint64_t bytes)
{
    return (struct span){SPACE_GM, false, tensor < 2, tensor_at(tensor) + offset, bytes, 1, bytes};
}

struct span strided(struct span first, uint64_t count, uint64_t pitch)
{
    first.count = count;
    first.pitch = pitch;
    return first;
}

void stream_ask(struct timing_request request)
{
    stream.request = request;
}

void stream_begin(const struct chip *chip, bool auto_sync_off)
{
    faults_begin(auto_sync_off);
    timing_begin(chip ? chip : chip_find(CHIP_DEFAULT, NULL), &stream.request);
}

const struct outcome *stream_end(void)
{
    static struct outcome outcome;

    stream_end_launch();
    record_clear(&outcome_type, &outcome);
    outcome.faults = faults_end();
    timing_end(&outcome);
    stream = (struct stream){0};
    return &outcome;
}

void stream_emit(int line, struct event event)
{
    event.site = (struct optim_site){"kernel.cpp", line};

    const struct event *lasting = event.kind == EVENT_SCALAR ? scalar_event_like(&event) : &event;

    faults_observe(lasting);
    timing_observe(lasting);
}

static void end_block(void)
{
    if (stream.blocks)
        stream_emit(0, (struct event){.kind = EVENT_BLOCK_END, .number = stream.blocks - 1});
}

void stream_end_launch(void)
{
    if (!stream.in_launch)
        return;
    end_block();
    stream_emit(0, (struct event){.kind = EVENT_LAUNCH_END});
    stream.in_launch = false;
    stream.blocks = 0;
}

void stream_launch(int block_dim)
{
    stream_end_launch();
    stream_emit(0,
                (struct event){.kind = EVENT_LAUNCH_BEGIN, .api = "kernel", .number = block_dim});
    stream.in_launch = true;
}

void stream_block(void)
{
    end_block();
    stream_emit(0, (struct event){.kind = EVENT_BLOCK_BEGIN, .number = stream.blocks++});
}

void stream_kernel(int block_dim)
{
    stream_begin(NULL, false);
    stream_launch(block_dim);
    stream_block();
}

void stream_keep_values(void)
{
    stream.keeps_values = true;
}

static void change_values(const struct span *span)
{
    if (stream.keeps_values || span->space != SPACE_GM ||
        (span->address - tensor_at(0)) % TENSOR_SPACING >= MIB)
        return;
    for (uint64_t run = 0; run < span->count; run++)
        for (uint64_t i = 0; i < span->bytes; i++)
            ((uint8_t *)(uintptr_t)span->address)[run * span->pitch + i]++;
}

static struct span written(struct span span)
{
    span.is_write = true;
    return span;
}

static void copy(int line, enum pipe pipe, struct span to, struct span from)
{
    stream_emit(line, (struct event){.kind = EVENT_INSTRUCTION,
                                     .api = "DataCopy",
                                     .pipe = pipe,
                                     .dtype = OPTIM_FLOAT32,
                                     .span_count = 2,
                                     .spans = {written(to), from}});
    change_values(&to);
}

void load(int line, struct span to, struct span from)
{
    copy(line, PIPE_LOAD, to, from);
}

void store(int line, struct span to, struct span from)
{
    copy(line, PIPE_STORE, to, from);
}

static void compute(int line, const char *api, int span_count, struct span to, struct span left,
                    struct span right)
{
    stream_emit(line, (struct event){.kind = EVENT_INSTRUCTION,
                                     .api = api,
                                     .pipe = PIPE_VECTOR,
                                     .dtype = OPTIM_FLOAT32,
                                     .repeats = (int64_t)(to.bytes * to.count + 255) / 256,
                                     .span_count = span_count,
                                     .spans = {written(to), left, right}});
}

void unary(int line, struct span to, struct span from)
{
    compute(line, "Abs", 2, to, from, from);
}

void binary(int line, struct span to, struct span left, struct span right)
{
    compute(line, "Add", 3, to, left, right);
}

static void access_element(int line, const char *api, struct span element)
{
    stream_emit(line, (struct event){.kind = EVENT_SCALAR,
                                     .api = api,
                                     .dtype = OPTIM_FLOAT32,
                                     .span_count = 1,
                                     .spans = {element}});
}

void get_value(int line, struct span element)
{
    access_element(line, "GetValue", element);
}

void set_value(int line, struct span element)
{
    access_element(line, "SetValue", written(element));
    change_values(&element);
}

void set_flag(enum pipe from, enum pipe to, int flag)
{
    stream_emit(
        90,
        (struct event){
            .kind = EVENT_SET_FLAG, .api = "SetFlag", .pipe = from, .to_pipe = to, .number = flag});
}

void wait_flag(enum pipe from, enum pipe to, int flag)
{
    stream_emit(91, (struct event){.kind = EVENT_WAIT_FLAG,
                                   .api = "WaitFlag",
                                   .pipe = from,
                                   .to_pipe = to,
                                   .number = flag});
}

void hand_over(enum pipe from, enum pipe to)
{
    set_flag(from, to, 7);
    wait_flag(from, to, 7);
}

void barrier(enum pipe pipe)
{
    stream_emit(92, (struct event){.kind = EVENT_BARRIER, .api = "PipeBarrier", .pipe = pipe});
}

static void add_tile(uint64_t offset, uint64_t bytes, int set, bool is_reused)
{
    uint64_t base = (uint64_t)set * 96 * KIB;
    struct span x = ub(base, bytes);
    struct span y = ub(base + 32 * KIB, bytes);
    struct span z = ub(base + 64 * KIB, bytes);

    if (is_reused)
        wait_flag(PIPE_VECTOR, PIPE_LOAD, set);
    load(1, x, gm(0, offset, bytes));
    load(2, y, gm(1, offset, bytes));
    hand_over(PIPE_LOAD, PIPE_VECTOR);
    if (is_reused)
        wait_flag(PIPE_STORE, PIPE_VECTOR, set);
    binary(3, z, x, y);
    set_flag(PIPE_VECTOR, PIPE_LOAD, set);
    hand_over(PIPE_VECTOR, PIPE_STORE);
    store(4, gm(2, offset, bytes), z);
    set_flag(PIPE_STORE, PIPE_VECTOR, set);
}

void stream_add(struct add_plan plan)
{
    stream_launch(plan.blocks);
    for (int block = 0; block < plan.blocks; block++) {
        uint64_t at = plan.rows * block / plan.blocks * plan.row_bytes;
        uint64_t end = plan.rows * (block + 1) / plan.blocks * plan.row_bytes;

        stream_block();
        for (int turn = 0; at < end; at += plan.tile_bytes, turn++)
            add_tile(at, MIN(plan.tile_bytes, end - at), turn % plan.buffer_sets,
                     turn >= plan.buffer_sets);
    }
    stream_end_launch();
    stream_emit(0, (struct event){.kind = EVENT_RESULT,
                                  .span_count = 1,
                                  .spans = {gm(2, 0, plan.rows * plan.row_bytes)}});
}
