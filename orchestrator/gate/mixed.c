#include "orchestrator/gate/mixed.h"

#include "base/chip.h"
#include "base/random.h"
#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/effort.h"

#include <math.h>

enum { SMALL_SHAPES = 20, MOST_LONG_AXES = 8, MOST_GROWTHS = 2, DRAWS = 8 };
/* A volume is the product of a shape's sizes. It bounds the turns of a nest of loops, which the
 * number of elements does not: so these shapes are cheap also for a costly kernel. */
enum { SMALL_VOLUME = 1 << 15, LONG_VOLUME = 1 << 18 };
enum { LARGEST_WINDOW = 7, LARGEST_DRAWN = 160, SHORTEST_TILE = 2048, LONGEST_TILE = 1 << 14 };
enum { BRIM_ELEMENTS = 1 << 24, BRIM_INSTRUCTIONS = 1 << 26 };

struct mixer {
    struct sample_set *set;
    const struct domain *domain;
    struct random random;
};

struct mixture {
    enum ties ties;
    bool is_round; /* for a baseline that needs some sizes aligned, or as they are */
    guint long_axis;
    int64_t length; /* of that axis; 0 if none is long */
};

static void add(struct mixer *mixer, const struct axes *axes, int64_t most_elements)
{
    struct case_spec spec;

    axes_apply(axes, &spec);
    if (case_elements(&spec) <= most_elements)
        sample_set_add(mixer->set, &spec, SAMPLE_MIXED, random_next(&mixer->random));
    record_clear(&case_spec_type, &spec);
}

static bool one_in(struct mixer *mixer, int64_t count)
{
    return random_between(&mixer->random, 1, count) == 1;
}

/* The largest power of two that divides `size`, up to `most`. */
static int64_t grain_of(int64_t size, int64_t most)
{
    int64_t grain = 1;

    while (2 * grain <= most && size % (2 * grain) == 0)
        grain *= 2;
    return grain;
}

static bool is_rigid(const struct mixer *mixer, const struct axis *axis)
{
    EACH (const int64_t, size, mixer->domain->leeway.rigid)
        if (*size == axis->size)
            return true;
    return false;
}

/* Gives the axis a new size, and returns the number that it must stay a multiple of. */
static int64_t draw_size(struct mixer *mixer, struct axis *axis, bool is_round)
{
    bool is_window = axis->role == AXIS_OTHER && axis->size <= LARGEST_WINDOW;
    int64_t most = is_window ? axis->size + 2 : LARGEST_DRAWN, grain = 1;

    /* Another axis may only happen to have a rigid size. */
    if (is_rigid(mixer, axis) ? !one_in(mixer, 8) : is_window && !one_in(mixer, 3))
        return MAX(axis->size, 1);
    if (is_round && !one_in(mixer, 3))
        grain = grain_of(axis->size, one_in(mixer, 2) ? 8 : 64);
    if (axis->role == AXIS_ATTRIBUTE) /* a larger one might point outside its tensor */
        most = MIN(most, axis->size);
    axis->size = grain * (int64_t)pow(1 + (double)most / (double)grain,
                                      0.1 + 0.9 * random_unit(&mixer->random));
    return grain;
}

static double volume(const struct axes *axes)
{
    double product = (double)axes_elements(axes);

    EACH (const struct axis, axis, axes->axes)
        if (axis->role == AXIS_OTHER)
            product *= (double)axis->size;
    return product;
}

/* Takes from the largest sizes, as far as their grains allow. */
static void shrink(struct axes *axes, const int64_t *grains, int64_t most)
{
    while (volume(axes) > (double)most) {
        struct axis *largest = NULL;
        int64_t grain = 1;

        for (guint i = 0; i < axes->axes->len; i++) {
            struct axis *axis = AT(axes->axes, struct axis, i);

            if (axis->size > grains[i] && (!largest || axis->size >= largest->size)) {
                largest = axis;
                grain = grains[i];
            }
        }
        if (!largest)
            return;
        largest->size = MAX(largest->size / grain * 3 / 4, 1) * grain;
    }
}

static const struct case_spec *any_parent(struct mixer *mixer)
{
    const GArray *typical = mixer->domain->typical;

    return AT(typical, struct case_spec, random_between(&mixer->random, 0, typical->len - 1));
}

/* False if the sizes that were drawn cannot be made small enough. */
static bool try_mixture(struct mixer *mixer, struct mixture mixture)
{
    g_auto(Axes) axes = {0};
    int64_t most = mixture.length ? LONG_VOLUME : SMALL_VOLUME;

    axes_find_with(&axes, any_parent(mixer), mixer->domain->cases, mixture.ties);
    if (mixture.long_axis >= LENGTH(axes.axes))
        return true;
    g_autofree int64_t *grains = g_new0(int64_t, axes.axes->len);

    for (guint i = 0; i < axes.axes->len; i++) {
        struct axis *axis = AT(axes.axes, struct axis, i);
        int64_t grain = mixture.is_round ? grain_of(axis->size, 32) : 1;

        if (!mixture.length || i != mixture.long_axis)
            grains[i] = draw_size(mixer, axis, mixture.is_round);
        else if (axis->role == AXIS_ATTRIBUTE || is_rigid(mixer, axis))
            return true;
        else
            grains[i] = axis->size = (mixture.length + grain - 1) / grain * grain;
    }
    shrink(&axes, grains, most);
    if (volume(&axes) > 2 * (double)most)
        return false;
    add(mixer, &axes, 8 * most);
    return true;
}

