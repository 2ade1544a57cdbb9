/* Sort32 and MrgSort. Both put the highest score first, and keep the order of equal ones. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/vector.h"

#include <math.h>

enum {
    RECORD_BYTES = 8,
    RUN_RECORDS = 32,
    LISTS = OPTIM_MERGED_LISTS,
    MAX_LIST_RECORDS = 4095,
    RECORDS_PER_STEP = 2, /* of COST_SORT */
};

/* The reference does not place NaN. Here it is above every number. */
static bool goes_before(uint64_t record, uint64_t other, enum optim_dtype dtype)
{
    float a = element_to_real(record, dtype), b = element_to_real(other, dtype);

    return a > b || (isnan(a) && !isnan(b));
}

struct event sorting_event(enum optim_dtype dtype, uint64_t records, int64_t asked_repeats)
{
    return CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = dtype, .cost = COST_SORT,
                      .repeats = (int64_t)(records / RECORDS_PER_STEP),
                      .asked_repeats = asked_repeats);
}

static void sort_run(const struct optim_sorting *call, size_t run)
{
    uint64_t records[RUN_RECORDS];

    for (size_t i = 0; i < RUN_RECORDS; i++) {
        size_t index = run * RUN_RECORDS + i, place = i;
        uint64_t record =
            element_load(core->ub + call->scores->address + index * element_bytes(call->dtype),
                         call->dtype) |
            element_load(core->ub + call->indices->address + index * 4, OPTIM_UINT32) << 32;

        for (; place > 0 && goes_before(record, records[place - 1], call->dtype); place--)
            records[place] = records[place - 1];
        records[place] = record;
    }
    memcpy(core->ub + call->to->address + run * sizeof records, records, sizeof records);
}

void optim_sort_runs(const struct optim_sorting *call, struct optim_site site)
{
    core_enter(call->api, site);
    hollow_go_blind();

    uint64_t count = (uint64_t)narrow_repeats(call->repeats) * RUN_RECORDS;
    struct sweep sweep = sweep_of_count(count, RUN_RECORDS);
    struct event event = sorting_event(call->dtype, count, call->repeats);
    struct operand_layout layouts[] = {
        dense_layout(call->to, "destination", RECORD_BYTES, RUN_RECORDS),
        dense_layout(call->scores, "scores", element_bytes(call->dtype), RUN_RECORDS),
        dense_layout(call->indices, "indices", sizeof(uint32_t), RUN_RECORDS)};
    struct walk walks[G_N_ELEMENTS(layouts)];

    if (count == 0)
        return;
    layouts[0].is_write = true;
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        walk_plan(&walks[i], layouts[i], &sweep);
        if (i > 0 && walk_overwrites(&walks[0], &walks[i]) == OVERWRITES_LATER_REPEAT)
            access_report_overlap(layouts[i].role);
    }
    walk_emit(&event, walks, G_N_ELEMENTS(walks));
    for (size_t run = 0; run < (size_t)sweep.repeats && !hollow_may_skip(); run++)
        sort_run(call, run);
}

static int list_count(const struct optim_merging *call)
{
    return __builtin_popcount(call->valid);
}

/* The list whose next record goes first, or -1 at the end. Each list starts `skipped` bytes on. */
static int next_list(const struct optim_merging *call, uint64_t skipped, const uint16_t *taken,
                     uint64_t *record)
{
    int best = -1;

    for (int i = 0; i < list_count(call); i++) {
        if (taken[i] == call->lengths[i]) {
            if (call->stops_at_exhaustion)
                return -1;
            continue;
        }

        uint64_t head = element_load(core->ub + call->lists[i]->address + skipped +
                                         (size_t)taken[i] * RECORD_BYTES,
                                     OPTIM_UINT64);

        if (best < 0 || goes_before(head, *record, call->dtype)) {
            best = i;
            *record = head;
        }
    }
    return best;
}

/* One repeat of at most `limit` records, into `to` unless that is NULL. Returns their number. */
static uint64_t merge_lists(const struct optim_merging *call, uint64_t skipped, uint8_t *to,
                            uint64_t limit, uint16_t *taken)
{
    uint64_t count = 0, record = 0;

    memset(taken, 0, LISTS * sizeof *taken);
    for (; count < limit; count++) {
        int list = next_list(call, skipped, taken, &record);

        if (list < 0)
            break;
        if (to)
            element_store(to + count * RECORD_BYTES, OPTIM_UINT64, record);
        taken[list]++;
    }
    return count;
}

