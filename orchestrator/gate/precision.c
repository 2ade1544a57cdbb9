#include "orchestrator/gate/precision.h"

static const struct field row_fields[] = {
    FIELD(struct precision_row, kind, ENUM, sample_kind_names),
    FIELD(struct precision_row, fill, ENUM, fill_names),
    FIELD(struct precision_row, shapes, STRING, NULL),
    FIELD(struct precision_row, dtypes, STRING, NULL),
    FIELD(struct precision_row, elements, INT64, NULL),
    FIELD(struct precision_row, counted, BOOL, NULL),
    FIELD(struct precision_row, passed, BOOL, NULL),
    FIELD(struct precision_row, by_reference, BOOL, NULL),
    FIELD(struct precision_row, one_chip_only, BOOL, NULL),
    FIELD(struct precision_row, newly_taken, BOOL, NULL),
    FIELD(struct precision_row, verdict, ENUM, verdict_names),
    FIELD(struct precision_row, message, STRING, NULL),
    FIELD(struct precision_row, deviation, RECORD, &deviation_type),
};
static const struct record_type row_type = RECORD_TYPE(struct precision_row, row_fields);

static const struct field precision_fields[] = {
    FIELD(struct precision, ran, BOOL, NULL),
    FIELD_LIST(struct precision, rows, RECORD, &row_type),
    FIELD_LIST(struct precision, faults, RECORD, &fault_type),
    FIELD_LIST(struct precision, unchecked_dtypes, STRING, NULL),
    FIELD_LIST(struct precision, ignored_outputs, STRING, NULL),
    FIELD(struct precision, card_calls, INT, NULL),
    FIELD(struct precision, screened_cases, INT, NULL),
    FIELD(struct precision, unscreened, TEXT, NULL),
    FIELD(struct precision, tests, RECORD, &own_tests_type),
};
const struct record_type precision_type = RECORD_TYPE(struct precision, precision_fields);

bool row_is_failed_aside(const struct precision_row *row)
{
    return !row->counted && is_ordinary(row->kind, row->fill) &&
           (row->verdict == VERDICT_WRONG || row->verdict == VERDICT_STOPPED);
}

struct precision_counts precision_count(const struct precision *precision)
{
    struct precision_counts counts = {0};
    g_autoptr(GArray) shapes = NULL;

    EACH (const struct precision_row, row, precision->rows) {
        if (row->counted) {
            counts.run++;
            counts.by_reference += row->by_reference;
            counts.one_chip_only += row->one_chip_only && is_ordinary(row->kind, row->fill);
            counts.failed += !row->passed;
            counts.imprecise += row->passed && row->verdict == VERDICT_IMPRECISE;
            strings_add_once(&shapes, row->shapes);
        } else if (row->newly_taken) {
            counts.newly_taken++;
        } else if (row->verdict == VERDICT_REFUSED) {
            counts.refused++;
        } else {
            counts.left_out++;
            counts.uncounted_wrong += row_is_failed_aside(row);
            counts.repaired += row->passed;
        }
    }
    counts.distinct_shapes = (int)LENGTH(shapes);
    return counts;
}

void precision_list_unchecked(const struct precision *precision, GArray **ids)
{
    const struct own_tests *tests = &precision->tests;

    if (precision->unscreened.in[0])
        strings_add_once(ids, "simulator_faults");
    if (!precision->card_calls) {
        strings_add_once(ids, "card_precision");
        strings_add_once(ids, "library_hash");
    }
    if (tests->source && (own_tests_count(tests, CASE_SKIP) > 0 || !tests->tests))
        strings_add_once(ids, "own_tests");
}
