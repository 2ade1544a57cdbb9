/* How the runner tells the driver that uninitialised data may have reached a result: by a fault
 * whose cause is this, a digest of the result, a space and the result's name. */
#pragma once

#define SUSPECT_CAUSE "suspected "
