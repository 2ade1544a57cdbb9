/* Joins tables of launches, counting each launch once however many files hold it. */
#include "base/array.h"
#include "card/profiler/readers.h"

#include <inttypes.h>

struct joining {
    struct tally *tally;
    /* Of a launch's fingerprint: the first export that held it. NULL if there is but one export. */
    GHashTable *owners;
    guint export;
    int64_t taken, repeated; /* of the present file */
};

/* No two launches have the same name, duration and nanosecond of start. */
static gpointer fingerprint(const struct launch_row *launch)
{
    uint64_t hash = hash_mix(name_hash(launch->name), (uint64_t)launch->ran.start_ns);

    return GSIZE_TO_POINTER(hash_mix(hash, (uint64_t)launch->ran.duration_ps));
}

static bool is_repeated(struct joining *joining, const struct launch_row *launch)
{
    if (!joining->owners || launch->ran.start_ns == START_UNKNOWN)
        return false;
    gpointer key = fingerprint(launch);
    guint owner = GPOINTER_TO_UINT(g_hash_table_lookup(joining->owners, key));

    if (!owner)
        g_hash_table_insert(joining->owners, key, GUINT_TO_POINTER(joining->export));
    return owner && owner != joining->export;
}

static void take(const struct launch_row *launch, void *data)
{
    struct joining *joining = data;

    if (is_repeated(joining, launch)) {
        joining->repeated++;
        return;
    }
    joining->taken++;
    tally_launch(joining->tally, launch, NULL);
}

static bool has_several_exports(const GArray *files)
{
    g_autoptr(GArray) exports = NULL;

    EACH (const struct profile_file, file, files)
        if (file->use == FILE_READ && LENGTH(exports) < 2)
            strings_add_once(&exports, file->export);
    return LENGTH(exports) > 1;
}

static void note_repeats(struct card_profile *profile, struct profile_file *file,
                         const struct joining *joining)
{
    if (joining->repeated && !joining->taken)
        file->use = FILE_COPY;
    else if (joining->repeated)
        profile_warn(
            &profile->warnings, (struct location){file->path, 0},
            SAY("profiler.warning.repeated", WITH("count", "%" PRId64, joining->repeated)));
}

/* op_statistic leaves out communication, so it may count fewer launches, but never more. */
static void check_against_totals(struct card_profile *profile, int64_t launches)
{
    EACH (const struct profile_file, file, profile->files) {
        bool has_totals = file->kind == TABLE_OP_STATISTIC && file->use == FILE_OTHER_VIEW;
        int64_t counted = has_totals ? totals_launches(file->path) : 0;

        if (counted > launches)
            profile_warn(&profile->warnings, (struct location){file->path, 0},
                         SAY("profiler.warning.fewer", WITH("counted", "%" PRId64, counted),
                             WITH("read", "%" PRId64, launches)));
    }
}

bool read_launch_tables(struct card_profile *profile, struct tally *tally, GError **err)
{
    g_autoptr(GHashTable) owners =
        has_several_exports(profile->files) ? g_hash_table_new(NULL, NULL) : NULL;
    struct joining joining;
    struct launch_reading reading = {take, &joining, profile->warnings, 0};
    int64_t launches = 0;

    EACH (struct profile_file, file, profile->files) {
        if (file->use != FILE_READ)
            continue;
        joining = (struct joining){tally, owners, g_quark_from_string(file->export), 0, 0};
        if (!launches_read(file->path, &reading, err))
            return false;
        note_repeats(profile, file, &joining);
        launches += joining.taken;
    }
    check_against_totals(profile, launches);
    return true;
}
