/* c10::Error and the macros that throw it. */
#pragma once

#include "abi.h"
#include "standard.h"

/* g++ instantiates what an inline function uses anew in every unit, even from a precompiled header
 * and if nothing calls it. So a function that needs a container is made a template. */
#define OPTIM_ON_DEMAND template <class = void>

namespace c10
{
class Error : public std::exception
{
public:
    Error(std::string message, optim_site site) : site(site), message_(std::move(message)) {}
    const char *what() const noexcept override { return message_.c_str(); }
    const char *what_without_backtrace() const noexcept { return what(); }
    const std::string &msg() const { return message_; }

    optim_site site;

private:
    std::string message_;
};

template <class T>
std::ostream &operator<<(std::ostream &out, const std::vector<T> &items)
{
    for (size_t i = 0; i < items.size(); i++)
        out << (i ? " " : "") << items[i];
    return out;
}

template <class... Parts>
std::string str(const Parts &...parts)
{
    std::ostringstream out;
    ((out << parts), ...);
    return out.str();
}
} // namespace c10

namespace optim
{
[[noreturn]] inline void fail_check(optim_site site, const char *condition, std::string message)
{
    if (message.empty())
        message.append("expected ").append(condition);
    throw c10::Error(std::move(message), site);
}

/* Passes on what the C library returned, or throws its refusal. */
template <class Result>
Result accepted(Result result, optim_site site)
{
    if (!result)
        throw c10::Error(optim_refusal(), site);
    return result;
}

[[noreturn]] inline void unsupported(optim_site site, const char *what)
{
    optim_unsupported(site, what);
    throw c10::Error(optim_refusal(), site);
}

/* An operand that knows its line, for operators: they cannot take a defaulted site. */
template <class T>
struct Sited {
    template <class From>
    requires std::is_convertible_v<const From &, T>
    Sited(const From &from, const char *file = __builtin_FILE(), int line = __builtin_LINE())
        : value(from), site(file, line)
    {
    }
    T value;
    Here site;
};
} // namespace optim

#define TORCH_CHECK(condition, ...)                                                                \
    if (!(condition)) {                                                                            \
        ::optim::fail_check({__FILE__, __LINE__}, #condition, ::c10::str(__VA_ARGS__));            \
    }
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) ::optim::fail_check({__FILE__, __LINE__}, "", ::c10::str(__VA_ARGS__))

#define OPTIM_CHECK_RELATION(a, relation, b)                                                       \
    TORCH_CHECK((a)relation(b), "expected " #a " " #relation " " #b ", but got ", a, " and ", b)
#define TORCH_CHECK_EQ(a, b) OPTIM_CHECK_RELATION(a, ==, b)
#define TORCH_CHECK_NE(a, b) OPTIM_CHECK_RELATION(a, !=, b)
#define TORCH_CHECK_LT(a, b) OPTIM_CHECK_RELATION(a, <, b)
#define TORCH_CHECK_LE(a, b) OPTIM_CHECK_RELATION(a, <=, b)
#define TORCH_CHECK_GT(a, b) OPTIM_CHECK_RELATION(a, >, b)
#define TORCH_CHECK_GE(a, b) OPTIM_CHECK_RELATION(a, >=, b)

#define TORCH_WARN(...) (void)(std::cerr << ::c10::str(__VA_ARGS__) << '\n')
#define TORCH_WARN_ONCE TORCH_WARN

#define TORCH_API
#define C10_UNUSED [[maybe_unused]]
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
