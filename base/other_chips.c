#include "base/other_chips.h"

#include "base/files.h"
#include "base/text.h"

#include <string.h>

/* A2 is arch22, or arch32. */
#define OTHER_CHIP "[/_](arch(?!22|32)\\d\\d|ascend(950|310\\w*|910_95)|kirin\\w+|apt|regbase)[/.]"

bool path_is_for_other_chip(const char *folder, const char *path)
{
    static GRegex *mark;
    const char *inner = strcmp(folder, ".") == 0 ? path : path_below(folder, path);

    if (g_once_init_enter(&mark))
        g_once_init_leave(&mark, g_regex_new(OTHER_CHIP, REGEX_BYTES, 0, NULL));
    return g_regex_match(mark, inner ? inner : path, 0, NULL);
}
