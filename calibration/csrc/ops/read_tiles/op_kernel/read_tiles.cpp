// read_tiles: all passes over one slice of the columns come before the next slice, so a slice that
// fits L2 comes from HBM only once
#include "../../../utils/tile_reader.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void read_tiles(GM_ADDR x, GM_ADDR first, int64_t rows,
                                                 int64_t columns, int64_t tileRows,
                                                 int64_t tileColumns, int64_t passes,
                                                 int64_t sliceColumns)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    InitSocState();
    TileReader reader;
    reader.Init(x, rows, columns, tileColumns);
    reader.EchoFirst(first);

    Share mine = ShareOfRows(rows);
    int64_t end = mine.first + mine.count;
    for (int64_t column = 0; column < columns; column += sliceColumns) {
        Share slice{column, Least(sliceColumns, columns - column)};
        for (int64_t pass = 0; pass < passes; pass++) {
            for (int64_t row = mine.first; row < end; row += tileRows) {
                reader.ReadBand({row, Least(tileRows, end - row)}, slice);
            }
        }
    }
    PipeBarrier<PIPE_ALL>();
}
