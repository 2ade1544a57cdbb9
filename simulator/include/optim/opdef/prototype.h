/* REG_OP, which declares an operator to the graph compiler. The OpDef says the same, so the chain
 * of calls is only made to compile: it is the body of a function that nothing calls. */
#pragma once

#include "../opdef.h"

namespace optim
{
struct Prototype {
    Prototype &part();
};
} // namespace optim

#define REG_OP(type)                                                                               \
    inline void OPTIM_FRESH_NAME(::optim::Prototype &prototype)                                    \
    {                                                                                              \
        prototype
#define INPUT(...) part()
#define OPTIONAL_INPUT(...) part()
#define DYNAMIC_INPUT(...) part()
#define OUTPUT(...) part()
#define DYNAMIC_OUTPUT(...) part()
#define ATTR(...) part()
#define REQUIRED_ATTR(...) part()
#define DATATYPE(...) part()
#define OP_END_FACTORY_REG(type)                                                                   \
    part();                                                                                        \
    }
