/* One file system to work in, the machine's or a container's, with its CANN, driver and chips. */
#pragma once

#include "card/survey/cann.h"
#include "card/survey/devices.h"
#include "workspace/project.h"

#define VISIBLE_DEVICES "ASCEND_RT_VISIBLE_DEVICES"

struct site {
    struct route *route;           /* borrowed */
    const struct project *project; /* borrowed */
    const char *container;         /* NULL for the machine itself */
    const char *home;
    GArray *pythons; /* strings: those on its PATH */

    GArray *searched; /* strings: where CANN was looked for */
    struct cann cann;
    const char *registered; /* the toolkit that /etc/Ascend names */
    struct cann registered_cann;

    const char *driver_version;
    const char *smi_version;
    const char *smi_complaint; /* what npu-smi said instead of listing chips */
    GArray *devices;           /* struct device */

    bool is_reached;
    /* Why nothing can be measured here, whatever the Python: it cannot be entered, the card is held
     * elsewhere, or something that the settings name is not there. */
    struct text problem;
};

/* Fills a site whose first three members are set. What is wrong with it is no error. */
bool site_survey(struct site *site, GError **err);
void site_clear(struct site *site);

/* Why CANN's version is unknown: its layout, and where it was looked for. */
struct text site_cann_search(const struct site *site);

/* A path from the settings, as the site needs it: `~/` is its home, and on this machine a relative
 * one starts at the project root. */
const char *site_path(const struct site *site, const char *path);
