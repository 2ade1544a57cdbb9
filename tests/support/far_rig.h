/* A route and a link for tests: to this machine, or to it through a real sshd. */
#pragma once

#include "card/link/link.h"
#include "tests/support/playground.h"

struct far_rig {
    void *playground;
    const char *sshd;    /* its folder; NULL for the local route */
    const char *far_tmp; /* the far side's TMPDIR, empty at the start */
    struct npu_settings settings;
    struct place place;
    struct route *route; /* both NULL until they are asked for */
    struct link *link;
};

/* The test runs in a playground, and its state is a struct far_rig. */
#define LOCAL_TEST(test) cmocka_unit_test_setup_teardown(test, far_rig_local, far_rig_leave)
#define SSH_TEST(test)                                                                             \
    {                                                                                              \
#test " over ssh", test, far_rig_ssh, far_rig_leave, NULL                                  \
    }
int far_rig_local(void **state);
int far_rig_ssh(void **state);
int far_rig_leave(void **state);

struct route *rig_route(struct far_rig *rig);
struct link *rig_link(struct far_rig *rig);
void rig_disconnect(struct far_rig *rig);
/* Calls a function of tests/card/sshd.bash, and returns what it printed. */
const char *rig_sshd(const struct far_rig *rig, const char *function);

/* Waits until a shell command succeeds. */
void await_shell(const char *condition);
/* Waits until the process whose id is in the file has ended. */
void await_end(const char *pid_file);
