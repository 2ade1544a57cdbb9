/* Counts launches as they are read. */
#include "card/profiler/tally.h"

#include <string.h>

static char *letters_of(const char *name)
{
    char *letters = g_ascii_strdown(name, -1), *to = letters;

    for (const char *at = letters; *at; at++)
        if (!g_ascii_ispunct(*at) && *at != ' ')
            *to++ = *at;
    *to = '\0';
    return letters;
}

static bool holds(const char *name, const char *focus)
{
    g_autofree char *letters = letters_of(name);

    return strstr(letters, focus) != NULL;
}

static bool is_in_focus(const struct tally *tally, const struct launch_row *launch)
{
    return !tally->focus || holds(launch->name, tally->focus) || holds(launch->type, tally->focus);
}

struct tally *tally_new(const char *focus)
{
    struct tally tally = {
        .focus = focus ? letters_of(focus) : NULL,
        .kernels = ranking_new(LISTED_KERNELS),
        .cores = ranking_new(LISTED_KERNELS),
        .all.longest_ps = -1,
        .longest_name = g_string_new(NULL),
        .device = -1,
        .stream = -1,
        .launches = g_array_new(FALSE, FALSE, sizeof(struct kept_launch)),
        .replays = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };

    return g_memdup2(&tally, sizeof tally);
}

void tally_free(struct tally *tally)
{
    g_free(tally->focus);
    ranking_free(tally->kernels);
    ranking_free(tally->cores);
    g_string_free(tally->longest_name, TRUE);
    g_array_unref(tally->launches);
    g_hash_table_unref(tally->replays);
    g_free(tally);
}

/* Yields the kernel's id. */
static guint count(struct tally *tally, const struct launch_row *example, struct totals totals)
{
    tally->lacks_time |= totals.total_ps < 0;
    totals.total_ps = MAX(totals.total_ps, 0);
    tally->all.launches += totals.launches;
    tally->all.total_ps += totals.total_ps;
    if (totals.longest_ps > tally->all.longest_ps) {
        tally->all.longest_ps = totals.longest_ps;
        g_string_assign(tally->longest_name, example->name);
    }
    ranking_add(tally->cores, example->core, example, totals);
    return ranking_add(tally->kernels, example->name, example, totals);
}

static bool differs_from_first(int *first, int number)
{
    *first = *first < 0 ? number : *first;
    return number >= 0 && number != *first;
}

void tally_launch(struct tally *tally, const struct launch_row *launch,
                  const struct replay_facts *replay)
{
    int64_t duration_ps = launch->ran.duration_ps;

    if (!is_in_focus(tally, launch))
        return;
    struct kept_launch kept = {
        .ran = {launch->ran.start_ns, MAX(duration_ps, 0)},
        .kernel = count(tally, launch, (struct totals){1, duration_ps, duration_ps}),
        .step = launch->step,
        .block_dim = launch->block_dim,
        .shapes = (guint)name_hash(launch->shapes),
    };

    for (int i = 0; i < COUNTER_COUNT; i++)
        kept.ratios[i] = (float)launch->ratios[i];
    tally->has_several_devices |= differs_from_first(&tally->device, launch->device);
    tally->has_several_streams |= differs_from_first(&tally->stream, launch->stream);
    if (replay)
        g_hash_table_insert(tally->replays, GUINT_TO_POINTER(tally->launches->len),
                            g_memdup2(replay, sizeof *replay));
    g_array_append_val(tally->launches, kept);
}

void tally_totals(struct tally *tally, const struct launch_row *example, struct totals totals)
{
    if (is_in_focus(tally, example))
        count(tally, example, totals);
}
