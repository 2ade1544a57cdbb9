/* Kernel entries that are templates, chosen by the tiling key. */
#pragma once

#include <optim/template_argument.h>
