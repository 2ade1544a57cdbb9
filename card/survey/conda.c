#include "card/survey/conda.h"

#include "base/text.h"

static void add_conda(GArray **condas, struct conda found)
{
    EACH (struct conda, known, *condas)
        if (known->prefix == found.prefix) {
            known->name = known->name ? known->name : found.name;
            return;
        }
    APPEND(condas, &found);
}

/* A line has a name if there is one, marks for active and frozen, and the prefix. */
void conda_read_listing(GArray **condas, const char *listing)
{
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);

    for (char **line = lines; *line; line++) {
        struct conda found = {first_match(*line, "^\\s*([^\\s/*+#][^\\s/]*)\\s"),
                              first_match(*line, "^\\s*(?:[^\\s/#:]+\\s)?[\\s*+]*(/.*[^\\s/])")};

        if (found.prefix)
            add_conda(condas, found);
    }
}

static const char *folder_name(const struct conda *conda)
{
    return first_match(conda->prefix, "/envs/([^/]+)$");
}

/* Two installations may each have an `envs/torch`. The name is that of the first which a manager
 * calls so; if none does, it would be a guess, and both go by their prefixes. */
static const char *name_among(const GArray *condas, const struct conda *conda)
{
    const char *name = conda->name ? conda->name : folder_name(conda);

    EACH (const struct conda, other, name ? condas : NULL)
        if (conda->name
                ? other < conda && other->name == name
                : other != conda && (other->name ? other->name : folder_name(other)) == name)
            return NULL;
    return name;
}

bool conda_list(struct route *route, const struct place *place, GArray **condas, GError **err)
{
    g_auto(Gathered) listings = {0};
    g_auto(Gathered) pythons = {0};
    g_autoptr(GArray) all = NULL;
    g_autoptr(GArray) real = NULL;
    g_autoptr(GArray) prefixes = NULL;

    if (!gather(route, place, WORDS("conda_environments"), &listings, err))
        return false;
    EACH (const struct section, section, listings.sections)
        conda_read_listing(&all, section->body);
    EACH (const struct conda, conda, all)
        strings_add(&prefixes, conda->prefix);
    if (all && !gather_for_each(route, place, "with_python", prefixes, &pythons, err))
        return false;
    EACH (const struct conda, conda, all)
        if (gathered_find(&pythons, "prefix", conda->prefix))
            APPEND(&real, conda);
    EACH (const struct conda, conda, real) {
        struct conda named = {name_among(real, conda), conda->prefix};

        APPEND(condas, &named);
    }
    return true;
}
