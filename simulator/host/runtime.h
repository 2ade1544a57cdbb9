/* Who calls the ACL runtime: an operator's host code, unless someone says otherwise. */
#pragma once

#include "simulator/host/tensor.h"

/* The tensors are runs of bytes. */
struct runtime_client {
    bool (*copy)(const struct optim_tensor *to, const struct optim_tensor *from,
                 struct optim_caller by);
    void (*fill)(const struct optim_tensor *to, struct optim_scalar byte, struct optim_caller by);
    void (*on_synchronize)(void); /* may be NULL */
};

void runtime_serve(const struct runtime_client *client);
