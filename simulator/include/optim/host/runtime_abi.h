/* The C side of streams and events. C and C++. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* The host waits for all that it has launched. */
void optim_device_synchronize(void);
/* The simulated time that the device has worked so far. */
double optim_device_time_us(void);

#ifdef __cplusplus
}
#endif
