#include "card/survey/site.h"

#include "base/files.h"
#include "base/printout.h"
#include "base/redact.h"
#include "card/survey/npu_smi.h"

#define ROOT_BASE "/usr/local/Ascend"

static struct place plain_place(const struct site *site)
{
    return (struct place){.container = site->container};
}

const char *site_path(const struct site *site, const char *path)
{
    g_autofree char *here = g_get_current_dir();

    if (g_str_has_prefix(path, "~/") && site->home)
        return path_join(site->home, path + 2);
    if (site->container || site->project->config.npu.ssh)
        return intern(path);
    return path_join(site->project->root ? site->project->root : here, path);
}

static const char *toolkit_in(const struct gathered *shell, const char *registry)
{
    return value_of(gathered_body(shell, registry, NULL), "Toolkit_InstallPath");
}

/* A directory that the user names is the only one: another CANN would be measured in silence. */
static GArray *cann_roots(const struct site *site, const struct gathered *shell)
{
    const char *named = site->project->config.npu.cann;
    const char *const usual[] = {
        gathered_body(shell, "variable", "ASCEND_HOME_PATH"),
        gathered_body(shell, "variable", "ASCEND_TOOLKIT_HOME"),
        site->registered,
        ROOT_BASE,
        toolkit_in(shell, "own_registry"),
        site->home ? path_join(site->home, "Ascend") : NULL,
    };
    GArray *roots = NULL;

    if (named)
        strings_add(&roots, site_path(site, named));
    for (size_t i = 0; !named && i < G_N_ELEMENTS(usual); i++)
        if (usual[i])
            strings_add_once(&roots, usual[i]);
    return roots;
}

static bool find_cann(struct site *site, const struct gathered *shell, GError **err)
{
    const struct place place = plain_place(site);
    g_autoptr(GArray) registered = NULL;

    site->registered = toolkit_in(shell, "registry");
    site->searched = cann_roots(site, shell);
    if (!cann_find(site->route, &place, site->searched, &site->cann, err))
        return false;
    if (site->project->config.npu.cann && !site->cann.folder)
        site->problem = SAY("site.no_cann", WITH("folder", "%s", strings_join(site->searched, "")));
    if (!site->registered)
        return true;
    strings_add(&registered, site->registered);
    return cann_find(site->route, &place, registered, &site->registered_cann, err);
}

struct text site_cann_search(const struct site *site)
{
    if (site->cann.folder)
        return SAY("site.no_version", WITH("folder", "%s", site->cann.folder));
    return SAY("site.searched", WITH("places", "%s", strings_join(site->searched, ", ")));
}

static bool find_driver(struct site *site, GError **err)
{
    const struct place place = plain_place(site);
    const char *named = site->project->config.npu.cann;
    const char *beside = site->cann.folder ? site->cann.folder
                         : named           ? site_path(site, named)
                                           : "";
    g_auto(Gathered) gathered = {0};

    if (!gather(site->route, &place, WORDS("driver", beside), &gathered, err))
        return false;
    site->driver_version = value_of(gathered_body(&gathered, "driver", NULL), "Version");
    return true;
}

/* The 950 answers only without a chip ID, and the others only with one. */
static bool ask_board(const struct site *site, const struct place *place,
                      const struct device *device, const char **soc, GError **err)
{
    const char *board = internf("info -t board -i %d", device->npu);
    const char *const queries[] = {internf("%s -c %d", board, device->chip), board};

    for (size_t i = 0; !*soc && i < G_N_ELEMENTS(queries); i++) {
        g_auto(Gathered) gathered = {0};

        if (!gather(site->route, place, WORDS("smi", queries[i]), &gathered, err))
            return false;
        *soc = npu_smi_soc(gathered_body(&gathered, "smi", NULL));
    }
    return true;
}

/* A query takes up to a second, so a run of chips with one name shares one. */
static bool name_chips(struct site *site, const struct place *place, GError **err)
{
    const char *soc = NULL;

    EACH (struct device, device, site->devices) {
        if (device == array_begin(site->devices) || device->name != device[-1].name) {
            soc = NULL;
            if (!ask_board(site, place, device, &soc, err))
                return false;
        }
        if (soc)
            device->soc = device->smi_soc = soc;
    }
    return true;
}

/* Under CANN's script, which may be what puts the driver's libraries on the path. */
static bool find_chips(struct site *site, const char *visible, GError **err)
{
    const struct place place = {.container = site->container, .cann_script = site->cann.script};
    g_auto(Gathered) gathered = {0};

    if (!gather(site->route, &place, WORDS("smi", "info", "info -m"), &gathered, err))
        return false;
    const char *overview = gathered_body(&gathered, "smi", "info");

    site->smi_version = npu_smi_version(overview);
    site->devices = npu_smi_devices(overview, gathered_body(&gathered, "smi", "info -m"));
    devices_number(site->devices, visible);
    if (!site->devices || !AT(site->devices, struct device, 0)->health)
        site->smi_complaint =
            overview ? printout_tail(overview, PRINTOUT_LINES) : gathered.complaint;
    if (npu_smi_says_held(site->smi_complaint))
        site->problem = text_join(site->problem, text_plain("\n"),
                                  SAY("site.held", WITH("words", "%s", site->smi_complaint)));
    return name_chips(site, &place, err);
}

bool site_survey(struct site *site, GError **err)
{
    const struct place place = plain_place(site);
    g_auto(Gathered) shell = {0};

    if (!gather(site->route, &place, WORDS("shell"), &shell, err))
        return false;
    if (shell.complaint) {
        site->problem = SAY("site.closed", WITH("words", "%s", shell.complaint));
        return true;
    }
    const struct section *visible = gathered_find(&shell, "variable", VISIBLE_DEVICES);

    site->is_reached = true;
    site->home = gathered_body(&shell, "variable", "HOME");
    redact_add_path(site->home);
    EACH (const struct section, section, shell.sections)
        if (g_str_equal(section->name, "python"))
            strings_add_once(&site->pythons, section->subject);
    return find_cann(site, &shell, err) && find_driver(site, err) &&
           find_chips(site, visible ? visible->body : NULL, err);
}

void site_clear(struct site *site)
{
    g_clear_pointer(&site->pythons, g_array_unref);
    g_clear_pointer(&site->searched, g_array_unref);
    record_list_free(&device_type, &site->devices);
}
