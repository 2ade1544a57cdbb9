/* Making tensors, counting their references, and the facts of their layout. */
#include "simulator/host/tensor.h"

#include "base/array.h"
#include "base/tensor.h"
#include "simulator/device/machine.h"

#include <inttypes.h>
#include <string.h>

/* No memory is this large, and sizes below it can be multiplied by an element's size. */
#define ELEMENT_LIMIT (INT64_C(1) << 56)

static char refusal[512];

void refusal_set(struct optim_caller by, const char *format, ...)
{
    int used = g_snprintf(refusal, sizeof refusal, "%s: ", by.api);
    va_list arguments;

    va_start(arguments, format);
    g_vsnprintf(refusal + used, sizeof refusal - used, format, arguments);
    va_end(arguments);
}

const char *optim_refusal(void)
{
    return refusal;
}

bool optim_unsupported(struct optim_site site, const char *what)
{
    machine_unsupported(site, intern(what));
    g_snprintf(refusal, sizeof refusal, "the simulator does not support %s", what);
    return false;
}

bool refuse_too_many_dims(struct optim_caller by)
{
    return optim_unsupported(by.site, internf("tensors of over %d dimensions", OPTIM_MAX_DIMS));
}

struct optim_tensor *tensor_share(const struct optim_tensor *view)
{
    struct optim_tensor *tensor = g_memdup2(view, sizeof *view);

    tensor->references = 1;
    storage_retain(tensor->storage);
    return tensor;
}

struct optim_tensor *optim_tensor_retain(struct optim_tensor *tensor)
{
    if (tensor)
        tensor->references++;
    return tensor;
}

void optim_tensor_release(struct optim_tensor *tensor)
{
    if (!tensor || --tensor->references)
        return;
    storage_release(tensor->storage);
    g_free(tensor);
}

int64_t optim_tensor_elements(const struct optim_tensor *tensor)
{
    int64_t elements = 1;

    for (int dim = 0; dim < tensor->dims; dim++)
        elements *= tensor->sizes[dim];
    return elements;
}

int64_t optim_tensor_offset(const struct optim_tensor *tensor)
{
    return (tensor->data - tensor->storage->base) / (int64_t)dtype_size(tensor->dtype);
}

void *optim_tensor_address(const struct optim_tensor *tensor)
{
    storage_disclose(tensor->storage);
    return optim_tensor_elements(tensor) ? tensor->data : NULL;
}

bool optim_tensor_is_contiguous(const struct optim_tensor *tensor)
{
    int64_t stride = 1;

    if (!optim_tensor_elements(tensor))
        return true;
    for (int dim = tensor->dims - 1; dim >= 0; dim--) {
        if (tensor->sizes[dim] != 1 && tensor->strides[dim] != stride)
            return false;
        stride *= tensor->sizes[dim];
    }
    return true;
}

bool optim_wrap_dim(int64_t *dim, int dims, struct optim_caller by)
{
    if (*dim < -dims || *dim >= dims)
        return refuse(by, "dimension %" PRId64 " is out of range for %d dimensions", *dim, dims);
    if (*dim < 0)
        *dim += dims;
    return true;
}

size_t tensor_extent(const struct optim_tensor *tensor)
{
    int64_t last = 0;

    if (!optim_tensor_elements(tensor))
        return 0;
    for (int dim = 0; dim < tensor->dims; dim++)
        last += (tensor->sizes[dim] - 1) * tensor->strides[dim];
    return (size_t)(last + 1) * dtype_size(tensor->dtype);
}

bool tensor_same_sizes(const struct optim_tensor *a, const struct optim_tensor *b)
{
    return a->dims == b->dims && memcmp(a->sizes, b->sizes, a->dims * sizeof *a->sizes) == 0;
}

const char *sizes_format(struct optim_ints sizes)
{
    g_autoptr(GArray) shape = g_array_new(false, false, sizeof(int64_t));

    return shape_format(g_array_append_vals(shape, sizes.data, (guint)sizes.count));
}

void tensor_memory_order(const struct optim_tensor *tensor, int order[OPTIM_MAX_DIMS])
{
    for (int dim = 0; dim < tensor->dims; dim++) {
        int place = dim;

        for (; place > 0 && tensor->strides[order[place - 1]] < tensor->strides[dim]; place--)
            order[place] = order[place - 1];
        order[place] = dim;
    }
}

bool tensor_lay_out(struct optim_tensor *view, struct optim_ints sizes, struct optim_caller by)
{
    int64_t stride = 1;

    if (sizes.count > OPTIM_MAX_DIMS)
        return refuse_too_many_dims(by);
    view->dims = (int)sizes.count;
    for (int dim = view->dims - 1; dim >= 0; dim--) {
        int64_t size = sizes.data[dim];

        if (size < 0)
            return refuse(by, "the shape %s has a negative size", sizes_format(sizes));
        if (size > ELEMENT_LIMIT / stride)
            return refuse(by, "the shape %s is too large", sizes_format(sizes));
        view->sizes[dim] = size;
        view->strides[dim] = stride;
        stride *= MAX(size, 1);
    }
    return true;
}

/* Gives the view a storage, whose reference the new tensor takes over. */
static struct optim_tensor *adopt(struct optim_tensor *view, struct optim_storage *storage)
{
    struct optim_tensor *tensor;

    view->storage = storage;
    tensor = tensor_share(view);
    storage_release(storage);
    return tensor;
}

