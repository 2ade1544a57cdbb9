#include "orchestrator/gate/written.h"

static const struct value *find_value(const GArray *values, const char *name)
{
    EACH (const struct value, value, values)
        if (value->name == name)
            return value;
    return NULL;
}

static bool same_bytes(const struct tensor *a, const struct tensor *b)
{
    g_autoptr(GBytes) first = tensor_map(a, NULL);
    g_autoptr(GBytes) second = tensor_map(b, NULL);

    return first && second && g_bytes_equal(first, second);
}

/* Each of the two below returns borrowed tensors, and sets `*used` to the number of the reference's
 * that its way of counting needs. */

static GArray *without_repeats(const struct sample *sample, guint *used)
{
    const GArray *results = sample->baseline[0].outcome.results;
    GArray *aligned = NULL;

    EACH (const struct value, result, results)
        if (!find_value(sample->call.arguments, result->name))
            for (guint i = 0; i < LENGTH(result->tensors); i++, ++*used)
                if (*used < sample->expected->len)
                    APPEND(&aligned, AT(sample->expected, struct tensor, *used));
    EACH (const struct value, argument, sample->call.arguments)
        for (guint i = 0; argument->writable && i < LENGTH(argument->tensors); i++, ++*used)
            if (*used < sample->expected->len && find_value(results, argument->name))
                APPEND(&aligned, AT(sample->expected, struct tensor, *used));
    return aligned;
}

static GArray *with_untouched(const struct sample *sample, guint *used)
{
    GArray *aligned = NULL;

    EACH (const struct value, result, sample->baseline[0].outcome.results) {
        const struct value *argument = find_value(sample->call.arguments, result->name);

        for (guint i = 0; i < LENGTH(result->tensors); i++) {
            const struct tensor *given = argument && i < LENGTH(argument->tensors)
                                             ? AT(argument->tensors, struct tensor, i)
                                             : NULL;

            if (given && same_bytes(given, AT(result->tensors, struct tensor, i)))
                APPEND(&aligned, given);
            else if ((*used)++ < sample->expected->len)
                APPEND(&aligned, AT(sample->expected, struct tensor, *used - 1));
        }
    }
    return aligned;
}

void written_align(struct sample *sample)
{
    g_autoptr(GArray) results = values_tensors(sample->baseline[0].outcome.results);
    guint used = 0, count = sample->reference_count;
    GArray *expected = NULL;

    if (!count || !results->len || count == results->len)
        return;
    g_autoptr(GArray) aligned =
        (count > results->len ? without_repeats : with_untouched)(sample, &used);

    if (used != count)
        return;
    EACH (const struct tensor, tensor, aligned)
        record_copy(&tensor_type, APPEND(&expected, tensor), tensor);
    record_list_free(&tensor_type, &sample->expected);
    sample->expected = expected;
    sample->reference_count = LENGTH(expected);
}
