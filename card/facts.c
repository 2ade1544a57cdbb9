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

struct text card_facts_title(const struct card_facts *facts)
{
    struct text title = text_lookup("where.machine");

    if (facts->conda)
        title = SAY("where.conda", WITH("name", "%s", facts->conda));
    else if (facts->python)
        title = SAY("where.python", WITH("path", "%s", facts->python));
    else if (facts->container)
        title = SAY("where.container", WITH("name", "%s", facts->container));
    else if (facts->ssh)
        return text_plain(facts->ssh);
    if (facts->container && (facts->conda || facts->python))
        title = SAY("where.inside", WITH_TEXT("what", title), WITH("name", "%s", facts->container));
    if (facts->ssh)
        title = SAY("where.remote", WITH_TEXT("what", title), WITH("host", "%s", facts->ssh));
    return title;
}
