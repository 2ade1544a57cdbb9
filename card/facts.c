#include "card/facts.h"

static const struct field fields[] = {
    FIELD(struct card_facts, ssh, STRING, NULL),
    FIELD(struct card_facts, container, STRING, NULL),
    FIELD(struct card_facts, conda, STRING, NULL),
    FIELD(struct card_facts, python, STRING, NULL),
    FIELD(struct card_facts, python_version, STRING, NULL),
    FIELD(struct card_facts, cann_folder, STRING, NULL),
    FIELD(struct card_facts, cann_version, STRING, NULL),
    FIELD(struct card_facts, driver_version, STRING, NULL),
    FIELD(struct card_facts, torch_version, STRING, NULL),
    FIELD(struct card_facts, torch_npu_version, STRING, NULL),
    FIELD(struct card_facts, soc, STRING, NULL),
    FIELD(struct card_facts, device, INT, NULL),
    FIELD_LIST(struct card_facts, variables, STRING, NULL),
};
const struct record_type card_facts_type = RECORD_TYPE(struct card_facts, fields);
