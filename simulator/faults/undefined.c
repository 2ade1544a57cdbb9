/* See undefined.h. */
#include "simulator/faults/undefined.h"

#include "simulator/device/allocation.h"
#include "simulator/faults/faults.h"
#include "simulator/observe/spans.h"
#include "simulator/suspicion.h"

enum { MAX_ORIGINS = 256, MAX_LEAKS = 32, MAX_GAPS = 64 };

enum origin_kind { READS_UB, READS_GM, READS_PAST_END, PADS_ROW };

static const struct {
    const char *deed;
    const char *fix;
} origin_words[] = {
    [READS_UB] = {"reads UB that nothing has written",
                  "Fill it first (Duplicate), or read no more elements than were copied in."},
    [READS_GM] = {"reads GM that nothing has written",
                  "Outputs and the workspace start with whatever was there: write or zero them "
                  "first."},
    [READS_PAST_END] = {"reads past the end of its tensor",
                        "Copy the tail's exact length with DataCopyPad, and compute on no more."},
    [PADS_ROW] = {"pads a row without a value", "Set isPad and a neutral paddingValue."},
};

/* The call that first took up undefined data. */
struct origin {
    enum origin_kind kind;
    struct optim_site site;
    const char *api;
    int block;
};

/* Where such data left UB, for GM, the scalar unit or a register. There it cannot be followed. */
struct leak {
    uint8_t origin;
    struct optim_site site;
    const char *api;
    const struct allocation *into; /* NULL unless it is GM */
};

struct defined_bytes *undefined_map;

static struct call {
    struct defined_bytes *maps[SEAT_LIMIT];
    int block;
    struct origin origins[MAX_ORIGINS]; /* from 1 */
    int origin_count;
    struct leak leaks[MAX_LEAKS];
    int leak_count;
    /* A scattered instruction comes in parts, its reads first: what those have found so far. */
    struct optim_site part_site;
    uint8_t part_origin;
    bool part_has_written;
} call;

static bool same_site(struct optim_site a, struct optim_site b)
{
    return a.line == b.line && a.file == b.file;
}

static uint8_t origin_at(const struct event *event, enum origin_kind kind)
{
    for (int i = 1; i <= call.origin_count; i++)
        if (call.origins[i].kind == kind && same_site(call.origins[i].site, event->site))
            return (uint8_t)i;
    if (call.origin_count < MAX_ORIGINS - 1)
        call.origins[++call.origin_count] =
            (struct origin){kind, event->site, event->api, call.block};
    return (uint8_t)call.origin_count;
}

/* The origin of an undefined byte that the event reads. */
static uint8_t origin_of(const struct event *event, uint64_t address)
{
    uint8_t origin = defined_bytes_origin(undefined_map, address);

    return origin == ORIGIN_UNTOUCHED ? origin_at(event, READS_UB) : origin;
}

static void add_leak(const struct event *event, uint8_t origin, const struct span *to)
{
    struct leak leak = {origin, event->site, event->api,
                        to ? allocation_at((const void *)to->address) : NULL};

    for (int i = 0; i < call.leak_count; i++)
        if (call.leaks[i].origin == origin && call.leaks[i].into == leak.into)
            return;
    if (call.leak_count < MAX_LEAKS)
        call.leaks[call.leak_count++] = leak;
}

/* The origin of the first undefined byte of a span in UB, or 0. */
static uint8_t first_origin(const struct event *event, const struct span *span)
{
    struct span joined = span_joined(span);

    for (uint64_t run = 0; run < joined.count; run++) {
        uint64_t from = joined.address + run * joined.pitch;
        uint64_t to = from + joined.bytes;

        if (defined_bytes_find_gap(undefined_map, &from, &to))
            return origin_of(event, from);
    }
    return 0;
}

/* With an origin of 0, the span becomes defined. */
static void overwrite(const struct span *span, uint8_t origin)
{
    struct span joined = span_joined(span);

    for (uint64_t run = 0; run < joined.count; run++) {
        uint64_t from = joined.address + run * joined.pitch;

        if (origin)
            defined_bytes_spoil(undefined_map, from, from + joined.bytes, origin);
        else
            defined_bytes_set(undefined_map, from, from + joined.bytes);
    }
}

