/* A conflict is an error unless the run shows that it may do no harm. Then it is a warning. */
#include "simulator/faults/conflict.h"

#include "simulator/device/global_memory.h"
#include "simulator/faults/faults.h"

#include <string.h>

/* A write that is about to happen, over bytes whose old values are in `old_bytes`. */
struct suspect {
    struct conflict conflict;
    const void *address;
    size_t bytes;
};

/* All that decides whether a conflict is news. Most are not, and must cost no formatting. */
struct gist {
    enum conflict_kind kind;
    enum severity severity;
    struct optim_site site;
    struct party {
        enum pipe pipe;
        bool is_write;
        const char *tensor;
    } now, earlier;
};

bool conflicts_are_waiting;
static GArray *told; /* struct gist */
static GArray *suspects;
static GByteArray *old_bytes; /* of each suspect in turn */

/* As in HardEvent::MTE2_V and PIPE_V. */
static const char *const pipe_codes[PIPE_COUNT] = {"S", "V", "MTE2", "MTE3"};

static const char *place(struct optim_site site)
{
    return site.file ? internf("%s:%d", site.file, site.line) : "an unknown line";
}

static const char *verb(const struct actor *actor)
{
    return actor->is_write ? "writes" : "reads";
}

static const char *pipe_fix(const struct conflict *conflict)
{
    enum pipe from = conflict->earlier.pipe;
    enum pipe to = conflict->now.pipe;

    if (from == to)
        return internf("Put PipeBarrier<PIPE_%s>() between the two%s", pipe_codes[to],
                       to == PIPE_STORE ? ", or write exact lengths with DataCopyPad" : "");

    const char *flags = internf("SetFlag and WaitFlag<HardEvent::%s_%s> between the two",
                                pipe_codes[from], pipe_codes[to]);

    if (from == PIPE_SCALAR || to == PIPE_SCALAR)
        return internf("Automatic synchronisation is off, so put %s", flags);
    if (conflict->kind == CONFLICT_PIPES_IN_GM ||
        (conflict->earlier.is_write && conflict->now.is_write))
        return internf("Put %s", flags);
    if (conflict->now.is_write)
        return internf("Call FreeTensor after the last use and AllocTensor before the next, or "
                       "put %s",
                       flags);
    return internf("Pass the tensor through EnQue and DeQue of a queue from the one pipe to the "
                   "other, or put %s",
                   flags);
}

static const char *core_fix(const struct conflict *conflict)
{
    if (conflict->kind == CONFLICT_CACHE_LINE)
        return "Give each core whole 64 B lines, or collect the values in UB and write them with "
               "DataCopyPad";
    if (conflict->kind == CONFLICT_STALE_LINE)
        return "Call DataCacheCleanAndInvalid on the line before this, or read it with a copy";
    if (conflict->kind == CONFLICT_UNFINISHED_STORE)
        return conflict->earlier.is_cached
                   ? "Call DataCacheCleanAndInvalid after that store and before the wait, or write "
                     "with DataCopyPad"
                   : "Set the flag on PIPE_MTE3";
    if (conflict->now.is_atomic || conflict->earlier.is_atomic)
        return "Put SyncAll between the atomic stores and any other use of their GM";
    if (conflict->now.is_write && conflict->earlier.is_write)
        return "Give each core a range of its own, and write a tail with DataCopyPad instead of "
               "rounding it up";
    return "Let a core read only what no other writes, put SyncAll between the two, or split the "
           "work into two launches";
}

static const char *core_trouble(const struct conflict *conflict)
{
    switch (conflict->kind) {
    case CONFLICT_CACHE_LINE:
        return "A scalar store writes its whole line back, so one of the two can be lost";
    case CONFLICT_STALE_LINE:
        return "This core's data cache may hold the line as it was before";
    case CONFLICT_UNFINISHED_STORE:
        return conflict->earlier.is_cached
                   ? "The cores wait for each other, but that store may still be in its data cache"
                   : "The cores wait for each other, but that store may still be under way";
    default:
        return "Cores run at the same time, so either can come first";
    }
}

