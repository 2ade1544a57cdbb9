#include "card/calls/libraries.h"

static const char *string_at(const cJSON *file, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(file, key));
}

static bool has_digest(const cJSON *file, const struct built_library *library)
{
    return g_strcmp0(string_at(file, "digest"), library->digest) == 0;
}

static bool was_built(const cJSON *file, const GArray *built)
{
    EACH (const struct built_library, library, built)
        if (has_digest(file, library))
            return true;
    return false;
}

static const char *describe_stranger(const cJSON *file, const struct built_library *library)
{
    const char *digest = string_at(file, "digest");

    return internf("%s is not the library that was built: its SHA-256 hash is %s, and the build's "
                   "is %s",
                   string_at(file, "path"), digest ? digest : "unknown", library->digest);
}

/* An installation that needs none mapped lives among namesakes, as vendor packages do, and its
 * loader sees to it that the right one is called. */
static bool minds_namesakes(const GArray *built)
{
    EACH (const struct built_library, library, built)
        if (library->is_mapped)
            return true;
    return false;
}

const char *libraries_objection(const GArray *built, const cJSON *survey, bool has_been_called)
{
    for (guint i = 0; i < LENGTH(built); i++) {
        const struct built_library *library = AT(built, struct built_library, i);
        const cJSON *found = cJSON_GetArrayItem(survey, (int)i);
        const cJSON *file = cJSON_GetObjectItemCaseSensitive(found, "installed");
        bool is_mapped = false;

        if (!has_digest(file, library))
            return describe_stranger(file, library);
        cJSON_ArrayForEach(file, cJSON_GetObjectItemCaseSensitive(found, "mapped"))
        {
            if (minds_namesakes(built) && !was_built(file, built))
                return internf("%s. It was loaded with the operator, so its code might be measured "
                               "in the build's place. Make the package load its own copy",
                               describe_stranger(file, library));
            is_mapped |= has_digest(file, library);
        }
        if (has_been_called && library->is_mapped && !is_mapped)
            return internf("the operator ran without loading %s, so what ran is not what was built",
                           library->path);
    }
    return NULL;
}
