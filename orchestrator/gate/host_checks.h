/* Mends a guess at an operator's arguments until the checks in its host's source let it pass. */
#pragma once

#include "checkers/source/model.h"
#include "workspace/cases.h"

struct host_checks {
    const struct schema *schema;
    GPtrArray *entries; /* see dry_run_entries */
};

/* Changes ranks, sizes, integers and (where the schema lists none) dtypes of `spec`, and supplies
 * tensors that are optional only in name. False if some check still fails. */
bool host_checks_satisfy(const struct host_checks *checks, struct case_spec *spec);

/* `rows` rows of `length` elements, in `rank` dimensions. */
GArray *shape_of_rank(int rank, int64_t rows, int64_t length);
