/* Reads what msprof op writes. It replays one launch at a time, and gives each a folder: an
 * OpBasicInfo of one row, and tables with a row for each core. */
#include "base/array.h"
#include "card/profiler/readers.h"
#include "card/profiler/rows.h"

#include <math.h>
#include <string.h>

const struct replay_facts no_replay_facts = {0, NAN, NAN, NAN, NAN, NAN, NAN};

/* The tables of cores of one launch. Several repeat a column, with the same values. */
struct cores {
    struct replay_facts facts;
    double ratios[COUNTER_COUNT];
    const char *path; /* of the table that gave the times */
};

struct times {
    int count;
    double least, sum, most;
};

/* ---- Tables of cores ---- */

static void add_time(struct times *times, double value)
{
    if (isnan(value))
        return;
    times->least = times->count ? MIN(times->least, value) : value;
    times->most = MAX(times->most, value);
    times->sum += value;
    times->count++;
}

static void keep_times(struct cores *cores, const char *path, struct times vector,
                       struct times cube)
{
    struct times times = cube.most > vector.most ? cube : vector;

    if (times.count <= cores->facts.cores || times.most <= 0)
        return;
    cores->path = path;
    cores->facts.cores = times.count;
    cores->facts.fastest_us = times.least;
    cores->facts.mean_us = times.sum / times.count;
    cores->facts.slowest_us = times.most;
}

static void keep_ratios(struct cores *cores, const struct counter_means *means)
{
    double ratios[COUNTER_COUNT];

    counter_means_get(means, ratios);
    for (int i = 0; i < COUNTER_COUNT; i++)
        cores->ratios[i] = isnan(ratios[i]) ? cores->ratios[i] : ratios[i];
}

static bool read_cores(struct cores *cores, const char *path, GArray **warnings, GError **err)
{
    g_autoptr(csv_file) file = table_open(path, err);

    if (!file)
        return false;
    struct rows rows = rows_begin(file);
    struct counter_columns columns = counters_find(file);
    struct counter_means means = {0};
    struct times vector = {0}, cube = {0}, conflicts = {0};

    while (rows_next(&rows)) {
        double ratios[COUNTER_COUNT];

        add_time(&vector, rows_number(&rows, COLUMN_VECTOR_TIME));
        add_time(&cube, rows_number(&rows, COLUMN_CUBE_TIME));
        if (rows.ragged)
            continue;
        add_time(&conflicts, rows_number(&rows, COLUMN_BANK_CONFLICTS) +
                                 rows_number(&rows, COLUMN_GROUP_CONFLICTS));
        counters_read(file, &columns, NAN, ratios);
        counter_means_add(&means, ratios, 1);
    }
    keep_times(cores, path, vector, cube);
    keep_ratios(cores, &means);
    if (conflicts.count)
        cores->facts.conflicts = conflicts.sum / conflicts.count;
    return rows_finish(&rows, warnings, err);
}

/* ---- Launches ---- */

struct replay_reader {
    struct card_profile *profile;
    struct tally *tally;
    int64_t total_ps;
};

static struct launch_row launch_on(const struct cores *cores)
{
    struct launch_row launch = {"", "", "", "", -1, -1, -1, .ran = {START_UNKNOWN, -1}};

    memcpy(launch.ratios, cores->ratios, sizeof launch.ratios);
    return launch;
}

static bool read_launch(struct replay_reader *reader, struct rows *rows, const struct cores *cores,
                        GError **err)
{
    struct launch_row launch = launch_on(cores);
    struct replay_facts facts = cores->facts;
    int block_dim = rows_integer(rows, COLUMN_BLOCK_DIM);

    if (!rows_duration(rows, COLUMN_DURATION, &launch.ran.duration_ps, &reader->total_ps, err))
        return false;
    if (launch.ran.duration_ps < 0)
        return true;
    launch.name = csv_cell(rows->file, rows->columns[COLUMN_NAME]);
    launch.core = rows_text(rows, COLUMN_TYPE); /* "vector", "cube" or "mix" */
    launch.device = rows_integer(rows, COLUMN_DEVICE);
    launch.block_dim = MAX(block_dim, 0);
    facts.clock_mhz = rows_number(rows, COLUMN_CLOCK);
    facts.rated_mhz = rows_number(rows, COLUMN_RATED_CLOCK);
    if (facts.cores > 1 && facts.cores < block_dim)
        profile_warn(&reader->profile->warnings, (struct location){cores->path, 0},
                     SAY("profiler.warning.cores", WITH("rows", "%d", facts.cores),
                         WITH("blocks", "%d", block_dim)));
    tally_launch(reader->tally, &launch, &facts);
    return true;
}

static bool read_basic_info(struct replay_reader *reader, const char *path, struct cores *cores,
                            GError **err)
{
    g_autoptr(csv_file) file = table_open(path, err);

    if (!file)
        return false;
    struct rows rows = rows_begin(file);

    while (rows_next(&rows)) {
        if (!read_launch(reader, &rows, cores, err))
            return false;
        /* The tables of cores are of one launch only. */
        cores->facts = no_replay_facts;
        counters_forget(cores->ratios);
    }
    return rows_finish(&rows, &reader->profile->warnings, err);
}

/* `basic` is NULL if the folder has only tables of cores. With `stamp`, only such are its own. */
static bool read_replay(struct replay_reader *reader, const GArray *folder,
                        const struct profile_file *basic, const char *stamp, GError **err)
{
    struct cores cores = {.facts = no_replay_facts};

    counters_forget(cores.ratios);
    EACH (const struct profile_file, file, folder)
        if (file->kind == TABLE_OP_CORES && (!stamp || file->stamp == stamp) &&
            !read_cores(&cores, file->path, &reader->profile->warnings, err))
            return false;
    if (basic)
        return read_basic_info(reader, basic->path, &cores, err);
    struct launch_row launch = launch_on(&cores);

    profile_warn(&reader->profile->warnings,
                 (struct location){AT(folder, struct profile_file, 0)->path, 0},
                 text_lookup("profiler.warning.no_basic_info"));
    tally_launch(reader->tally, &launch, &cores.facts);
    return true;
}

/* Where several launches were gathered in one folder, the times in the files' names pair them. */
static bool read_folder(struct replay_reader *reader, const GArray *folder, GError **err)
{
    int launches = 0;

    EACH (const struct profile_file, file, folder)
        launches += file->kind == TABLE_OP_BASIC_INFO;
    EACH (const struct profile_file, file, folder)
        if (file->kind == TABLE_OP_BASIC_INFO &&
            !read_replay(reader, folder, file, launches > 1 ? file->stamp : NULL, err))
            return false;
    return launches > 0 || !folder || read_replay(reader, folder, NULL, NULL, err);
}

static int by_folder(const void *left, const void *right)
{
    const struct profile_file *a = left, *b = right;

    return strcmp(a->capture, b->capture);
}

bool read_replay_tables(struct card_profile *profile, struct tally *tally, GError **err)
{
    struct replay_reader reader = {profile, tally, 0};
    g_autoptr(GArray) folder = NULL;

    g_array_sort(profile->files, by_folder);
    EACH (const struct profile_file, file, profile->files) {
        if (file->use == FILE_READ)
            APPEND(&folder, file);
        if (file + 1 != array_end(profile->files) && file[1].capture == file->capture)
            continue;
        if (!read_folder(&reader, folder, err))
            return false;
        g_clear_pointer(&folder, g_array_unref);
    }
    return true;
}
