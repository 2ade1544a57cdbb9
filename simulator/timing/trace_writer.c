#include "simulator/timing/trace_writer.h"

#include <stdio.h>

static const char *path;
static FILE *file;

void trace_writer_begin(const char *folder)
{
    g_autofree char *name = g_build_filename(folder, "XXXXXX.trace", NULL);
    int descriptor = g_mkstemp(name);

    path = intern(name);
    file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

void trace_writer_add(const struct step *steps, size_t count)
{
    if (file)
        fwrite(steps, sizeof *steps, count, file);
}

const char *trace_writer_end(void)
{
    if (!file)
        return NULL;

    bool is_whole = !ferror(file);

    return fclose(g_steal_pointer(&file)) == 0 && is_whole ? path : NULL;
}
