/* Barriers, flags and event ids. Blocks run in program order, so nothing ever has to wait: a wait
 * whose set has not come yet is a deadlock, and the rest is for the observers. */
#include "simulator/device/sync.h"

#include "simulator/device/machine.h"

_Static_assert((int)OPTIM_PIPE_S == PIPE_SCALAR && (int)OPTIM_PIPE_V == PIPE_VECTOR &&
                   (int)OPTIM_PIPE_MTE2 == PIPE_LOAD && (int)OPTIM_PIPE_MTE3 == PIPE_STORE &&
                   (int)OPTIM_PIPE_ALL == PIPE_COUNT,
               "kernels and events number the pipes alike");
_Static_assert(FLAG_FIRST_OF_QUEUES + MAX_BUFFERS <= FLAG_LIMIT, "each slot has a flag number");

enum { FIRST_RESERVED_ID = 6 };

static const char *const pipe_letters[] = {"S", "V", "MTE2", "MTE3", "ALL"};

/* A route as the source spells it, for "%s_%s". */
#define ROUTE_ARGS(route) pipe_letters[(route).from], pipe_letters[(route).to]

static void emit_flag(enum event_kind kind, struct optim_route route, int number)
{
    static struct event event;

    core_stamp_event(&event);
    event.kind = kind;
    event.pipe = (enum pipe)route.from;
    event.to_pipe = (enum pipe)route.to;
    event.number = number;
    event_emit(&event);
}

void sync_barrier(enum optim_pipe pipe)
{
    event_emit(&CORE_EVENT(EVENT_BARRIER, .pipe = (enum pipe)pipe));
}

void sync_hand_over(enum optim_pipe from, enum optim_pipe to)
{
    emit_flag(EVENT_SET_FLAG, (struct optim_route){from, to}, FLAG_FIRST_OF_QUEUES);
    emit_flag(EVENT_WAIT_FLAG, (struct optim_route){from, to}, FLAG_FIRST_OF_QUEUES);
}

void sync_drain_vector(void)
{
    sync_hand_over(OPTIM_PIPE_V, OPTIM_PIPE_V);
}

void optim_refuse_cube_pipe(struct optim_site site)
{
    machine_unsupported(site, "the pipes of the cube core");
}

void optim_barrier(enum optim_pipe pipe, struct optim_site site)
{
    core_enter("PipeBarrier", site);
    if (pipe == OPTIM_PIPE_S)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "names %s, which the card does not take. Remove it: the scalar unit keeps its "
                   "own order.",
                   "PIPE_S");
    sync_barrier(pipe);
}

static struct flag *find_flag(struct optim_route route, int id)
{
    if (route.from >= OPTIM_PIPE_ALL || route.to >= OPTIM_PIPE_ALL)
        core_fatal(FAULT_API_LIMIT, "names %s, but a flag joins two single pipes.", "PIPE_ALL");
    if (id < 0 || id >= EVENT_IDS)
        core_fatal(FAULT_API_LIMIT,
                   "uses event id %d, but ids run from 0 to %d. Take one from FetchEventID.", id,
                   EVENT_IDS - 1);
    return &core->state.flags[route.from][route.to][id];
}

static const char *route_cause(const char *mistake, struct optim_route route)
{
    return internf("%s on %s_%s", mistake, ROUTE_ARGS(route));
}

static bool holds_id(const struct slot_flag *flag, struct optim_route route, int id)
{
    return flag->is_set && flag->id == id && flag->route.from == route.from &&
           flag->route.to == route.to;
}

/* The card has one flag for each route and id, whether a queue sets it or the kernel does. */
static void check_queues_lack(struct optim_route route, int id)
{
    for (uint32_t i = 0; i < core->pool.count; i++) {
        const struct buffer *slot = &core->pool.buffers[i];

        if (holds_id(&slot->filled, route, id) || holds_id(&slot->emptied, route, id))
            core_fault_cause(FAULT_API_LIMIT, SEVERITY_WARNING, route_cause("shared id", route),
                             "sets %s_%s %d, which a queue (%s:%d) has set and not yet waited for; "
                             "the card leaves that undefined. Take the id from FetchEventID, just "
                             "before this.",
                             ROUTE_ARGS(route), id, SITE_ARGS(slot->site));
    }
}

static void check_id_is_free(struct optim_route route, int id)
{
    unsigned taken = core->state.events_taken[route.from][route.to];

    /* A reserved id is the TPipe's to give out, which it does once the lower ones are taken. */
    if (taken >> id & 1)
        check_queues_lack(route, id);
    else if (id >= FIRST_RESERVED_ID && id != __builtin_ctz(~taken))
        core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
                   "uses event id %d, but 6 and 7 are reserved for the system and the compiler's "
                   "own waits. Take one from FetchEventID.",
                   id);
}

