/* The toolkit's logging and check macros. Errors are kept, as the reason for a failure; as at
 * CANN's default level, the arguments of lesser messages are not evaluated. A project's own macro
 * of the same name wins, whether it comes before these or after. */
#pragma once

#include "../opdef.h"
#include "system_log.h"

namespace Ops::Base
{
inline std::string ToString(ge::DataType dtype)
{
    return optim_graph_type_name(dtype);
}
inline std::string ToString(ge::Format format)
{
    return optim_graph_format_name(format);
}

inline std::string ToString(const std::vector<int64_t> &sizes)
{
    std::string text;

    for (int64_t size : sizes)
        text += (text.empty() ? "" : ", ") + std::to_string(size);
    return "[" + text + "]";
}

inline std::string ToString(const gert::Shape &shape)
{
    return ToString(std::vector<int64_t>(shape.sizes, shape.sizes + shape.dims));
}

inline const char *GetOpInfo(const char *name)
{
    return name ? name : "nil";
}
inline const char *GetOpInfo(const std::string &name)
{
    return name.c_str();
}
inline const char *GetOpInfo(const optim_node *context)
{
    return context ? context->type : "nil";
}
} // namespace Ops::Base

namespace optim
{
template <class... Parts>
void log_invalid(optim_site site, const char *what, const Parts &...parts)
{
    std::ostringstream line;
    const char *separator = "";

    ((line << separator << parts, separator = "; "), ...);
    optim_host_log(site, "invalid %s: %s", what, line.str().c_str());
}
} // namespace optim

#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif

#ifndef OP_LOGD
#define OP_LOGD(...) OPTIM_LOG_NOTHING
#endif
#ifndef OP_LOGI
#define OP_LOGI(...) OPTIM_LOG_NOTHING
#endif
#ifndef OP_LOGW
#define OP_LOGW(...) OPTIM_LOG_NOTHING
#endif
#ifndef OP_EVENT
#define OP_EVENT(...) OPTIM_LOG_NOTHING
#endif
#ifndef OP_LOGE
#define OP_LOGE(op, ...) OPTIM_LOG_ERROR(__VA_ARGS__)
#endif
#ifndef OP_LOGE_WITHOUT_REPORT
#define OP_LOGE_WITHOUT_REPORT(op, ...) OPTIM_LOG_ERROR(__VA_ARGS__)
#endif

#ifndef OP_CHECK_IF
#define OP_CHECK_IF(condition, log, ...)                                                           \
    do {                                                                                           \
        if (condition) {                                                                           \
            log;                                                                                   \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (0)
#endif
#ifndef OP_CHECK_NULL_WITH_CONTEXT
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                                               \
    do {                                                                                           \
        if ((pointer) == nullptr) {                                                                \
            OPTIM_LOG_ERROR("%s is null", #pointer);                                               \
            return ge::GRAPH_FAILED;                                                               \
        }                                                                                          \
    } while (0)
#endif

/* Each takes the operator, then the parameter, what it is, and what it should be or why not. */
#define OPTIM_LOG_INVALID(what, op, ...)                                                           \
    ::optim::log_invalid({__FILE__, __LINE__}, what, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) OPTIM_LOG_INVALID("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON OP_LOGE_FOR_INVALID_DTYPE
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON OP_LOGE_FOR_INVALID_DTYPE
#define OP_LOGE_FOR_INVALID_FORMAT(...) OPTIM_LOG_INVALID("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON OP_LOGE_FOR_INVALID_FORMAT
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON OP_LOGE_FOR_INVALID_FORMAT
#define OP_LOGE_FOR_INVALID_SHAPE(...) OPTIM_LOG_INVALID("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON OP_LOGE_FOR_INVALID_SHAPE
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON OP_LOGE_FOR_INVALID_SHAPE
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) OPTIM_LOG_INVALID("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON OP_LOGE_FOR_INVALID_SHAPEDIM
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON OP_LOGE_FOR_INVALID_SHAPEDIM
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) OPTIM_LOG_INVALID("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON OP_LOGE_FOR_INVALID_SHAPESIZE
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON OP_LOGE_FOR_INVALID_SHAPESIZE
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) OPTIM_LOG_INVALID("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM_WITH_REASON OP_LOGE_FOR_INVALID_TENSORNUM
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON OP_LOGE_FOR_INVALID_TENSORNUM
#define OP_LOGE_FOR_INVALID_VALUE(...) OPTIM_LOG_INVALID("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON OP_LOGE_FOR_INVALID_VALUE
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) OPTIM_LOG_INVALID("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) OPTIM_LOG_INVALID("strides", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) OPTIM_LOG_INVALID("attribute", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) OPTIM_LOG_INVALID("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(...) OPTIM_LOG_INVALID("input", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE OP_LOGE_FOR_INVALID_DTYPE
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT OP_LOGE_FOR_INVALID_FORMAT
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE OP_LOGE_FOR_INVALID_SHAPE
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE OP_LOGE_FOR_INVALID_SHAPESIZE
