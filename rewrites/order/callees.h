/* Which of the operator's device functions a call may lead to. Types are not compared, so it may be
 * any overload or specialisation, or any such method of an object whose class is not known. */
#pragma once

#include "checkers/source/model.h"

/* A name to its live device functions with a body (GPtrArray). The caller frees the table. */
GHashTable *namesakes_of(const struct source_model *source);
/* `call` may also be a constructor's SYNTAX_LIST, or NULL for one without arguments. */
bool may_be_called(const struct syntax *function, const struct syntax *call);
