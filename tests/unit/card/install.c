/* Projects are built, installed and tested at the card with real bash, pip and pytest. */
#include "card/install/install.h"

#include "card/install/upload.h"
#include "tests/support/far_rig.h"
#include "tests/support/simulate.h"

#include <string.h>

#define PACK "python3 -S " SOURCE_DIR "/tests/fixtures/wheel/pack.py"
/* The library tells what the source said when it was built. */
#define BUILD                                                                                      \
    "set -e\nmkdir -p kernels/lib\ncc -shared -o kernels/lib/libkernels.so add.c\n" PACK           \
    " kernels kernels\n"
#define LOADS "import ctypes\nlibrary = ctypes.CDLL(__path__[0] + '/lib/libkernels.so')\n"

static struct config config;
static struct card card;
static struct op op;

static void put_project(void **state, const char *build)
{
    config = (struct config){.npu.build_timeout_s = 300};
    card = (struct card){.config = &config, .facts.soc = "Ascend910B3"};
    op = (struct op){.name = "add",
                     .test_folder = "ops/add/test",
                     .recipe = {.name = "add", .folder = "ops/add"}};
    card.link = rig_link(*state);
    put_file("p/build.sh", build);
    put_file("p/add.c", "const char *schema = \"add(Tensor x)\"; int answer(void) { return 1; }\n");
    put_file("p/kernels/__init__.py", LOADS);
}

static struct installation *make(GError **err)
{
    const struct build_request request = {.recipe = &op.recipe, .root = playground_path("p")};

    return installation_make(&card, &op, &request, err);
}

static struct installation *made(void)
{
    g_autoptr(GError) error = NULL;
    struct installation *installation = make(&error);

    if (!installation)
        fail_msg("%s", error->message);
    return installation;
}

static void expect_no_install(enum status status, int line, const char *words)
{
    GError *error = NULL;

    assert_null(make(&error));
    expect_error(&error, status, line, words);
}

/* Puts `code` where the far Python finds it before its own packages. Call it before put_project. */
static void put_on_path(const char *file, const char *code)
{
    put_file(path_join("ahead", file), code);
    g_setenv("PYTHONPATH", playground_path("ahead"), TRUE);
}

static int leave(void **state)
{
    g_unsetenv("PYTHONPATH");
    return far_rig_leave(state);
}
#define INSTALL_TEST(test) cmocka_unit_test_setup_teardown(test, far_rig_local, leave)

static void only_in_full(void)
{
    if (!is_full_run())
        skip();
}

static void the_copy_has_the_sources_and_nothing_that_was_built(void **state)
{
    put_project(state, "");
    shell("cd p; mkdir -p .git .optim build output kernels/lib tools/build ops/add/op_kernel "
          "../common\n"
          "touch .git/HEAD .optim/run build/a.o output/old.whl kernels/lib/libkernels.so\n"
          "touch tools/build/build.sh ../common/shared.h; mkfifo pipe\n"
          "ln -s ../common common; ln -s add.c same.c; ln -s \"$PWD/add.c\" own.c; ln -s .. loop\n"
          "mkdir -p ../user/third_party ../user/ops/add/op_kernel; cd ../user\n"
          "echo other >add.c; touch third_party/sub.h ops/add/op_kernel/deleted.cpp");
    g_autoptr(Installation) installation = installation_new(&card, NULL);
    const struct build_request request = {&op.recipe, playground_path("p"),
                                          .fallback_root = playground_path("user")};

    assert_true(upload_project(installation, &request, NULL));
    assert_strings(installation->files, "add.c build.sh common/shared.h kernels/__init__.py own.c "
                                        "same.c third_party/sub.h tools/build/build.sh");
    assert_string_equal(shell(internf("cd %s; find . -type l", installation->tree)), "./same.c");
    assert_string_equal(file_text(path_join(installation->tree, "add.c")), file_text("p/add.c"));
}

static void a_build_that_misses_a_file_which_was_left_out_says_so(void **state)
{
    put_project(state, "cp kernels/lib/libvendor.so . || exit\n");
    put_file("p/kernels/lib/libvendor.so", "");
    expect_no_install(STATUS_BAD_INPUT, 0, "copy of the project lacks kernels/lib/libvendor.so");
}

static void an_old_wheel_never_passes_for_a_build_that_made_none(void **state)
{
    put_project(state, "exit 0\n");
    shell("cd p; " PACK " kernels kernels; mkdir wheels; cp output/* wheels/");
    expect_no_install(STATUS_BAD_INPUT, 0, "exited with 0, but wrote no new");
    config.npu.wheel = "wheels/*.whl";
    expect_no_install(STATUS_BAD_INPUT, 0, "no new wheels/*.whl");
    shell("test -f p/wheels/*.whl");
}

