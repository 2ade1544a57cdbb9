/* The layouts of a host's tiling classes. */
#pragma once

#include "simulator/opdef/description.h"

/* Adds every registration, and the classes that those name or hold. */
void tiling_classes_describe(struct op_description *description);
