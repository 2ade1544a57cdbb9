/* Whether a command line of `optim bench` is meant for command_bench_demo. */
#pragma once

#include "orchestrator/commands/options.h"

/* For certain: it has a demo's flags, or a dotted name of torch's. */
bool bench_demo_is_asked(const struct options *options);
/* Given that no operator of a project has that name: a bare name, where there is a card. */
bool bench_demo_takes(const struct options *options);
