/* Tensor calls that copy, fill, join and pad. */
#include "simulator/faults/faults.h"
#include "simulator/host/elements.h"
#include "simulator/host/work.h"

#include <math.h>
#include <string.h>

static bool repeats_elements(const struct optim_tensor *view)
{
    for (int dim = 0; dim < view->dims; dim++)
        if (view->sizes[dim] > 1 && !view->strides[dim])
            return true;
    return false;
}

bool optim_tensor_copy(const struct optim_tensor *to, const struct optim_tensor *from,
                       struct optim_caller by)
{
    struct optim_tensor source = *from;
    g_autoptr(OptimTensor) apart = NULL;

    if (repeats_elements(to))
        return refuse(by, "several elements of the destination share one place in memory");
    if (!view_expand(&source, tensor_sizes(to), by))
        return false;
    if (to->data == source.data && to->dtype == source.dtype &&
        memcmp(to->strides, source.strides, to->dims * sizeof *to->strides) == 0)
        return true;
    apart = elements_apart(&source, to, by);
    if (!apart)
        return false;
    elements_move(to, apart);
    work_report(to, &source, by);
    return true;
}

void optim_tensor_fill(const struct optim_tensor *tensor, struct optim_scalar value,
                       struct optim_caller by)
{
    elements_fill(tensor, value);
    work_report(tensor, NULL, by);
}

struct optim_tensor *optim_tensor_clone(const struct optim_tensor *tensor,
                                        struct optim_placement placement, bool keep_order,
                                        struct optim_caller by)
{
    struct optim_tensor *copy = optim_tensor_empty_like(tensor, placement, keep_order, by);

    if (copy) {
        elements_move(copy, tensor);
        work_report(copy, tensor, by);
    }
    return copy;
}

bool optim_tensor_item(const struct optim_tensor *tensor, struct optim_scalar *value,
                       struct optim_caller by)
{
    size_t size = dtype_size(tensor->dtype);

    if (optim_tensor_elements(tensor) != 1)
        return refuse(by, "a tensor of the shape %s is not one element",
                      sizes_format(tensor_sizes(tensor)));
    if (tensor->on_device && gm_first_unwritten(tensor->data, size) < size)
        fault_report(FAULT_UNINITIALIZED, SEVERITY_ERROR, by.site,
                     "%s reads a device element that nothing has written", by.api);
    value->dtype = dtype_is_float(tensor->dtype) ? OPTIM_FLOAT64
                   : tensor->dtype == OPTIM_BOOL ? OPTIM_BOOL
                                                 : OPTIM_INT64;
    if (tensor->on_device)
        storages_open();
    elements_convert(&value->as, value->dtype, tensor->data, tensor->dtype, 1);
    work_report(&(struct optim_tensor){.dtype = tensor->dtype}, tensor, by);
    return true;
}

struct optim_tensor *optim_tensor_arange(int64_t start, int64_t end, int64_t step,
                                         struct optim_placement placement, struct optim_caller by)
{
    struct optim_tensor *tensor;
    int64_t count;

    if (!step || __builtin_sub_overflow(end, start, &count) || count == INT64_MIN ||
        (count && (count < 0) != (step < 0)))
        return refuse_tensor(by, "the step does not lead from the start to the end");
    count = count / step + (count % step != 0);
    tensor = optim_tensor_empty((struct optim_ints){&count, 1}, placement, by);
    if (!tensor)
        return NULL;
    optim_tensor_fill(tensor, (struct optim_scalar){.dtype = OPTIM_INT64}, by);
    for (int64_t i = 0; i < count; i++)
        elements_convert(tensor->data + i * dtype_size(tensor->dtype), tensor->dtype,
                         &(int64_t){start + i * step}, OPTIM_INT64, 1);
    return tensor;
}

/* torch lets a tensor of the shape [0] stand for nothing among parts of any shape. */
static bool stands_for_nothing(const struct optim_tensor *part)
{
    return part->dims == 1 && !part->sizes[0];
}

/* Adds the part's size along `dim` to that of `whole`. */
static bool join_part(struct optim_tensor *whole, const struct optim_tensor *part, int dim,
                      struct optim_caller by)
{
    struct optim_tensor stretched = *part;

    if (part->dtype != whole->dtype)
        return optim_unsupported(by.site, "cat of tensors of different dtypes");
    if (part->on_device != whole->on_device)
        return refuse(by, "some tensors are on the host and some on the device");
    if (stands_for_nothing(part))
        return true;
    stretched.sizes[dim] = whole->sizes[dim];
    if (!tensor_same_sizes(&stretched, whole))
        return refuse(by, "the shape %s differs from the others outside dimension %d",
                      sizes_format(tensor_sizes(part)), dim);
    whole->sizes[dim] += part->sizes[dim];
    return true;
}

struct optim_tensor *optim_tensor_cat(const struct optim_tensor *const *parts, size_t count,
                                      int64_t dim, struct optim_caller by)
{
    struct optim_tensor *result;
    struct optim_tensor whole;
    size_t model = 0;
    int64_t start = 0;

    if (!count)
        return refuse_tensor(by, "the list of tensors is empty");
    while (model + 1 < count && stands_for_nothing(parts[model]))
        model++;
    whole = *parts[model];
    if (!optim_wrap_dim(&dim, whole.dims, by))
        return NULL;
    whole.sizes[dim] = 0;
    for (size_t i = 0; i < count; i++)
        if (!join_part(&whole, parts[i], (int)dim, by))
            return NULL;
    result = optim_tensor_empty(tensor_sizes(&whole), tensor_placement(&whole), by);
    if (!result)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        struct optim_tensor place = *result;

        if (stands_for_nothing(parts[i]))
            continue;
        view_narrow(&place, (int)dim, start, parts[i]->sizes[dim]);
        elements_move(&place, parts[i]);
        work_report(&place, parts[i], by);
        start += parts[i]->sizes[dim];
    }
    return result;
}

