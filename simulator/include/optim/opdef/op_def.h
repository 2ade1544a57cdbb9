/* Namespace ops: OpDef, with which a host declares its operator, and OP_ADD. Calls that only the
 * graph compiler or the generator of aclnn interfaces heeds are accepted, and change nothing. */
#pragma once

#include "op_impl.h"

namespace optiling
{
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator &, ge::AscendString &);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator &, const ge::AscendString &,
                                                  ge::AscendString &);
} // namespace optiling

namespace ops
{
enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType {
    UINT64,
    INT64,
    UINT32,
    INT32,
    UINT16,
    INT16,
    UINT8,
    INT8,
    FLOAT32,
    FLOAT16
};

struct ScalarVar {
    template <class Number>
    ScalarVar(ScalarType, Number number) : value(double(number))
    {
    }
    explicit operator double() const { return value; }
    double value;
};

class OpParamDef : public optim_port
{
    using Self = OpParamDef;
    using Types = optim::KeptList<ge::DataType, int>;
    using Formats = optim::KeptList<ge::Format, int>;

public:
    Self &ParamType(Option option)
    {
        return set(presence, option == DYNAMIC    ? OPTIM_ANY_NUMBER
                             : option == OPTIONAL ? OPTIM_ONE_OR_NONE
                                                  : OPTIM_ONE);
    }

    Self &DataType(Types list) { return set(dtypes, {list, false, nullptr}); }
    Self &DataTypeList(Types list) { return set(dtypes, {list, true, nullptr}); }
    Self &Format(Formats list) { return set(formats, {list, false, nullptr}); }
    Self &FormatList(Formats list) { return set(formats, {list, true, nullptr}); }

    Self &Follow(const char *input, FollowType what = FollowType::ALL)
    {
        input = optim::kept_string(input);
        if (what == FollowType::ALL || what == FollowType::DTYPE)
            dtypes.follows = input;
        if (what == FollowType::ALL || what == FollowType::FORMAT)
            formats.follows = input;
        if (what == FollowType::ALL || what == FollowType::SHAPE)
            shape_follows = input;
        return *this;
    }

    Self &ValueDepend(Option option, DependScope = DependScope::ALL)
    {
        return set(is_read_by_host, option != IGNORE);
    }
    Self &Scalar() { return set(takes_numbers, true); }
    Self &ScalarList() { return Scalar(); }
    Self &OutputShapeDependOnCompute() { return set(kernel_gives_shape, true); }

    Self &InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
    Self &InitValue(const ScalarVar &value)
    {
        return set(initial_values, {optim::kept(value.value), 1});
    }
    Self &InitValue(const std::vector<ScalarVar> &values)
    {
        return set<optim_list>(initial_values, optim::KeptList<ScalarVar, double>(values));
    }

    Self &To(ge::DataType) { return *this; }
    Self &To(const char *) { return *this; }
    Self &UnknownShapeFormat(Formats) { return *this; }
    Self &DataTypeForBinQuery(Types) { return *this; }
    Self &FormatForBinQuery(Formats) { return *this; }
    Self &AutoContiguous() { return *this; }
    Self &IgnoreContiguous() { return *this; }
    Self &Version(uint32_t) { return *this; }
    Self &Comment(const char *) { return *this; }

private:
    template <class T>
    Self &set(T &setting, T value)
    {
        setting = value;
        return *this;
    }
};

class OpAttrDef : public optim_attribute
{
    using Self = OpAttrDef;
    using Ints = optim::KeptList<int64_t>;

public:
    Self &AttrType(Option option)
    {
        is_optional = option == OPTIONAL;
        return *this;
    }

    Self &Int() { return of(OPTIM_ATTRIBUTE_INT); }
    Self &Float() { return of(OPTIM_ATTRIBUTE_FLOAT); }
    Self &Bool() { return of(OPTIM_ATTRIBUTE_BOOL); }
    Self &String() { return of(OPTIM_ATTRIBUTE_STRING); }
    Self &ListInt() { return of(OPTIM_ATTRIBUTE_INT_LIST); }
    Self &ListFloat() { return of(OPTIM_ATTRIBUTE_FLOAT_LIST); }
    Self &ListBool() { return of(OPTIM_ATTRIBUTE_BOOL_LIST); }
    Self &ListListInt() { return of(OPTIM_ATTRIBUTE_INT_LISTS); }

    Self &Int(int64_t value) { return Int().or_else(value); }
    Self &Float(float value) { return Float().or_else(value); }
    Self &Bool(bool value) { return Bool().or_else(value); }
    Self &String(const char *value)
    {
        return of(OPTIM_ATTRIBUTE_STRING, optim::kept_string(value));
    }
    Self &ListInt(Ints values) { return ListInt().or_else(values); }
    Self &ListFloat(optim::KeptList<float> values) { return ListFloat().or_else(values); }
    Self &ListBool(optim::KeptList<bool> values) { return ListBool().or_else(values); }
    Self &ListListInt(optim::KeptList<std::vector<int64_t>, Ints> rows)
    {
        return ListListInt().or_else(rows);
    }

