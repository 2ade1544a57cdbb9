/* The layouts:
 *
 *     <capture>_ascend_pt/ASCEND_PROFILER_OUTPUT/{kernel_details,op_statistic}.csv
 *     [<capture>_ascend_pt/]PROF_<id>/mindstudio_profiler_output/op_summary[_slice_<n>]_<time>.csv
 *     OPPROF_<id>/[[device<n>/]<kernel>/<launch>/]OpBasicInfo[_<time>].csv */
#include "card/profiler/files.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"

#include <string.h>

#define TORCH_OUTPUT "ASCEND_PROFILER_OUTPUT"
#define SLICE "_slice_\\d+"
#define STAMP "_\\d{14,17}"

const char *const file_use_names[] = {"read", "other_view", "older", "replayed", "empty", NULL};

static bool matches(const char *pattern, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The path, with what matches taken out of the file's name. */
static const char *without(const char *pattern, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, name, G_REGEX_RAW, 0);
    g_autofree char *rest = g_strjoinv("", parts);

    return path_join(path_parent(path), rest);
}

static const char *capture_of(const char *path)
{
    const char *folder = path_parent(path);

    if (matches("^(" TORCH_OUTPUT "|mindstudio_profiler_output)$", folder))
        folder = path_parent(folder);
    if (matches("^PROF_", folder) && path_is_folder(path_join(path_parent(folder), TORCH_OUTPUT)))
        folder = path_parent(folder);
    return folder;
}

static bool add_file(GArray **files, const char *path, GError **err)
{
    g_autoptr(csv_file) table = table_open(path, err);

    if (!table)
        return false;
    struct profile_file file = {path, capture_of(path), path, table_kind(table),
                                csv_next(table) ? FILE_READ : FILE_EMPTY};

    /* Each slice is stamped with the time at which it was written. */
    if (matches(SLICE, path))
        file.export = without(SLICE "|" STAMP, path);
    APPEND(files, &file);
    return csv_finish(table, err);
}

static bool add_folder(GArray **files, const char *folder, GError **err)
{
    g_autoptr(GArray) names = folder_walk(folder);

    EACH (const char *, name, names) {
        const char *path = path_join(folder, *name);

        if (!matches("^[^.].*\\.[ct]sv$", path) || !path_is_file(path))
            continue;
        bool expected = matches("^(kernel_details|op_summary|op_statistic|OpBasicInfo)", path);

        if (!add_file(files, path, expected ? err : NULL) && expected)
            return false;
    }
    return true;
}

static bool is_replayed(const struct profile_file *file)
{
    return file->kind >= TABLE_OP_BASIC_INFO;
}

/* msprof stamps each export with its time and leaves the earlier ones. Outside its own folder,
 * such files may be of different recordings that someone gathered. */
static bool is_later_export(const struct profile_file *file, const struct profile_file *other)
{
    return strcmp(other->path, file->path) > 0 &&
           matches("^mindstudio_profiler_output$", path_parent(file->path)) &&
           without(STAMP, file->path) == without(STAMP, other->path);
}

static enum file_use use_of(const struct profile_file *file, const GArray *files)
{
    enum file_use use = FILE_READ;

    EACH (struct profile_file, other, files) {
        if (other->use == FILE_EMPTY || is_replayed(other))
            continue;
        if (is_replayed(file))
            return FILE_REPLAYED;
        if (other->capture != file->capture)
            continue;
        if (other->kind < file->kind)
            return FILE_OTHER_VIEW;
        if (is_later_export(file, other))
            use = FILE_OLDER;
    }
    return use;
}

GArray *profile_files_find(const char *path, GError **err)
{
    g_autoptr(GArray) files = NULL;
    bool any = false;

    if (!(path_is_folder(path) ? add_folder : add_file)(&files, intern(path), err))
        return NULL;
    EACH (struct profile_file, file, files) {
        if (file->use != FILE_EMPTY)
            file->use = use_of(file, files);
        any = any || file->use == FILE_READ;
    }
    if (any)
        return g_steal_pointer(&files);
    if (files)
        (void)fail_at(err, STATUS_BAD_INPUT, AT(files, struct profile_file, 0)->path, 0,
                      "the file has a header and no rows: no launch was recorded");
    else
        (void)fail(err, STATUS_BAD_INPUT,
                   "found no kernel_details, op_summary, op_statistic or msprof op table below %s; "
                   "a profiler writes none if nothing ran on the device, and raw data needs "
                   "`msprof --export=on --output=DIR` first",
                   path);
    return NULL;
}