void optim_set_flag(struct optim_route route, int id, struct optim_site site)
{
    core_enter("SetFlag", site);

    struct flag *flag = find_flag(route, id);

    /* On the card a flag from a pipe to itself is a barrier, and its wait is nothing. */
    if (route.from == route.to) {
        sync_barrier(route.from);
        return;
    }
    check_id_is_free(route, id);
    if (flag->sets > 0)
        core_fault_cause(
            FAULT_API_LIMIT, SEVERITY_WARNING, route_cause("second set", route),
            "sets %s_%s %d, which is still set from %s:%d; the card leaves that undefined. "
            "Wait in between, or take two ids from AllocEventID.",
            ROUTE_ARGS(route), id, SITE_ARGS(flag->site));
    flag->sets++;
    flag->site = site;
    emit_flag(EVENT_SET_FLAG, route, id);
}

void optim_wait_flag(struct optim_route route, int id, struct optim_site site)
{
    core_enter("WaitFlag", site);

    struct flag *flag = find_flag(route, id);

    if (route.from == route.to)
        return;
    if (flag->sets == 0)
        core_fatal(FAULT_DEADLOCK,
                   "waits for %s_%s %d, which nothing has set. Each WaitFlag needs an earlier "
                   "SetFlag with the same event and id.",
                   ROUTE_ARGS(route), id);
    flag->sets--;
    emit_flag(EVENT_WAIT_FLAG, route, id);
}

static void check_leftover(struct optim_route route, int id)
{
    const struct flag *flag = find_flag(route, id);

    if (flag->sets == 0)
        return;
    core_enter("SetFlag", flag->site);
    core_fault_cause(
        FAULT_API_LIMIT, SEVERITY_WARNING, route_cause("no wait", route),
        "sets %s_%s %d, and the kernel ends without waiting for it, so the next kernel "
        "finds it set. Add the matching WaitFlag.",
        ROUTE_ARGS(route), id);
}

void sync_check_leftovers(void)
{
    for (enum optim_pipe from = 0; from < OPTIM_PIPE_ALL; from++)
        for (enum optim_pipe to = 0; to < OPTIM_PIPE_ALL; to++)
            for (int id = 0; id < EVENT_IDS; id++)
                check_leftover((struct optim_route){from, to}, id);
}

static int lowest_free_id(struct optim_route route)
{
    int id = __builtin_ctz(~(unsigned)core->state.events_taken[route.from][route.to]);

    if (id < EVENT_IDS)
        return id;
    core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
               "needs an event id for %s_%s, but queue buffers and AllocEventID hold all %d. Use "
               "fewer buffers in that position, or release the ids.",
               ROUTE_ARGS(route), EVENT_IDS);
    return EVENT_IDS - 1;
}

static int take_id(struct optim_route route)
{
    int id = lowest_free_id(route);

    core->state.events_taken[route.from][route.to] |= (uint8_t)(1U << id);
    return id;
}

static void release_id(struct optim_route route, int id)
{
    core->state.events_taken[route.from][route.to] &= (uint8_t) ~(1U << id);
}

int optim_fetch_event(struct optim_route route, struct optim_site site)
{
    core_enter("FetchEventID", site);
    if (route.from == OPTIM_PIPE_ALL)
        machine_unsupported(site, "FetchEventID for events of the cube core");
    return lowest_free_id(route);
}

int optim_allocate_event(struct optim_route route, struct optim_site site)
{
    core_enter("AllocEventID", site);
    return take_id(route);
}

void optim_release_event(struct optim_route route, int id, struct optim_site site)
{
    core_enter("ReleaseEventID", site);
    find_flag(route, id);
    release_id(route, id);
}

static int slot_flag_number(const struct buffer *slot)
{
    return FLAG_FIRST_OF_QUEUES + (int)(slot - core->pool.buffers);
}

void sync_set_slot_flag(struct buffer *slot, struct slot_flag *flag, struct optim_route route)
{
    *flag = (struct slot_flag){true, route, take_id(route)};

    const struct flag *kernels = find_flag(route, flag->id);

    if (kernels->sets > 0)
        core_fault_cause(FAULT_API_LIMIT, SEVERITY_WARNING, route_cause("shared id", route),
                         "sets %s_%s %d for its queue, which is still set from %s:%d; the card "
                         "leaves that undefined. Take that id from AllocEventID, which keeps "
                         "queues off it.",
                         ROUTE_ARGS(route), flag->id, SITE_ARGS(kernels->site));
    emit_flag(EVENT_SET_FLAG, route, slot_flag_number(slot));
}

void sync_wait_slot_flag(struct buffer *slot, struct slot_flag *flag, struct optim_route route)
{
    if (!flag->is_set)
        return;
    if (flag->route.from != route.from || flag->route.to != route.to)
        core_fatal(FAULT_DEADLOCK,
                   "waits for %s_%s, but the tensor was last handed over with %s_%s. Give it back "
                   "to the queue that it came from, and use the same positions in EnQue and DeQue.",
                   ROUTE_ARGS(route), ROUTE_ARGS(flag->route));
    flag->is_set = false;
    release_id(route, flag->id);
    emit_flag(EVENT_WAIT_FLAG, route, slot_flag_number(slot));
}