/* How many bytes from `address` on are defined, up to `bytes`, and why the next one is not. */
static uint64_t defined_in_gm(uint64_t address, uint64_t bytes, enum origin_kind *kind)
{
    const uint8_t *start = (const uint8_t *)address;
    const struct allocation *allocation = allocation_at(start);
    uint64_t inside = 0;
    uint64_t written = 0;

    if (allocation && start >= allocation->base && start < allocation->base + allocation->bytes) {
        inside = MIN(bytes, (uint64_t)(allocation->base + allocation->bytes - start));
        written = allocation->role == GM_ARGUMENT ? inside : gm_first_unwritten(start, inside);
    }
    *kind = written < inside ? READS_GM : READS_PAST_END;
    return written;
}

static void copy_in(const struct event *event, const struct span *to, const struct span *from)
{
    enum origin_kind kind;

    if (to->count != from->count) { /* the rows are rearranged on the way */
        uint64_t extent = span_extent(from);

        overwrite(to, defined_in_gm(from->address, extent, &kind) < extent ? origin_at(event, kind)
                                                                           : 0);
        return;
    }
    overwrite(to, 0);
    for (uint64_t row = 0; row < from->count; row++) {
        uint64_t start = to->address + row * to->pitch;
        uint64_t data = start + (uint64_t)event->number;
        uint64_t defined = defined_in_gm(from->address + row * from->pitch, from->bytes, &kind);

        if (event->has_stray_padding) {
            defined_bytes_spoil(undefined_map, start, start + to->bytes,
                                origin_at(event, PADS_ROW));
            defined_bytes_set(undefined_map, data, data + from->bytes);
        }
        if (defined < from->bytes)
            defined_bytes_spoil(undefined_map, data + defined, data + from->bytes,
                                origin_at(event, kind));
    }
}

/* Undefined bytes of a destination, from its start. */
struct gap {
    uint64_t from;
    uint64_t to;
    uint8_t origin;
};

/* Adds the source's gaps, scaled to the destination's elements. False if there are too many. */
static bool add_gaps(const struct event *event, const struct span *source, struct gap *gaps,
                     int *count)
{
    uint64_t width = event->spans[0].bytes;
    uint64_t end = source->address + source->bytes;

    for (uint64_t from = source->address, to = end;
         defined_bytes_find_gap(undefined_map, &from, &to); from = to, to = end) {
        if (*count == MAX_GAPS)
            return false;
        /* One undefined byte spoils its whole element. */
        uint64_t size = dtype_size(event->dtype);
        uint64_t first = (from - source->address) / size * size;
        uint64_t last = (to - source->address + size - 1) / size * size;

        gaps[(*count)++] = (struct gap){
            first * width / source->bytes,
            MIN(width, (last * width + source->bytes - 1) / source->bytes), origin_of(event, from)};
    }
    return true;
}

/* So a tail that is computed on and never stored raises no suspicion. */
static bool follow_lanes(const struct event *event)
{
    const struct span *to = &event->spans[0];
    struct gap gaps[MAX_GAPS];
    int count = 0;

    for (int i = 0; i < event->span_count; i++) {
        const struct span *span = &event->spans[i];

        if (span->count != 1 || (i > 0 && (span->is_write || !add_gaps(event, span, gaps, &count))))
            return false;
    }
    overwrite(to, 0);
    for (int i = 0; i < count; i++)
        defined_bytes_spoil(undefined_map, to->address + gaps[i].from, to->address + gaps[i].to,
                            gaps[i].origin);
    return true;
}

static void compute(const struct event *event)
{
    bool reads = false;
    uint8_t origin = 0;

    for (int i = 0; i < event->span_count; i++) {
        if (event->spans[i].is_write)
            continue;
        reads = true;
        origin = origin ? origin : first_origin(event, &event->spans[i]);
    }
    /* A reduction or a comparison may leave its result in a register too. */
    if (origin && !event->is_lanewise)
        add_leak(event, origin, NULL);
    if (!same_site(call.part_site, event->site) || (reads && call.part_has_written))
        call.part_origin = 0;
    call.part_site = event->site;
    call.part_has_written = event->spans[0].is_write;
    if (!event->spans[0].is_write) {
        call.part_origin = call.part_origin ? call.part_origin : origin;
        return;
    }
    if (origin && event->is_lanewise && follow_lanes(event))
        return;
    for (int i = 0; i < event->span_count; i++)
        if (event->spans[i].is_write)
            overwrite(&event->spans[i], origin ? origin : call.part_origin);
}

