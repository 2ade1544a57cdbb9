#include "card/survey/environment.h"

#include "base/files.h"

#include <string.h>

#define CANN_HOME "ASCEND_HOME_PATH"
#define LAUNCH_BLOCKING "ASCEND_LAUNCH_BLOCKING"

/* All but the first bear on timing. */
static const char *const variables[] = {CANN_HOME, "TASK_QUEUE_ENABLE", LAUNCH_BLOCKING,
                                        VISIBLE_DEVICES, NULL};

static const struct npu_settings *settings_of(const struct environment *environment)
{
    return &environment->site->project->config.npu;
}

bool environment_is_promising(const struct environment *environment)
{
    return !environment->problem.in[0];
}

/* The first problem is the cause, and later ones follow from it. */
static void object(struct environment *environment, struct text problem)
{
    if (environment_is_promising(environment))
        environment->problem = problem;
}

/* NULL if it is not set. */
static const char *variable_of(const struct card_facts *facts, const char *name)
{
    EACH (const char *, variable, facts->variables)
        if (g_str_has_prefix(*variable, internf("%s=", name)))
            return *variable + strlen(name) + 1;
    return NULL;
}

static void take_cann(struct environment *environment, struct cann cann)
{
    environment->facts.cann_folder = cann.folder;
    environment->facts.cann_version = cann.version;
}

static bool find_cann_at(const struct environment *environment, const char *root, struct cann *cann,
                         GError **err)
{
    const struct place place = {.container = environment->place.container};
    g_autoptr(GArray) roots = NULL;

    strings_add(&roots, root);
    return cann_find(environment->site->route, &place, roots, cann, err);
}

/* The vendor's conda packages put a CANN of its own into an environment. */
static bool choose_cann(struct environment *environment, GError **err)
{
    const char *prefix = environment->place.conda;
    struct cann cann = {0};

    if (prefix && !settings_of(environment)->cann &&
        !find_cann_at(environment, path_join(prefix, "Ascend"), &cann, err))
        return false;
    cann = cann.folder ? cann : environment->site->cann;
    environment->place.cann_script = cann.script;
    take_cann(environment, cann);
    return true;
}

/* What counts is where the variable points in the end. Before 8.5 every version shares one script,
 * which sets up `latest`, and conda's activation may set up yet another. */
static bool check_cann(struct environment *environment, const char *home, GError **err)
{
    const char *meant = environment->facts.cann_version;
    struct cann used = {0};

    if (!home || home == environment->facts.cann_folder)
        return true;
    if (!find_cann_at(environment, home, &used, err))
        return false;
    if (!used.version || used.version == meant)
        return true;
    if (!settings_of(environment)->cann || (!meant && environment->facts.cann_folder))
        take_cann(environment, used);
    else if (meant)
        object(environment, SAY("python.other_cann", WITH("named", "%s", meant),
                                WITH("used", "%s", used.version), WITH("folder", "%s", home)));
    return true;
}

static void read_packages(struct environment *environment, const struct gathered *gathered)
{
    struct card_facts *facts = &environment->facts;
    const char *torch = gathered_body(gathered, "package", "torch");
    const char *torch_npu = gathered_body(gathered, "package", "torch_npu");

    environment->has_torch |= gathered_find(gathered, "package", "torch") != NULL;
    environment->has_torch_npu |= gathered_find(gathered, "package", "torch_npu") != NULL;
    facts->torch_version = torch ? torch : facts->torch_version;
    facts->torch_npu_version = torch_npu ? torch_npu : facts->torch_npu_version;
}

static void read_python(struct environment *environment, const struct gathered *gathered)
{
    const struct section *python = gathered_find(gathered, "python", NULL);

    if (python)
        environment->place.python = environment->facts.python = python->subject;
    environment->facts.python_version = gathered_body(gathered, "interpreter", NULL);
    read_packages(environment, gathered);
    if (gathered->complaint)
        object(environment, SAY("python.broken", WITH("words", "%s", gathered->complaint)));
    else if (!environment->has_torch)
        object(environment, text_lookup("python.no_torch"));
    else if (!environment->has_torch_npu)
        object(environment, text_lookup("python.no_torch_npu"));
}

