/* The statements of a design document that its operator's code can bear out. */
#pragma once

#include "base/design_notes.h"

/* Fills `notes->claims` from the document, which is valid UTF-8. Its other fields are read. */
void design_claims_read(struct design_notes *notes, const char *text);
