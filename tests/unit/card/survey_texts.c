/* The texts that a survey reads: npu-smi's tables, CANN's version files and conda's listings. */
#include "card/survey/cann.h"
#include "card/survey/conda.h"
#include "card/survey/environment.h"
#include "card/survey/npu_smi.h"
#include "tests/support/playground.h"

#include <string.h>

static const char *smi(const char *variables, const char *query)
{
    return shell(
        internf("%s '%s/tests/card/bin/npu-smi' %s || true", variables, SOURCE_DIR, query));
}

/* "number:npu/chip name health load used/total pids;" for each. Frees the list. */
static const char *summary(GArray *devices, const char *visible)
{
    g_autoptr(GString) text = g_string_new("");

    devices_number(devices, visible);
    EACH (const struct device, device, devices) {
        g_string_append_printf(text, "%d:%d/%d %s %s %g %g/%g", device->number, device->npu,
                               device->chip, device->name, device->health ? device->health : "?",
                               device->aicore_percent, device->memory_used_mb,
                               device->memory_total_mb);
        EACH (const struct device_process, process, device->processes)
            g_string_append_printf(text, " %d %s %g", process->pid, process->name,
                                   process->memory_mb);
        g_string_append_c(text, ';');
    }
    record_list_free(&device_type, &devices);
    return intern(text->str);
}

static GArray *devices_under(const char *variables)
{
    return npu_smi_devices(smi(variables, "info"), smi(variables, "info -m"));
}

static void the_tables_of_every_chip_family_are_read(void **state)
{
    static const char *const families[][2] = {
        {"STANDIN_SOC=Ascend910B4-1 STANDIN_NPUS='4 7' STANDIN_BUSY=1 STANDIN_ALARM=0",
         "0:4/0 910B4-1 Alarm 0 3207/65536;1:7/0 910B4-1 OK 0 31544/65536 40211 VLLM Worker "
         "28337;"},
        {"STANDIN_SOC=Ascend910_9392 STANDIN_NPUS=3 STANDIN_BUSY=1",
         "0:3/0 Ascend910 OK 0 3207/65536;1:3/1 Ascend910 OK 0 31544/65536 40211 VLLM Worker "
         "28337;"},
        {"STANDIN_SOC=Ascend310P3 STANDIN_NPUS=1536 STANDIN_LOADED=1",
         "0:1536/0 310P3 OK 0 3207/44280;1:1536/1 310P3 OK 87 3207/44280;"},
        {"STANDIN_SOC=Ascend950PR_9579 STANDIN_NPUS=2 STANDIN_BUSY=0",
         "0:2/0 Ascend950PR OK 0 31544/65536 40210 VLLM Worker 28337;"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        const char *overview = smi(families[i][0], "info");

        assert_string_equal(summary(devices_under(families[i][0]), NULL), families[i][1]);
        assert_string_equal(summary(npu_smi_devices(overview, NULL), NULL), families[i][1]);
        assert_string_equal(npu_smi_version(overview), "24.1.0");
    }
}

static void a_chip_named_by_digits_alone_and_unknown_figures_are_read(void **state)
{
    (void)state;
    assert_string_equal(summary(npu_smi_devices("| 8  310 | Warning | 12.8  51  0 / 969 |\r\n"
                                                "| 0  0   | NA      | NA    622 / 7759  | \r\n",
                                                NULL),
                                NULL),
                        "0:8/0 310 Warning nan 622/7759;");
}

static void logic_ids_order_the_chips_and_controllers_are_none(void **state)
{
    const char *mapping = "\tNPU ID   Chip ID   Chip Logic ID   Chip Name\n"
                          "\t2        0         1               Ascend 910B3\n"
                          "\t2        1         -               Mcu\n"
                          "\t6        0         0               Ascend 910B3\n";

    (void)state;
    assert_string_equal(summary(npu_smi_devices(NULL, mapping), NULL),
                        "0:6/0 910B3 ? nan nan/nan;1:2/0 910B3 ? nan nan/nan;");
}

static void the_board_names_the_soc(void **state)
{
    static const char *const boards[][2] = {{"Ascend910B2C", "-c 0"},
                                            {"Ascend910_9362", "-c 1"},
                                            {"Ascend310P3", "-c 0"},
                                            {"Ascend950PR_9579", ""}};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(boards); i++)
        assert_string_equal(npu_smi_soc(smi(internf("STANDIN_SOC=%s", boards[i][0]),
                                            internf("info -t board -i 0 %s", boards[i][1]))),
                            boards[i][0]);
    assert_null(npu_smi_soc(smi("", "info -t board -i 0")));
}

static void only_two_codes_mean_that_the_card_is_held(void **state)
{
    (void)state;
    assert_true(npu_smi_says_held(smi("STANDIN_SMI_ERROR=-8020", "info")));
    assert_true(npu_smi_says_held(smi("STANDIN_SMI_ERROR=-8005", "info")));
    assert_false(npu_smi_says_held(smi("STANDIN_SMI_ERROR=-8010", "info")));
    assert_false(npu_smi_says_held(NULL));
}

static void devices_have_the_numbers_that_torch_gives_them(void **state)
{
    static const char *const cases[][2] = {
        {NULL, "0 1 2 3"},     {"1,3", "-1 0 -1 1"},    {"", "-1 -1 -1 -1"},
        {"2,", "-1 -1 0 -1"},  {"0,9,2", "0 -1 -1 -1"}, {"1, 2", "-1 0 -1 -1"},
        {"1,1", "-1 0 -1 -1"}, {"all", "-1 -1 -1 -1"},
    };
    GArray *devices = devices_under("STANDIN_NPUS='4 5 6 7'");

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) numbers = NULL;

        devices_number(devices, cases[i][0]);
        EACH (const struct device, device, devices)
            strings_add(&numbers, internf("%d", device->number));
        assert_strings(numbers, cases[i][1]);
    }
    record_list_free(&device_type, &devices);
}

