/* The library's Sort, Extract and TopK. The highest value comes first, NaN above all, and equal
 * values keep their order. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/matrix.h"

#include <math.h>

enum {
    RUN = 32, /* records that one repeat sorts */
    MERGED_LISTS = 4,
    MAX_REPEATS = 255,
    MAX_WIDTH = 4096,
};

/* As it lies in UB. A half is in the low end of its word. */
struct record {
    uint32_t value;
    uint32_t index;
};

struct order {
    enum optim_dtype dtype;
    bool is_descending;
};

static int compare_records(const void *first, const void *second, void *data)
{
    const struct order *order = data;
    float a = element_to_real(((const struct record *)first)->value, order->dtype);
    float b = element_to_real(((const struct record *)second)->value, order->dtype);

    if (isnan(a) || isnan(b))
        return !isnan(a) - !isnan(b);
    return order->is_descending ? (a < b) - (a > b) : (a > b) - (a < b);
}

/* GLib's sort is stable. */
static void sort_records(struct record *records, uint32_t count, struct order order)
{
    g_qsort_with_data(records, (int)count, sizeof *records, compare_records, &order);
}

/* Without indices, the elements are numbered. */
static struct record *load_records(struct matrix values, struct matrix indices)
{
    struct record *records = matrix_allocate(values.rows.width * sizeof *records);

    for (uint32_t i = 0; i < values.rows.width; i++)
        records[i] = (struct record){
            (uint32_t)element_load(matrix_at(values, 0, i), values.dtype),
            indices.rows.count ? (uint32_t)element_load(matrix_at(indices, 0, i), OPTIM_UINT32)
                               : i};
    return records;
}

static void store_records(struct matrix values, struct matrix indices, const struct record *records)
{
    for (uint32_t i = 0; i < values.rows.width; i++)
        element_store(matrix_at(values, 0, i), values.dtype, records[i].value);
    for (uint32_t i = 0; i < indices.rows.width; i++)
        element_store(matrix_at(indices, 0, i), OPTIM_UINT32, records[i].index);
}

/* Each pass merges four lists at a time, and is followed by a copy back. */
static void charge_full_sort(uint32_t count)
{
    for (uint32_t sorted = RUN / MERGED_LISTS; sorted < count; sorted *= MERGED_LISTS) {
        charge_sorting(count);
        charge_moves(1, count * sizeof(struct record));
    }
}

static uint32_t count_repeats(const struct optim_ranking *call)
{
    if (call->repeats < 0 || call->repeats > MAX_REPEATS)
        core_fatal(FAULT_API_LIMIT,
                   "has %" PRId64 " repeats, but takes 0 to 255. Sort the data in parts, and merge "
                   "those.",
                   call->repeats);
    return (uint32_t)call->repeats;
}

void optim_library_sort(const struct optim_ranking *call, struct optim_site site)
{
    matrix_begin("Sort", site);
    hollow_go_blind();

    uint32_t count = count_repeats(call) * RUN, run = call->is_full ? count : RUN;
    struct matrix from = matrix_read(call->from, call->dtype, one_row(count), "source");
    struct matrix indices =
        matrix_read(call->from_indices, OPTIM_UINT32, one_row(count), "indices");
    struct matrix to = matrix_written(call->to, OPTIM_UINT64, one_row(count), "destination");
    struct record *records = load_records(from, indices);

    if (count == 0)
        return;
    if (count > RUN) {
        matrix_check_sharing(to, from, SHARING_WRONG);
        matrix_check_sharing(to, indices, SHARING_WRONG);
    }
    if (call->is_full) {
        /* The sources have been read by then, so they may lie in it. */
        struct matrix scratch =
            matrix_written(call->scratch, OPTIM_UINT64, one_row(count), "temporary buffer");

        if (count > RUN)
            matrix_check_sharing(to, scratch, SHARING_WRONG);
        matrix_spoil(scratch);
    }
    (call->is_full ? charge_full_sort : charge_sorting)(count);
    for (uint32_t first = 0; first < count; first += run)
        sort_records(records + first, run, (struct order){call->dtype, true});
    memcpy(matrix_at(to, 0, 0), records, count * sizeof *records);
}

/* A repeat takes 32 records. For halves the card gathers twice as many indices, which do no harm
 * where there is room for them, and are left out here. */
