/* Whose fault it is when a far process fails. */
#pragma once

#include "base/fault.h"
#include "base/process.h"

/* Where the signs differ, the last of these wins. */
enum party {
    PARTY_HOST_CODE, /* an ordinary exception, which leaves the process sound */
    PARTY_UNCLEAR,   /* the operator, if the card proves to be well */
    PARTY_ENVIRONMENT,
    PARTY_OPERATOR,
};

struct blame {
    enum party party;
    struct fault fault; /* always has a message */
};

/* For the text of an exception, and what the process printed meanwhile. */
struct blame blame_exception(const char *text, const char *printed);
/* For a process that died, or gave no reply within `timeout_s`. */
struct blame blame_silence(const struct process_result *result, double timeout_s);
