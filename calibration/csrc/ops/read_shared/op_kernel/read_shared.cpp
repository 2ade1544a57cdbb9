// read_shared: cores that start at the same band ask for the same addresses at the same time
#include "../../../utils/tile_reader.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void read_shared(GM_ADDR x, GM_ADDR first, int64_t rows,
                                                  int64_t columns, int64_t tileRows,
                                                  int64_t tileColumns, int64_t bandsApart)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    InitSocState();
    TileReader reader;
    reader.Init(x, rows, columns, tileColumns);
    reader.BypassL2();
    reader.EchoFirst(first);

    int64_t bands = (rows + tileRows - 1) / tileRows;
    int64_t firstBand = GetBlockIdx() * bandsApart;
    for (int64_t i = 0; i < bands; i++) {
        int64_t row = (firstBand + i) % bands * tileRows;
        reader.ReadBand({row, Least(tileRows, rows - row)}, {0, columns});
    }
    PipeBarrier<PIPE_ALL>();
}
