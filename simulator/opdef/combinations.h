/* The combinations of element types and formats that an OpDef allows. */
#pragma once

#include "simulator/opdef/definition.h"

/* Fills in each port's lists, and their length. On failure it changes nothing. */
bool combinations_list(struct definition *definition, GError **err);
