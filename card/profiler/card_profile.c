/* Finds the files, reads them as their family asks, and sums them up. */
#include "card/profiler/card_profile.h"

#include "base/array.h"
#include "base/files.h"
#include "card/profiler/readers.h"

static family_reader *const readers[] = {
    [FAMILY_LAUNCHES] = read_launch_tables,
    [FAMILY_TOTALS] = read_total_tables,
    [FAMILY_REPLAY] = read_replay_tables,
};

static bool find_files(struct card_profile *profile, const char *path, GError **err)
{
    /* A table is opened twice: to know its kind, and to read it. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !path_is_file(path) && !path_is_folder(path))
        return fail(err, STATUS_BAD_INPUT, "cannot read %s: it is no regular file or folder", path);
    profile->files = profile_files_find(
        path_is_file(path) && is_capture_info(path) ? path_parent(path) : path, err);
    EACH (const struct profile_file, file, profile->files)
        if (file->use == FILE_READ)
            profile->family = table_family(file->kind);
    return profile->files != NULL;
}

static void read_captures(struct card_profile *profile)
{
    g_autoptr(GArray) captures = NULL;

    EACH (const struct profile_file, file, profile->files)
        if (file->use == FILE_READ)
            strings_add_once(&captures, file->capture);
    EACH (const char *, capture, captures)
        read_capture_info(profile, *capture);
    profile->captures = (int)LENGTH(captures);
    if (profile->captures > 1)
        profile_warn(&profile->warnings, (struct location){0},
                     SAY("profiler.warning.captures", WITH("count", "%d", profile->captures)));
}

static bool refuse_nothing(const struct card_profile *profile, const char *path, GError **err)
{
    if (profile->focus)
        return fail(
            err, STATUS_BAD_INPUT,
            "no launch in %s has \"%s\" in its name or type; leave that out to see the names", path,
            profile->focus);
    return fail_at(err, STATUS_BAD_INPUT, intern(path), 0, "no row has a launch with a duration");
}

bool card_profile_read(struct card_profile *profile, const char *path, const char *focus,
                       GError **err)
{
    g_autoptr(Tally) tally = tally_new(focus);

    profile->focus = focus;
    profile->warnings = g_array_new(FALSE, TRUE, sizeof(struct profile_warning));
    if (!find_files(profile, path, err) || !readers[profile->family](profile, tally, err))
        return false;
    if (tally->all.launches == 0)
        return refuse_nothing(profile, path, err);
    tally_sum_up(tally, profile);
    if (profile->family != FAMILY_REPLAY)
        read_captures(profile);
    return true;
}

void card_profile_clear(struct card_profile *profile)
{
    GArray **lists[] = {&profile->files,   &profile->infos, &profile->warnings,
                        &profile->kernels, &profile->cores, &profile->steps};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_clear_pointer(lists[i], g_array_unref);
}
