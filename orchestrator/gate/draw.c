#include "orchestrator/gate/draw.h"

#include "orchestrator/gate/bulk.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
    CHUNK = 512,             /* elements; their bits and values stay in the nearest cache */
    WRITE_BYTES = 256 << 10, /* whole chunks of any dtype */
    DEFAULT_INTEGER_BOUND = 100,
    SPECIAL_ONE_IN = 4096, /* rare, so that most rows of a reduction stay finite */
};

/* For floats that have no range, and are not all one value. */
static const struct bell bells[FILL_COUNT] = {
    [FILL_RANDOM] = {.scale = 1},
    [FILL_NEGATIVE] = {.scale = 1, .is_negative = true},
    [FILL_SMALL] = {.scale = 1.0 / 8},
    [FILL_LARGE] = {.scale = 4},
    [FILL_OFFSET] = {.scale = 1, .offset = 100},
    [FILL_TINY] = {.scale = 1.0 / 8192},
    [FILL_HUGE] = {.scale = 512},
    [FILL_SPECIAL] = {.scale = 1},
};

struct drawing {
    enum optim_dtype dtype;
    enum fill fill;
    bool has_range;
    struct uniform range;
    struct random random;
};

/* Each element takes two random numbers: whether it is special, and which value it has. */
static void draw_with_specials(struct drawing *drawing, double *values)
{
    const double specials[] = {NAN,
                               INFINITY,
                               -INFINITY,
                               -0.0,
                               dtype_highest(drawing->dtype),
                               dtype_lowest(drawing->dtype)};
    BULK_ALIGNED uint64_t pairs[2 * CHUNK], bits[CHUNK];

    bulk_best()->random_bits(pairs, &drawing->random, G_N_ELEMENTS(pairs));
    for (size_t i = 0; i < CHUNK; i++)
        bits[i] = pairs[2 * i + 1];
    bulk_best()->bells(values, bits, CHUNK, bells[FILL_SPECIAL]);
    for (size_t i = 0; i < CHUNK; i++)
        if (pairs[2 * i] % SPECIAL_ONE_IN == 0)
            values[i] = specials[bits[i] % G_N_ELEMENTS(specials)];
}

static void draw_within(const struct drawing *drawing, double *values, const uint64_t *bits)
{
    const double ends[] = {drawing->range.low, drawing->range.high};

    if (drawing->fill == FILL_LARGE)
        for (size_t i = 0; i < CHUNK; i++)
            values[i] = ends[bits[i] & 1];
    else
        bulk_best()->uniforms(values, bits, CHUNK, drawing->range);
}

static void fill_with(double *values, double value)
{
    for (size_t i = 0; i < CHUNK; i++)
        values[i] = value;
}

/* Boundary values inside a range are its two ends. */
static void draw_chunk(struct drawing *drawing, double *values)
{
    BULK_ALIGNED uint64_t bits[CHUNK];

    if (drawing->fill == FILL_ZERO) {
        fill_with(values, drawing->has_range ? drawing->range.low : 0);
    } else if (drawing->fill == FILL_CONSTANT) {
        fill_with(values, drawing->has_range ? drawing->range.high : 1);
    } else if (drawing->has_range) {
        bulk_best()->random_bits(bits, &drawing->random, CHUNK);
        draw_within(drawing, values, bits);
    } else if (drawing->fill == FILL_SPECIAL) {
        draw_with_specials(drawing, values);
    } else {
        bulk_best()->random_bits(bits, &drawing->random, CHUNK);
        bulk_best()->bells(values, bits, CHUNK, bells[drawing->fill]);
    }
}

/* Goes on to the end of a chunk. */
static void draw_elements(struct drawing *drawing, uint8_t *elements, size_t bytes)
{
    BULK_ALIGNED double values[CHUNK];

    for (size_t done = 0; done < bytes; done += CHUNK * dtype_size(drawing->dtype)) {
        draw_chunk(drawing, values);
        dtype_store(elements + done, values, drawing->dtype, CHUNK);
    }
}

static struct uniform range_of(const struct case_input *input, enum optim_dtype dtype)
{
    if (input->has_range)
        return (struct uniform){input->low, input->high, !dtype_is_float(dtype)};
    return (struct uniform){MAX(-DEFAULT_INTEGER_BOUND, dtype_lowest(dtype)),
                            MIN(DEFAULT_INTEGER_BOUND, dtype_highest(dtype)), true};
}

static bool write_elements(FILE *file, struct drawing drawing, size_t total_bytes)
{
    g_autofree uint8_t *elements = g_malloc(WRITE_BYTES);

    setvbuf(file, NULL, _IONBF, 0);
    for (size_t done = 0; done < total_bytes; done += WRITE_BYTES) {
        size_t bytes = MIN(WRITE_BYTES, total_bytes - done);

        draw_elements(&drawing, elements, bytes);
        if (fwrite(elements, 1, bytes, file) != bytes)
            return false;
    }
    return true;
}

bool tensor_draw(const struct tensor *tensor, const struct case_input *input, enum fill fill,
                 struct random random, GError **err)
{
    enum optim_dtype dtype = tensor->dtype;
    FILE *file = fopen(tensor->path, "wbe");
    bool written = file != NULL;

    if (written && input) {
        struct drawing drawing = {dtype, fill, input->has_range || !dtype_is_float(dtype),
                                  range_of(input, dtype), random};

        written = write_elements(file, drawing, tensor_bytes(tensor));
    } else if (written) {
        written = ftruncate(fileno(file), (off_t)tensor_bytes(tensor)) == 0;
    }
    written = file && fclose(file) == 0 && written;
    return written || fail(err, STATUS_ENVIRONMENT,
                           "cannot write %s: %s. Set TMPDIR to a folder with more room",
                           tensor->path, g_strerror(errno));
}
