/* What --redact takes out, and what it must leave. */
#include "base/redact.h"
#include "tests/support/playground.h"

static int enable(void **state)
{
    (void)state;
    g_setenv("BUILD_PASSWORD", "correct horse", TRUE);
    redact_add_destination("ssh://zhangsan@lab-box7.corp.example:2222");
    redact_add_destination("root@npu");
    redact_add_project("/srv/my kernels");
    redact_add_path("/mnt/team share of ours/trace.csv");
    redact_enable();
    return 0;
}

static void expect(const char *text, const char *expected)
{
    g_autofree char *once = redact_text(text);
    g_autofree char *twice = redact_text(once);

    assert_string_equal(once, expected);
    assert_string_equal(twice, expected);
}

static void hosts_and_users_go(void **state)
{
    (void)state;
    expect("on lab-box7.corp.example, or LAB-BOX7.", "on <host>, or <host>.");
    expect("env zhangsan_py39", "env <user>_py39");
    expect("ask li.si+x@mail.example.org.", "ask <user>@<host>.");
    expect("root@10.1.2.3: Permission denied", "<user>@<host>: Permission denied");
    expect("root@npu: Permission denied", "<user>@<host>: Permission denied");
    expect("port 22 of 192.168.0.17, 8.8.8.8:53", "port 22 of <host>, <host>:53");
    expect("connect to host 23.0.2.1", "connect to host <host>");
    expect("[2001:db8::17]:22 fe80::1", "[<host>]:22 <host>");
    expect("prof/worker_3.a_4711_20250109142403881_ascend_pt/x.csv",
           "prof/<host>_4711_20250109142403881_ascend_pt/x.csv");
    expect("see http://wiki.corp.example/a/b", "see http://<host>/a/b");
    expect("ssh npu, as user root", "ssh <host>, as user <user>");
}

static void paths_keep_only_what_is_the_projects_or_a_files_name(void **state)
{
    (void)state;
    expect("/srv/my kernels/csrc/a.cpp:12: no", "csrc/a.cpp:12: no");
    expect("in /srv/my kernels, not /srv/my kernels2/x", "in ., not <path>");
    expect("File \"/opt/a b c/torch/x.py\", line 3", "File \"<path>/x.py\", line 3");
    expect("cannot read /mnt/team share of ours/trace.csv", "cannot read <path>/trace.csv");
    expect("in /home/john.doe. Then ~/work/x", "in <path>. Then <path>");
    expect("-I/opt/inc >/var/out.log A=/a/b:/c/d", "-I<path> ><path>/out.log A=<path>:<path>");
    expect("无法读取/data/张三/a.so.1。", "无法读取<path>/a.so.1。");
    expect("Python /opt/li/bin/python3.9", "Python <path>/python3.9");
    expect("file:///home/x/y C:\\Users\\x", "file://<path> <path>");
}

static void secrets_go(void **state)
{
    (void)state;
    expect("it is correct horse", "it is <secret>");
    expect(internf("x ghp_%036d y", 7), "x <secret> y");
    expect("HF_TOKEN=abc123 password: 1234 api_key = 'a b'",
           "HF_TOKEN=<secret> password: <secret> api_key = <secret>");
    expect("up --token abc --password=d", "up --token <secret> --password=<secret>");
    expect("Authorization: Bearer abcdef123456", "Authorization: Bearer <secret>");
    expect("https://me:p@ss@pip.corp/simple", "https://<secret>@<host>/simple");
    expect(internf("a -----BEGIN %s KEY-----\nabc\n-----END %s KEY----- b", "PRIVATE", "PRIVATE"),
           "a <secret> b");
}

static void versions_figures_and_code_stay(void **state)
{
    static const char *const harmless[] = {
        "7.7.0.1.238",
        "23.0.2.1",
        "driver 24.1.10.3, CANN 8.1.RC1, torch_npu 2.1.0.post12",
        "commit 6273554f0a1b2c3d4e5f60718293a4b5c6d7e8f9 of Ascend/pytorch@9e73e708",
        "2025-01-09 14:24:03, 1736405443881410.320 us, bus 0000:C1:00.0",
        "1200 GB/s, 3/4, N/A, 读/写/算, optim/add/1/round-2, ../csrc/ops/add/op_host/add.cpp:7",
        "a = (b + c)/size / 2; // half /* of */ Add::f16 x[1::2] q@k.t() memcpy@GLIBC_2.14",
        "num_tokens=128 perToken=1 token = x[i]; TILING_KEY=2",
        "--- /dev/null",
        "the project root, on the npu back end",
        "https://github.com/Ascend/pytorch/issues/167",
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        expect(harmless[i], harmless[i]);
}

static void json_keeps_its_shape(void **state)
{
    g_autoptr(cJSON) json = cJSON_Parse("{\"backend\":\"npu\",\"ssh\":\"npu\",\"n\":1,"
                                        "\"driver_version\":\"10.0.0.1\",\"a\":[{\"b\":"
                                        "\"\\\"/a/b\\\"\\n10.0.0.1\"}]}");

    (void)state;
    redact_json(json);
    g_autofree char *text = cJSON_PrintUnformatted(json);

    assert_string_equal(text, "{\"backend\":\"npu\",\"ssh\":\"<host>\",\"n\":1,"
                              "\"driver_version\":\"10.0.0.1\",\"a\":[{\"b\":"
                              "\"\\\"<path>\\\"\\n<host>\"}]}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hosts_and_users_go),
        cmocka_unit_test(paths_keep_only_what_is_the_projects_or_a_files_name),
        cmocka_unit_test(secrets_go),
        cmocka_unit_test(versions_figures_and_code_stay),
        cmocka_unit_test(json_keeps_its_shape),
    };

    return cmocka_run_group_tests(tests, enable, NULL);
}
