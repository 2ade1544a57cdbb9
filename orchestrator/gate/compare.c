/* Two passes over chunks of elements. The first finds the RMS, and is all that a chunk needs whose
 * actual bytes are the expected ones. The second finds the errors of the others. */
#include "orchestrator/gate/compare.h"

#include "orchestrator/gate/bulk.h"

#include <math.h>
#include <string.h>

enum { CHUNK = 512 };

static const struct field deviation_fields[] = {
    FIELD(struct deviation, tolerance, DOUBLE, NULL),
    FIELD(struct deviation, mean_error, DOUBLE, NULL),
    FIELD(struct deviation, max_error, DOUBLE, NULL),
    FIELD(struct deviation, mere, DOUBLE, NULL),
    FIELD(struct deviation, mare, DOUBLE, NULL),
    FIELD(struct deviation, mean_abs_error, DOUBLE, NULL),
    FIELD(struct deviation, max_abs_error, DOUBLE, NULL),
    FIELD(struct deviation, cosine, DOUBLE, NULL),
    FIELD(struct deviation, compared, INT64, NULL),
    FIELD(struct deviation, left_out, INT64, NULL),
    FIELD(struct deviation, mismatch, BOOL, NULL),
    FIELD(struct deviation, first_bad, STRING, NULL),
};
const struct record_type deviation_type = RECORD_TYPE(struct deviation, deviation_fields);

struct comparison {
    enum optim_dtype dtype; /* of the actual elements */
    enum optim_dtype expected_dtype;
    const char *actual;
    const char *expected;
    const char *shadow;
    size_t count;
    double floor; /* of the error's denominator */
    struct error_sums sums;
    struct deviation *deviation;
};

static size_t chunk_length(const struct comparison *c, size_t first)
{
    return MIN(CHUNK, c->count - first);
}

/* Fills the last group up with zeros, which add nothing to any sum. */
static void load_chunk(double *values, const void *elements, enum optim_dtype dtype, size_t count)
{
    dtype_load(values, elements, dtype, count);
    for (size_t i = count; i % BULK_GROUP; i++)
        values[i] = 0;
}

static const void *actual_at(const struct comparison *c, size_t first)
{
    return c->actual + first * dtype_size(c->dtype);
}

static const void *expected_at(const struct comparison *c, size_t first)
{
    return c->expected + first * dtype_size(c->expected_dtype);
}

/* The expected elements from `first` on, in the output's dtype: where they lie, or in `room`. */
static const void *rounded_expected(const struct comparison *c, size_t first, size_t count,
                                    double *room)
{
    BULK_ALIGNED double values[CHUNK];
    const void *unrounded = expected_at(c, first);

    if (c->expected_dtype == c->dtype)
        return unrounded;
    if (c->expected_dtype != OPTIM_FLOAT64) {
        dtype_load(values, unrounded, c->expected_dtype, count);
        unrounded = values;
    }
    dtype_store(room, unrounded, c->dtype, count);
    return room;
}

static bool differ(const char *a, const char *b, enum optim_dtype dtype, size_t first, size_t count)
{
    size_t size = dtype_size(dtype);

    return memcmp(a + first * size, b + first * size, count * size) != 0;
}

static bool depends_on_poison(const struct comparison *c, size_t first, size_t count)
{
    return c->shadow && differ(c->shadow, c->expected, c->expected_dtype, first, count);
}

/* The sum of the squares of the expected values that count towards the RMS. Adds their number to
 * `counted`. */
static double sifted_squares(const struct comparison *c, size_t first, double *values,
                             size_t *counted)
{
    size_t count = chunk_length(c, first);
    bool masked = depends_on_poison(c, first, count);

    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]) || (masked && depends_on_poison(c, first + i, 1)))
            values[i] = 0;
        else
            ++*counted;
    return bulk_best()->squares(values, count);
}