static const char *excuse(const struct conflict *conflict, bool is_unchanged)
{
    if (is_unchanged)
        return " In this case the write changed no value.";
    if (conflict->in_read_tail)
        return " Only the last 31 B of the read are involved, which is harmless if they are "
               "padding.";
    return "";
}

static struct party party_of(const struct actor *actor)
{
    return (struct party){actor->pipe, actor->is_write,
                          actor->in_gm ? gm_lasting_name((const void *)(uintptr_t)actor->in_gm)
                                       : "UB"};
}

static bool same_party(const struct party *a, const struct party *b)
{
    return a->pipe == b->pipe && a->is_write == b->is_write && a->tensor == b->tensor;
}

static bool was_told(const struct gist *gist)
{
    EACH (const struct gist, known, told)
        if (known->site.line == gist->site.line && known->site.file == gist->site.file &&
            known->kind == gist->kind && known->severity == gist->severity &&
            same_party(&known->now, &gist->now) && same_party(&known->earlier, &gist->earlier))
            return true;
    return false;
}

/* A buffer in UB has no name, so the tensor that is copied through it stands for it. Which of two
 * cores comes first is chance, so a race's cause has no order. One missing wait is one mistake,
 * whether the later call reads or writes. */
static const char *cause_of(const struct gist *gist)
{
    const struct party *now = &gist->now;
    const struct party *earlier = &gist->earlier;

    switch (gist->kind) {
    case CONFLICT_CORES:
        return internf("%s of %s", now->is_write && earlier->is_write ? "writes" : "read and write",
                       now->tensor);
    case CONFLICT_UNFINISHED_STORE:
        return internf("unfinished store to %s", now->tensor);
    case CONFLICT_STALE_LINE:
        return internf("stale line of %s", now->tensor);
    case CONFLICT_CACHE_LINE:
    case CONFLICT_CACHED_NEIGHBOURS:
        return internf("shared line of %s", now->tensor);
    default:
        return internf("%s: %s %s (%s), then %s (%s)",
                       gist->kind == CONFLICT_PIPES_IN_UB ? "UB" : "GM", pipe_codes[earlier->pipe],
                       earlier->is_write ? "write" : "read", earlier->tensor, pipe_codes[now->pipe],
                       now->tensor);
    }
}

static void tell_pipes(const struct conflict *conflict, const struct gist *gist, const char *remark)
{
    const struct actor *now = &conflict->now;
    const struct actor *earlier = &conflict->earlier;

    fault_report_cause(
        FAULT_PIPE_HAZARD, gist->severity, cause_of(gist), now->site,
        "On core %d, %s (%s pipe) %s %s that %s (%s pipe) at %s may still be %s.%s %s.",
        conflict->block, now->api, pipe_names[now->pipe], verb(now),
        conflict->kind == CONFLICT_PIPES_IN_UB ? "UB" : "GM", earlier->api,
        pipe_names[earlier->pipe], place(earlier->site), earlier->is_write ? "writing" : "reading",
        remark, pipe_fix(conflict));
}

static void tell_cores(const struct conflict *conflict, const struct gist *gist, const char *remark)
{
    const struct actor *now = &conflict->now;
    const struct actor *earlier = &conflict->earlier;
    bool is_line = conflict->kind == CONFLICT_CACHE_LINE;

    fault_report_cause(FAULT_CORE_RACE, gist->severity, cause_of(gist), now->site,
                       "On core %d, %s %s %s that %s at %s %s on %s. %s.%s %s.", conflict->block,
                       now->api, verb(now), is_line ? "into a 64 B line of GM" : "GM", earlier->api,
                       place(earlier->site), verb(earlier),
                       conflict->earlier_block == SEVERAL_BLOCKS
                           ? "another core"
                           : internf("core %d", conflict->earlier_block),
                       core_trouble(conflict), remark, core_fix(conflict));
}