    Self &Version(uint32_t) { return *this; }
    Self &Comment(const char *) { return *this; }

private:
    Self &of(optim_attribute_kind new_kind, const void *value = nullptr)
    {
        kind = new_kind;
        fallback = value;
        return *this;
    }

    template <class T>
    Self &or_else(const T &value)
    {
        return of(kind, optim::kept(value));
    }
};
} // namespace ops

namespace optim
{
/* What an OpDef and a configuration of it have in common. */
class Interface
{
public:
    Interface() : handle(optim_interface_new(nullptr)) {}
    Interface(const Interface &model) : handle(optim_interface_new(model.handle)) {}
    Interface &operator=(const Interface &model)
    {
        handle = optim_interface_new(model.handle);
        return *this;
    }

    ops::OpParamDef &Input(const char *name, Here here = Here())
    {
        return static_cast<ops::OpParamDef &>(*optim_interface_input(handle, name, here));
    }

    ops::OpParamDef &Output(const char *name, Here here = Here())
    {
        return static_cast<ops::OpParamDef &>(*optim_interface_output(handle, name, here));
    }

    optim_interface *handle;
};
} // namespace optim

namespace ops
{
class OpAICoreConfig : public optim::Interface
{
    using Self = OpAICoreConfig;

public:
    OpAICoreConfig() = default;
    OpAICoreConfig(const char * /*soc*/) {}

    Self &ExtendCfgInfo(const char *key, const char *value)
    {
        optim_interface_set(handle, key, value);
        return *this;
    }

    Self &DynamicCompileStaticFlag(bool) { return *this; }
    Self &DynamicFormatFlag(bool) { return *this; }
    Self &DynamicRankSupportFlag(bool) { return *this; }
    Self &DynamicShapeSupportFlag(bool) { return *this; }
    Self &NeedCheckSupportFlag(bool) { return *this; }
    Self &PrecisionReduceFlag(bool) { return *this; }
};

class OpAICoreDef
{
    using Self = OpAICoreDef;

public:
    OpAICoreDef(const char *type, optim_interface *interface) : type_(type), interface_(interface)
    {
    }

    Self &SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function,
                    optim::Here here = optim::Here())
    {
        optim::define_step(type_, OPTIM_STEP_TILE, function, here);
        return *this;
    }

    Self &AddConfig(const char *soc, const OpAICoreConfig &config = OpAICoreConfig())
    {
        optim_define_interface(type_, soc, config.handle);
        return *this;
    }

    Self &LaunchWithZeroEleOutputTensors(bool launches)
    {
        optim_interface_set(interface_, OPTIM_LAUNCHES_EMPTY, launches ? "true" : nullptr);
        return *this;
    }

    Self &SetCheckSupport(optiling::OP_CHECK_FUNC) { return *this; }
    Self &SetOpSelectFormat(optiling::OP_CHECK_FUNC) { return *this; }
    Self &SetOpSupportInfo(optiling::OP_CHECK_FUNC) { return *this; }
    Self &SetOpSpecInfo(optiling::OP_CHECK_FUNC) { return *this; }
    Self &SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC) { return *this; }

private:
    const char *type_;
    optim_interface *interface_;
};

class OpDef : public optim::Interface
{
    using Functions = gert::OpImplRegisterV2;

public:
    explicit OpDef(const char *type)
        : functions_(optim::kept_string(type)), core_(optim::kept_string(type), handle)
    {
        optim_define_interface(type, nullptr, handle);
    }

    OpAttrDef &Attr(const char *name, optim::Here here = optim::Here())
    {
        return static_cast<OpAttrDef &>(*optim_interface_attribute(handle, name, here));
    }

    OpDef &SetInferShape(Functions::InferShapeKernelFunc function, optim::Here here = optim::Here())
    {
        functions_.InferShape(function, here);
        return *this;
    }

    OpDef &SetInferDataType(Functions::InferDataTypeKernelFunc function,
                            optim::Here here = optim::Here())
    {
        functions_.InferDataType(function, here);
        return *this;
    }

    OpAICoreDef &AICore() { return core_; }

    OpDef &SetInferShapeRange(Functions::InferShapeRangeKernelFunc) { return *this; }
    OpDef &FormatMatchMode(FormatCheckOption) { return *this; }
    OpDef &EnableFallBack() { return *this; }
    OpDef &Comment(CommentSection, const char *) { return *this; }

private:
    Functions functions_;
    OpAICoreDef core_;
};
} // namespace ops

#define OP_ADD(type, ...)                                                                          \
    static const bool OPTIM_FRESH_NAME = ::optim::define_later(                                    \
        #type, OPTIM_STEP_DEFINE, [] { type optim_definition(#type); }, {__FILE__, __LINE__})

#define REGISTER_OP_AICORE_CONFIG(type, soc, ...)                                                  \
    static const bool OPTIM_FRESH_NAME = ::optim::define_later(                                    \
        #type, OPTIM_STEP_CONFIGURE,                                                               \
        [] { optim_define_interface(#type, #soc, (__VA_ARGS__)().handle); }, {__FILE__, __LINE__})