static void observe_instruction(const struct event *event)
{
    const struct span *gm = span_in(event, SPACE_GM);
    const struct span *ub = span_in(event, SPACE_UB);

    if (!ub)
        return;
    if (!gm) {
        compute(event);
    } else if (!gm->is_write) {
        copy_in(event, ub, gm);
    } else {
        /* A row in UB may be rounded up beyond what is stored of it. */
        struct span stored = *ub;

        if (ub->count == gm->count)
            stored.bytes = MIN(ub->bytes, gm->bytes);

        uint8_t origin = first_origin(event, &stored);

        if (origin)
            add_leak(event, origin, gm);
    }
}

static void observe_scalar(const struct event *event)
{
    const struct span *span = &event->spans[0];
    uint64_t from = span->address;
    uint64_t to = from + span->bytes;
    enum origin_kind kind;

    if (span->space == SPACE_GM) {
        if (!span->is_write && !span->is_argument &&
            defined_in_gm(from, span->bytes, &kind) < span->bytes)
            add_leak(event, origin_at(event, kind), NULL);
    } else if (span->is_write) {
        defined_bytes_set(undefined_map, from, to);
    } else if (defined_bytes_find_gap(undefined_map, &from, &to)) {
        add_leak(event, origin_of(event, from), NULL);
    }
}

void undefined_observe(const struct event *event)
{
    switch (event->kind) {
    case EVENT_BLOCK_BEGIN:
        g_free(call.maps[event->seat]);
        call.maps[event->seat] = g_new0(struct defined_bytes, 1);
        G_GNUC_FALLTHROUGH;
    case EVENT_BLOCK_RESUME:
        call.block = (int)event->number;
        undefined_map = call.maps[event->seat];
        break;
    case EVENT_INSTRUCTION:
        observe_instruction(event);
        break;
    case EVENT_SCALAR:
        observe_scalar(event);
        break;
    default:
        break;
    }
}

/* A store into that very tensor, else a read into the scalar unit or a register, else any. */
static const struct leak *likeliest_leak(const void *tensor)
{
    const struct allocation *wanted[] = {allocation_at(tensor), NULL};

    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        for (int j = 0; j < call.leak_count; j++)
            if (call.leaks[j].into == wanted[i])
                return &call.leaks[j];
    return &call.leaks[0];
}

static const char *describe_way(const struct leak *leak, const void *tensor)
{
    const struct allocation *allocation = allocation_at(tensor);
    struct optim_site writer = allocation ? allocation->last_writer : (struct optim_site){0};

    if (leak->into || !same_site(leak->site, call.origins[leak->origin].site))
        return internf(" through %s at %s:%d", leak->api, leak->site.file, leak->site.line);
    return writer.file ? internf(", which is stored at %s:%d", writer.file, writer.line) : "";
}

void undefined_check_result(const char *name, const void *elements, size_t bytes,
                            const void *tensor)
{
    if (call.leak_count == 0 || bytes == 0)
        return;

    const struct leak *leak = likeliest_leak(tensor);
    const struct origin *origin = &call.origins[leak->origin];
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_MD5, elements, bytes);

    fault_report_cause(FAULT_UNINITIALIZED, SEVERITY_ERROR,
                       internf(SUSPECT_CAUSE "%s %s", digest, name), origin->site,
                       "%s on core %d %s, and that reaches the result '%s'%s. %s", origin->api,
                       origin->block, origin_words[origin->kind].deed, name,
                       describe_way(leak, tensor), origin_words[origin->kind].fix);
}

void undefined_clear(void)
{
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        g_free(call.maps[seat]);
    undefined_map = NULL;
    call = (struct call){0};
}
