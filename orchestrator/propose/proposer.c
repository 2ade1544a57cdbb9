#include "orchestrator/propose/proposer.h"

static const struct field proposal_fields[] = {
    FIELD(struct proposal, idea, STRING, NULL),
    FIELD(struct proposal, variant, STRING, NULL),
    FIELD(struct proposal, rule, STRING, NULL),
    FIELD_AS("title", struct proposal, plan.title, TEXT, NULL),
    FIELD_AS("hypothesis", struct proposal, plan.hypothesis, TEXT, NULL),
    FIELD_AS("change", struct proposal, plan.change, TEXT, NULL),
    FIELD_AS("risk", struct proposal, plan.risk, TEXT, NULL),
    FIELD(struct proposal, expected_speedup, DOUBLE, NULL),
    FIELD(struct proposal, problem, TEXT, NULL),
    FIELD(struct proposal, replays, INT, NULL),
    FIELD(struct proposal, screened, INT, NULL),
    FIELD(struct proposal, best_speedup, DOUBLE, NULL),
    FIELD(struct proposal, best_title, TEXT, NULL),
    FIELD(struct proposal, left_out, INT, NULL),
    FIELD(struct proposal, failure, TEXT, NULL),
    FIELD(struct proposal, failed_title, TEXT, NULL),
};
const struct record_type proposal_type = RECORD_TYPE(struct proposal, proposal_fields);