struct optim_tensor *optim_tensor_pad(const struct optim_tensor *tensor, struct optim_ints pads,
                                      struct optim_scalar value, struct optim_caller by)
{
    struct optim_tensor kept = *tensor;
    struct optim_tensor padded = *tensor;
    struct optim_tensor *result;
    int pairs = (int)(pads.count / 2);

    if (pads.count % 2 || pads.count / 2 > (size_t)tensor->dims)
        return refuse_tensor(by, "%s is not a pair of pads for each of at most %d dimensions",
                             sizes_format(pads), tensor->dims);
    for (int pair = 0; pair < pairs; pair++) {
        int dim = tensor->dims - 1 - pair;
        int64_t before = pads.data[2 * pair];
        int64_t after = pads.data[2 * pair + 1];
        int64_t length = tensor->sizes[dim] + MIN(before, 0) + MIN(after, 0);

        if (length < 0)
            return refuse_tensor(by, "the pads %s cut off more than there is", sizes_format(pads));
        view_narrow(&kept, dim, -MIN(before, 0), length);
        padded.sizes[dim] += before + after;
    }
    result = optim_tensor_empty(tensor_sizes(&padded), tensor_placement(tensor), by);
    if (!result)
        return NULL;
    padded = *result;
    for (int pair = 0; pair < pairs; pair++) {
        int dim = tensor->dims - 1 - pair;

        view_narrow(&padded, dim, MAX(pads.data[2 * pair], 0), kept.sizes[dim]);
    }
    elements_fill(result, value);
    elements_move(&padded, &kept);
    work_report(result, &kept, by);
    return result;
}

/* Each dimension becomes two, of which the outer is broadcast; one copy then lays them out. */
struct optim_tensor *optim_tensor_repeat(const struct optim_tensor *tensor, struct optim_ints times,
                                         struct optim_caller by)
{
    struct optim_tensor tiles = *tensor;
    g_autoptr(OptimTensor) copy = NULL;
    int64_t sizes[OPTIM_MAX_DIMS];

    if (times.count < (size_t)tensor->dims)
        return refuse_tensor(by, "%s is fewer counts than dimensions", sizes_format(times));
    while ((size_t)tiles.dims < times.count)
        if (!view_insert_dim(&tiles, 0, by))
            return NULL;
    for (int dim = tiles.dims - 1; dim >= 0; dim--) {
        if (!view_insert_dim(&tiles, dim, by))
            return NULL;
        tiles.sizes[dim] = times.data[dim];
        tiles.strides[dim] = 0;
    }
    copy = optim_tensor_clone(&tiles, tensor_placement(tensor), /*keep_order=*/false, by);
    if (!copy)
        return NULL;
    for (size_t dim = 0; dim < times.count; dim++)
        sizes[dim] = tiles.sizes[2 * dim] * tiles.sizes[2 * dim + 1];
    return optim_tensor_view(copy, (struct optim_ints){sizes, times.count}, by);
}

/* Replaces the elements of a dense tensor that lie on that side (-1 or 1) of the bound. */
static void limit(const struct optim_tensor *tensor, const struct optim_scalar *bound, int side)
{
    enum optim_dtype wide = dtype_is_float(tensor->dtype) ? OPTIM_FLOAT64 : OPTIM_INT64;
    size_t size = dtype_size(tensor->dtype);
    int64_t elements = optim_tensor_elements(tensor);
    struct optim_scalar edge;
    struct optim_scalar value;

    elements_convert(&edge.as, wide, &bound->as, bound->dtype, 1);
    for (int64_t i = 0; i < elements; i++) {
        char *element = tensor->data + i * size;
        bool beyond;

        elements_convert(&value.as, wide, element, tensor->dtype, 1);
        if (wide == OPTIM_FLOAT64)
            beyond = side * value.as.real > side * edge.as.real || isnan(edge.as.real);
        else
            beyond = (value.as.integer < edge.as.integer ? -1 : 1) == side;
        if (beyond)
            elements_convert(element, tensor->dtype, &edge.as, wide, 1);
    }
}

struct optim_tensor *optim_tensor_clamp(const struct optim_tensor *tensor,
                                        const struct optim_scalar *lowest,
                                        const struct optim_scalar *highest, struct optim_caller by)
{
    struct optim_placement placement = tensor_placement(tensor);
    struct optim_tensor *result;

    if (!lowest && !highest)
        return refuse_tensor(by, "there is neither a lower nor an upper bound");
    if (tensor->dtype == OPTIM_BOOL)
        placement.dtype = OPTIM_INT64;
    if (!dtype_is_float(tensor->dtype) && ((lowest && lowest->dtype == OPTIM_FLOAT64) ||
                                           (highest && highest->dtype == OPTIM_FLOAT64)))
        placement.dtype = OPTIM_FLOAT32;
    result = optim_tensor_clone(tensor, placement, /*keep_order=*/true, by);
    if (result && lowest)
        limit(result, lowest, -1);
    if (result && highest)
        limit(result, highest, 1);
    return result;
}
