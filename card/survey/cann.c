#include "card/survey/cann.h"

#include "base/redact.h"

/* A component's `Version` is its own, and the driver's file has no other. */
static const struct {
    const char *suffix;
    const char *key;
    const char *part; /* of the value */
} version_files[] = {
    {"ascend_toolkit_install.info", "version", "(.+)"},
    {"version.cfg", "toolkit_running_version", ":([^]]+)]"},
    {"version.cfg", "runtime_running_version", ":([^]]+)]"},
    {"version.info", "version_dir", "^(?:cann-)?(\\d.*)"},
};

const char *cann_version_in(const char *path, const char *text)
{
    const char *version = NULL;

    for (size_t i = 0; !version && i < G_N_ELEMENTS(version_files); i++)
        if (g_str_has_suffix(path, version_files[i].suffix))
            version = first_match(value_of(text, version_files[i].key), version_files[i].part);
    return version;
}

/* The folders of the first root that has anything of CANN's. */
static GArray *read_homes(const struct gathered *gathered)
{
    GArray *homes = NULL;
    struct cann *home = NULL;
    bool has_any = false;

    EACH (const struct section, section, gathered->sections) {
        if (g_str_equal(section->name, "root") && has_any)
            break;
        if (g_str_equal(section->name, "home"))
            home = APPEND(&homes, &(struct cann){.folder = section->subject});
        else if (home && g_str_equal(section->name, "script"))
            home->script = section->subject;
        else if (home && !home->version && g_str_equal(section->name, "version"))
            home->version = cann_version_in(section->subject, section->body);
        has_any |= home && (home->script || home->version);
    }
    return homes;
}

bool cann_find(struct route *route, const struct place *place, const GArray *roots,
               struct cann *cann, GError **err)
{
    g_auto(Gathered) gathered = {0};

    EACH (const char *, root, roots)
        redact_add_path(*root);
    if (!gather_for_each(route, place, "cann", roots, &gathered, err))
        return false;
    g_autoptr(GArray) homes = read_homes(&gathered);

    *cann = (struct cann){0};
    EACH (const struct cann, home, homes)
        if (!cann->version && (home->version || (home->script && !cann->script)))
            *cann = *home;
    redact_add_path(cann->folder);
    return true;
}
