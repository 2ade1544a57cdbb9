// row_softmax: along the rows of a float32 matrix, by the method and in the tiles that the caller
// names
#include <iterator>

#include "../op_kernel/softmax_methods.h"
#include "host_checks.h"

#include "aclrtlaunch_row_softmax.h"

namespace ascend_kernel
{

constexpr int64_t REPEAT_LENGTH = 64;
// The statistics of a row: the result of a reduction, and four single blocks.
constexpr int64_t STATISTICS_LENGTH = REPEAT_LENGTH + 4 * 8;

struct Method {
    const char *name;
    SoftmaxMethod code;
    bool holdsRow;
    bool readsBack;
    int64_t queues;
    int64_t accumulators;
};

static const Method METHODS[] = {
    {"resident_read_back", RESIDENT_READ_BACK, true, true, 2, 0},
    {"three_pass_read_back", THREE_PASS_READ_BACK, false, true, 2, 0},
    {"resident", RESIDENT, true, false, 2, 0},
    {"three_pass", THREE_PASS, false, false, 2, 0},
    {"resident_in_place", RESIDENT_IN_PLACE, true, false, 1, 0},
    {"three_pass_in_place", THREE_PASS_IN_PLACE, false, false, 1, 0},
    {"accumulating", ACCUMULATING, false, false, 1, 1},
    {"online", ONLINE, false, false, 1, 0},
    {"resident_flags", RESIDENT_FLAGS, true, false, 1, 0},
    {"three_pass_flags", THREE_PASS_FLAGS, false, false, 1, 0},
};

// In elements. ReduceMax leaves a value and an index for each repeat; folding by halves works on
// the largest power of two of repeats below a tile's.
static int64_t ScratchLength(const Method &method, int64_t tile)
{
    int64_t repeats = tile / REPEAT_LENGTH;
    if (method.readsBack) {
        return CeilDiv(2 * repeats, 8) * 8;
    }
    int64_t half = 1;
    while (2 * half < repeats) {
        half *= 2;
    }
    return half * REPEAT_LENGTH;
}

at::Tensor row_softmax(const at::Tensor &x, c10::string_view method, int64_t cores, int64_t tile,
                       int64_t buffers)
{
    CheckMatrix(x, at::kFloat);
    const Method *chosen = std::find_if(std::begin(METHODS), std::end(METHODS),
                                        [&](const Method &known) { return method == known.name; });
    TORCH_CHECK(chosen != std::end(METHODS), "row_softmax: there is no such method");
    int64_t rows = x.size(0);
    int64_t columns = x.size(1);
    int64_t tileLength = std::min(tile, columns);
    TORCH_CHECK(tile > 0 && tile % REPEAT_LENGTH == 0 && columns % REPEAT_LENGTH == 0,
                "row_softmax: rows and tiles must be multiples of 64 elements");
    TORCH_CHECK(!chosen->holdsRow || tileLength == columns, "row_softmax: a row must fit one tile");
    TORCH_CHECK(buffers == 1 || buffers == 2, "row_softmax: buffers must be 1 or 2");

    int64_t scratchLength = ScratchLength(*chosen, tileLength);
    int64_t tiles = chosen->queues * buffers + chosen->accumulators;
    TORCH_CHECK((tiles * tileLength + scratchLength + STATISTICS_LENGTH) * x.element_size() <=
                    UB_BYTES,
                "row_softmax: the buffers do not fit UB");

    at::Tensor y = at::empty_like(x);
    int64_t code = chosen->code;
    uint32_t blockDim = CoresToLaunch(cores, rows);
    EXEC_KERNEL_CMD(row_softmax, blockDim, x, y, code, rows, columns, tileLength, buffers,
                    scratchLength);
    return y;
}

} // namespace ascend_kernel
