/* Every pipe of every core has a strip of the running launch, which is poured into the call's when
 * the launch ends.
 *
 * The zoom is wanted from the middle of the slowest core, and neither the core nor its length is
 * known until then. So each pipe also keeps its last two octaves of time, from 2^k to 2^(k+1) µs:
 * of any core's, one begins between a quarter and a half of its way. How long a turn takes is not
 * known either, so an octave's grain grows with the distance from its start. */
#include "simulator/timing/timeline.h"

#include "base/chip.h"
#include "simulator/timing/strip.h"

#include <math.h>

enum {
    STRIP_ROOM = 1024,  /* the most that one pipe's strip holds */
    OCTAVE_STEPS = 256, /* a zoom of any width has about so many grains across it, or more */
    FIRST_OCTAVE = -4,
    ZOOM_TURNS = 4,
    LEGIBLE_COUNT = 150, /* a core with no more stretches than this needs no closer look */
    LEAST_CORE_ROOM = 4, /* with fewer slices for each pipe, the cores are left out */
};

struct recording {
    struct strip whole;
    struct strip octaves[2];               /* by the parity of k */
    int octave;                            /* the latest k */
    double octave_start_us, octave_end_us; /* both 0 before the first */
};

static struct collector {
    guint slice_limit;
    guint room; /* of a strip in the timeline */
    struct recording launch[CHIP_CORE_LIMIT][PIPE_COUNT];
    struct strip cores[CHIP_CORE_LIMIT][PIPE_COUNT];
    struct strip slowest[PIPE_COUNT];
    struct strip zoom[PIPE_COUNT];
    int zoom_core;
    double zoom_core_us;
    struct timeline timeline; /* without its tracks and sites */
} call;

static void clear_recording(struct recording *recording)
{
    strip_clear(&recording->whole);
    strip_clear(&recording->octaves[0]);
    strip_clear(&recording->octaves[1]);
    *recording = (struct recording){0};
}

static void clear_call(void)
{
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        for (int core = 0; core < call.timeline.core_count; core++) {
            clear_recording(&call.launch[core][pipe]);
            strip_clear(&call.cores[core][pipe]);
        }
        strip_clear(&call.slowest[pipe]);
        strip_clear(&call.zoom[pipe]);
    }
    call.zoom_core_us = 0;
    record_clear(&timeline_type, &call.timeline);
}

/* The slowest core, the zoom and all the cores can have a third each. */
void timeline_begin(int slice_limit)
{
    clear_call();
    call.slice_limit = (guint)MAX(slice_limit, 3 * PIPE_COUNT);
    call.room = MIN(call.slice_limit / (3 * PIPE_COUNT), STRIP_ROOM);
}

static void add_to_octave(struct recording *recording, const struct stretch *stretch)
{
    struct strip *strip = &recording->octaves[recording->octave & 1];
    const struct stretch *last = strip_last(strip);
    double grain_us = last ? (last->start_us - recording->octave_start_us) / OCTAVE_STEPS : 0;

    if (!stretch_absorb(strip_last(strip), stretch,
                        LENGTH(strip->stretches) < STRIP_ROOM ? grain_us : INFINITY))
        APPEND(&strip->stretches, stretch);
}

static void open_octave(struct recording *recording)
{
    recording->octave = recording->octave_end_us > 0 ? recording->octave + 1 : FIRST_OCTAVE;
    recording->octave_start_us = ldexp(1, recording->octave);
    recording->octave_end_us = 2 * recording->octave_start_us;
    strip_clear(&recording->octaves[recording->octave & 1]);
}

void timeline_add(int core, enum pipe pipe, const struct site_stats *site, double start_us,
                  double end_us)
{
    struct recording *recording = &call.launch[core][pipe];
    struct stretch stretch = {start_us, end_us, end_us - start_us, 1, site};

    if (!(end_us > start_us) || isinf(end_us))
        return;
    call.timeline.core_count = MAX(call.timeline.core_count, core + 1);
    strip_add(&recording->whole, &stretch, STRIP_ROOM);
    for (;; open_octave(recording)) {
        if (start_us < recording->octave_end_us && end_us > recording->octave_start_us)
            add_to_octave(recording, &stretch);
        if (end_us <= recording->octave_end_us)
            break;
    }
}

/* The k-th octave of a pipe, which is one of its last two unless the pipe ended before it. */
static const struct strip *octave_of(const struct recording *recording, int k)
{
    static const struct strip empty;
    bool is_kept = recording->octave == k || recording->octave == k + 1;

    return is_kept ? &recording->octaves[k & 1] : &empty;
}

/* A turn lasts until the strip's first site comes again. Leaves `zoom` alone if there are few. */
static bool find_turns(const struct strip *strip, double from_us, struct zoom *zoom)
{
    const struct stretch *first = NULL;
    int turns = 0;

    EACH (const struct stretch, stretch, strip->stretches) {
        if (stretch->start_us < from_us)
            continue;
        turns += first && stretch->site == first->site;
        first = first ? first : stretch;
        if (turns == ZOOM_TURNS) {
            *zoom = (struct zoom){first->start_us, stretch->start_us, turns, NULL};
            return true;
        }
    }
    return false;
}

