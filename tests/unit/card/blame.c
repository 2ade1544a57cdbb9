/* Whose fault a failure on the card is, and whether the built library ran. */
#include "card/blame.h"

#include "card/calls/libraries.h"
#include "tests/support/playground.h"

#include <signal.h>
#include <string.h>

#define assert_has(text, words) assert_non_null(strstr(text, words))

static const char *sync_failure(int code, const char *rest)
{
    return internf("npuSynchronizeDevice:NPUStream.cpp:508 NPU function error: "
                   "AclrtSynchronizeDeviceWithTimeout, error code is %d\n[ERROR] (PID:7) ERR00100 "
                   "PTA call acl api failed\n%s",
                   code, rest);
}

static struct blame silence(struct process_result result, const char *printed)
{
    g_autoptr(GString) errors = g_string_new(printed);

    result.errors = errors;
    return blame_silence(&result, 2.5);
}

static void a_cores_fault_is_the_operators_with_its_code_and_cause(void **state G_GNUC_UNUSED)
{
    struct blame blame = blame_exception(
        sync_failure(507015, "EZ9999: core id is 9, error code = 0x10, errorStr: the ub address is "
                             "out of bounds. fixp_error0 info: 0x30\nmore"),
        "");
    struct blame elsewhere = blame_exception(sync_failure(507015, "core id is 31"), "");

    assert_int_equal(blame.party, PARTY_OPERATOR);
    assert_int_equal(blame.fault.kind, FAULT_CRASH);
    assert_int_equal(blame.fault.severity, SEVERITY_ERROR);
    assert_string_equal(blame.fault.message, "an AI core faulted (error code 507015): errorStr: "
                                             "the ub address is out of bounds.");
    assert_true(fault_same_mistake(&blame.fault, &elsewhere.fault));
}

static void each_code_has_its_party(void **state G_GNUC_UNUSED)
{
    static const struct {
        int code;
        enum party party;
        enum fault_kind kind;
    } expected[] = {
        {507035, PARTY_OPERATOR, FAULT_CRASH},    {507034, PARTY_OPERATOR, FAULT_TIMEOUT},
        {507014, PARTY_OPERATOR, FAULT_TIMEOUT},  {507046, PARTY_OPERATOR, FAULT_TIMEOUT},
        {507018, PARTY_UNCLEAR, FAULT_CRASH},     {507011, PARTY_UNCLEAR, FAULT_CRASH},
        {207001, PARTY_UNCLEAR, FAULT_CRASH},     {507777, PARTY_UNCLEAR, FAULT_CRASH},
        {107000, PARTY_UNCLEAR, FAULT_CRASH},     {507033, PARTY_ENVIRONMENT, FAULT_CRASH},
        {107001, PARTY_ENVIRONMENT, FAULT_CRASH}, {507008, PARTY_ENVIRONMENT, FAULT_CRASH},
        {507899, PARTY_ENVIRONMENT, FAULT_CRASH},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        struct blame blame = blame_exception(sync_failure(expected[i].code, ""), "");

        assert_int_equal(blame.party, expected[i].party);
        assert_int_equal(blame.fault.kind, expected[i].kind);
        assert_has(blame.fault.message, internf("%d", expected[i].code));
    }
}

static void every_releases_wording_is_understood(void **state G_GNUC_UNUSED)
{
    assert_int_equal(blame_exception("ACL stream synchronize failed, error code:507035", "").party,
                     PARTY_OPERATOR);
    assert_int_equal(blame_exception("synchronize failed, runtime result = 507035", "").party,
                     PARTY_OPERATOR);
    assert_int_equal(blame_exception("NPU out of memory. Tried to allocate 2 GiB", "").party,
                     PARTY_UNCLEAR);
    assert_int_equal(
        blame_exception("The Inner error is reported as above.", sync_failure(507035, "")).party,
        PARTY_OPERATOR);
}

static enum party party_short_of(const char *wanted, const char *own)
{
    return blame_exception(
               internf("NPU out of memory. Tried to allocate %s (NPU 0; 60.97 GiB total "
                       "capacity; 0 bytes already allocated; 0 bytes current active; "
                       "12.50 MiB free; %s reserved in total by PyTorch)",
                       wanted, own),
               "")
        .party;
}

static void memory_that_others_hold_is_not_the_changes_fault(void **state G_GNUC_UNUSED)
{
    assert_int_equal(party_short_of("514.00 MiB", "22.00 MiB"), PARTY_ENVIRONMENT);
    assert_int_equal(party_short_of("80.00 GiB", "22.00 MiB"), PARTY_UNCLEAR);
    assert_int_equal(party_short_of("514.00 MiB", "57.00 GiB"), PARTY_UNCLEAR);
}