void optim_library_extract(const struct optim_ranking *call, struct optim_site site)
{
    matrix_begin("Extract", site);
    hollow_go_blind();

    struct optim_rows row = one_row(count_repeats(call) * RUN);
    struct matrix from = matrix_read(call->from, OPTIM_UINT64, row, "source");
    struct matrix to = matrix_written(call->to, call->dtype, row, "destination");
    struct matrix indices = matrix_written(call->to_indices, OPTIM_UINT32, row, "indices");
    size_t bytes = row.width * sizeof(struct record);

    if (bytes == 0)
        return;
    matrix_check_sharing(to, from, SHARING_UNPROMISED);
    charge_compactions(2, bytes);

    struct record *records = memcpy(matrix_allocate(bytes), matrix_at(from, 0, 0), bytes);

    /* The values are gathered first, and so spoil the indices that they land on. */
    store_records(to, (struct matrix){0}, records);
    memcpy(records, matrix_at(from, 0, 0), bytes);
    store_records((struct matrix){0}, indices, records);
}

static void check_top_k(const struct optim_ranking *call)
{
    struct optim_rows rows = call->rows;

    if (rows.pitch % RUN != 0 || rows.pitch > (call->is_small ? RUN : MAX_WIDTH))
        core_fatal(FAULT_API_LIMIT,
                   "has rows of %" PRIu32 " elements. Pad them to a multiple of 32: at most 4096, "
                   "and in the small mode just 32.",
                   rows.pitch);
    if (call->k < 1 || (uint32_t)call->k > rows.width)
        core_fatal(FAULT_API_LIMIT,
                   "is to find %" PRId32 " of %" PRIu32 " elements. Keep k from 1 to n.", call->k,
                   rows.width);
}

static struct optim_rows best_rows(const struct optim_ranking *call, enum optim_dtype dtype)
{
    uint32_t k = (uint32_t)call->k;

    return (struct optim_rows){call->rows.count, k,
                               call->is_small ? k : (uint32_t)round_up(k, block_lanes(dtype))};
}

/* The smallest are the largest of the negated values. */
static void charge_top_k(const struct optim_ranking *call)
{
    uint32_t sorts = call->is_small ? 1 : call->rows.count;
    uint32_t count = call->rows.count / sorts * call->rows.pitch;

    for (uint32_t i = 0; i < sorts; i++) {
        charge_moves(call->is_largest ? 0 : 1, (uint64_t)count * element_bytes(call->dtype));
        (call->is_small ? charge_sorting : charge_full_sort)(count);
        charge_compactions(2, (call->is_small ? count : (uint32_t)call->k) * sizeof(struct record));
        if (call->is_small || call->finished)
            charge_read_back();
    }
}

/* The padding of a row is sorted with it, so it must hold the worst value there is. */
void optim_top_k(const struct optim_ranking *call, struct optim_site site)
{
    struct optim_rows rows = whole_rows(call->rows);

    matrix_begin("TopK", site);
    hollow_go_blind();
    if (!rows_have_work(call->rows, call->dtype))
        return;
    check_top_k(call);

    struct matrix from = matrix_read(call->from, call->dtype, rows, "source");
    struct matrix indices = matrix_read(call->from_indices, OPTIM_INT32,
                                        call->is_small ? rows : one_row(rows.width), "indices");
    struct matrix finished =
        matrix_read(call->finished, OPTIM_BOOL, one_column(rows.count), "finished rows");
    struct matrix to =
        matrix_written(call->to, call->dtype, best_rows(call, call->dtype), "destination");
    struct matrix to_indices = matrix_written(call->to_indices, OPTIM_INT32,
                                              best_rows(call, OPTIM_INT32), "resulting indices");
    struct optim_grid grid = {rows.count, rows.width, element_bytes(call->dtype)};

    matrix_check_sharing(to, from, SHARING_UNPROMISED);
    scratch_use(call->scratch, optim_top_k_size(grid, call->from_indices, call->is_small, true));
    charge_top_k(call);
    for (uint32_t row = 0; row < rows_to_compute(rows.count); row++) {
        struct record *records = load_records(matrix_rows(from, row, 1),
                                              matrix_rows(indices, call->is_small ? row : 0, 1));

        sort_records(records, rows.width, (struct order){call->dtype, call->is_largest});
        for (int i = 0; call->finished && *matrix_at(finished, row, 0) && i < call->k; i++)
            records[i].index = call->rows.width;
        store_records(matrix_rows(to, row, 1), matrix_rows(to_indices, row, 1), records);
    }
}
