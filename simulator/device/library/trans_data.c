/* TransData, between the formats of a three-dimensional convolution. Its elements have 16 bits. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/matrix.h"

enum { SIZE = 2, SIDE = 16 /* to which channels, batches and plain planes are padded */ };

/* As in AscendC::DataFormat. */
enum format { NCDHW = 5, NDC1HWC0, FRACTAL_Z_3D };

struct place {
    uint64_t n, c, d, point;
};

static struct place padded(const struct optim_volume *volume)
{
    return (struct place){round_up(volume->n, SIDE), round_up(volume->c, SIDE), volume->d,
                          round_up(volume->area, SIDE)};
}

static uint64_t offset(const struct optim_volume *volume, int format, struct place at)
{
    struct place room = padded(volume);
    uint64_t in_batch = (at.d * (room.c / SIDE) + at.c / SIDE) * volume->area + at.point;

    if (format == NCDHW)
        return ((at.n * volume->c + at.c) * volume->d + at.d) * room.point + at.point;
    if (format == NDC1HWC0)
        return at.n * room.d * room.c * volume->area + in_batch * SIDE + at.c % SIDE;
    return (in_batch * room.n + at.n) * SIDE + at.c % SIDE;
}

static struct optim_rows extent(const struct optim_volume *volume, int format)
{
    struct place room = padded(volume);
    uint64_t batch = room.d * (format == NCDHW ? volume->c * room.point : room.c * volume->area);

    return one_row(
        (uint32_t)MIN(batch * (format == FRACTAL_Z_3D ? room.n : volume->n), UINT32_MAX));
}

uint32_t optim_trans_data_size(const struct optim_volume *volume)
{
    struct place room = padded(volume);
    uint64_t batch = room.d * room.c * room.point, all = room.n * batch;
    uint64_t zeros = room.d * MAX(volume->c * room.point, room.n * volume->area);
    bool is_whole = room.n == volume->n && room.c == volume->c;

    if (volume->to_format == NDC1HWC0)
        return (uint32_t)((room.d * room.point + batch) * SIZE);
    if (volume->to_format == FRACTAL_Z_3D)
        return (uint32_t)((zeros + all) * SIZE);
    if (volume->from_format == NDC1HWC0)
        return (uint32_t)((batch + (uint64_t)SIDE * SIDE) * SIZE);
    return (uint32_t)((is_whole ? 1 : 2) * all * SIZE);
}

/* Each sixteen channels are transposed and then copied to their place: in fractals for all batches
 * at once, which are transposed too. */
static void charge_reformatting(const struct optim_volume *volume)
{
    struct place room = padded(volume);
    bool has_fractals = volume->from_format == FRACTAL_Z_3D || volume->to_format == FRACTAL_Z_3D;
    uint64_t bytes = SIDE * room.d * room.point * SIZE;

    if (has_fractals)
        charge_moves(3 * room.c / SIDE, room.n * bytes);
    else
        charge_moves(2 * room.c / SIDE * volume->n, bytes);
}

void optim_trans_data(const struct optim_move *call, const struct optim_volume *volume,
                      struct optim_site site)
{
    int source = volume->from_format, result = volume->to_format;

    matrix_begin(call->api, site);
    hollow_go_blind();
    if (MIN(source, result) != NCDHW || source == result)
        core_fatal(FAULT_API_LIMIT, "has a pair of formats that it lacks. %s",
                   "One must be NCDHW, and the other NDC1HWC0 or FRACTAL_Z_3D.");

    struct matrix from = matrix_read(call->from, call->dtype, extent(volume, source), "source");
    struct matrix to = matrix_written(call->to, call->dtype, extent(volume, result), "destination");
    struct place at;

    if (to.rows.count == 0)
        return;
    matrix_check_sharing(to, from, SHARING_WRONG);
    scratch_use(call->scratch, optim_trans_data_size(volume));
    charge_reformatting(volume);
    memset(matrix_at(to, 0, 0), 0, (size_t)to.rows.width * SIZE);
    for (at.n = 0; at.n < volume->n; at.n++)
        for (at.c = 0; at.c < volume->c; at.c++)
            for (at.d = 0; at.d < volume->d; at.d++)
                for (at.point = 0; at.point < volume->area; at.point++)
                    memmove(matrix_at(to, 0, (uint32_t)offset(volume, result, at)),
                            matrix_at(from, 0, (uint32_t)offset(volume, source, at)), SIZE);
}
