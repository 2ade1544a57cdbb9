/* Where the lanes of a nest's axes lie in a tile. */
#include "rewrites/vectorise/nest.h"

int row_axis(const struct nest *nest)
{
    return nest->layout.is_upright ? OUTER : INNER;
}

int column_axis(const struct nest *nest)
{
    return nest->layout.is_upright ? INNER : OUTER;
}

int line_axis(const struct nest *nest, unsigned axes)
{
    return axes == ALONG_BOTH ? column_axis(nest) : axes == ALONG_OUTER ? OUTER : INNER;
}

const struct stride *row_stride(const struct nest *nest, const struct transfer *transfer)
{
    return &transfer->strides[line_axis(nest, transfer->axes)];
}

const char *lane_name(const struct tile_names *names, const struct nest *nest, int axis)
{
    if (!nest->layout.inner_depth)
        return names->lane;
    return axis == row_axis(nest) ? names->row : names->column;
}

const char *lane_place(const struct tile_names *names, const struct nest *nest, unsigned axes)
{
    return axes == ALONG_BOTH ? internf("%s * %s + %s", names->row, names->columns, names->column)
                              : lane_name(names, nest, line_axis(nest, axes));
}
