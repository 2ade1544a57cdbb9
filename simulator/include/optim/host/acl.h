/* The ACL runtime, and here its memory calls. Work is done when its call returns. */
#pragma once

#include "acl_device.h"

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(name) aclrtlaunch_##name
#endif

inline aclError aclrtMalloc(void **address, size_t bytes, aclrtMemMallocPolicy,
                            optim::Here here = optim::Here())
{
    *address = optim_device_allocate(bytes, {"aclrtMalloc", here});
    return *address ? ACL_SUCCESS : bytes ? ACL_ERROR_BAD_ALLOC : ACL_ERROR_INVALID_PARAM;
}

inline aclError aclrtMallocAlign32(void **address, size_t bytes, aclrtMemMallocPolicy policy,
                                   optim::Here here = optim::Here())
{
    return aclrtMalloc(address, (bytes + 31) / 32 * 32, policy, here);
}

inline aclError aclrtFree(void *address)
{
    return optim::acl_status(optim_device_free(address));
}

/* Cleared, so that a program which forgets to fill it runs the same way each time. */
inline aclError aclrtMallocHost(void **address, size_t bytes)
{
    *address = __builtin_calloc(bytes, 1);
    return *address ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

inline aclError aclrtFreeHost(void *address)
{
    __builtin_free(address);
    return ACL_SUCCESS;
}

/* The addresses tell the direction: the runtime ignores the kind here, though not in the
 * asynchronous form. */
inline aclError aclrtMemcpy(void *to, size_t capacity, const void *from, size_t bytes,
                            aclrtMemcpyKind, optim::Here here = optim::Here())
{
    return optim::acl_status(bytes <= capacity &&
                             optim_memory_copy(to, from, bytes, {"aclrtMemcpy", here}));
}

inline aclError aclrtMemcpyAsync(void *to, size_t capacity, const void *from, size_t bytes,
                                 aclrtMemcpyKind kind, aclrtStream,
                                 optim::Here here = optim::Here())
{
    bool from_device = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    bool to_device = kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;

    if (kind != ACL_MEMCPY_DEFAULT && bytes > 0) {
        optim_memory_expect(from, from_device, {"aclrtMemcpyAsync", here});
        optim_memory_expect(to, to_device, {"aclrtMemcpyAsync", here});
    }
    optim_device_synchronize(); /* a stream does its work in order */
    return aclrtMemcpy(to, capacity, from, bytes, kind, here);
}

inline aclError aclrtMemset(void *to, size_t capacity, int32_t byte, size_t bytes,
                            optim::Here here = optim::Here())
{
    return optim::acl_status(bytes <= capacity &&
                             optim_memory_set(to, byte, bytes, {"aclrtMemset", here}));
}

inline aclError aclrtMemsetAsync(void *to, size_t capacity, int32_t byte, size_t bytes, aclrtStream,
                                 optim::Here here = optim::Here())
{
    return aclrtMemset(to, capacity, byte, bytes, here);
}
