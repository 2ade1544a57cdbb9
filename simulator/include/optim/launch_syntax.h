// What kernel<<<blocks, dynamic UB, stream>>>(arguments) becomes: see driver/launch_syntax.c.
#pragma once

#include "stub.h"

namespace optim
{
// An argument for a pointer parameter. The vendor's launch stubs take void * for those.
template <typename Pointer>
struct PointerArgument {
    PointerArgument(Pointer given) : value(given) {}
    template <typename Void>
    requires __is_same(const Void, const void) PointerArgument(Void *given) : value((Pointer)given)
    {
    }

    Pointer value;
};

template <typename Parameter>
struct ArgumentFor {
    using Type = Parameter;
};
template <typename Pointee>
struct ArgumentFor<Pointee *> {
    using Type = PointerArgument<Pointee *>;
};

// A launch that has its settings. Its arguments are evaluated once, and each block gets a copy.
template <typename Call>
struct Launcher {
    template <typename... Arguments>
    void operator()(Arguments... arguments) const
    {
        auto body = [&] { call(arguments...); };

        optim_launch(name, at, blocks, RunBlock<decltype(body)>, &body);
    }

    template <typename Body>
    OPTIM_FLATTEN static void RunBlock(void *body)
    {
        (*static_cast<Body *>(body))();
    }

    const char *name;
    optim_site at;
    uint32_t blocks;
    Call call;
};

// The same for a kernel that is one function whatever its arguments, which can then be converted
// to its parameters as in any call: 0 to a pointer, braces to a struct.
template <typename Call, typename... Parameters>
struct TypedLauncher {
    void operator()(typename ArgumentFor<Parameters>::Type... arguments) const
    {
        size_t from_end = sizeof...(Parameters);

        (SkipWorkspace(arguments, from_end--), ...);
        launcher(Value(arguments)...);
    }

    // With default arguments.
    template <typename... Arguments>
    requires(sizeof...(Arguments) < sizeof...(Parameters)) void
    operator()(Arguments... arguments) const
    {
        launcher(arguments...);
    }

    template <typename Pointer>
    static void SkipWorkspace(PointerArgument<Pointer> &argument, size_t from_end)
    {
        void *address = (void *)argument.value;

        SkipSystemWorkspace(address, from_end);
        argument.value = (Pointer)address;
    }
    template <typename Other>
    static void SkipWorkspace(Other &, size_t)
    {
    }

    template <typename Pointer>
    static Pointer Value(PointerArgument<Pointer> &argument)
    {
        return argument.value;
    }
    template <typename Other>
    static Other &Value(Other &argument)
    {
        return argument;
    }

    Launcher<Call> launcher;
};

template <typename... Parameters>
struct Signature {
    template <typename Call>
    using Typed = TypedLauncher<Call, Parameters...>;
};

struct SignatureProbe {
    template <typename... Parameters>
    Signature<Parameters...> operator()(void (*)(Parameters...)) const;
};

// Work is done when its launch returns, so the stream plays no part. Neither does the second
// setting: it is a size of UB for raw pointers, or in older sources a null pointer.
template <typename Probe, typename Call, typename... Settings>
auto Chevrons(const char *name, optim_site at, Probe probe, Call call, uint32_t blocks, Settings...)
{
    static_assert(sizeof...(Settings) <= 2, "optim-unsupported: a launch of SIMT threads");
    Launcher<Call> launcher = {name, at, blocks, call};

    if constexpr (requires { probe(SignatureProbe()); })
        return typename decltype(probe(SignatureProbe()))::template Typed<Call>{launcher};
    else
        return launcher;
}
} // namespace optim
