#include "base/python.h"

#include "base/files.h"
#include "base/text.h"

GArray *python_candidates(const char *configured)
{
    const char *path = g_getenv("PATH");
    g_auto(GStrv) folders = g_strsplit(internf("%s:/usr/bin", path ? path : ""), ":", -1);
    GArray *pythons = NULL;

    if (configured) {
        strings_add(&pythons, configured);
        return pythons;
    }
    for (char **folder = folders; *folder; folder++)
        if (g_path_is_absolute(*folder) && path_is_file(path_join(*folder, "python3")))
            strings_add_once(&pythons, path_join(*folder, "python3"));
    return pythons;
}
