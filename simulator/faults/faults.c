/* Keeps the list of faults, and deals the events out to the checks. */
#include "simulator/faults/faults.h"

#include "simulator/faults/scalar_checks.h"

bool faults_are_sought = true;
bool faults_has_several_blocks;

static struct call {
    GArray *faults;
    bool auto_sync_off;
} call;

G_GNUC_PRINTF(2, 0) static void report(struct fault fault, const char *format, va_list arguments)
{
    if (faults_contain(call.faults, &fault))
        return;

    g_autofree char *message = g_strdup_vprintf(format, arguments);

    fault.at.file = intern(fault.at.file);
    fault.message = intern(message);
    fault.cause = intern(fault.cause);
    APPEND(&call.faults, &fault);
}

void fault_report_cause(enum fault_kind kind, enum severity severity, const char *cause,
                        struct optim_site site, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report((struct fault){kind, severity, {site.file, site.line}, .cause = cause}, format,
           arguments);
    va_end(arguments);
}

void fault_report(enum fault_kind kind, enum severity severity, struct optim_site site,
                  const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report((struct fault){kind, severity, {site.file, site.line}, .cause = format}, format,
           arguments);
    va_end(arguments);
}

static void forget(void)
{
    conflicts_clear();
    data_cache_clear();
    races_clear();
    undefined_clear();
}

void faults_begin(bool auto_sync_off)
{
    g_clear_pointer(&call.faults, g_array_unref);
    call = (struct call){.auto_sync_off = auto_sync_off};
    forget();
}

static void observe_instruction(const struct event *event)
{
    const struct span *gm = span_in(event, SPACE_GM);

    hazards_instruction(event);
    if (gm)
        data_cache_copy(event, gm);
    if (gm && faults_has_several_blocks)
        races_copy(event, gm);
    undefined_observe(event);
}

/* An event that may change which block runs, or what it knows of the others. */
static void follow(const struct event *event)
{
    data_cache_follow(event);
    races_follow(event);
}

static void observe(const struct event *event)
{
    switch (event->kind) {
    case EVENT_LAUNCH_BEGIN:
        faults_has_several_blocks = event->number > 1;
        follow(event);
        break;
    case EVENT_LAUNCH_END:
        data_cache_clear();
        races_clear();
        break;
    case EVENT_BLOCK_BEGIN:
    case EVENT_BLOCK_RESUME:
        hazards_run_block(event, call.auto_sync_off);
        follow(event);
        undefined_observe(event);
        break;
    case EVENT_INSTRUCTION:
        observe_instruction(event);
        break;
    case EVENT_SET_FLAG:
    case EVENT_WAIT_FLAG:
    case EVENT_BARRIER:
        hazards_sync(event);
        break;
    case EVENT_SIGNAL:
    case EVENT_AWAIT:
        hazards_sync(event);
        follow(event);
        break;
    case EVENT_BLOCK_END:
    case EVENT_POLL:
    case EVENT_CACHE_CLEAN:
        follow(event);
        break;
    default:
        break;
    }
}

void faults_observe(const struct event *event)
{
    if (event->kind != EVENT_SCALAR) {
        if (conflicts_are_waiting)
            conflicts_settle();
        observe(event);
    } else if (event->spans[0].space == SPACE_GM) {
        faults_observe_scalar_gm(event, event->spans);
    } else {
        faults_observe_scalar_ub(event, event->spans);
    }
}

GArray *faults_end(void)
{
    if (conflicts_are_waiting)
        conflicts_settle();
    forget();
    return g_steal_pointer(&call.faults);
}
