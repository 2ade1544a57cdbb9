/* The guards that only a run can break. They check nothing themselves: their rule files say which
 * of the back end's faults are theirs. */
#pragma once

#include "base/fault.h"
#include "checkers/rule.h"

/* Reads the list `faults` of a guard's file into `rule->faults`. */
bool fault_table_read(struct rule *rule, const struct node *list, GError **err);
void fault_table_clear(struct rule *rule);
