/* A caller on the stand-in card, with the operators of fixtures/card_calls/probe.py. */
#pragma once

#include "card/caller.h"
#include "tests/support/far_rig.h"

#include <string.h>

#define assert_has(text, words) assert_non_null(strstr(text, words))
#define CARD_TEST(test) cmocka_unit_test_setup_teardown(test, caller_rig_enter, caller_rig_leave)

extern struct caller_rig {
    struct config config;
    struct card card;
    struct installation installation;
    struct caller *caller;
    GArray *calls, *outcomes, *series;
    GError *error;
} the;

int caller_rig_enter(void **state);
void forget_calls(void);
int caller_rig_leave(void **state);
bool open_operator(const char *name);
void expect_success(bool ok);
struct value *add_call_with(const char *form, const void *data, size_t size, const char *rest);
const char *behaviour_argument(const char *behaviour);
struct value *add_call_on(const char *behaviour, const float values[6]);
bool run(double timeout_s);
bool sweep(struct sweep_request request);
const struct outcome *outcome(int call);
const struct value *result(int call, guint index);
void expect_tensor(const struct value *value, const char *name, const void *data, size_t size);
void expect_abort(int call, enum fault_kind kind, const char *words);
void expect_time(int index, int launches);
void expect_no_time(int index, enum case_status status, const char *words);