static void add_mixture(struct mixer *mixer, struct mixture mixture)
{
    for (int draws = 1; !try_mixture(mixer, mixture) && draws < DRAWS; draws++)
        mixture.is_round &= draws < DRAWS / 2;
}

static void add_small(struct mixer *mixer)
{
    static const enum ties ties[] = {TIES_LOOSE, TIES_KEPT, TIES_LOOSE, TIES_CROSSED, TIES_LOOSE};

    for (size_t i = 0; i < SMALL_SHAPES; i++)
        add_mixture(mixer, (struct mixture){ties[i % G_N_ELEMENTS(ties)], .is_round = i % 2});
}

/* Each size in turn above a tile, and above the rows and repeats that one call can take. */
static void add_long(struct mixer *mixer, const GArray *literals)
{
    int64_t tile = SHORTEST_TILE;

    EACH (const int64_t, literal, literals)
        if (*literal <= LONGEST_TILE)
            tile = MAX(tile, *literal);
    for (guint i = 0; i < MOST_LONG_AXES; i++) {
        bool is_round = one_in(mixer, 2);
        int64_t tail = 2 * random_between(&mixer->random, 0, 100) + 1;

        add_mixture(mixer, (struct mixture){TIES_LOOSE, is_round, i, tile + tail});
        add_mixture(mixer, (struct mixture){one_in(mixer, 3) ? TIES_KEPT : TIES_LOOSE, !is_round, i,
                                            256 + tail});
    }
}

/* What buffers grow in proportion to: a square plane grows with both its sides. */
static double extent(const struct axes *axes, struct axis *axis, int64_t size)
{
    axis->size = size;
    return (double)(axis->role == AXIS_OTHER ? size : axes_elements(axes));
}

/* The least round size at which the baseline takes more than `ub_bytes`, if it grows on so. */
static void add_brim(struct mixer *mixer, const struct growth *growth, double ub_bytes)
{
    const struct domain *domain = mixer->domain;
    g_auto(Axes) axes = {0};

    axes_find(&axes, AT(domain->typical, struct case_spec, domain->leeway.parent), domain->cases);
    for (guint i = 0; i < axes.axes->len; i++)
        AT(axes.axes, struct axis, i)->size = *AT(growth->sizes, int64_t, i);
    struct axis *axis = AT(axes.axes, struct axis, growth->axis);
    int64_t own = axis->size, size = own;
    double start = extent(&axes, axis, own);
    double brim = start + (ub_bytes - (double)growth->ub_bytes[0]) *
                              (extent(&axes, axis, 2 * own) - start) /
                              (double)(growth->ub_bytes[1] - growth->ub_bytes[0]);

    /* Steps of up to a 32nd, which keep as much of the user's alignment as that allows. */
    while (extent(&axes, axis, size) <= brim && size <= BRIM_ELEMENTS)
        size += grain_of(size, MAX(size / 32, grain_of(own, 32)));
    if (size > own)
        add(mixer, &axes,
            MIN(BRIM_ELEMENTS, effort_affordable(mixer->set->pace, BRIM_INSTRUCTIONS)));
}

/* A change that takes more UB must still fit where the baseline does, or know that it does not. It
 * may take so many bytes more, or so many times as much. */
static void add_brims(struct mixer *mixer, const struct variant_request *request,
                      const struct sample_set *perf)
{
    const GArray *growths = mixer->domain->leeway.growths;
    double capacity = (double)request->chips[0]->ub_bytes, more = 0, times = 1;

    for (guint i = 0; i < MIN(LENGTH(request->evidence), LENGTH(perf->samples)); i++) {
        const struct grade *grade = &AT(perf->samples, struct sample, i)->baseline[0];
        double old = (double)grade->outcome.evidence.ub_peak_bytes;
        double new = (double)AT(request->evidence, struct evidence, i)->ub_peak_bytes;

        more = MAX(more, new - old);
        times = MAX(times, new / MAX(old, 1));
    }
    for (guint i = 0; more > 0 && i < MIN(LENGTH(growths), MOST_GROWTHS); i++) {
        add_brim(mixer, AT(growths, struct growth, i), capacity - more);
        add_brim(mixer, AT(growths, struct growth, i), capacity / times);
    }
}

void mixed_add(struct sample_set *set, const struct variant_request *request,
               const struct sample_set *perf)
{
    struct mixer mixer = {set, request->domain, random_stream(request->seed, G_MAXUINT64 - 1)};

    if (!request->domain->typical)
        return;
    add_small(&mixer);
    add_long(&mixer, request->literals);
    add_brims(&mixer, request, perf);
}
