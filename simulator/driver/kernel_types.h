/* The graph engine's numbers for types (ge::DataType), as a kernel spells them. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* "half". A type that A2 lacks has a name that nothing declares. */
const char *kernel_type_name(int dtype);
/* Whether a case can hold tensors of it. */
bool kernel_type_is_plain(int dtype);

/* A combination's entry in a port's dtypes or formats; -1 if the list is empty. */
int port_entry(const GArray *list, int combination);
