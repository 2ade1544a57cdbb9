#include "orchestrator/gate/draw.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { CHUNK = 8192, DEFAULT_INTEGER_BOUND = 100 };

/* Bell-shaped with mean 0 and variance 1, from the sum of four uniform numbers. It needs no libm,
 * so it is the same on every machine, and it is never exactly 0. */
static inline double bell(struct random *random)
{
    uint64_t bits = random_next(random);
    int sum = (int)((bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48));

    return (sum - 131070.3) * (1.7320508075688772 / 65536);
}

static double special(struct random *random, enum optim_dtype dtype)
{
    const double values[] = {
        NAN, INFINITY, -INFINITY, -0.0, dtype_highest(dtype), dtype_lowest(dtype)};

    return values[random_between(random, 0, G_N_ELEMENTS(values) - 1)];
}

static double draw_float(struct random *random, enum fill fill, enum optim_dtype dtype)
{
    switch (fill) {
    case FILL_ZERO:
        return 0;
    case FILL_NEGATIVE:
        return -fabs(bell(random));
    case FILL_SMALL:
        return bell(random) / 8;
    case FILL_LARGE:
        return bell(random) * 4;
    case FILL_CONSTANT:
        return 1;
    case FILL_OFFSET:
        return 100 + bell(random);
    case FILL_TINY:
        return bell(random) / 8192;
    case FILL_HUGE:
        return bell(random) * 512;
    case FILL_SPECIAL: /* rare, so that most rows of a reduction stay finite */
        return random_between(random, 0, 4095) ? bell(random) : special(random, dtype);
    default:
        return bell(random);
    }
}

/* Boundary values inside a range are its two ends. */
static double draw_within(struct random *random, enum fill fill, enum optim_dtype dtype, double low,
                          double high)
{
    if (fill == FILL_ZERO)
        return low;
    if (fill == FILL_CONSTANT)
        return high;
    if (fill == FILL_LARGE)
        return random_next(random) & 1 ? high : low;
    double unit = random_unit(random);

    if (dtype_is_float(dtype))
        return low * (1 - unit) + high * unit;
    return MIN(floor(low + unit * (high - low + 1)), high);
}

static void draw_chunk(double *values, size_t count, struct random *random, enum fill fill,
                       const struct case_input *input, enum optim_dtype dtype)
{
    double low = input->has_range ? input->low : MAX(-DEFAULT_INTEGER_BOUND, dtype_lowest(dtype));
    double high = input->has_range ? input->high : MIN(DEFAULT_INTEGER_BOUND, dtype_highest(dtype));
    bool bounded = input->has_range || !dtype_is_float(dtype);

    for (size_t i = 0; i < count; i++)
        values[i] =
            bounded ? draw_within(random, fill, dtype, low, high) : draw_float(random, fill, dtype);
}

bool tensor_draw(const struct tensor *tensor, const struct case_input *input, enum fill fill,
                 struct random random, GError **err)
{
    size_t total = input ? (size_t)shape_elements(tensor->shape) : 0;
    FILE *file = fopen(tensor->path, "wbe");
    bool written = file != NULL;
    double values[CHUNK], stored[CHUNK];

    for (size_t first = 0; written && first < total; first += CHUNK) {
        size_t count = MIN(CHUNK, total - first);

        draw_chunk(values, count, &random, fill, input, tensor->dtype);
        dtype_store(stored, values, tensor->dtype, count);
        written = fwrite(stored, dtype_size(tensor->dtype), count, file) == count;
    }
    written = written && (input || ftruncate(fileno(file), (off_t)tensor_bytes(tensor)) == 0);
    written = file && fclose(file) == 0 && written;
    return written || fail(err, STATUS_ENVIRONMENT,
                           "cannot write %s: %s. Set TMPDIR to a folder with more room",
                           tensor->path, g_strerror(errno));
}
