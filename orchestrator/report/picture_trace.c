/* A timeline as complete ("X") events: a process for each core, and a thread for each pipe. Before
 * the cores come the call's parts and, if the cores' slices are merged, the two finer views. */
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/picture.h"

#include <math.h>

/* Perfetto takes 0 for the idle task, and wants a thread's number to be its own in all processes.
 */
enum { PID_CALL = 1, PID_SLOWEST, PID_ZOOM, PID_FIRST_CORE = 100, TIDS_PER_PROCESS = 1000 };

struct writer {
    cJSON *events;
    const struct timeline *timeline;
    enum language language;
    int pid;
    int tid;
};

/* Returns its `args`. */
static cJSON *add_event(const struct writer *writer, const char *phase, const char *name,
                        cJSON **event)
{
    *event = json_append(writer->events);
    json_add_string(*event, "name", name);
    json_add_string(*event, "ph", phase);
    cJSON_AddNumberToObject(*event, "pid", writer->pid);
    cJSON_AddNumberToObject(*event, "tid", writer->tid);
    return cJSON_AddObjectToObject(*event, "args");
}

/* `kind` is "process" or "thread". */
static void add_name(const struct writer *writer, const char *kind, const char *name)
{
    cJSON *event;

    json_add_string(add_event(writer, "M", internf("%s_name", kind), &event), "name", name);
    cJSON_AddNumberToObject(add_event(writer, "M", internf("%s_sort_index", kind), &event),
                            "sort_index", writer->tid);
}

static void begin_thread(struct writer *writer, int index, const char *name)
{
    writer->tid = writer->pid * TIDS_PER_PROCESS + index;
    add_name(writer, "thread", name);
}

static void begin_process(struct writer *writer, int pid, struct text name)
{
    writer->pid = writer->tid = pid;
    add_name(writer, "process",
             SAY("picture.simulated", WITH_TEXT("name", name)).in[writer->language]);
}

static void add_nanoseconds(cJSON *object, const char *key, double time_ns)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    cJSON_AddRawToObject(object, key,
                         g_ascii_formatd(digits, sizeof digits, "%.3f", time_ns / 1e3));
}

/* Viewers count in nanoseconds and drop a slice that overlaps another, so both ends are rounded
 * here, and not the length. Returns its `args`. */
static cJSON *add_span(const struct writer *writer, const char *name, struct time_range range)
{
    double start_ns = round(range.start_us * 1e3);
    cJSON *event, *args = add_event(writer, "X", name, &event);

    json_add_string(event, "cat", "simulated");
    add_nanoseconds(event, "ts", start_ns);
    add_nanoseconds(event, "dur", round(range.end_us * 1e3) - start_ns);
    return args;
}

static void add_slice(const struct writer *writer, const struct slice *slice)
{
    const struct timeline_site *site = timeline_site_of(writer->timeline, slice);
    const char *name = site ? site->api : text_lookup("picture.trace_several").in[writer->language];

    if (slice->count > 1)
        name = SAY("picture.trace_merged", WITH("name", "%s", name)).in[writer->language];
    cJSON *args = add_span(writer, name, (struct time_range){slice->start_us, slice->end_us});

    if (site)
        json_add_string(args, "source", say_location(site->at));
    if (slice->count > 1) {
        cJSON_AddNumberToObject(args, "merged", (double)slice->count);
        cJSON_AddNumberToObject(args, "busy_us", slice->busy_us);
    }
}

static void add_track(struct writer *writer, const struct track *track)
{
    begin_thread(writer, (int)track->pipe, pipe_names[track->pipe]);
    EACH (const struct slice, slice, track->slices)
        add_slice(writer, slice);
}

static void add_view(struct writer *writer, int pid, struct text name, const GArray *tracks)
{
    begin_process(writer, pid, name);
    EACH (const struct track, track, tracks)
        add_track(writer, track);
}

static void add_phases(struct writer *writer, struct text title)
{
    g_autoptr(GArray) phases = timeline_phases(writer->timeline);

    begin_process(writer, PID_CALL, title);
    begin_thread(writer, 0, text_lookup("picture.call").in[writer->language]);
    EACH (const struct phase, phase, phases)
        add_span(writer,
                 internf("%s: %s", phase->name, say_phase(phase->kind).in[writer->language]),
                 phase->range);
}

char *timeline_to_trace(const struct timeline *timeline, struct text title, enum language language)
{
    g_autoptr(cJSON) trace = cJSON_CreateObject();
    struct writer writer = {cJSON_AddArrayToObject(trace, "traceEvents"), timeline, language, 0, 0};
    cJSON *about = cJSON_AddObjectToObject(trace, "otherData");

    json_add_string(trace, "displayTimeUnit", "ns");
    cJSON_AddNumberToObject(about, "format_version", JSON_FORMAT_VERSION);
    cJSON_AddTrueToObject(about, "simulated");
    json_add_string(about, "title", title.in[language]);
    json_add_string(about, "omissions", say_omissions(timeline, timeline->cores).in[language]);
    add_phases(&writer, title);
    if (timeline->zoom.tracks && (!timeline->cores || tracks_are_merged(timeline->cores))) {
        add_view(&writer, PID_SLOWEST, text_lookup("picture.trace_slowest"), timeline->slowest);
        add_view(&writer, PID_ZOOM, say_zoom(timeline), timeline->zoom.tracks);
    }
    EACH (const struct track, track, timeline->cores) {
        if (writer.pid != PID_FIRST_CORE + track->core)
            begin_process(&writer, PID_FIRST_CORE + track->core,
                          SAY("picture.trace_core", WITH("core", "%02d", track->core)));
        add_track(&writer, track);
    }

    char *printed = cJSON_PrintUnformatted(trace);
    char *valid = g_utf8_make_valid(printed, -1);

    cJSON_free(printed);
    return valid;
}
