/* How barriers and flags reach the device. C and C++. */
#pragma once

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

void optim_refuse_cube_pipe(struct optim_site site);
void optim_barrier(enum optim_pipe pipe, struct optim_site site);
void optim_set_flag(struct optim_route route, int id, struct optim_site site);
void optim_wait_flag(struct optim_route route, int id, struct optim_site site);
int optim_fetch_event(struct optim_route route, struct optim_site site);
int optim_allocate_event(struct optim_route route, struct optim_site site);
void optim_release_event(struct optim_route route, int id, struct optim_site site);

#ifdef __cplusplus
}
#endif
