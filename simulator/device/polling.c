/* A loop shows itself only if it has to wait, which in the order of the blocks it never does for a
 * flag from an earlier one. So the first block holds back each line's first store that could be a
 * flag, until the others have had a turn. The second does so too, in case the first goes on to wait
 * for all the others. */
#include "simulator/device/polling.h"

#include "simulator/device/element.h"
#include "simulator/device/machine.h"
#include "simulator/device/scheduler.h"
#include "simulator/observe/spans.h"

enum {
    PATIENCE = 512,
    FLAGS_BYTES = 64 * SEAT_LIMIT, /* the longest copy that is taken for a look at flags */
    SPIN_LAPS = 3,
    CACHED_SPIN_LAPS = 4096,
    FUTILE_LAPS = 1 << 18, /* of all cores, with no write to GM */
    SITE_LIMIT = 16,
    HOLDING_BLOCKS = 2,
};

struct site_set {
    struct optim_site sites[SITE_LIMIT];
    int count;
};

bool polling_is_watching;
bool polling_may_hold;

static struct {
    struct site_set polls;
    struct site_set held[HOLDING_BLOCKS];
    bool could_poll; /* the launch has several blocks, and fits the chip */
    int futile_laps;
} launch;

static bool has_running_site(const struct site_set *set)
{
    for (int i = 0; i < set->count; i++)
        if (set->sites[i].line == core->site.line && set->sites[i].file == core->site.file)
            return true;
    return false;
}

/* Whether it was new, and there was room. */
static bool add_running_site(struct site_set *set)
{
    if (set->count == SITE_LIMIT || has_running_site(set))
        return false;
    set->sites[set->count++] = core->site;
    return true;
}

void polling_begin_launch(int blocks)
{
    memset(&launch, 0, sizeof launch);
    launch.could_poll = blocks > 1 && blocks <= machine_settings()->chip->vector_cores;
}

void polling_run_block(void)
{
    polling_is_watching = launch.polls.count > 0 || core->state.watch.patience > 0;
    polling_may_hold = launch.could_poll && core->block < HOLDING_BLOCKS;
}

void polling_look(void)
{
    core->state.watch.patience = PATIENCE;
    polling_is_watching = true;
}

static void look_away(void)
{
    core->state.watch.era++;
    core->state.watch.patience = 0;
    polling_is_watching = launch.polls.count > 0;
}

void polling_element(uint64_t address)
{
    struct watch *watch = &core->state.watch;

    polling_note(address);
    watch->trail.looks++;
    if (watch->patience > 0 && --watch->patience == 0)
        look_away();
}

void polling_refresh(void)
{
    core->state.watch.trail.refreshes++;
    polling_look();
}

/* How many laps before this one were the same, and what this one did. */
static uint32_t end_lap(uint64_t address, struct trail *done)
{
    struct watch *watch = &core->state.watch;
    struct lap *lap = &watch->laps[address_mix(address) % G_N_ELEMENTS(watch->laps)];

    if (lap->address != address || lap->era != watch->era) {
        *lap = (struct lap){address, watch->era, watch->trail, 0, 0};
        return 0;
    }
    *done = (struct trail){watch->trail.addresses - lap->start.addresses,
                           watch->trail.refreshes - lap->start.refreshes,
                           watch->trail.looks - lap->start.looks};
    lap->repeats = done->addresses == lap->length ? lap->repeats + 1 : 0;
    lap->length = done->addresses;
    lap->start = watch->trail;
    if (done->refreshes || lap->repeats)
        polling_look();
    return lap->repeats;
}

static void spin(uint32_t repeats)
{
    /* All of the loop's reads are known a lap before any other core gets to write. */
    if (repeats + 1 >= SPIN_LAPS)
        add_running_site(&launch.polls);
    if (repeats < SPIN_LAPS)
        return;
    if (++launch.futile_laps > FUTILE_LAPS)
        scheduler_deadlock(AWAITS_ANYBODY, "Check that the flag is set on every path, and to the "
                                           "value that this loop expects.");
    scheduler_yield();
}

void polling_read(const struct span *span, enum read_path path)
{
    struct trail lap = {0};

    if (path == READ_UNCACHED)
        polling_look();
    if (path == READ_COPIED)
        polling_note(span->address);
    else
        polling_element(span->address);
    if (span_bytes(span) > FLAGS_BYTES)
        return;
    core->state.watch.trail.refreshes += path != READ_CACHED;

    uint32_t repeats = end_lap(span->address, &lap);

    /* A loop that never refreshes its view is no wait: on a card it would not see the flag. It only
     * gets to end, so that its read is reported as the race that it is. */
    if (lap.looks && lap.refreshes)
        spin(repeats);
    else if (lap.looks && repeats >= CACHED_SPIN_LAPS)
        scheduler_yield();
    if (has_running_site(&launch.polls))
        event_emit(&CORE_EVENT(EVENT_POLL, .span_count = 1, .spans = {*span}));
}

static bool could_be_flag(const struct span *span, enum optim_dtype dtype)
{
    return span_bytes(span) <= CHIP_CACHE_LINE_BYTES && element_bytes(dtype) >= 4 &&
           dtype != OPTIM_FLOAT32 && dtype != OPTIM_FLOAT64;
}

void polling_write(const struct span *span, enum optim_dtype dtype)
{
    if (polling_may_hold && could_be_flag(span, dtype) &&
        add_running_site(&launch.held[core->block]))
        scheduler_yield();
    launch.futile_laps = 0;
    look_away();
}
