/* Copies what a project's build needs to the card's machine. */
#pragma once

#include "card/install/install.h"

/* Fills the installation's `tree`, and lists its `files`. Hidden folders and whatever an earlier
 * build made are left out, and no link in the copy leads back to the original. */
bool upload_project(struct installation *installation, const struct build_request *request,
                    GError **err);
