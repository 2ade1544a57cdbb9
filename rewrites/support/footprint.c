/* Adds up buffers, and knows what the library needs beside them. */
#include "rewrites/support/footprint.h"

struct polynomial footprint_of(struct algebra *sizes, const GPtrArray *calls)
{
    struct polynomial total = {0};
    for (guint i = 0; i < calls->len; i++) {
        struct ub_buffer buffer = ub_buffer_of(calls->pdata[i]);
        int64_t count = 1;
        if (buffer.slots && !flow_upper_bound(buffer.slots, &count))
            total.is_too_complex = true;
        total = polynomial_add(total, (double)count, algebra_value(sizes, buffer.bytes));
    }
    return total;
}

bool borrows_scratch(const struct syntax *call)
{
    /* "Ceil" is also the name of a division. */
    return is_api_call(call, LIBRARY_ROUTINES " Ceil") &&
           syntax_type(syntax_argument(call, 0)).kind == TYPE_LOCAL_TENSOR;
}

static bool is_given_scratch(const struct syntax *call)
{
    for (size_t i = 2; i < call->arguments.count; i++) {
        struct type type = syntax_type(call->arguments.items[i]);

        if (type.kind == TYPE_LOCAL_TENSOR && type_dtypes(type) == 1U << OPTIM_UINT8)
            return true;
    }
    return false;
}

int64_t footprint_limit(const struct source_model *model, const struct chip *chip)
{
    g_autoptr(GPtrArray) calls = kernel_calls(model, NULL);
    for (guint i = 0; i < calls->len; i++) {
        if (borrows_scratch(calls->pdata[i]) && !is_given_scratch(calls->pdata[i]))
            return chip->ub_bytes / 2;
    }
    return chip->ub_bytes - UB_RESERVED_BYTES;
}
