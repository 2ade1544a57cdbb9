// How a generated stub launches its entry. It obeys the project's defines, so is not precompiled.
#pragma once

#include "launch.h"
#include "launch_value.h"

#define OPTIM_STUB extern "C" __attribute__((visibility("default")))

// Inlines a whole kernel, as the device's compiler does. That also keeps every access in sight of
// the hooks: g++ has none for a struct that a call takes or returns by value.
#ifdef OPTIM_LARGE_KERNEL
#define OPTIM_FLATTEN
#else
#define OPTIM_FLATTEN __attribute__((flatten))
#endif

// The kernel is inlined into its entry and not again into the stub, so it is compiled only once.
#ifdef OPTIM_HAS_STUBS
#undef __global__
#define __global__ OPTIM_FLATTEN __attribute__((noinline))
#endif

namespace optim
{
// With HAVE_WORKSPACE the last argument, or with HAVE_TILING the last but one, reaches the kernel
// moved past the system's part of the workspace. 0 for neither.
#if defined(HAVE_WORKSPACE) && defined(HAVE_TILING)
constexpr size_t workspace_from_end = 2;
#elif defined(HAVE_WORKSPACE)
constexpr size_t workspace_from_end = 1;
#else
constexpr size_t workspace_from_end = 0;
#endif
constexpr size_t system_workspace_bytes = size_t{16} << 20;

template <typename Argument>
void SkipSystemWorkspace(Argument &argument, size_t from_end)
{
    if constexpr (is_pointer<Argument>)
        if (from_end == workspace_from_end && argument) {
            argument = static_cast<char *>(argument) + system_workspace_bytes;
            optim_next_launch()->user_workspace = argument;
        }
}

template <typename Parameter, typename Argument>
Parameter Receive(const Argument &argument)
{
    if constexpr (__is_same(Argument, LaunchValue))
        return argument.template As<Parameter>();
    else
        return (Parameter)argument;
}

template <auto entry>
struct Stub;

template <typename Result, typename... Parameters, Result (*entry)(Parameters...)>
struct Stub<entry> {
    template <typename Body>
    OPTIM_FLATTEN static void RunBlock(void *body)
    {
        (*static_cast<Body *>(body))();
    }

    template <typename... Arguments>
    static uint32_t Launch(const char *name, optim_site at, uint32_t blocks, Arguments... arguments)
    {
        size_t from_end = sizeof...(Arguments);
        (SkipSystemWorkspace(arguments, from_end--), ...);

        auto body = [=] { entry(Receive<Parameters>(arguments)...); };
        return optim_launch(name, at, blocks, RunBlock<decltype(body)>, &body);
    }
};
} // namespace optim