static const char *cache_trouble(const struct conflict *conflict)
{
    if (conflict->kind == CONFLICT_CACHED_NEIGHBOURS)
        return "A scalar store writes its whole line back from the data cache, with what the line "
               "held before the copy";
    if (conflict->now.is_cached)
        return "The data cache may hold the line as it was before the copy";
    return conflict->now.is_write
               ? "The scalar store waits in the data cache, and may land on top of the copy"
               : "The scalar store waits in the data cache, where the copy does not look";
}

static void tell_cache(const struct conflict *conflict, const struct gist *gist, const char *remark)
{
    const struct actor *now = &conflict->now;

    fault_report_cause(
        FAULT_PIPE_HAZARD, gist->severity, cause_of(gist), now->site,
        "On core %d, %s %s %s that %s at %s wrote. %s.%s Keep the values in UB and move them with "
        "DataCopyPad, so that no 64 B line is used both by elements and by copies, or put "
        "DataCacheCleanAndInvalid between the two.",
        conflict->block, now->api, verb(now),
        conflict->kind == CONFLICT_CACHED_BYTES ? "GM" : "into a 64 B line of GM",
        conflict->earlier.api, place(conflict->earlier.site), cache_trouble(conflict), remark);
}

static void tell(const struct conflict *conflict, bool is_unchanged)
{
    const char *remark = excuse(conflict, is_unchanged);
    bool is_doubtful = *remark || conflict->kind == CONFLICT_CACHED_NEIGHBOURS ||
                       conflict->kind == CONFLICT_STALE_LINE;
    struct gist gist = {conflict->kind, is_doubtful ? SEVERITY_WARNING : SEVERITY_ERROR,
                        conflict->now.site, party_of(&conflict->now), party_of(&conflict->earlier)};

    if (was_told(&gist))
        return;
    APPEND(&told, &gist);
    switch (conflict->kind) {
    case CONFLICT_PIPES_IN_UB:
    case CONFLICT_PIPES_IN_GM:
        tell_pipes(conflict, &gist, remark);
        break;
    case CONFLICT_CORES:
    case CONFLICT_UNFINISHED_STORE:
    case CONFLICT_STALE_LINE:
    case CONFLICT_CACHE_LINE:
        tell_cores(conflict, &gist, remark);
        break;
    case CONFLICT_CACHED_BYTES:
    case CONFLICT_CACHED_NEIGHBOURS:
        tell_cache(conflict, &gist, remark);
        break;
    }
}

void conflict_report(const struct conflict *conflict)
{
    tell(conflict, false);
}

void conflict_report_gm(const struct conflict *conflict, uint64_t address, uint64_t bytes)
{
    if (!conflict->now.is_write || conflict->in_read_tail) {
        tell(conflict, false);
        return;
    }

    struct suspect suspect = {*conflict, (const void *)(uintptr_t)address, bytes};

    gm_settle(suspect.address);
    if (!old_bytes)
        old_bytes = g_byte_array_new();
    g_byte_array_append(old_bytes, suspect.address, (guint)bytes);
    APPEND(&suspects, &suspect);
    conflicts_are_waiting = true;
}

void conflicts_settle(void)
{
    const uint8_t *old = old_bytes->data;

    EACH (const struct suspect, suspect, suspects) {
        tell(&suspect->conflict, memcmp(old, suspect->address, suspect->bytes) == 0);
        old += suspect->bytes;
    }
    g_array_set_size(suspects, 0);
    g_byte_array_set_size(old_bytes, 0);
    conflicts_are_waiting = false;
}

void conflicts_clear(void)
{
    g_clear_pointer(&told, g_array_unref);
    g_clear_pointer(&suspects, g_array_unref);
    g_clear_pointer(&old_bytes, g_byte_array_unref);
    conflicts_are_waiting = false;
}
