/* The C library behind the host headers: tensors, and the runtime. C and C++.
 *
 * A function that returns a tensor returns a new reference. One that returns NULL or false has
 * refused its arguments, as torch would by throwing, and optim_refusal() says why. */
#pragma once

#include "../site.h"
#include "base/dtype_id.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The user's call on whose behalf the library works. */
struct optim_caller {
    const char *api; /* a literal */
    struct optim_site site;
};

const char *optim_refusal(void);
/* Marks the operator's call as beyond the simulator. Yields false. */
bool optim_unsupported(struct optim_site site, const char *what);

enum { OPTIM_MAX_DIMS = 16 };

/* A view of a storage. Only the elements ever change. */
struct optim_tensor {
    char *data; /* the first element */
    enum optim_dtype dtype;
    bool on_device;
    int dims;
    int64_t sizes[OPTIM_MAX_DIMS];
    int64_t strides[OPTIM_MAX_DIMS]; /* in elements; never negative */
    struct optim_storage *storage;
    int references;
};

struct optim_ints {
    const int64_t *data;
    size_t count;
};

/* What a new tensor holds, and where. */
struct optim_placement {
    enum optim_dtype dtype;
    bool on_device;
};

/* One element of OPTIM_FLOAT64, OPTIM_INT64 or OPTIM_BOOL. */
struct optim_scalar {
    enum optim_dtype dtype;
    union {
        double real;
        int64_t integer;
        bool truth;
    } as;
};

/* Lifetime and facts. NULL may be retained and released. */
struct optim_tensor *optim_tensor_retain(struct optim_tensor *tensor);
void optim_tensor_release(struct optim_tensor *tensor);
int64_t optim_tensor_elements(const struct optim_tensor *tensor);
int64_t optim_tensor_offset(const struct optim_tensor *tensor); /* in its storage, in elements */
bool optim_tensor_is_contiguous(const struct optim_tensor *tensor);
/* The first element, for the user's code: device memory is closed to it outside launches. */
void *optim_tensor_address(const struct optim_tensor *tensor);
/* Turns a dimension that may count from the end into one of [0, dims). */
bool optim_wrap_dim(int64_t *dim, int dims, struct optim_caller by);

/* New tensors. With `keep_order`, dimensions lie in memory in the order of the model's. */
struct optim_tensor *optim_tensor_empty(struct optim_ints sizes, struct optim_placement placement,
                                        struct optim_caller by);
struct optim_tensor *optim_tensor_empty_like(const struct optim_tensor *model,
                                             struct optim_placement placement, bool keep_order,
                                             struct optim_caller by);
/* Over memory that exists. `strides` may be NULL, for contiguous. */
struct optim_tensor *optim_tensor_from_blob(void *data, struct optim_ints sizes,
                                            const struct optim_ints *strides,
                                            struct optim_placement placement,
                                            struct optim_caller by);
struct optim_tensor *optim_tensor_arange(int64_t start, int64_t end, int64_t step,
                                         struct optim_placement placement, struct optim_caller by);

/* Views. Each does what the torch call of its name does; reshape and flatten may copy. */
struct optim_tensor *optim_tensor_view(const struct optim_tensor *tensor, struct optim_ints sizes,
                                       struct optim_caller by);
struct optim_tensor *optim_tensor_view_dtype(const struct optim_tensor *tensor,
                                             enum optim_dtype dtype, struct optim_caller by);
struct optim_tensor *optim_tensor_reshape(const struct optim_tensor *tensor,
                                          struct optim_ints sizes, struct optim_caller by);
struct optim_tensor *optim_tensor_flatten(const struct optim_tensor *tensor, int64_t first,
                                          int64_t last, struct optim_caller by);
struct optim_tensor *optim_tensor_slice(const struct optim_tensor *tensor, int64_t dim,
                                        int64_t start, int64_t end, int64_t step,
                                        struct optim_caller by);
struct optim_tensor *optim_tensor_narrow(const struct optim_tensor *tensor, int64_t dim,
                                         int64_t start, int64_t length, struct optim_caller by);
struct optim_tensor *optim_tensor_select(const struct optim_tensor *tensor, int64_t dim,
                                         int64_t index, struct optim_caller by);
struct optim_tensor *optim_tensor_permute(const struct optim_tensor *tensor,
                                          struct optim_ints order, struct optim_caller by);
