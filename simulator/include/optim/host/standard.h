/* The standard headers that torch brings along, and that users' code therefore leaves out. */
#pragma once

/* Host code is first tried with less of the library (driver/compile.c). libstdc++ has g++
 * instantiate all its Bessel functions in every unit, unless this is withdrawn. */
#ifdef OPTIM_LEAN_PRELUDE
#include <cstddef>
#undef _GLIBCXX_USE_STD_SPEC_FUNCS
#else
#include <atomic>
#include <iomanip>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>
#endif

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>
