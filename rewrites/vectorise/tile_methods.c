#include "rewrites/vectorise/tile_methods.h"

/* clang-format off */
const struct tile_method tile_methods[PART_COUNT] = {
    [PART_AT] = {0,
        "@$LocalTensor<float> At(int32_t i) const\n{\n"
        "\treturn space[i * TILE_LENGTH];\n"
        "}"},
    [PART_READY] = {0,
        "@bool IsReady() const\n{\n"
        "\treturn ready;\n"
        "}"},
    [PART_MASK] = {0,
        "@$LocalTensor<uint8_t> Mask() const\n{\n"
        "\treturn mask;\n"
        "}"},
    [PART_WHOLE] = {0,
        "// Compare works on whole repeats of 256 B.\n"
        "@int32_t Whole(int32_t count) const\n{\n"
        "\treturn (count + 63) / 64 * 64;\n"
        "}"},
    [PART_RUN] = {0,
        "// Of count lanes, those in which value / period is still what it is in the first.\n"
        "@int32_t Run(int32_t count, int64_t value, int64_t period) const\n{\n"
        "\tconst int64_t left = value < 0 || period < 1 ? 1 : period - value % period;\n"
        "\treturn left < count ? left : count;\n"
        "}"},
    [PART_WITHIN] = {0,
        "// The lanes where low <= value < high. The value is that of the first, and grows by "
        "step.\n"
        "@LANES Within(LANES lanes, int64_t value, int64_t step, int64_t low, int64_t high) "
        "const\n{\n"
        "\tint64_t last = value + (lanes.end - 1 - lanes.first) * step;\n"
        "\tfor (; lanes.first < lanes.end && value < low; value += step) {\n"
        "\t\t++lanes.first;\n"
        "\t}\n"
        "\tfor (; lanes.first < lanes.end && last >= high; last -= step) {\n"
        "\t\t--lanes.end;\n"
        "\t}\n"
        "\treturn lanes;\n"
        "}"},
    [PART_GLOBAL] = {0,
        "template <typename T>\n"
        "@$GlobalTensor<T> Global(const __gm__ T *address) const\n{\n"
        "\t$GlobalTensor<T> tensor;\n"
        "\ttensor.SetGlobalBuffer(const_cast<__gm__ T *>(address));\n"
        "\treturn tensor;\n"
        "}"},
    [PART_LOAD] = {PART(PART_SYNC),
        "template <typename T>\n"
        "@void Load(TENSOR tile, GLOBAL from, `LANES lanes`int32_t count`) const\n{\n"
        "`\tconst int32_t count = lanes.end - lanes.first;\n"
        "\tconst int32_t lead = lanes.first % (32 / sizeof(T));\n"
        "``\tSync<$HardEvent::V_MTE2>();\n"
        "\t$DataCopyPad(tile`[lanes.first - lead]``, from, $DataCopyExtParams(1, count * "
        "sizeof(T), 0, 0, 0), $DataCopyPadExtParams<T>(`true, lead`false, 0`, 0, 0));\n"
        "\tSync<$HardEvent::MTE2_V>();\n"
        "}"},
    [PART_LOAD_SPACED] = {
        PART(PART_LOAD) | PART(PART_FETCH) | PART(PART_READ) | PART(PART_STAGE),
        "// Elements that are step apart; no more than an eighth of a tile.\n"
        "template <typename T>\n"
        "@void Load(TENSOR tile, GLOBAL from, `LANES lanes`int32_t count`, uint32_t step) const\n"
        "{\n"
        "\tif (step == 1) {\n"
        "\t\tLoad(tile, from, `lanes`count`);\n"
        "\t\treturn;\n"
        "\t}\n"
        "\tSync<$HardEvent::V_MTE2>();\n"
        "\tFetch(stage.ReinterpretCast<T>(), from, `lanes.end - lanes.first`count`, step);\n"
        "\tSync<$HardEvent::MTE2_V>();\n"
        "\tRead(tile, stage.ReinterpretCast<T>(), 0, `lanes`count`, Pitch(step, sizeof(T)));\n"
        "}"},
    [PART_LOAD_BLOCK] = {PART(PART_SYNC) | PART(PART_BLOCKS),
        "// A block, whose rows start rowStep apart. Rows that overlap take a copy each.\n"
        "template <typename T>\n"
        "@void Load(TENSOR tile, GLOBAL from, `LANES rows`int32_t height`, uint64_t rowStep, "
        "`LANES cols`uint32_t width`) const\n{\n"
        "`\tconst int32_t height = rows.end - rows.first;\n"
        "\tconst uint32_t width = cols.end - cols.first;\n"
        "\tconst uint32_t lead = cols.first % (32 / sizeof(T));\n"
        "\tconst uint32_t start = rows.first * TILE_COLS + cols.first - lead;\n"
        "``\tconst bool apart = rowStep >= width;\n"
        "\tconst $DataCopyExtParams shape(apart ? height : 1, width * sizeof(T), apart ? "
        "(rowStep - width) * sizeof(T) : 0, (TILE_COLS - `lead - ``width) * sizeof(T) / 32, 0);\n"
        "\tSync<$HardEvent::V_MTE2>();\n"
        "\tfor (int32_t row = 0; row < (apart ? 1 : height); ++row) {\n"
        "\t\t$DataCopyPad(tile[`start + ``row * TILE_COLS], from[row * rowStep], shape, "
        "$DataCopyPadExtParams<T>(`true, lead`false, 0`, 0, 0));\n"
        "\t}\n"
        "\tSync<$HardEvent::MTE2_V>();\n"
        "}"},
    [PART_LOAD_SPACED_BLOCK] = {
        PART(PART_LOAD_BLOCK) | PART(PART_FETCH) | PART(PART_READ_BLOCK) | PART(PART_STAGE),
        "// The same, with the elements of a row step apart.\n"
        "template <typename T>\n"
        "@void Load(TENSOR tile, GLOBAL from, `LANES rows`int32_t rows`, uint64_t rowStep, "
        "`LANES cols`int32_t cols`, uint32_t step) const\n{\n"
        "\tif (step == 1) {\n"
        "\t\tLoad(tile, from, rows, rowStep, cols);\n"
        "\t\treturn;\n"
        "\t}\n"
        "\tconst $LocalTensor<T> staged = stage.ReinterpretCast<T>();\n"
        "\tconst uint32_t pitch = Pitch(step, sizeof(T));\n"
        "\tconst uint32_t rowPitch = TILE_COLS * (pitch > 0 ? pitch : 1);\n"
        "\tconst int32_t most = TILE_LENGTH * sizeof(float) / sizeof(T) / rowPitch;\n"
        "\tfor (int32_t top = `rows.first`0`; top < rows`.end``; top += most) {\n"
        "\t\tconst int32_t height = rows`.end`` - top < most ? rows`.end`` - top : most;\n"
        "\t\tSync<$HardEvent::V_MTE2>();\n"
        "\t\tfor (int32_t row = 0; row < height; ++row) {\n"
        "\t\t\tFetch(staged[row * rowPitch], from[(top `- rows.first ``+ row) * rowStep], "
        "cols`.end - cols.first``, step);\n"
        "\t\t}\n"
        "\t\tSync<$HardEvent::MTE2_V>();\n"
        "\t\tRead(tile[top * TILE_COLS], staged, 0, `{0, height}`height`, rowPitch, cols, "
        "pitch);\n"
        "\t}\n"
        "}"},
    [PART_STORE] = {PART(PART_SYNC),
        "template <typename T>\n"
        "@void Store(GLOBAL to, TENSOR tile, int32_t count) const\n{\n"
        "\tSync<$HardEvent::V_MTE3>();\n"
        "\t$DataCopyPad(to, tile, $DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));\n"
        "\tSync<$HardEvent::MTE3_V>();\n"
        "}"},
    [PART_STORE_BLOCK] = {PART(PART_SYNC) | PART(PART_BLOCKS),
        "template <typename T>\n"
        "@void Store(GLOBAL to, TENSOR tile, int32_t rows, uint64_t rowStep, uint32_t cols) "
        "const\n{\n"
        "\tconst $DataCopyExtParams shape(rows, cols * sizeof(T), (TILE_COLS - cols) * sizeof(T) "
        "/ 32, (rowStep - cols) * sizeof(T), 0);\n"
        "\tSync<$HardEvent::V_MTE3>();\n"
        "\t$DataCopyPad(to, tile, shape);\n"
        "\tSync<$HardEvent::MTE3_V>();\n"
        "}"},
    [PART_READ] = {PART(PART_AIM),
        "// Elements in UB that are step apart, or do not start on a 32 B boundary.\n"
        "template <typename T>\n"
        "@void Read(TENSOR tile, TENSOR from, uint32_t index, `LANES lanes`int32_t count`, "
        "uint32_t step) const\n{\n"
        "\tAim(`lanes`count`, step * sizeof(T));\n"
        "\t$Gather(tile, from, offsets.ReinterpretCast<uint32_t>(), index * sizeof(T), "
        "`lanes.end`count`);\n"
        "}"},
    [PART_READ_BLOCK] = {PART(PART_AIM) | PART(PART_BLOCKS),
        "// A block from UB, wherever its rows start.\n"
        "template <typename T>\n"
        "@void Read(TENSOR tile, TENSOR from, uint32_t index, `LANES rows`int32_t rows`, "
        "uint32_t rowStep, `LANES cols`int32_t cols`, uint32_t step) const\n{\n"
        "\tAim(cols, step * sizeof(T));\n"
        "\tfor (int32_t row = `rows.first`0`; row < rows`.end``; ++row, index += rowStep) {\n"
        "\t\t$Gather(tile[row * TILE_COLS], from, offsets.ReinterpretCast<uint32_t>(), index * "
        "sizeof(T), cols`.end``);\n"
        "\t}\n"
        "}"},
    [PART_WRITE] = {0,
        "// Vector calls can only write from a 32 B boundary on.\n"
        "@void Write(TILE to, uint32_t index, TILE tile, int32_t count) const\n{\n"
        "\tif (index % 8 == 0) {\n"
        "\t\t$Adds(to[index], tile, 0.0f, count);\n"
        "\t\treturn;\n"
        "\t}\n"
        "\tfor (int32_t i = 0; i < count; ++i) {\n"
        "\t\tto.SetValue(index + i, tile.GetValue(i));\n"
        "\t}\n"
        "}"},
    [PART_WRITE_BLOCK] = {PART(PART_WRITE) | PART(PART_BLOCKS),
        "@void Write(TILE to, uint32_t index, TILE tile, int32_t rows, uint32_t rowStep, int32_t "
        "cols) const\n{\n"
        "\tfor (int32_t row = 0; row < rows; ++row) {\n"
        "\t\tWrite(to, index + row * rowStep, tile[row * TILE_COLS], cols);\n"
        "\t}\n"
        "}"},
    [PART_CONVERT] = {0,
        "template <typename T, typename From>\n"
        "@void Convert(TENSOR to, const $LocalTensor<From> &from, int32_t count) const\n{\n"
        "\tif constexpr (sizeof(T) == sizeof(From)) {\n"
        "\t\t$Adds(to, from, 0.0f, count);\n"
        "\t} else {\n"
        "\t\t$Cast(to, from, sizeof(T) > sizeof(From) ? $RoundMode::CAST_NONE : "
        "$RoundMode::CAST_RINT, count);\n"
        "\t}\n"
        "}"},
    [PART_ASSIGN] = {PART(PART_WITHIN),
        "// Changes only those lanes. The value is used up.\n"
        "@void Assign(TILE to, TILE value, LANES lanes) const\n{\n"
        "\tif (lanes.first > 0) {\n"
        "\t\t$Adds(value, to, 0.0f, lanes.first);\n"
        "\t}\n"
        "\t$Adds(to, value, 0.0f, lanes.end);\n"
        "}"},
    [PART_ASSIGN_BLOCK] = {PART(PART_WITHIN) | PART(PART_BLOCKS),
        "// Changes only those rows and columns.\n"
        "@void Assign(TILE to, TILE value, LANES rows, LANES cols) const\n{\n"
        "\tuint64_t bits[2] = {UINT64_MAX >> (64 - (cols.end - cols.first)) << cols.first, 0};\n"
        "\tconst uint32_t start = rows.first * TILE_COLS;\n"
        "\t$Adds(to[start], value[start], 0.0f, bits, rows.end - rows.first, {1, 1, 8, 8});\n"
        "}"},
    [PART_REPEAT_ROW] = {PART(PART_BLOCKS),
        "@void RepeatRow(TILE block, TILE row, int32_t rows) const\n{\n"
        "\t$Adds(block, row, 0.0f, static_cast<uint64_t>(TILE_COLS), rows, {1, 1, 8, 0});\n"
        "}"},
    [PART_REPEAT_COLUMN] = {PART(PART_BLOCKS) | PART(PART_STAGE),
        "@void RepeatColumn(TILE block, TILE column, int32_t rows) const\n{\n"
        "\t$Brcb(stage, column, (rows + 7) / 8, {1, 8});\n"
        "\t$Adds(block, stage, 0.0f, static_cast<uint64_t>(TILE_COLS), rows, {1, 0, 8, 1});\n"
        "}"},
    [PART_SUM] = {PART(PART_SYNC) | PART(PART_STAGE),
        "@float Sum(TILE tile, int32_t count) const\n{\n"
        "\t$ReduceSum(stage, tile, stage[64], count);\n"
        "\tSync<$HardEvent::V_S>();\n"
        "\treturn stage.GetValue(0);\n"
        "}"},
    [PART_LARGEST] = {PART(PART_SYNC) | PART(PART_STAGE),
        "@float Largest(TILE tile, int32_t count) const\n{\n"
        "\t$ReduceMax(stage, tile, stage[64], count);\n"
        "\tSync<$HardEvent::V_S>();\n"
        "\treturn stage.GetValue(0);\n"
        "}"},
    [PART_SMALLEST] = {PART(PART_SYNC) | PART(PART_STAGE),
        "@float Smallest(TILE tile, int32_t count) const\n{\n"
        "\t$ReduceMin(stage, tile, stage[64], count);\n"
        "\tSync<$HardEvent::V_S>();\n"
        "\treturn stage.GetValue(0);\n"
        "}"},
    [PART_FOLD_SUM] = {PART(PART_BLOCKS),
        "// Leaves the sum of each column in the first row.\n"
        "@void FoldSum(TILE block, int32_t rows) const\n{\n"
        "\tfor (; rows > 1; rows -= rows / 2) {\n"
        "\t\t$Add(block, block, block[(rows - rows / 2) * TILE_COLS], rows / 2 * TILE_COLS);\n"
        "\t}\n"
        "}"},
    [PART_FOLD_MAX] = {PART(PART_BLOCKS),
        "// Leaves the largest of each column in the first row.\n"
        "@void FoldMax(TILE block, int32_t rows) const\n{\n"
        "\tfor (; rows > 1; rows -= rows / 2) {\n"
        "\t\t$Max(block, block, block[(rows - rows / 2) * TILE_COLS], rows / 2 * TILE_COLS);\n"
        "\t}\n"
        "}"},
    [PART_FOLD_MIN] = {PART(PART_BLOCKS),
        "// Leaves the smallest of each column in the first row.\n"
        "@void FoldMin(TILE block, int32_t rows) const\n{\n"
        "\tfor (; rows > 1; rows -= rows / 2) {\n"
        "\t\t$Min(block, block, block[(rows - rows / 2) * TILE_COLS], rows / 2 * TILE_COLS);\n"
        "\t}\n"
        "}"},
    [PART_WAIT] = {PART(PART_SYNC), NULL},
    [PART_SYNC] = {0,
        "template <$HardEvent event>\n"
        "@void Sync() const\n{\n"
        "\tconst event_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));\n"
        "\t$SetFlag<event>(id);\n"
        "\t$WaitFlag<event>(id);\n"
        "}"},
    [PART_FETCH] = {PART(PART_SYNC),
        "// How far apart Fetch leaves the elements: as they were, or at most a 32 B block.\n"
        "@uint32_t Pitch(uint32_t step, uint32_t size) const\n{\n"
        "\treturn step < 32 / size ? step : 32 / size;\n"
        "}\n"
        "\n"
        "template <typename T>\n"
        "@void Fetch(TENSOR to, GLOBAL from, int32_t count, uint32_t step) const\n{\n"
        "\tconst $DataCopyPadExtParams<T> padding(false, 0, 0, 0);\n"
        "\tif (step == Pitch(step, sizeof(T))) {\n"
        "\t\t$DataCopyPad(to, from, $DataCopyExtParams(1, ((count - 1) * step + 1) * sizeof(T), "
        "0, 0, 0), padding);\n"
        "\t} else {\n"
        "\t\t$DataCopyPad(to, from, $DataCopyExtParams(count, sizeof(T), (step - 1) * sizeof(T), "
        "0, 0), padding);\n"
        "\t}\n"
        "}"},
    [PART_AIM] = {0,
        "// Gives Gather the offsets of elements that are so many bytes apart.\n"
        "@void Aim(`LANES lanes`int32_t count`, int32_t bytes) const\n{\n"
        "`\t$Adds(offsets, indices, -lanes.first, lanes.end);\n"
        "\t$Maxs(offsets, offsets, 0, lanes.end);\n"
        "\t$Muls(offsets, offsets, bytes, lanes.end);\n"
        "`\t$Muls(offsets, indices, bytes, count);\n"
        "`}"},
    [PART_RANGED_LOADS] = {PART(PART_WITHIN), NULL},
};
/* clang-format on */
