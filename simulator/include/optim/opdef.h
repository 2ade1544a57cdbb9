/* What the host code of a msopgen operator compiles against. It is precompiled and comes first in
 * every host unit, so most headers with real names only forward. Logging and the utilities are not
 * here: projects define those names themselves, and get ours only by including them. */
#pragma once

/* Some kernels share a header with their host, and so include these without using them. */
#ifndef OPTIM_MSOPGEN_KERNEL

#include "host/standard.h"

#include "host/platform.h"
#include "knobs.h"
#include "opdef/context.h"
#include "opdef/graph.h"
#include "opdef/op_def.h"
#include "opdef/op_impl.h"
#include "opdef/securec.h"
#include "opdef/tiling_data.h"

#include <map>
#include <set>

/* Names that CANN's headers let out, and that hosts have come to rely on. */
namespace AscendC
{
}
namespace optim::leaked
{
using std::map;
using std::string;
using std::vector;
} // namespace optim::leaked
using namespace optim::leaked;

#endif