static void a_compile_error_counts_even_if_the_build_hides_it(void **state)
{
    put_project(state, "cc -c \"$PWD/add.c\"\n" PACK " kernels kernels\n");
    put_file("p/add.c", "\nint answer = nonsense;\n");
    expect_no_install(STATUS_BAD_INPUT, 2, "nonsense");
}

static void the_build_gets_the_cards_chip_in_the_form_that_it_takes(void **state)
{
    put_project(state, "echo \"given: $*\"; exit 1\n");
    expect_no_install(STATUS_BAD_INPUT, 0, "given: Ascend910B3");
    put_file("p/build.sh", "getopts \":a:hd\" o # kernels or deepep\necho \"given: $*\"; exit 1\n");
    expect_no_install(STATUS_BAD_INPUT, 0, "given: -a kernels Ascend910B3");
    config.npu.build = "echo \"mine: $OPTIM_SOC\"; exit 1";
    expect_no_install(STATUS_BAD_INPUT, 0, "mine: Ascend910B3");
}

static void the_build_takes_the_cann_in_use_and_may_cd_nowhere(void **state)
{
    const char *build =
        "set -e\nsource \"$(cut -d= -f2 /etc/Ascend/ascend_cann_install.info)\"/set_env.sh\n"
        "cd kernels; cd \"\"; cd -; test -f __init__.py\n"
        "echo \"cd is a $(type -t cd) in $TOOLKIT\"; exit 1\n";

    put_project(state, build);
    put_file("cann/set_env.sh", "TOOLKIT=ours\n");
    card.place.cann_script = playground_path("cann/set_env.sh");
    expect_no_install(STATUS_BAD_INPUT, 0, "cd is a function in ours");
    assert_string_equal(file_text("p/build.sh"), build);
}

static void the_build_cannot_install_and_the_user_learns_what_is_missing(void **state)
{
    put_on_path("pip.py", "open(__file__ + '.ran', 'w')\n");
    put_project(state, "pip3 install wheel==0.45.1; python3 -m pip uninstall -y kernels; exit 1\n");
    expect_no_install(STATUS_ENVIRONMENT, 0, "pip install wheel==0.45.1");
    assert_false(path_is_file("ahead/pip.py.ran"));
}

static void what_the_machine_lacks_is_not_the_sources_fault(void **state)
{
    put_project(state, "sleep 600\n");
    config.npu.build_timeout_s = 0.2;
    expect_no_install(STATUS_ENVIRONMENT, 0, "raise `npu: build_timeout:`");
    path_remove("p/build.sh");
    expect_no_install(STATUS_ENVIRONMENT, 0, "has no build.sh");
}

static void a_pip_that_leaves_another_library_is_stopped_on_the_hash(void **state)
{
    put_on_path("pip.py", "import sys, zipfile\n"
                          "*_, site, wheel = sys.argv\n"
                          "zipfile.ZipFile(wheel).extractall(site)\n"
                          "open(site + '/kernels/lib/libkernels.so', 'w').write('old')\n");
    put_project(state, BUILD);
    expect_no_install(STATUS_ENVIRONMENT, 0, "kernels/lib/libkernels.so has the hash");
}

static void a_copy_that_python_would_prefer_stops_the_install(void **state)
{
    only_in_full();
    put_file("installed/kernels/__init__.py", "");
    put_on_path("sitecustomize.py",
                internf("import sys\nsys.path.insert(0, '%s')\n", playground_path("installed")));
    put_project(state, BUILD);
    expect_no_install(STATUS_ENVIRONMENT, 0, "installed/kernels, and not from the build");
}

static void the_package_is_the_one_that_knows_the_operator(void **state)
{
    only_in_full();
    put_project(state, BUILD PACK " aside aside\n");
    put_file("p/aside/__init__.py", "");
    g_autoptr(Installation) installation = made();

    assert_string_equal(cJSON_GetObjectItem(installation->loading, "package")->valuestring,
                        "kernels");
    put_file("p/add.c", "int nothing;\n");
    expect_no_install(STATUS_BAD_INPUT, 0, "Set `npu: package:`");
    config.npu.package = "absent";
    expect_no_install(STATUS_BAD_INPUT, 0, "holds the package absent");
}

