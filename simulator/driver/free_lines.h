/* Calls with scenarios that free lines. The asker names a line as evidence shows it, and the runner
 * knows it as the compiler spelt its file, or only by the addresses of its code. */
#pragma once

#include "simulator/driver/suspects.h"

/* As `run`, with each such line under all of its spellings. Only calls can show those, so if these
 * are the first to show one, they are made twice. */
bool free_lines_run(run_function *run, const struct program *program,
                    const struct run_request *request, const struct call *calls, size_t count,
                    struct outcome *outcomes, GError **err);
