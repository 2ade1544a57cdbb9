/* How much a second buffer could overlap. */
#pragma once

#include "base/chip.h"
#include "base/evidence.h"

/* The time that no overlap can hide. Unlike `pipe_us`, it leaves out the copies' latency. */
double busiest_pipe_us(const struct chip *chip, const struct evidence *evidence);
