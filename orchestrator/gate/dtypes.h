/* A case in other dtypes. An OpDef lists its legal combinations; a torch schema says nothing. */
#pragma once

#include "workspace/cases.h"

/* Gives `dtype` to the main tensor and to every tensor that shares its dtype. */
void case_retype(struct case_spec *spec, enum optim_dtype dtype);

/* 0 if the schema lists none. */
guint combination_count(const struct schema *schema);
/* Whether optim has all its dtypes. */
bool combination_is_usable(const struct schema *schema, guint k);
/* Whether an earlier one has the same inputs and other outputs. */
bool combination_is_second_choice(const struct schema *schema, guint k);

/* Whether the tensors that the case lists, as inputs, have the dtypes of combination `k`. */
bool case_has_combination(const struct case_spec *spec, const struct schema *schema, guint k);
/* Gives them those dtypes, and likewise the outputs whose dtypes it states. */
void case_take_combination(struct case_spec *spec, const struct schema *schema, guint k);
void case_state_output_dtypes(struct case_spec *spec, const struct schema *schema, guint k);
