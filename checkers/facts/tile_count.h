/* Tiles whose number is fixed, so that their length follows the input. */
#pragma once

#include "checkers/source/model.h"

#include <stdint.h>

/* The division in "tile = share / tileNum" that sizes a buffer, or NULL. `count` gets the number of
 * tiles. Rule 1.5 owns such tiles, however short they are. */
const struct syntax *fixed_count_division(const struct source_model *source, int64_t *count);
