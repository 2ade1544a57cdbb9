/* Remembers what the latest loads, fills and moves have put in UB, for as long as it stays there.
 */
#include "simulator/habits/watchers.h"

#include "simulator/observe/spans.h"

#include <string.h>

enum { CONTENTS = 48 };

enum origin { LOADED, FILLED, MOVED };

struct content {
    enum origin origin;
    struct span place;
    struct span source; /* of a load */
    int64_t value;      /* of a fill; a load's padding */
    enum optim_dtype dtype;
    struct optim_site site;
    struct optim_site load_site; /* of a move */
    bool is_read;
};

/* The oldest first. */
struct contents {
    int count;
    struct content list[CONTENTS];
};

static struct contents *seats[SEAT_LIMIT], *ub;

static bool is_same_span(const struct span *a, const struct span *b)
{
    return a->address == b->address && a->bytes == b->bytes && a->count == b->count &&
           (a->count == 1 || a->pitch == b->pitch);
}

static void drop(int index)
{
    memmove(&ub->list[index], &ub->list[index + 1],
            (size_t)(--ub->count - index) * sizeof *ub->list);
}

static void keep(const struct content *content)
{
    if (ub->count == CONTENTS)
        drop(0);
    ub->list[ub->count++] = *content;
}

static void touch(const struct span *span)
{
    for (int i = ub->count; i-- > 0;) {
        struct content *content = &ub->list[i];

        if (!spans_meet(span->space == SPACE_UB ? &content->place : &content->source, span))
            continue;
        if (span->is_write)
            drop(i);
        else if (span->space == SPACE_UB)
            content->is_read = true;
    }
}

/* Another core, or the scalar unit, may have changed GM. */
static void forget_loads(void)
{
    for (int i = ub->count; i-- > 0;)
        if (ub->list[i].origin == LOADED)
            drop(i);
}

static bool is_still_there(const struct content *wanted)
{
    for (const struct content *held = ub->list; held < ub->list + ub->count; held++)
        if (held->origin == wanted->origin && is_same_span(&held->place, &wanted->place) &&
            is_same_span(&held->source, &wanted->source) && held->value == wanted->value &&
            held->dtype == wanted->dtype)
            return true;
    return false;
}

static bool is_one(const struct event *event)
{
    return event->number == (event->dtype == OPTIM_FLOAT32   ? 0x3F800000
                             : event->dtype == OPTIM_FLOAT16 ? 0x3C00
                                                             : 1);
}

/* Does it put its source elsewhere, unchanged and in the same layout? */
static bool is_move(const struct event *event)
{
    const char *api = event->api;
    struct span to = span_joined(&event->spans[0]), from = span_joined(&event->spans[1]);

    if (event->span_count != 2 || to.address == from.address)
        return false;
    to.address = from.address;
    return is_same_span(&to, &from) && (strcmp(api, "DataCopy") == 0 || strcmp(api, "Copy") == 0 ||
                                        (strcmp(api, "Adds") == 0 && event->number == 0) ||
                                        (strcmp(api, "Muls") == 0 && is_one(event)));
}

/* The content that starts where `span` does, and that nothing has read yet; or NULL. */
static const struct content *unread(enum origin origin, const struct span *span)
{
    for (const struct content *held = ub->list; held < ub->list + ub->count; held++)
        if (held->origin == origin && held->place.address == span->address && !held->is_read)
            return held;
    return NULL;
}

static uint64_t blocks_in(const struct span *span)
{
    return (span_extent(span) + CHIP_BLOCK_BYTES - 1) / CHIP_BLOCK_BYTES;
}

/* What the instruction leaves in UB, if that is worth remembering. */
static bool content_of(const struct event *event, struct content *content)
{
    *content = (struct content){.place = event->spans[0],
                                .value = event->number,
                                .dtype = event->dtype,
                                .site = event->site};
    if (event->pipe == PIPE_LOAD && event->span_count == 2) {
        content->source = event->spans[1];
        return true;
    }
    if (event->pipe != PIPE_VECTOR)
        return false;
    if (event->span_count == 1) {
        content->origin = FILLED;
        /* The span of the form with a mask is only an outline. */
        return event->is_lanewise && strcmp(event->api, "Duplicate") == 0;
    }

    const struct content *load = unread(LOADED, &event->spans[1]);

    if (!load || blocks_in(&load->place) != blocks_in(&event->spans[1]) || !is_move(event))
        return false;
    content->origin = MOVED;
    content->load_site = load->site;
    return true;
}

static void note(enum habit_kind kind, const struct content *content)
{
    habits_note((struct habit){.kind = kind,
                               .at = habits_place(content->site),
                               .other = habits_place(content->load_site),
                               .calls = 1,
                               .bytes = (int64_t)span_bytes(&content->place)});
}

static void add_instruction(const struct event *event)
{
    const struct content *moved = event->pipe == PIPE_STORE && event->span_count == 2
                                      ? unread(MOVED, &event->spans[1])
                                      : NULL;
    struct content content;
    bool is_kept = content_of(event, &content) && span_bytes(&content.place) > 0;

    if (moved)
        note(HABIT_PURE_MOVE, moved);
    if (is_kept && content.origin != MOVED && is_still_there(&content))
        note(HABIT_RELOAD, &content);
    for (int i = event->span_count; i-- > 0;)
        touch(&event->spans[i]);
    if (is_kept)
        keep(&content);
}

static void observe(const struct event *event, const struct step *step)
{
    (void)step;
    switch (event->kind) {
    case EVENT_BLOCK_BEGIN:
        if (!seats[event->seat])
            seats[event->seat] = g_new(struct contents, 1);
        seats[event->seat]->count = 0;
        G_GNUC_FALLTHROUGH;
    case EVENT_BLOCK_RESUME:
        ub = seats[event->seat];
        break;
    case EVENT_PIPE_INIT:
        ub->count = 0;
        break;
    case EVENT_AWAIT:
    case EVENT_POLL:
    case EVENT_CACHE_CLEAN:
        forget_loads();
        break;
    case EVENT_INSTRUCTION:
        add_instruction(event);
        break;
    default:
        break;
    }
}

static void end(void)
{
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        g_clear_pointer(&seats[seat], g_free);
}

const struct watcher contents_watcher = {.observe = observe, .touch = touch, .end = end};
