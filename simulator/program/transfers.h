/* What a stand-alone program moves to and from the device.
 *
 * What it copies to the device plays the part of an operator's arguments, and what it copies back
 * that of the results. As for an operator, getting them there and back takes none of its time. */
#pragma once

#include <stdbool.h>

/* Takes over the ACL runtime's memory calls. With `spoils`, every byte that reaches the host is
 * wrong, which shows whether anything checks it. */
void transfers_begin(bool spoils);
