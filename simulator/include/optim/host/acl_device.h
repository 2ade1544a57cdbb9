/* The ACL runtime's device, contexts, streams and events. There is one device, and work is done
 * when its call returns, so a handle stands for nothing but an event's time. */
#pragma once

#include "abi.h"
#include "acl_types.h"
#include "runtime_abi.h"

namespace optim
{
inline char acl_handle;
}

inline aclError aclInit(const char * /*settings_file*/)
{
    return ACL_SUCCESS;
}

inline aclError aclFinalize()
{
    return ACL_SUCCESS;
}

inline const char *aclGetRecentErrMsg()
{
    return nullptr;
}

inline aclError aclrtGetLastError(aclrtLastErrLevel)
{
    return ACL_SUCCESS;
}

inline aclError aclrtGetRunMode(aclrtRunMode *mode)
{
    return optim::acl_answer(mode, ACL_HOST);
}

inline aclError aclrtGetDeviceCount(uint32_t *count)
{
    return optim::acl_answer(count, 1);
}

inline aclError aclrtGetDevice(int32_t *device)
{
    return optim::acl_answer(device, 0);
}

inline aclError aclrtSetDevice(int32_t device)
{
    return optim::acl_status(device == 0);
}

inline aclError aclrtResetDevice(int32_t device)
{
    return optim::acl_status(device == 0);
}

inline aclError aclrtResetDeviceForce(int32_t device)
{
    return optim::acl_status(device == 0);
}

inline const char *aclrtGetSocName()
{
    return optim_platform_facts().name;
}

inline aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t *value)
{
    optim_platform chip = optim_platform_facts();

    *value = what == ACL_DEVICE_INFO_AI_CORE_NUM       ? chip.cube_cores
             : what == ACL_DEVICE_INFO_VECTOR_CORE_NUM ? chip.vector_cores
                                                       : chip.l2_bytes;
    return optim::acl_status(device == 0);
}

inline aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr what, int64_t *value)
{
    return aclGetDeviceCapability(
        device,
        what == ACL_DEV_ATTR_VECTOR_CORE_NUM ? ACL_DEVICE_INFO_VECTOR_CORE_NUM
        : what == ACL_DEV_ATTR_L2_CACHE_SIZE ? ACL_DEVICE_INFO_L2_SIZE
                                             : ACL_DEVICE_INFO_AI_CORE_NUM,
        value);
}

inline aclError aclrtGetCurrentContext(aclrtContext *context)
{
    return optim::acl_answer(context, &optim::acl_handle);
}

inline aclError aclrtCreateContext(aclrtContext *context, int32_t device)
{
    return device == 0 ? aclrtGetCurrentContext(context) : ACL_ERROR_INVALID_PARAM;
}

inline aclError aclrtSetCurrentContext(aclrtContext context)
{
    return optim::acl_status(context != nullptr);
}

inline aclError aclrtDestroyContext(aclrtContext context)
{
    return optim::acl_status(context != nullptr);
}

inline aclError aclrtSynchronizeDevice()
{
    optim_device_synchronize();
    return ACL_SUCCESS;
}

inline aclError aclrtSynchronizeDeviceWithTimeout(int32_t)
{
    return aclrtSynchronizeDevice();
}

inline aclError aclrtCreateStream(aclrtStream *stream)
{
    return optim::acl_answer(stream, &optim::acl_handle);
}

inline aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t /*priority*/,
                                            uint32_t /*flags*/)
{
    return aclrtCreateStream(stream);
}

inline aclError aclrtSynchronizeStream(aclrtStream)
{
    return aclrtSynchronizeDevice();
}

inline aclError aclrtSynchronizeStreamWithTimeout(aclrtStream, int32_t)
{
    return aclrtSynchronizeDevice();
}

inline aclError aclrtDestroyStream(aclrtStream)
{
    return aclrtSynchronizeDevice();
}

inline aclError aclrtDestroyStreamForce(aclrtStream)
{
    return ACL_SUCCESS;
}

inline aclError aclrtCreateEvent(aclrtEvent *event)
{
    return optim::acl_answer(event, new double());
}

inline aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t)
{
    return aclrtCreateEvent(event);
}

inline aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t)
{
    return aclrtCreateEvent(event);
}

inline aclError aclrtDestroyEvent(aclrtEvent event)
{
    delete static_cast<double *>(event);
    return ACL_SUCCESS;
}

inline aclError aclrtRecordEvent(aclrtEvent event, aclrtStream)
{
    return optim::acl_answer(static_cast<double *>(event), optim_device_time_us());
}

inline aclError aclrtResetEvent(aclrtEvent event, aclrtStream)
{
    return optim::acl_status(event != nullptr);
}

inline aclError aclrtStreamWaitEvent(aclrtStream, aclrtEvent event)
{
    return optim::acl_status(event != nullptr);
}

inline aclError aclrtSynchronizeEvent(aclrtEvent)
{
    return aclrtSynchronizeDevice();
}

inline aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end)
{
    if (!start || !end)
        return ACL_ERROR_INVALID_PARAM;
    return optim::acl_answer(milliseconds,
                             (*static_cast<double *>(end) - *static_cast<double *>(start)) / 1000);
}