static void the_first_free_device_that_torch_sees_is_chosen(void **state)
{
    GArray *devices =
        devices_under("STANDIN_NPUS='0 1 2 3' STANDIN_BUSY=0 STANDIN_LOADED=1 STANDIN_ALARM=2");

    (void)state;
    devices_number(devices, NULL);
    for (int count = 4; count > 0; count--) {
        devices_confirm(&devices, count, NULL);
        assert_int_equal(devices_choose(devices)->number, count > 2 ? count - 1 : 0);
    }
    record_list_free(&device_type, &devices);
}

static void each_version_file_gives_canns_version_and_no_other(void **state)
{
    static const char *const files[][3] = {
        {"ascend_toolkit_install.info", "innerversion=V100\nversion=8.2.RC1.alpha001",
         "8.2.RC1.alpha001"},
        {"ascend_toolkit_install.info", "\xEF\xBB\xBFversion = \"9.1.0-beta.2\" \r\n",
         "9.1.0-beta.2"},
        {"version.cfg",
         "# version: 1.0\ntoolkit_upgrade_version=[7.6.1:8.3.RC2]\n"
         "toolkit_running_version=[7.5.2:8.0.RC3]\n",
         "8.0.RC3"},
        {"opp/version.info", "Version=7.5.2\nversion_dir=8.0.RC3\n", "8.0.RC3"},
        {"driver/version.info", "Version=25.0.rc1\npackage_version=25.0.rc1\n", NULL},
        {"ascend_toolkit_install.info", "version=\ncompatible_version=[V100]\n", NULL},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_ptr_equal(cann_version_in(files[i][0], files[i][1]), intern(files[i][2]));
}

static void another_cann_in_etc_is_noticed_and_the_same_one_is_not(void **state)
{
    struct site site = {.registered = "/a/toolkit",
                        .registered_cann = {"/a/toolkit/latest", "8.1", "/a/toolkit/set_env.sh"}};
    struct environment environment = {
        .site = &site,
        .place.cann_script = site.registered_cann.script,
        .facts = {.cann_folder = "/a/toolkit/8.1", .cann_version = site.registered_cann.version}};

    (void)state;
    assert_null(environment_other_cann(&environment));
    environment.place.cann_script = "/b/toolkit/set_env.sh";
    assert_string_equal(environment_other_cann(&environment), "/a/toolkit");
    site = (struct site){0};
    assert_null(environment_other_cann(&environment));
}

static void conda_listings_give_each_environment_once(void **state)
{
    g_autoptr(GArray) condas = NULL;
    g_autoptr(GArray) found = NULL;

    (void)state;
    conda_read_listing(&condas, "/opt/c\r\n/opt/c/envs/old/\n");
    conda_read_listing(&condas, "# conda environments:\n# * -> active, see /usr/share\n\n"
                                "base                 * /opt/c\n"
                                "张全                   /opt/c/envs/张全\n"
                                "                       /data/my envs/one\n"
                                "WARNING: cannot write /opt/c/pkgs\n");
    conda_read_listing(&condas,
                       "  Name  Active  Path   \n──────\n  new           /m/envs/new   \n");
    EACH (const struct conda, conda, condas)
        strings_add(&found, internf("%s=%s;", conda->name ? conda->name : "", conda->prefix));
    assert_strings(found, "base=/opt/c; =/opt/c/envs/old; 张全=/opt/c/envs/张全; "
                          "=/data/my envs/one; new=/m/envs/new;");
}

static void damaged_tables_give_no_more_chips_than_they_have_rows(void **state)
{
    const char *variables = "STANDIN_SOC=Ascend910_9392 STANDIN_BUSY=2";
    const char *const whole[] = {smi(variables, "info"), smi(variables, "info -m")};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    (void)state;
    for (int trial = 0; trial < 40; trial++) {
        char *texts[2];

        for (int i = 0; i < 2; i++) {
            texts[i] = g_strdup(whole[i]);
            for (int n = 0; n < 30; n++)
                texts[i][g_rand_int_range(random, 0, (int)strlen(whole[i]))] =
                    "| /-9\n\xff"[g_rand_int_range(random, 0, 7)];
        }
        GArray *devices = npu_smi_devices(texts[0], texts[1]);

        assert_in_range(LENGTH(devices), 0, 14);
        record_list_free(&device_type, &devices);
        g_free(texts[0]);
        g_free(texts[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_of_every_chip_family_are_read),
        cmocka_unit_test(a_chip_named_by_digits_alone_and_unknown_figures_are_read),
        cmocka_unit_test(logic_ids_order_the_chips_and_controllers_are_none),
        cmocka_unit_test(the_board_names_the_soc),
        cmocka_unit_test(only_two_codes_mean_that_the_card_is_held),
        cmocka_unit_test(devices_have_the_numbers_that_torch_gives_them),
        cmocka_unit_test(the_first_free_device_that_torch_sees_is_chosen),
        cmocka_unit_test(each_version_file_gives_canns_version_and_no_other),
        cmocka_unit_test(another_cann_in_etc_is_noticed_and_the_same_one_is_not),
        cmocka_unit_test(conda_listings_give_each_environment_once),
        cmocka_unit_test(damaged_tables_give_no_more_chips_than_they_have_rows),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
