/* The stand-in for libnnopbase.so: the descriptors of aclnn/acl_meta.h. An operator's two phases
 * are left to standin_aclnn.py, in the Python that has loaded this. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int PyGILState_Ensure(void);
void PyGILState_Release(int state);
int PyRun_SimpleStringFlags(const char *command, void *flags);

enum { MOST_DIMS = 8, FORMAT_ND = 2, SCALAR_BYTES = 8, ERROR_INNER = 561000 };

/* A descriptor of any kind. standin_aclnn.py reads it. */
struct descriptor {
    const char *kind;
    int dtype;
    uint64_t count; /* of a tensor's dimensions, or of elements */
    int64_t sizes[MOST_DIMS];
    void *data; /* a tensor's on the device; else a copy */
};

int standin_alive;
int standin_status;
char standin_error[4096];

static struct descriptor *create(const char *kind, const void *items, uint64_t count, size_t size)
{
    struct descriptor *descriptor = calloc(1, sizeof *descriptor);

    *descriptor = (struct descriptor){.kind = kind, .count = count};
    if (count && size)
        descriptor->data = memcpy(calloc(count, SCALAR_BYTES), items, count * size);
    standin_alive++;
    return descriptor;
}

static int destroy(struct descriptor *descriptor, const char *kind)
{
    if (strcmp(descriptor->kind, kind) != 0)
        abort();
    for (uint64_t i = 0; strstr(kind, "List") && i < descriptor->count; i++)
        destroy(((struct descriptor **)descriptor->data)[i], *kind == 'T' ? "Tensor" : "Scalar");
    if (strcmp(kind, "Tensor") != 0)
        free(descriptor->data);
    free(descriptor);
    standin_alive--;
    return 0;
}

/* A generated interface hands the tiling function the storage's shape, and the kernel no strides.
 */
void *aclCreateTensor(const int64_t *view, uint64_t dims, int dtype, const int64_t *strides,
                      int64_t offset, int format, const int64_t *storage, uint64_t storage_dims,
                      void *data)
{
    int64_t stride = 1;

    if (dims > MOST_DIMS || storage_dims != dims || offset || format != FORMAT_ND)
        return NULL;
    for (uint64_t dim = dims; dim-- > 0; stride *= view[dim])
        if (storage[dim] != view[dim] || strides[dim] != stride)
            return NULL;
    struct descriptor *tensor = create("Tensor", NULL, dims, 0);

    memcpy(tensor->sizes, view, dims * sizeof *view);
    tensor->dtype = dtype;
    tensor->data = data;
    return tensor;
}

void *aclCreateScalar(void *value, int dtype)
{
    static const size_t sizes[] = {4, 2, 1, 4, 1, 0, 2, 2, 4, 8, 8, 8, 1, [27] = 2};
    struct descriptor *scalar = create("Scalar", value, 1, sizes[dtype]);

    scalar->dtype = dtype;
    return scalar;
}

#define DESTRUCTOR(kind)                                                                           \
    int aclDestroy##kind(void *descriptor)                                                         \
    {                                                                                              \
        return destroy(descriptor, #kind);                                                         \
    }
#define SEQUENCE(kind, element)                                                                    \
    void *aclCreate##kind(const void *items, uint64_t count)                                       \
    {                                                                                              \
        return create(#kind, items, count, sizeof(element));                                       \
    }                                                                                              \
    DESTRUCTOR(kind)

DESTRUCTOR(Tensor)
DESTRUCTOR(Scalar)
SEQUENCE(IntArray, int64_t)
SEQUENCE(FloatArray, float)
SEQUENCE(BoolArray, bool)
SEQUENCE(TensorList, void *)
SEQUENCE(ScalarList, void *)

int aclGetViewShape(const struct descriptor *tensor, int64_t **sizes, uint64_t *dims)
{
    *sizes = memcpy(malloc(sizeof tensor->sizes), tensor->sizes, sizeof tensor->sizes);
    *dims = tensor->count;
    return 0;
}

const char *aclGetRecentErrMsg(void)
{
    static char taken[sizeof standin_error];

    memcpy(taken, standin_error, sizeof taken);
    *standin_error = '\0';
    return *taken ? taken : NULL;
}

/* `parameters` holds the address of each of the caller's. */
int standin_call(const char *function, const char *type, const void *parameters)
{
    char command[512];
    int state = PyGILState_Ensure();

    (void)snprintf(command, sizeof command, "__import__('standin_aclnn').enter('%s', '%s', %ju)",
                   function, type, (uintmax_t)(uintptr_t)parameters);
    if (PyRun_SimpleStringFlags(command, NULL) != 0)
        standin_status = ERROR_INNER;
    PyGILState_Release(state);
    return standin_status;
}