struct optim_tensor *optim_tensor_transpose(const struct optim_tensor *tensor, int64_t first,
                                            int64_t second, struct optim_caller by);
struct optim_tensor *optim_tensor_movedim(const struct optim_tensor *tensor, int64_t from,
                                          int64_t to, struct optim_caller by);
/* `dim` may be NULL, for every dimension. */
struct optim_tensor *optim_tensor_squeeze(const struct optim_tensor *tensor, const int64_t *dim,
                                          struct optim_caller by);
struct optim_tensor *optim_tensor_unsqueeze(const struct optim_tensor *tensor, int64_t dim,
                                            struct optim_caller by);
struct optim_tensor *optim_tensor_expand(const struct optim_tensor *tensor, struct optim_ints sizes,
                                         struct optim_caller by);
struct optim_tensor *optim_tensor_as_strided(const struct optim_tensor *tensor,
                                             struct optim_ints sizes, struct optim_ints strides,
                                             int64_t offset, struct optim_caller by);

/* Data movers. Each call is one piece of device work, if it touches device memory. */
bool optim_tensor_copy(const struct optim_tensor *to, const struct optim_tensor *from,
                       struct optim_caller by);
void optim_tensor_fill(const struct optim_tensor *tensor, struct optim_scalar value,
                       struct optim_caller by);
struct optim_tensor *optim_tensor_clone(const struct optim_tensor *tensor,
                                        struct optim_placement placement, bool keep_order,
                                        struct optim_caller by);
bool optim_tensor_item(const struct optim_tensor *tensor, struct optim_scalar *value,
                       struct optim_caller by);
struct optim_tensor *optim_tensor_cat(const struct optim_tensor *const *parts, size_t count,
                                      int64_t dim, struct optim_caller by);
struct optim_tensor *optim_tensor_pad(const struct optim_tensor *tensor, struct optim_ints pads,
                                      struct optim_scalar value, struct optim_caller by);
struct optim_tensor *optim_tensor_repeat(const struct optim_tensor *tensor, struct optim_ints times,
                                         struct optim_caller by);
/* Either bound may be NULL. */
struct optim_tensor *optim_tensor_clamp(const struct optim_tensor *tensor,
                                        const struct optim_scalar *lowest,
                                        const struct optim_scalar *highest, struct optim_caller by);

/* One entry between the brackets of Python's tensor[...]. */
enum optim_index_kind {
    OPTIM_INDEX_NONE,
    OPTIM_INDEX_ELLIPSIS,
    OPTIM_INDEX_INTEGER, /* start */
    OPTIM_INDEX_SLICE,
    OPTIM_INDEX_TENSOR,
};

struct optim_index {
    enum optim_index_kind kind;
    int64_t start, end, step;
    const struct optim_tensor *tensor;
};

struct optim_tensor *optim_tensor_index(const struct optim_tensor *tensor,
                                        const struct optim_index *indices, size_t count,
                                        struct optim_caller by);
bool optim_tensor_index_put(const struct optim_tensor *tensor, const struct optim_index *indices,
                            size_t count, const struct optim_tensor *values,
                            struct optim_caller by);
struct optim_tensor *optim_tensor_index_select(const struct optim_tensor *tensor, int64_t dim,
                                               const struct optim_tensor *index,
                                               struct optim_caller by);
bool optim_tensor_index_copy(const struct optim_tensor *tensor, int64_t dim,
                             const struct optim_tensor *index, const struct optim_tensor *values,
                             struct optim_caller by);

/* The runtime: raw memory, and the facts of the chip. A range that leaves its device allocation is
 * a fault. */
void *optim_device_allocate(size_t bytes, struct optim_caller by);
bool optim_device_free(void *base);
/* Reports an address that is not on the side which a copy's kind names. */
void optim_memory_expect(const void *address, bool on_device, struct optim_caller by);
bool optim_memory_copy(void *to, const void *from, size_t bytes, struct optim_caller by);
bool optim_memory_set(void *to, int byte, size_t bytes, struct optim_caller by);

struct optim_platform {
    const char *name;
    int cube_cores;
    int vector_cores;
    int64_t ub_bytes;
    int64_t l2_bytes;
};

struct optim_platform optim_platform_facts(void);

#ifdef __cplusplus
}
#endif
