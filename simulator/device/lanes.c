#include "simulator/device/lanes.h"

#include "simulator/device/element.h"

void lanes_store_exactly(uint8_t *to, const union chunk *from, enum optim_dtype dtype, size_t count)
{
    uint8_t spare[sizeof(union chunk)];

    if (count % LANE_GROUP == 0) {
        lanes_best()->store(to, from, dtype, count);
        return;
    }
    lanes_best()->store(spare, from, dtype, count);
    memcpy(to, spare, count * element_bytes(dtype));
}