/* Replaces the installation's test file, runs it, and gives "name=status" of each test. */
static const char *test_with(const struct installation *installation, const char *code,
                             const char *words)
{
    struct own_tests tests = {0};
    g_autoptr(GArray) results = NULL;
    bool has_words = false;

    put_file(path_join(installation->tree, "tests/test_add.py"), code);
    assert_true(installation_test(installation, &op, &tests, NULL));
    assert_string_equal(tests.source, "tests/test_add.py");
    EACH (const struct own_test, test, tests.tests) {
        strings_add(&results, internf("%s=%s", test->name + strlen("tests/test_add.py"),
                                      case_status_names[test->status]));
        has_words |= test->message && strstr(test->message, words);
    }
    record_clear(&own_tests_type, &tests);
    if (!has_words)
        fail_msg("no result says \"%s\"", words);
    return strings_join(results, " ");
}

static void a_build_is_installed_privately_and_its_own_tests_run_on_it(void **state)
{
    put_project(state, BUILD);
    put_file("p/tests/test_add.py", "");
    put_file("p/pytest.ini", "[pytest]\naddopts = -x\n");
    card.facts.device = 3;
    struct installation *installation = made();
    const struct built_library *library = array_begin(installation->libraries);
    const char *folder = installation->folder;

    assert_true(library->is_mapped && path_below(folder, library->path));
    assert_string_equal(library->digest,
                        shell(internf("sha256sum <%s | cut -c1-64", library->path)));
    assert_string_equal(
        test_with(installation,
                  "import os, pytest, kernels\n"
                  "@pytest.mark.parametrize('n', [2, 1])\n"
                  "def test_is(n): assert kernels.library.answer() == n\n"
                  "def test_device(): assert os.environ['ASCEND_RT_VISIBLE_DEVICES'] == '3'\n"
                  "def test_off(): pytest.skip('NPU not available')\n"
                  "def test_dies(): os.abort()\n",
                  "NPU not available"),
        "::test_is[2]=fail ::test_is[1]=pass ::test_device=pass ::test_off=skip ::test_dies=fail");
    installation_free(installation);
    assert_false(path_is_folder(folder));
    shell("test ! -e p/output && test ! -e p/kernels/lib");
}

static void tests_that_prove_nothing_are_no_pass(void **state)
{
    struct own_tests tests = {0};
    GError *error = NULL;

    only_in_full();
    put_project(state, BUILD);
    put_file("p/tests/test_add.py", "");
    shell("mkdir -p old/lib; echo 'int old;' | cc -shared -xc -o old/lib/libkernels.so -");
    g_autoptr(Installation) installation = made();

    assert_string_equal(test_with(installation, "def test_a(): pass\n", "without loading"),
                        "::test_a=skip");
    assert_string_equal(test_with(installation, "import absent\n", "absent"), "=fail");
    assert_string_equal(test_with(installation, "x = 1\n", "no test"), "=skip");
    put_file(path_join(installation->tree, "tests/test_add.py"),
             internf("import ctypes\ndef test_a(): ctypes.CDLL('%s')\n",
                     playground_path("old/lib/libkernels.so")));
    assert_false(installation_test(installation, &op, &tests, &error));
    expect_error(&error, STATUS_ENVIRONMENT, 0,
                 "old/lib/libkernels.so, which is not from the build");
    put_file(path_join(installation->folder, "site/sitecustomize.py"),
             "import sys\nsys.modules['pytest'] = None\n");
    assert_string_equal(test_with(installation, "", "has no pytest"), "=skip");
    put_file(path_join(installation->folder, "site/sitecustomize.py"),
             "import time\ntime.sleep(600)\n");
    config.npu.build_timeout_s = 0.1;
    assert_string_equal(test_with(installation, "", "did not finish"), "=fail");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        INSTALL_TEST(the_copy_has_the_sources_and_nothing_that_was_built),
        INSTALL_TEST(a_build_that_misses_a_file_which_was_left_out_says_so),
        INSTALL_TEST(an_old_wheel_never_passes_for_a_build_that_made_none),
        INSTALL_TEST(a_compile_error_counts_even_if_the_build_hides_it),
        INSTALL_TEST(the_build_gets_the_cards_chip_in_the_form_that_it_takes),
        INSTALL_TEST(the_build_takes_the_cann_in_use_and_may_cd_nowhere),
        INSTALL_TEST(the_build_cannot_install_and_the_user_learns_what_is_missing),
        INSTALL_TEST(what_the_machine_lacks_is_not_the_sources_fault),
        INSTALL_TEST(a_pip_that_leaves_another_library_is_stopped_on_the_hash),
        INSTALL_TEST(a_copy_that_python_would_prefer_stops_the_install),
        INSTALL_TEST(the_package_is_the_one_that_knows_the_operator),
        INSTALL_TEST(a_build_is_installed_privately_and_its_own_tests_run_on_it),
        INSTALL_TEST(tests_that_prove_nothing_are_no_pass),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