/* The first pass. Returns the RMS, and appends where each chunk starts that needs the second. */
static double survey(struct comparison *c, GArray **unsettled)
{
    BULK_ALIGNED double room[CHUNK], values[CHUNK];
    double squares = 0;
    size_t counted = 0;

    for (size_t first = 0; first < c->count; first += CHUNK) {
        size_t count = chunk_length(c, first);
        const void *expected = rounded_expected(c, first, count, room);

        load_chunk(values, expected, c->dtype, count);
        double more = bulk_best()->squares(values, count);
        bool is_plain = isfinite(more) && !depends_on_poison(c, first, count);

        squares += is_plain ? more : sifted_squares(c, first, values, &counted);
        counted += is_plain ? count : 0;
        if (is_plain && !differ(actual_at(c, first), expected, c->dtype, 0, count)) {
            c->deviation->compared += (int64_t)count;
            error_sums_add(&c->sums, &(struct error_sums){.dot = more,
                                                          .actual_squares = more,
                                                          .expected_squares = more});
        } else {
            APPEND(unsettled, &first);
        }
    }
    return counted && isfinite(squares) ? sqrt(squares / (double)counted) : 0;
}

static void note_bad(struct deviation *deviation, size_t index, double actual, double expected)
{
    if (!deviation->first_bad)
        deviation->first_bad = internf("element %zu is %.7g, not %.7g", index, actual, expected);
}

/* Integers, NaN and infinity. A double cannot tell large 64-bit integers apart; their bytes can. */
static void compare_exactly(struct comparison *c, size_t index, double actual, double expected)
{
    bool bytes_decide =
        !dtype_is_float(c->dtype) && dtype_size(c->dtype) == 8 && c->dtype == c->expected_dtype;

    if (isnan(actual) && isnan(expected))
        return;
    c->deviation->compared++;
    if (bytes_decide ? differ(c->actual, c->expected, c->dtype, index, 1) : actual != expected) {
        note_bad(c->deviation, index, actual, expected);
        c->deviation->mismatch = true;
    }
}

static double error_of(const struct comparison *c, double actual, double expected)
{
    return fabs(actual - expected) / MAX(fabs(expected), c->floor);
}

static bool is_bad(const struct comparison *c, double error)
{
    return error >= 10 * c->deviation->tolerance && error > 0;
}

/* Judges elements one by one, and makes zeros of those that have no error to add to the sums. */
static void sift(struct comparison *c, size_t first, size_t count, double *actual, double *expected)
{
    bool masked = depends_on_poison(c, first, count);
    bool is_float = dtype_is_float(c->dtype);

    for (size_t i = 0; i < count; i++) {
        if (masked && depends_on_poison(c, first + i, 1)) {
            c->deviation->left_out++;
            actual[i] = expected[i] = 0;
        } else if (!is_float || !isfinite(actual[i] - expected[i])) {
            compare_exactly(c, first + i, actual[i], expected[i]);
            actual[i] = expected[i] = 0;
        } else {
            c->deviation->compared++;
            if (is_bad(c, error_of(c, actual[i], expected[i])))
                note_bad(c->deviation, first + i, actual[i], expected[i]);
        }
    }
}

static void compare_integers(struct comparison *c)
{
    BULK_ALIGNED double actual[CHUNK], expected[CHUNK];

    for (size_t first = 0; first < c->count; first += CHUNK) {
        size_t count = chunk_length(c, first);

        if (c->dtype == c->expected_dtype && !depends_on_poison(c, first, count) &&
            !differ(c->actual, c->expected, c->dtype, first, count)) {
            c->deviation->compared += (int64_t)count;
            continue;
        }
        dtype_load(actual, actual_at(c, first), c->dtype, count);
        dtype_load(expected, expected_at(c, first), c->expected_dtype, count);
        sift(c, first, count, actual, expected);
    }
}

