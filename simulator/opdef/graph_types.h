/* Between the graph engine's element types and ours. */
#pragma once

#include "simulator/include/optim/opdef/abi.h"
#include "simulator/include/optim/opdef/type_list.h"

#define GRAPH_TYPE_ENUMERATOR(name, number, bits) GRAPH_##name = (number),
enum graph_type { OPTIM_GRAPH_TYPES(GRAPH_TYPE_ENUMERATOR) GRAPH_TYPE_COUNT };

#define GRAPH_FORMAT_ENUMERATOR(name, number) GRAPH_FORMAT_##name = (number),
enum graph_format { OPTIM_GRAPH_FORMATS(GRAPH_FORMAT_ENUMERATOR) GRAPH_FORMAT_COUNT };

int graph_type_of(enum optim_dtype dtype);
/* False for a type that the simulator has no tensors of. */
bool graph_type_to_dtype(int type, enum optim_dtype *dtype);
/* As a case spells it: "float16". */
const char *graph_type_spelling(int type);
