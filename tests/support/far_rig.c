#include "tests/support/far_rig.h"

int far_rig_local(void **state)
{
    struct far_rig *rig = *state = g_new0(struct far_rig, 1);

    if (playground_enter(&rig->playground) != 0)
        return -1;
    rig->place.python = "/usr/bin/python3";
    rig->far_tmp = path_join(rig->playground, "tmp");
    g_setenv("TMPDIR", rig->far_tmp, TRUE); /* for children: GLib has read ours already */
    return folder_create(rig->far_tmp, NULL) ? 0 : -1;
}

int far_rig_ssh(void **state)
{
    if (far_rig_local(state) != 0)
        return -1;
    struct far_rig *rig = *state;

    rig->sshd = rig->playground;
    rig_sshd(rig, "sshd_start");
    rig->settings.ssh = "card";
    strings_add(&rig->settings.ssh_options, "-F");
    strings_add(&rig->settings.ssh_options, path_join(rig->sshd, "config"));
    return 0;
}

int far_rig_leave(void **state)
{
    g_autofree struct far_rig *rig = *state;

    rig_disconnect(rig);
    if (rig->sshd)
        rig_sshd(rig, "sshd_stop");
    g_clear_pointer(&rig->settings.ssh_options, g_array_unref);
    g_setenv("TMPDIR", g_get_tmp_dir(), TRUE);
    return playground_leave(&rig->playground);
}

struct route *rig_route(struct far_rig *rig)
{
    g_autoptr(GError) error = NULL;

    if (!rig->route && !(rig->route = route_open(&rig->settings, &error)))
        fail_msg("%s", error->message);
    return rig->route;
}

struct link *rig_link(struct far_rig *rig)
{
    g_autoptr(GError) error = NULL;

    if (!rig->link && !(rig->link = link_open(rig_route(rig), &rig->place, &error)))
        fail_msg("%s", error->message);
    return rig->link;
}

void rig_disconnect(struct far_rig *rig)
{
    g_clear_pointer(&rig->link, link_close);
    g_clear_pointer(&rig->route, route_close);
}

const char *rig_sshd(const struct far_rig *rig, const char *function)
{
    return shell(internf("bash -c 'source \"$0\"; \"$@\"' '%s/tests/card/sshd.bash' %s '%s'",
                         SOURCE_DIR, function, rig->sshd));
}

void await_shell(const char *condition)
{
    shell(internf("n=0; until %s; do [ $((n += 1)) -lt 3000 ]; sleep 0.02; done", condition));
}

void await_end(const char *pid_file)
{
    const char *pid = shell(internf("cat '%s'", pid_file));

    assert_true(g_ascii_isdigit(*pid));
    await_shell(internf("! grep -qs '^State:.[^ZX]' /proc/%s/status", pid));
}