bool environment_look(struct environment *environment, GError **err)
{
    g_auto(Gathered) gathered = {0};

    if (environment->acquaintance >= ENVIRONMENT_LOOKED_AT)
        return true;
    if (!choose_cann(environment, err) ||
        !gather_from_python(environment->site->route, &environment->place, "look", variables,
                            &gathered, err))
        return false;
    environment->acquaintance = ENVIRONMENT_LOOKED_AT;
    environment->problem = environment->site->problem;
    read_python(environment, &gathered);
    EACH (const struct section, section, gathered.sections)
        if (g_str_equal(section->name, "variable") && !g_str_equal(section->subject, CANN_HOME))
            strings_add(&environment->facts.variables,
                        internf("%s=%s", section->subject, section->body));
    return check_cann(environment, gathered_body(&gathered, "variable", CANN_HOME), err);
}

static struct text why_no_device(const struct environment *environment)
{
    const char *visible = variable_of(&environment->facts, VISIBLE_DEVICES);
    const char *complaint = environment->site->smi_complaint;

    if (visible)
        return SAY("python.devices_hidden", WITH("value", "%s", visible));
    return text_join(text_lookup("python.no_devices"), text_plain("\n"),
                     complaint ? SAY("site.smi_failed", WITH("words", "%s", complaint))
                               : (struct text){0});
}

static void choose_device(struct environment *environment, int count, const char *soc)
{
    GArray **devices = &environment->site->devices;
    int named = settings_of(environment)->device;

    devices_number(*devices, variable_of(&environment->facts, VISIBLE_DEVICES));
    devices_confirm(devices, count, soc);
    const struct device *device =
        named >= 0 ? devices_find(*devices, named) : devices_choose(*devices);

    if (!device) {
        object(environment, SAY("python.no_such_device", WITH("device", "%d", named),
                                WITH("last", "%d", count - 1)));
    } else if (!device->soc) {
        object(environment, text_lookup("python.no_soc"));
    } else {
        environment->facts.device = device->number;
        environment->facts.soc = device->soc;
        environment->smi_soc = device->smi_soc;
    }
}

bool environment_try(struct environment *environment, GError **err)
{
    g_auto(Gathered) gathered = {0};

    if (!environment_look(environment, err))
        return false;
    if (environment->acquaintance == ENVIRONMENT_TRIED || !environment_is_promising(environment))
        return true;
    if (!gather_from_python(environment->site->route, &environment->place, "load", variables,
                            &gathered, err))
        return false;
    const char *devices = gathered_body(&gathered, "devices", NULL);
    int count = devices ? (int)CLAMP(g_ascii_strtoll(devices, NULL, 10), 0, G_MAXINT16) : 0;

    environment->acquaintance = ENVIRONMENT_TRIED;
    read_packages(environment, &gathered);
    if (!devices)
        object(environment, SAY("python.does_not_load",
                                WITH("words", "%s", gathered.complaint ? gathered.complaint : "")));
    else if (!count)
        object(environment, why_no_device(environment));
    else
        choose_device(environment, count, gathered_body(&gathered, "soc", NULL));
    return true;
}

/* Two versions before 8.5 share a script, and `latest` is another folder than its version's. */
const char *environment_other_cann(const struct environment *environment)
{
    const struct cann *registered = &environment->site->registered_cann;
    const struct card_facts *facts = &environment->facts;
    bool is_same = registered->version == facts->cann_version &&
                   (registered->folder == facts->cann_folder ||
                    registered->script == environment->place.cann_script);

    return is_same || !facts->cann_folder ? NULL : environment->site->registered;
}

static void warn(GArray **warnings, struct text text)
{
    APPEND(warnings, &text);
}

GArray *environment_warnings(const struct environment *environment)
{
    const struct card_facts *facts = &environment->facts;
    const struct device *device = devices_find(environment->site->devices, facts->device);
    const char *blocking = variable_of(facts, LAUNCH_BLOCKING);
    const char *other = environment_other_cann(environment);
    struct blank number = WITH("device", "%d", facts->device);
    GArray *warnings = NULL;

    if (device && device_is_busy(device))
        warn(&warnings, SAY("caution.busy", number));
    if (device && device_is_ailing(device))
        warn(&warnings, SAY("caution.health", number, WITH("health", "%s", device->health)));
    if (device && !device->health)
        warn(&warnings, SAY("caution.unwatched", number));
    if (blocking && g_ascii_strtoll(blocking, NULL, 10))
        warn(&warnings, text_lookup("caution.blocking"));
    if (!facts->cann_version)
        warn(&warnings, text_lookup("caution.no_cann"));
    if (other)
        warn(&warnings, SAY("caution.other_cann", WITH("other", "%s", other),
                            WITH("used", "%s", facts->cann_folder)));
    return warnings;
}
