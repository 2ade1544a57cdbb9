/* Vector clocks over one count of ticks for the launch. Only a launch that fits the chip can
 * signal, so a clock has a place for each of its blocks. */
#include "simulator/faults/order.h"

#include "simulator/observe/channels.h"

/* The latest ticks that are known to be over. */
struct clock {
    uint64_t of_all;
    uint64_t of_block[SEAT_LIMIT][LANE_CACHE];
};

struct runner {
    int block; /* -1 once it has ended */
    uint64_t tick;
    bool has_waited; /* else `knows` is void */
    struct clock knows;
};

static struct runner runners[SEAT_LIMIT];

static struct launch {
    int unbegun;
    int seats;
    int seat;
    uint64_t ticks;
    uint64_t caught_up;        /* the tick of the latest order_catch_up */
    uint64_t told[SEAT_LIMIT]; /* by block: the tick before its latest signal */
    GHashTable *channels;      /* struct clock */
} launch;

void order_clear(void)
{
    g_clear_pointer(&launch.channels, g_hash_table_unref);
    launch = (struct launch){0};
}

void order_begin_launch(int blocks)
{
    order_clear();
    launch.unbegun = blocks;
}

void order_follow(const struct event *event)
{
    if (event->kind == EVENT_BLOCK_END) {
        runners[launch.seat].block = -1;
        return;
    }

    struct runner *runner = &runners[event->seat];

    launch.seat = event->seat;
    launch.seats = MAX(launch.seats, event->seat + 1);
    if (event->kind == EVENT_BLOCK_BEGIN) {
        launch.unbegun--;
        runner->block = (int)event->number;
        runner->has_waited = false;
    }
    if (event->kind == EVENT_BLOCK_BEGIN || runner->tick <= launch.caught_up)
        runner->tick = ++launch.ticks;
}

static struct clock *running_clock(void)
{
    struct runner *runner = &runners[launch.seat];

    if (!runner->has_waited)
        runner->knows = (struct clock){0};
    runner->has_waited = true;
    return &runner->knows;
}

static void join(struct clock *into, const struct clock *from)
{
    into->of_all = MAX(into->of_all, from->of_all);
    for (int block = 0; block < SEAT_LIMIT; block++)
        for (int lane = 0; lane < LANE_CACHE; lane++)
            into->of_block[block][lane] =
                MAX(into->of_block[block][lane], from->of_block[block][lane]);
}

void order_signal(const struct event *event, bool stores_are_done)
{
    struct runner *runner = &runners[launch.seat];
    struct clock *clock = running_clock();

    g_assert(runner->block < SEAT_LIMIT);
    clock->of_block[runner->block][LANE_DIRECT] = runner->tick;
    if (stores_are_done)
        clock->of_block[runner->block][LANE_STORES] = runner->tick;
    join(channel_at(&launch.channels, event->number, sizeof *clock), clock);
    launch.told[runner->block] = runner->tick;
    runner->tick = ++launch.ticks;
}

void order_await(const struct event *event)
{
    join(running_clock(), channel_at(&launch.channels, event->number, sizeof(struct clock)));
}

void order_catch_up(void)
{
    running_clock()->of_all = launch.caught_up = launch.ticks;
    runners[launch.seat].tick = ++launch.ticks;
}

struct stamp order_now(enum lane lane)
{
    return (struct stamp){runners[launch.seat].block, launch.seat, runners[launch.seat].tick, lane};
}

static bool is_before(const struct stamp *stamp, const struct runner *runner)
{
    if (stamp->block == runner->block)
        return true;
    if (!runner->has_waited || stamp->lane == LANE_CACHE)
        return false;
    return stamp->tick <= runner->knows.of_all ||
           ((unsigned)stamp->block < SEAT_LIMIT &&
            stamp->tick <= runner->knows.of_block[stamp->block][stamp->lane]);
}

bool order_is_before(const struct stamp *stamp)
{
    return is_before(stamp, &runners[launch.seat]);
}

bool order_is_history(const struct stamp *stamp)
{
    if (launch.unbegun > 0 || stamp->lane == LANE_CACHE)
        return false;
    /* The last seat is the last to hear of a barrier. */
    for (int seat = launch.seats - 1; seat >= 0; seat--)
        if (runners[seat].block >= 0 && !is_before(stamp, &runners[seat]))
            return false;
    return true;
}

bool order_is_untold(const struct stamp *stamp)
{
    return (stamp->block == SEVERAL_BLOCKS || runners[stamp->seat].block != stamp->block) &&
           stamp->tick > launch.caught_up &&
           ((unsigned)stamp->block >= SEAT_LIMIT || stamp->tick > launch.told[stamp->block]);
}
