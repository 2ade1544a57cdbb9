/* The faults of the running call, and the checks that find them by observing the event stream. */
#pragma once

#include "base/fault.h"
#include "simulator/device/event.h"

/* Records a fault, once for each kind, severity, cause and line; later ones are dropped
 * unformatted. */
void fault_report_cause(enum fault_kind kind, enum severity severity, const char *cause,
                        struct optim_site site, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* For a check that finds one mistake only: its wording, with the blanks unfilled, is the cause. */
void fault_report(enum fault_kind kind, enum severity severity, struct optim_site site,
                  const char *format, ...) G_GNUC_PRINTF(4, 5);

/* While this is false, the checks are not given the events. Faults of bounds, limits and results
 * are still reported. */
extern bool faults_are_sought;

void faults_begin(bool auto_sync_off);
/* An event that writes GM must come before its bytes move: the checks compare old and new. */
void faults_observe(const struct event *event);
/* The call's faults (struct fault), which the caller now owns. */
GArray *faults_end(void);
