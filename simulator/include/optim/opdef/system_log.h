/* CANN's system log and its error reports, on which projects build logging macros of their own. */
#pragma once

#include "abi.h"

#define OPTIM_LOG_NOTHING                                                                          \
    do {                                                                                           \
    } while (0)
#define OPTIM_LOG_ERROR(...)                                                                       \
    do {                                                                                           \
        optim_host_log({__FILE__, __LINE__}, __VA_ARGS__);                                         \
    } while (0)

enum { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR, DLOG_NULL, DLOG_EVENT = 0x10 };
enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
enum { GE = 45, OP = 63 }; /* modules */
#define MSG_LENGTH 1024

/* Projects log an error and report it too, and only the report is free of a long heading. So the
 * log says that it takes nothing. */
inline int32_t CheckLogLevel(int32_t /*module*/, int32_t /*level*/)
{
    return 0;
}
inline int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t /*level*/)
{
    return 0;
}
#define AlogRecord(...) ((void)0)
#define DlogRecord(...) ((void)0)
#define DlogSub(...) ((void)0)
#define dlog_debug(...) ((void)0)
#define dlog_info(...) ((void)0)
#define dlog_warn(...) ((void)0)
#define dlog_error(module, ...) OPTIM_LOG_ERROR(__VA_ARGS__)

#define REPORT_INNER_ERR_MSG(code, ...) OPTIM_LOG_ERROR(__VA_ARGS__)
#define REPORT_INNER_ERROR REPORT_INNER_ERR_MSG
#define REPORT_CALL_ERROR REPORT_INNER_ERR_MSG
#define REPORT_PREDEFINED_ERR_MSG(code, ...) OPTIM_LOG_ERROR("error %s", code)
#define REPORT_INPUT_ERROR REPORT_PREDEFINED_ERR_MSG
