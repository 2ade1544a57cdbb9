/* Build products in the cache: checked before every use, and made once however many threads ask.
 *
 * A key must cover everything that the product depends on. Failures are not remembered. */
#pragma once

#include "base/error.h"

/* Puts the product's files directly into the empty `folder`, which is renamed afterwards. */
typedef bool (*artifact_maker)(const char *folder, const void *context, GError **err);

/* The key for a list of facts (strings). */
const char *artifact_key(const GArray *facts);
/* The key for a product of one input, which may be NULL. */
const char *artifact_key_of(const char *product, const char *input);
/* The product's folder, or NULL if it is missing or damaged. */
const char *artifact_find(const char *key);
/* The product's folder, made now if need be. A maker may ask for other products. */
const char *artifact_get(const char *key, artifact_maker make, const void *context, GError **err);