static bool is_legible(const struct recording *pipes)
{
    int64_t count = 0;

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        EACH (const struct stretch, stretch, pipes[pipe].whole.stretches)
            count += stretch->count;
    return count <= LEGIBLE_COUNT;
}

static void take_zoom(const struct timeline_part *part, double shift_us)
{
    /* The outer loop is the one that copies. */
    static const enum pipe pacers[] = {PIPE_LOAD, PIPE_STORE, PIPE_VECTOR, PIPE_SCALAR};
    const struct recording *pipes = call.launch[part->slowest_core];
    struct zoom *zoom = &call.timeline.zoom;
    int k = ilogb(part->core_us) - 1;

    *zoom = (struct zoom){.end_us = part->core_us};
    for (size_t i = 0; i < G_N_ELEMENTS(pacers) && !is_legible(pipes); i++)
        if (find_turns(octave_of(&pipes[pacers[i]], k), ldexp(1, k), zoom))
            break;
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        strip_clear(&call.zoom[pipe]);
        strip_pour(&call.zoom[pipe], zoom->turns ? octave_of(&pipes[pipe], k) : &pipes[pipe].whole,
                   zoom->start_us, zoom->end_us, shift_us, call.room);
    }
    zoom->start_us += shift_us;
    zoom->end_us += shift_us;
    call.zoom_core = part->slowest_core;
    call.zoom_core_us = part->core_us;
}

void timeline_end_part(const struct timeline_part *part)
{
    struct timeline *timeline = &call.timeline;
    struct timeline_part listed = *part;
    double shift_us = timeline->time_us + part->launch_us;

    listed.name = intern(part->name);
    listed.start_us = timeline->time_us;
    if ((guint)timeline->part_count++ < call.room)
        APPEND(&timeline->parts, &listed);
    timeline->time_us += part->time_us;
    if (part->is_host_work)
        return;
    if (part->core_us > call.zoom_core_us)
        take_zoom(part, shift_us);
    for (int core = 0; core < timeline->core_count; core++)
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
            struct recording *recording = &call.launch[core][pipe];

            if (core == part->slowest_core)
                strip_pour(&call.slowest[pipe], &recording->whole, 0, INFINITY, shift_us,
                           call.room);
            strip_pour(&call.cores[core][pipe], &recording->whole, 0, INFINITY, shift_us,
                       call.room);
            clear_recording(recording);
        }
}

static int number_site(struct timeline *timeline, const struct site_stats *site)
{
    if (!site)
        return SEVERAL_SITES;
    struct timeline_site named = {site->at, site->api};

    for (guint i = 0; i < LENGTH(timeline->sites); i++) {
        const struct timeline_site *known = AT(timeline->sites, struct timeline_site, i);

        if (known->at.line == named.at.line && known->at.file == named.at.file &&
            known->api == named.api)
            return (int)i;
    }
    APPEND(&timeline->sites, &named);
    return (int)timeline->sites->len - 1;
}

/* To a picosecond, which keeps a stored timeline short. */
static double rounded(double time_us)
{
    return round(time_us * 1e6) / 1e6;
}

/* Returns how many slices that adds. */
static guint add_tracks(struct timeline *timeline, GArray **tracks, int core,
                        const struct strip *pipes)
{
    guint count = 0;

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        struct track track = {core, (enum pipe)pipe, NULL};

        EACH (const struct stretch, each, pipes[pipe].stretches) {
            struct slice slice = {rounded(each->start_us), rounded(each->end_us),
                                  rounded(each->busy_us), each->count,
                                  number_site(timeline, each->site)};

            APPEND(&track.slices, &slice);
        }
        if (track.slices)
            APPEND(tracks, &track);
        count += LENGTH(track.slices);
    }
    return count;
}

static guint count_core_slices(guint room)
{
    guint count = 0;

    for (int core = 0; core < call.timeline.core_count; core++)
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            count += MIN(LENGTH(call.cores[core][pipe].stretches), room);
    return count;
}

/* The busiest pipes give way first. */
static void add_cores(struct timeline *timeline, guint budget)
{
    guint room = call.room;

    while (count_core_slices(room) > budget)
        if (room-- <= LEAST_CORE_ROOM)
            return;
    for (int core = 0; core < timeline->core_count; core++) {
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
            strip_fit(&call.cores[core][pipe], room);
        add_tracks(timeline, &timeline->cores, core, call.cores[core]);
    }
}

void timeline_end(struct timeline *timeline)
{
    guint budget = call.slice_limit;

    record_copy(&timeline_type, timeline, &call.timeline);
    budget -= add_tracks(timeline, &timeline->slowest, 0, call.slowest);
    budget -= add_tracks(timeline, &timeline->zoom.tracks, call.zoom_core, call.zoom);
    add_cores(timeline, budget);
    clear_call();
}