static struct optim_tensor *allocate(struct optim_tensor *view, enum gm_role role, const char *name,
                                     struct optim_caller by)
{
    size_t bytes = tensor_extent(view);
    struct optim_storage *storage = storage_new(bytes, view->on_device, role, name, by.site);

    if (!storage)
        return refuse_tensor(by, "out of %s memory: %s for the shape %s",
                             view->on_device ? "simulated device" : "host",
                             text_bytes((double)bytes), sizes_format(tensor_sizes(view)));
    view->data = storage->base;
    return adopt(view, storage);
}

static struct optim_tensor *allocate_temporary(struct optim_tensor *view, struct optim_caller by)
{
    return allocate(view, GM_TEMPORARY, by.api, by);
}

static struct optim_tensor *new_argument(const char *name, struct optim_ints sizes,
                                         enum optim_dtype dtype, enum gm_role role)
{
    struct optim_tensor view = {.dtype = dtype, .on_device = true};
    struct optim_caller by = {.api = name};

    return tensor_lay_out(&view, sizes, by) ? allocate(&view, role, name, by) : NULL;
}

struct optim_tensor *tensor_new_argument(const char *name, struct optim_ints sizes,
                                         enum optim_dtype dtype)
{
    return new_argument(name, sizes, dtype, GM_ARGUMENT);
}

struct optim_tensor *tensor_new_unfilled(const char *name, struct optim_ints sizes,
                                         enum optim_dtype dtype)
{
    return new_argument(name, sizes, dtype, GM_UNFILLED);
}

struct optim_tensor *optim_tensor_empty(struct optim_ints sizes, struct optim_placement placement,
                                        struct optim_caller by)
{
    struct optim_tensor view = {.dtype = placement.dtype, .on_device = placement.on_device};

    return tensor_lay_out(&view, sizes, by) ? allocate_temporary(&view, by) : NULL;
}

/* Dimensions that are broadcast have no place in memory, so they keep their own. */
static void take_memory_order(struct optim_tensor *view, const struct optim_tensor *model)
{
    int order[OPTIM_MAX_DIMS];
    int64_t stride = 1;
    int next = model->dims;

    tensor_memory_order(model, order);
    while (next > 0 && !model->strides[order[next - 1]])
        next--;
    for (int place = model->dims - 1; place >= 0; place--) {
        int dim = model->strides[place] && next > 0 ? order[--next] : place;

        view->strides[dim] = stride;
        stride *= MAX(view->sizes[dim], 1);
    }
}

struct optim_tensor *optim_tensor_empty_like(const struct optim_tensor *model,
                                             struct optim_placement placement, bool keep_order,
                                             struct optim_caller by)
{
    struct optim_tensor view = {.dtype = placement.dtype, .on_device = placement.on_device};

    if (!tensor_lay_out(&view, tensor_sizes(model), by))
        return NULL;
    if (keep_order && !optim_tensor_is_contiguous(model))
        take_memory_order(&view, model);
    return allocate_temporary(&view, by);
}

static bool take_strides(struct optim_tensor *view, struct optim_ints strides,
                         struct optim_caller by)
{
    if (strides.count != (size_t)view->dims)
        return refuse(by, "%zu strides for %d dimensions", strides.count, view->dims);
    for (int dim = 0; dim < view->dims; dim++) {
        int64_t stride = strides.data[dim];

        if (stride < 0 || stride > ELEMENT_LIMIT / MAX(view->sizes[dim], 1))
            return refuse(by, "the strides %s are negative or too large", sizes_format(strides));
        view->strides[dim] = stride;
    }
    return true;
}

struct optim_tensor *optim_tensor_from_blob(void *data, struct optim_ints sizes,
                                            const struct optim_ints *strides,
                                            struct optim_placement placement,
                                            struct optim_caller by)
{
    struct optim_tensor view = {
        .data = data, .dtype = placement.dtype, .on_device = placement.on_device};

    if (!tensor_lay_out(&view, sizes, by) || (strides && !take_strides(&view, *strides, by)))
        return NULL;
    if (!optim_tensor_elements(&view))
        return allocate_temporary(&view, by);
    /* torch takes the options at their word, so a "host" tensor can carry a device pointer to a
     * kernel. Its memory stays closed to the host. */
    if (!view.on_device)
        return adopt(&view, storage_borrow(data));
    if (!gm_contains(data))
        return refuse_tensor(by, "the pointer is to host memory, but the options say otherwise");
    view.storage = storage_holding(data, tensor_extent(&view));
    if (!view.storage)
        return refuse_tensor(by, "the shape %s does not fit in the allocation at that address",
                             sizes_format(sizes));
    return tensor_share(&view);
}

struct optim_tensor *optim_tensor_as_strided(const struct optim_tensor *tensor,
                                             struct optim_ints sizes, struct optim_ints strides,
                                             int64_t offset, struct optim_caller by)
{
    struct optim_tensor view = *tensor;
    /* Of the user's own memory, only the tensor's part is known to exist. */
    size_t room = MAX(tensor->storage->bytes,
                      (size_t)(tensor->data - tensor->storage->base) + tensor_extent(tensor));

    if (!tensor_lay_out(&view, sizes, by) || !take_strides(&view, strides, by))
        return NULL;
    if (offset < 0 || offset > ELEMENT_LIMIT ||
        (size_t)offset * dtype_size(view.dtype) + tensor_extent(&view) > room)
        return refuse_tensor(by, "the shape %s with the strides %s leaves the storage",
                             sizes_format(sizes), sizes_format(strides));
    view_advance(&view, offset - optim_tensor_offset(tensor));
    return tensor_share(&view);
}
