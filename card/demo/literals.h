/* Values as Python spells them. Results are interned, and errors are bad input. */
#pragma once

#include "workspace/cases.h"

/* A Python identifier, which may yet be a reserved word. */
bool is_python_name(const char *word);
bool is_reserved_word(const char *word);

const char *string_literal(const char *text);
/* What --arg gives to the parameter `name` (may be NULL): a number, a list of them, True, False,
 * None or a dtype. All else is a string. */
const char *typed_literal(const char *name, const char *text);
/* Makes a tensor with random values, which for integers without a range are below `bound`. */
const char *input_expression(const struct case_input *input, int64_t bound);

/* "8x1024", "8,1024" or "[8, 1024]"; "[]" for a scalar. Appends int64_t. */
bool shape_parse(const char *text, GArray **shape, GError **err);
