#include "card/survey/cann.h"

#include "base/redact.h"

#include <string.h>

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

struct home {
    struct cann cann;
    bool is_release; /* a folder named by its version, rather than by a link such as `latest` */
};

/* The folders of the first root that has anything of CANN's. */
static GArray *read_homes(const struct gathered *gathered)
{
    GArray *homes = NULL;
    struct cann *cann = NULL;
    bool has_any = false;

    EACH (const struct section, section, gathered->sections) {
        struct home home = {{.folder = section->subject}, g_str_equal(section->name, "release")};

        if (g_str_equal(section->name, "root") && has_any)
            break;
        if (home.is_release || g_str_equal(section->name, "home"))
            cann = &((struct home *)APPEND(&homes, &home))->cann;
        else if (cann && g_str_equal(section->name, "script"))
            cann->script = section->subject;
        else if (cann && !cann->version && g_str_equal(section->name, "version"))
            cann->version = cann_version_in(section->subject, section->body);
        has_any |= cann && (cann->script || cann->version);
    }
    return homes;
}

/* 9.0.0-beta.1 comes before 9.0.0, and 8.2.RC1.alpha001 before 8.2.RC1. */
static bool is_preview_of(const char *version, const char *release)
{
    return g_str_has_prefix(version, release) &&
           first_match(version + strlen(release), "^(\\D[a-z])");
}

static bool is_newer(const char *version, const char *other)
{
    return is_preview_of(other, version) ||
           (!is_preview_of(version, other) && strverscmp(version, other) > 0);
}

static bool is_better(const struct home *home, const struct home *best)
{
    if (!best->cann.version)
        return home->cann.version || (home->cann.script && !best->cann.script);
    return best->is_release && home->cann.version &&
           is_newer(home->cann.version, best->cann.version);
}

bool cann_find(struct route *route, const struct place *place, const GArray *roots,
               struct cann *cann, GError **err)
{
    g_auto(Gathered) gathered = {0};
    struct home best = {0};

    EACH (const char *, root, roots)
        redact_add_path(*root);
    if (!gather_for_each(route, place, "cann", roots, &gathered, err))
        return false;
    g_autoptr(GArray) homes = read_homes(&gathered);

    EACH (const struct home, home, homes)
        if (is_better(home, &best))
            best = *home;
    *cann = best.cann;
    redact_add_path(cann->folder);
    return true;
}
