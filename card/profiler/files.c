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
#define MSPROF_OUTPUT "mindstudio_profiler_output"
#define SLICE "_slice_\\d+"
#define STAMP "_\\d{14,17}"

const char *const file_use_names[] = {
    "read", "other_view", "older", "copy", "replayed", "empty", NULL,
};

static bool matches(const char *pattern, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | REGEX_BYTES, 0);
}

/* The path, with what matches taken out of the file's name. */
static const char *without(const char *pattern, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, name, REGEX_BYTES, 0);
    g_autofree char *rest = g_strjoinv("", parts);

    return path_join(path_parent(path), rest);
}

static const char *stamp_of(const char *path)
{
    const char *mark = strrchr(path, '_');

    return matches(STAMP "\\.\\w+$", path) ? internf("%.*s", (int)strcspn(mark, "."), mark)
                                           : intern("");
}

static const char *capture_of(const char *path)
{
    const char *folder = path_parent(path);

    if (matches("^(" TORCH_OUTPUT "|" MSPROF_OUTPUT ")$", folder))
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
    struct profile_file file = {
        .path = path,
        .capture = capture_of(path),
        .export = without(SLICE, path),
        .stamp = stamp_of(path),
        .kind = table_kind(table),
        .use = csv_next(table) ? FILE_READ : FILE_EMPTY,
    };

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

/* What only the profiler's own layout can tell. In a folder that someone gathered, files of one
 * name may be of different captures, and only their rows tell them apart. */
static enum file_use use_in_capture(const struct profile_file *file, const GArray *files)
{
    enum file_use use = FILE_READ;

    if (file->capture == path_parent(file->path))
        return use;
    EACH (struct profile_file, other, files) {
        if (other->use == FILE_EMPTY || other->capture != file->capture)
            continue;
        if (other->kind < file->kind)
            return FILE_OTHER_VIEW;
        if (strcmp(other->stamp, file->stamp) > 0 &&
            without(STAMP, other->path) == without(STAMP, file->path))
            use = FILE_OLDER;
    }
    return use;
}

/* Totals carry no times to know them by, so copies are known by their bytes. */
static bool is_copy(const struct profile_file *file, GArray **digests)
{
    g_autoptr(GBytes) bytes = file->kind == TABLE_OP_STATISTIC ? file_read(file->path, NULL) : NULL;

    if (!bytes)
        return false;
    guint known = LENGTH(*digests);

    strings_add_once(digests, digest_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
    return LENGTH(*digests) == known;
}

/* False if no file has rows. */
static bool choose(GArray *files)
{
    g_autoptr(GArray) digests = NULL;
    enum table_kind best = TABLE_OTHER;

    EACH (struct profile_file, file, files)
        if (file->use != FILE_EMPTY)
            best = MIN(best, file->kind);
    EACH (struct profile_file, file, files) {
        enum table_family family = table_family(file->kind);

        if (file->use == FILE_EMPTY)
            continue;
        if (family != table_family(best))
            file->use = family == FAMILY_REPLAY ? FILE_REPLAYED : FILE_OTHER_VIEW;
        else
            file->use = use_in_capture(file, files);
        if (file->use == FILE_READ && is_copy(file, &digests))
            file->use = FILE_COPY;
    }
    return best != TABLE_OTHER;
}

GArray *profile_files_find(const char *path, GError **err)
{
    g_autoptr(GArray) files = NULL;

    if (!(path_is_folder(path) ? add_folder : add_file)(&files, intern(path), err))
        return NULL;
    if (choose(files))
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
