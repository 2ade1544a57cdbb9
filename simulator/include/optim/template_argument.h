// How a tiling key stands for the template arguments of a kernel entry. The first parameter takes
// the key's lowest bits. A UINT is stored as its index among its declared values, any other as it
// is. The host encodes here, and driver/template_keys.c decodes.
#pragma once

#include <graph/c_types.h>
#include <stdint.h>

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

constexpr uint64_t INVALID_TILING_KEY = ~uint64_t{0};

#define ASCENDC_TPL_DTYPE_DECL(name, ...) OPTIM_DECLARE(number, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) OPTIM_DECLARE(number, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) OPTIM_DECLARE(number, name, 1, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) OPTIM_DECLARE(type, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) OPTIM_DECLARE(task, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) OPTIM_DECLARE(index, name, bits, __VA_ARGS__)

#if defined(OPTIM_SURVEY)

// Marks for driver/template_keys.c. This text is never compiled.
#define OPTIM_DECLARE(kind, name, bits, ...) optim_declare(kind, name, bits, __VA_ARGS__)
#define ASCENDC_TPL_ARGS_DECL(op, ...) optim_declaration __VA_ARGS__
#define ASCENDC_TPL_INPUT(index) optim_input index
#define ASCENDC_TPL_OUTPUT(index) optim_output index

#define ASCENDC_TPL_SEL(...) __VA_ARGS__
#define ASCENDC_TPL_ARGS_SEL(...) optim_selection __VA_ARGS__
#define ASCENDC_TPL_DTYPE_SEL(name, ...) optim_select(number, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) optim_select(number, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) optim_select(number, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) optim_select(type, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, ...) optim_select(index, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) optim_select(task, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) optim_select(task, optim_task, 0, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) optim_select_tiling(__VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...)

#elif defined(__CCE_AICORE__)

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include <initializer_list>
#include <vector>

namespace optim
{
struct TemplateParameter {
    enum Kind { number, type, task, index };

    // Where `value` stands among a UINT's: after the form come ranges, single values, or both.
    uint64_t IndexOf(uint64_t value) const
    {
        bool has_ranges = values[0] != ASCENDC_TPL_UI_LIST;
        size_t at = has_ranges ? 2 : 1;
        uint64_t before = 0;

        for (; has_ranges && at < 2 + 2 * values[1] && at + 1 < values.size(); at += 2) {
            if (value >= values[at] && value <= values[at + 1])
                return before + value - values[at];
            before += values[at + 1] - values[at] + 1;
        }
        for (; values[0] != ASCENDC_TPL_UI_RANGE && at < values.size(); at++, before++)
            if (values[at] == value)
                return before;
        return INVALID_TILING_KEY;
    }

    Kind kind;
    unsigned bits;
    std::vector<uint64_t> values;
};

inline uint64_t EncodeTilingKey(const std::vector<TemplateParameter> &parameters,
                                std::initializer_list<uint64_t> arguments)
{
    uint64_t key = 0;
    unsigned shift = 0;

    for (size_t i = 0; i < parameters.size() && i < arguments.size(); i++) {
        const TemplateParameter &parameter = parameters[i];
        uint64_t code = arguments.begin()[i];

        if (parameter.kind == TemplateParameter::index)
            code = parameter.IndexOf(code);
        if (code == INVALID_TILING_KEY || shift + parameter.bits > 64)
            return INVALID_TILING_KEY;
        key |= code << shift;
        shift += parameter.bits;
    }
    return key;
}
} // namespace optim

#define OPTIM_DECLARE(kind, name, bits, ...)                                                       \
    ::optim::TemplateParameter                                                                     \
    {                                                                                              \
        ::optim::TemplateParameter::kind, bits,                                                    \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define ASCENDC_TPL_ARGS_DECL(op, ...)                                                             \
    static const std::vector<::optim::TemplateParameter> optim_template_parameters                 \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
  // They name the tensor that a type follows, which only the kernel's build needs to know.
#define ASCENDC_TPL_INPUT(index) INVALID_TILING_KEY
#define ASCENDC_TPL_OUTPUT(index) INVALID_TILING_KEY
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::optim::EncodeTilingKey(optim_template_parameters, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...)                                                        \
    do                                                                                             \
        (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__));                                  \
    while (0)

#endif