/* Most chunks need no sifting, and their sums show it. */
static void add_errors(struct comparison *c, size_t first)
{
    size_t count = chunk_length(c, first);
    BULK_ALIGNED double room[CHUNK], actual[CHUNK], expected[CHUNK];

    load_chunk(actual, actual_at(c, first), c->dtype, count);
    load_chunk(expected, rounded_expected(c, first, count, room), c->dtype, count);
    struct error_sums sums = bulk_best()->errors(actual, expected, count, c->floor);

    if (depends_on_poison(c, first, count) || !isfinite(sums.gap) ||
        (!c->deviation->first_bad && is_bad(c, sums.max_error))) {
        sift(c, first, count, actual, expected);
        sums = bulk_best()->errors(actual, expected, count, c->floor);
    } else {
        c->deviation->compared += (int64_t)count;
    }
    error_sums_add(&c->sums, &sums);
}

static void compare_floats(struct comparison *c)
{
    g_autoptr(GArray) unsettled = NULL;
    double rms = survey(c, &unsettled);

    c->floor = MAX(rms / 16, dtype_smallest_normal(c->dtype));
    EACH (const size_t, first, unsettled)
        add_errors(c, *first);
}

static void compare_elements(struct comparison *c)
{
    struct deviation *d = c->deviation;
    const struct error_sums *sums = &c->sums;

    (dtype_is_float(c->dtype) ? compare_floats : compare_integers)(c);
    d->mean_error = sums->error / (double)MAX(d->compared, 1);
    d->max_error = sums->max_error;
    d->mere = sums->relative / (double)MAX(d->compared, 1);
    d->mare = sums->max_relative;
    d->mean_abs_error = sums->gap / (double)MAX(d->compared, 1);
    d->max_abs_error = sums->max_gap;
    d->cosine = sums->dot / sqrt(sums->actual_squares) / sqrt(sums->expected_squares);
    if (isnan(d->cosine)) /* processors differ in its sign */
        d->cosine = NAN;
}

bool tensors_compare(const struct tensor *actual, const struct tensor *expected,
                     const struct tensor *shadow, double tolerance, struct deviation *deviation,
                     GError **err)
{
    *deviation = (struct deviation){.tolerance = dtype_is_float(actual->dtype) ? tolerance : 0};
    if (!shape_equal(actual->shape, expected->shape)) {
        deviation->mismatch = true;
        deviation->first_bad = internf("its shape is %s, not %s", shape_format(actual->shape),
                                       shape_format(expected->shape));
        return true;
    }
    g_autoptr(GBytes) actual_bytes = tensor_map(actual, err);
    g_autoptr(GBytes) expected_bytes = actual_bytes ? tensor_map(expected, err) : NULL;
    g_autoptr(GBytes) shadow_bytes = expected_bytes && shadow ? tensor_map(shadow, err) : NULL;

    if (!expected_bytes || (shadow && !shadow_bytes))
        return false;
    compare_elements(&(struct comparison){
        .dtype = actual->dtype,
        .expected_dtype = expected->dtype,
        .actual = g_bytes_get_data(actual_bytes, NULL),
        .expected = g_bytes_get_data(expected_bytes, NULL),
        .shadow = shadow ? g_bytes_get_data(shadow_bytes, NULL) : NULL,
        .count = (size_t)shape_elements(actual->shape),
        .deviation = deviation,
    });
    return true;
}

double deviation_miss(const struct deviation *deviation, const struct deviation *baseline)
{
    double mean_limit = deviation->tolerance, max_limit = 10 * deviation->tolerance;

    if (deviation->mismatch)
        return INFINITY;
    if (deviation->max_error == 0)
        return 0;
    if (baseline && deviation_miss(baseline, NULL) >= 1) {
        mean_limit = MAX(mean_limit, 2 * baseline->mean_error);
        max_limit = MAX(max_limit, 2 * baseline->max_error);
    }
    return MAX(deviation->mean_error / mean_limit, deviation->max_error / max_limit);
}
