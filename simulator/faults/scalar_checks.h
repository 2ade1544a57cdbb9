/* faults_observe for an EVENT_SCALAR. It is by far the commonest event, so what each check does
 * with an access that is plainly harmless is inline. */
#pragma once

#include "simulator/device/hollow.h"
#include "simulator/faults/data_cache.h"
#include "simulator/faults/faults.h"
#include "simulator/faults/hazards.h"
#include "simulator/faults/races.h"
#include "simulator/faults/undefined.h"

extern bool faults_has_several_blocks; /* in the running launch */

SCALAR_PATH void faults_observe_scalar_gm(const struct event *event, const struct span *span)
{
    if (G_UNLIKELY(!faults_are_sought)) {
        if (hollow_is_on)
            hollow_observe(event);
        return;
    }
    if (G_UNLIKELY(conflicts_are_waiting))
        conflicts_settle();
    if (G_UNLIKELY(event->is_uncached))
        data_cache_copy(event, &event->spans[0]);
    else
        data_cache_scalar(event, span);
    if (faults_has_several_blocks)
        races_scalar(event, span);
    undefined_scalar(event, span);
}

SCALAR_PATH void faults_observe_scalar_ub(const struct event *event, const struct span *span)
{
    if (G_UNLIKELY(!faults_are_sought)) {
        if (hollow_is_on)
            hollow_observe(event);
        return;
    }
    if (G_UNLIKELY(conflicts_are_waiting))
        conflicts_settle();
    hazards_scalar_ub(event, span);
    undefined_scalar(event, span);
}
