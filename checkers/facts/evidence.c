#include "checkers/facts/evidence.h"

static int compare_busy_times(const void *left, const void *right)
{
    double a = ((const struct site_stats *)left)->busy_us;
    double b = ((const struct site_stats *)right)->busy_us;
    return (a < b) - (a > b);
}

static GArray *sorted(GArray *list, GCompareFunc compare)
{
    if (list)
        g_array_sort(list, compare);
    return list;
}

GArray *sites_busiest_first(GArray *sites)
{
    return sorted(sites, compare_busy_times);
}

GArray *sites_of_kind(const struct evidence *evidence, enum site_kind kind)
{
    GArray *sites = NULL;

    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == kind && site->calls > 0)
            APPEND(&sites, site);
    return sites_busiest_first(sites);
}

const struct site_stats *site_at(const struct evidence *evidence, struct location at,
                                 enum site_kind kind)
{
    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == kind && is_same_place(site->at, at))
            return site;
    return NULL;
}

double sites_busy_us(const GArray *sites)
{
    double busy_us = 0;

    EACH (const struct site_stats, site, sites)
        busy_us += site->busy_us;
    return busy_us;
}

double site_mean_bytes(const struct site_stats *site)
{
    return (double)site->bytes / (double)MAX(site->calls, 1);
}

bool lines_add(GArray **lines, struct location at)
{
    EACH (const struct location, line, *lines)
        if (is_same_place(*line, at))
            return false;
    APPEND(lines, &at);
    return true;
}

GArray *site_lines(const GArray *sites)
{
    GArray *lines = NULL;

    EACH (const struct site_stats, site, sites)
        lines_add(&lines, site->at);
    return lines;
}

static int compare_habit_bytes(const void *left, const void *right)
{
    int64_t a = ((const struct habit *)left)->bytes;
    int64_t b = ((const struct habit *)right)->bytes;
    return (a < b) - (a > b);
}

GArray *habits_of_kind(const struct evidence *evidence, enum habit_kind kind)
{
    GArray *habits = NULL;

    EACH (const struct habit, habit, evidence->habits)
        if (habit->kind == kind)
            APPEND(&habits, habit);
    return sorted(habits, compare_habit_bytes);
}

bool site_is_gm_copy(const struct site_stats *site)
{
    return (site->kind == SITE_COPY_IN || site->kind == SITE_COPY_OUT) && site->calls > 0;
}

const struct site_stats *heaviest_copy(const struct evidence *evidence)
{
    const struct site_stats *heaviest = NULL;

    EACH (const struct site_stats, site, evidence->sites)
        if (site_is_gm_copy(site) && (!heaviest || site->bytes > heaviest->bytes))
            heaviest = site;
    return heaviest;
}

double per_core(const struct evidence *evidence, int64_t total)
{
    return (double)total / MAX(evidence->cores_busy, 1);
}

double tile_turns(const struct evidence *evidence)
{
    const struct site_stats *copy = heaviest_copy(evidence);
    return copy ? ceil(per_core(evidence, copy->calls - copy->stepped_calls)) : 0;
}

static double buffer_traffic(const struct buffer_stats *buffer)
{
    return buffer->copied_in || buffer->copied_out
               ? (double)buffer->turns * (double)buffer->touched_bytes
               : 0;
}

bool buffer_streams(const struct evidence *evidence, const struct buffer_stats *buffer)
{
    const double least_share = 0.25;

    EACH (const struct buffer_stats, other, evidence->buffers)
        if (buffer_traffic(buffer) < least_share * buffer_traffic(other))
            return false;
    return buffer->turns > 1 && (buffer->copied_in || buffer->copied_out);
}

double ub_headroom(const struct chip *chip, const struct evidence *evidence)
{
    return (double)chip->ub_bytes / (double)MAX(evidence->ub_peak_bytes, 1);
}
