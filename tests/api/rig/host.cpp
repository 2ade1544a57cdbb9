// Launches one case of a family. See family.py.
#include "aclrtlaunch_family.h"
#include "fixture.h"

using Global = const c10::optional<at::Tensor> &;

static void *address(Global tensor)
{
    return tensor.has_value() ? tensor->data_ptr() : nullptr;
}

void run_case(int64_t number, int64_t blocks, at::IntArrayRef table, const at::Tensor &before,
              const at::Tensor &after, Global a, Global b, Global c, Global d)
{
    at::Tensor words = at::tensor(table, before.options());

    LAUNCH(family, blocks, words, before, after, address(a), address(b), address(c), address(d),
           number);
}

REGISTER(
    "op(int number, int blocks, int[] table, Tensor before, Tensor(e!) after, Tensor(a!)? gm0, "
    "Tensor(b!)? gm1, Tensor(c!)? gm2, Tensor(d!)? gm3) -> ()",
    run_case)