static void arguments_that_aclnn_turns_down_are_no_crash(void **state G_GNUC_UNUSED)
{
    const char *text = "NPU function error: call aclnnAbs failed, error code is 161002";

    assert_int_equal(blame_exception(text, "").party, PARTY_HOST_CODE);
    assert_int_equal(blame_exception("The Inner error is reported as above.", text).party,
                     PARTY_UNCLEAR);
}

static void errors_in_a_faults_wake_do_not_excuse_it(void **state G_GNUC_UNUSED)
{
    assert_int_equal(blame_exception(sync_failure(507899, sync_failure(507035, "")), "").party,
                     PARTY_OPERATOR);
}

static void a_host_check_is_a_refusal_whatever_numbers_it_names(void **state G_GNUC_UNUSED)
{
    struct blame blame =
        blame_exception("507035 rows are too many\nException raised from f at f.cpp:3\nframe #0",
                        "error code 507033");

    assert_int_equal(blame.party, PARTY_HOST_CODE);
    assert_string_equal(blame.fault.message, "507035 rows are too many");
    assert_int_equal(blame_exception("aclnnAdd failed, error code is 161002", "").party,
                     PARTY_HOST_CODE);
}

static void a_long_message_is_cut_between_characters(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new("x");

    while (text->len < 5000)
        g_string_append(text, "错");
    const char *message = blame_exception(text->str, "").fault.message;

    assert_in_range(strlen(message), 100, 1000);
    assert_true(g_str_has_prefix(text->str, message) && g_utf8_validate(message, -1, NULL));
}

static void a_silent_process_has_hung_or_crashed(void **state G_GNUC_UNUSED)
{
    struct blame hang = silence((struct process_result){.timed_out = true, .signal = SIGKILL}, "");
    struct blame crash = silence((struct process_result){.signal = SIGSEGV}, "last words\n");

    assert_int_equal(hang.party, PARTY_OPERATOR);
    assert_int_equal(hang.fault.kind, FAULT_TIMEOUT);
    assert_has(hang.fault.message, "within 2.5 s");
    assert_int_equal(crash.party, PARTY_OPERATOR);
    assert_int_equal(crash.fault.kind, FAULT_CRASH);
    assert_has(crash.fault.message, "signal 11: last words");
    assert_int_equal(
        silence((struct process_result){.signal = SIGABRT}, sync_failure(507899, "")).party,
        PARTY_ENVIRONMENT);
}

/* For one library, whose digest was "new". `mapped` is a list's content. */
static const char *objection(const char *installed, const char *mapped, bool is_mapped,
                             bool has_been_called)
{
    g_autoptr(GArray) built = NULL;
    g_autoptr(cJSON) survey =
        cJSON_Parse(internf("[{\"installed\": {\"path\": \"/site/libop.so\", \"digest\": \"%s\"}, "
                            "\"mapped\": [%s]}]",
                            installed, mapped));

    APPEND(&built, (&(struct built_library){"/site/libop.so", "new", is_mapped}));
    return libraries_objection(built, survey, has_been_called);
}

#define OWN "{\"path\": \"/site/libop.so\", \"digest\": \"new\"}"
#define STALE "{\"path\": \"/old/libop.so\", \"digest\": \"old\"}"

static void only_the_built_library_may_run(void **state G_GNUC_UNUSED)
{
    assert_null(objection("new", OWN, true, true));
    assert_has(objection("old", "", true, false), "/site/libop.so is not the library that was");
    assert_has(objection("new", STALE, true, false), "/old/libop.so is not the library that was");
    assert_has(objection("new", OWN "," STALE, true, true), "/old/libop.so");
    assert_has(objection("new", "", true, true), "ran without loading /site/libop.so");
}

static void a_library_may_load_late_and_a_vendors_may_have_namesakes(void **state G_GNUC_UNUSED)
{
    assert_null(objection("new", "", true, false));
    assert_null(objection("new", STALE, false, true));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cores_fault_is_the_operators_with_its_code_and_cause),
        cmocka_unit_test(each_code_has_its_party),
        cmocka_unit_test(every_releases_wording_is_understood),
        cmocka_unit_test(errors_in_a_faults_wake_do_not_excuse_it),
        cmocka_unit_test(memory_that_others_hold_is_not_the_changes_fault),
        cmocka_unit_test(arguments_that_aclnn_turns_down_are_no_crash),
        cmocka_unit_test(a_host_check_is_a_refusal_whatever_numbers_it_names),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(a_silent_process_has_hung_or_crashed),
        cmocka_unit_test(only_the_built_library_may_run),
        cmocka_unit_test(a_library_may_load_late_and_a_vendors_may_have_namesakes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
