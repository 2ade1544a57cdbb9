/* Variants of the fixture "element_loop", for the tests of the vectoriser. */
#pragma once

#include "tests/support/rewriting.h"
#include "tests/support/simulate.h"

#define IDEA "vectorise:Affine"
#define BODY "dst.SetValue(i, src.GetValue(i) * 2.0f + 1.0f);"
#define HEAD "for (uint32_t i = 0; i < total; ++i) {"
#define MEMBERS "uint32_t rows, width;"
#define LAST_BINDING "dst.SetGlobalBuffer((__gm__ float *)y);"

static inline struct variant with_body(const char *body)
{
    return (struct variant){"element_loop", {BODY, body}};
}

static inline struct draft *rewritten(struct variant variant)
{
    struct draft *draft = draft_new(variant);

    assert_rewritten(draft, IDEA);
    return draft;
}

struct simulation *simulation_of(const struct draft *draft);
/* Of two operators that take a matrix, which loop to run, and a stride. `odd` is among the values.
 */
void assert_same_results(struct simulation *both[2], int which, const int64_t shape[3], float odd);
