// empty_launch: its time is that of the launch alone
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void empty_launch(GM_ADDR x)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
}