static void check_lists(const struct optim_merging *call)
{
    if (call->valid != 3 && call->valid != 7 && call->valid != 15)
        core_fatal(FAULT_API_LIMIT,
                   "has a validBit of %" PRIu32 ". Use 3, 7 or 15 for two, three or four lists, "
                   "and copy a single one.",
                   call->valid);
    for (int i = 0; i < list_count(call); i++)
        if (call->lengths[i] > MAX_LIST_RECORDS)
            core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
                       "has a list of %d records, but the reference allows %d. Merge it in parts.",
                       call->lengths[i], MAX_LIST_RECORDS);
}

static uint64_t merge_repeats(const struct optim_merging *call)
{
    int64_t repeats = narrow_repeats(call->repeats);
    bool may_repeat = list_count(call) == LISTS && !call->stops_at_exhaustion;

    for (int i = 1; i < LISTS && may_repeat; i++)
        may_repeat = call->lengths[i] == call->lengths[0] &&
                     call->lists[i]->address ==
                         call->lists[i - 1]->address + (uint32_t)call->lengths[0] * RECORD_BYTES;
    if (repeats <= 1 || may_repeat)
        return (uint64_t)repeats;
    core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
               "runs once instead of %" PRId64 " times: it repeats only over four lists of one "
               "length that lie side by side, and without ifExhaustedSuspension.",
               repeats);
    return 1;
}

/* The first `records` of a list, in each repeat. */
static struct span list_span(const struct optim_merging *call, int list, uint64_t records,
                             uint64_t repeats)
{
    return (struct span){SPACE_UB,
                         false,
                         false,
                         call->lists[list]->address,
                         records * RECORD_BYTES,
                         repeats,
                         (uint64_t)call->lengths[0] * LISTS * RECORD_BYTES};
}

/* Of a list that it has not used up, a merge has looked at one record more than it took. */
static void emit_merge(const struct optim_merging *call, const uint16_t *taken, uint64_t records,
                       uint64_t repeats)
{
    struct event event = sorting_event(call->dtype, records * repeats, call->repeats);
    struct event read = event;
    const struct span *to =
        vector_operand(&event, call->to, records * repeats * RECORD_BYTES, true, "destination");

    read.span_count = 1;
    for (int i = 0; i < list_count(call); i++) {
        read.spans[0] = list_span(call, i, (uint64_t)MIN(taken[i] + 1, call->lengths[i]), repeats);
        if (read.spans[0].bytes == 0)
            continue;
        access_check_apart(to, &read.spans[0], "source");
        event_emit_access(&read);
    }
    event_emit_access(&event);
    for (int i = 0; i < MIN(list_count(call), EVENT_MAX_SPANS - 1); i++)
        event.spans[event.span_count++] = list_span(call, i, taken[i], repeats);
    event_emit_cost(&event);
}

void optim_merge(const struct optim_merging *call, struct optim_site site)
{
    core_enter(call->api, site);
    hollow_go_blind();
    check_lists(call);

    uint64_t repeats = merge_repeats(call);
    uint16_t taken[LISTS];

    if (repeats == 0)
        return;
    for (int i = 0; i < list_count(call); i++) {
        struct span list = list_span(call, i, call->lengths[i], repeats);

        if (list.bytes > 0)
            access_operand(&list, call->lists[i], RECORD_BYTES, "list");
        if (call->stops_at_exhaustion) /* else it takes every record, in whatever order */
            hollow_require(&list);
    }

    uint64_t records = merge_lists(call, 0, NULL, UINT64_MAX, taken);

    emit_merge(call, taken, records, repeats);
    for (uint64_t at = 0; at < repeats * records * RECORD_BYTES; at += records * RECORD_BYTES)
        merge_lists(call, at, core->ub + call->to->address + at, records, taken);
    core->state.vector.merged.is_set = true;
    memcpy(core->state.vector.merged.words, taken, sizeof taken);
}
