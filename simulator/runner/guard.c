/* Turning crashes, hangs and exit() into faults. */
#include "simulator/runner/guard.h"

#include "base/text.h"
#include "simulator/device/global_memory.h"
#include "simulator/device/machine.h"
#include "simulator/faults/faults.h"
#include "simulator/runner/frames.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#define STACK_BYTES ((rlim_t)8 << 20)
#define HOST_MEMORY_BYTES ((rlim_t)4 << 30) /* that one call may add */

/* A time-out waits for the C library to return, since saving the outcome needs its allocator. Code
 * that sleeps in it is stopped after this many tries. */
enum { TIMEOUT_RETRIES = 200, RETRY_US = 500 };

/* The clock is no longer restarted after this many time-outs' worth, which ends host code that
 * launches for ever before the driver's backstop does, and so with its line. */
enum { TIMEOUTS_PER_CALL = 2 };

static const struct {
    int number;
    const char *cause;
} signals[] = {
    {SIGSEGV, "it used an invalid address (SIGSEGV); check pointers and array indices"},
    {SIGBUS, "it used an invalid address (SIGBUS); check pointers and array indices"},
    {SIGFPE, "it divided an integer by zero (SIGFPE); check for an empty tile, row or core"},
    {SIGABRT, "it aborted (SIGABRT): a failed assert, an uncaught exception or a damaged heap"},
    {SIGILL, "it reached a trap (SIGILL), as after a function that lacks its return"},
    {SIGTRAP, "it reached a trap (SIGTRAP), as after a function that lacks its return"},
    {SIGALRM, NULL},
};

static double timeout_s;
static gint64 call_deadline_us;
static sigjmp_buf escape;
static volatile sig_atomic_t is_guarding;
static void (*on_exit_status)(int status); /* NULL while exit() is a fault */

/* What cut the body short. */
static struct {
    volatile sig_atomic_t is_known;
    volatile sig_atomic_t retries;
    int signal; /* 0 for exit() */
    const char *address;
    struct frames frames;
} stop;

static void set_clock(double seconds)
{
    gint64 us = (gint64)(MIN(seconds, 1e7) * G_USEC_PER_SEC);
    struct itimerval timer = {.it_value = {us / G_USEC_PER_SEC, us % G_USEC_PER_SEC}};

    setitimer(ITIMER_REAL, &timer, NULL);
}

void guard_restart_clock(void)
{
    if (is_guarding && g_get_monotonic_time() < call_deadline_us)
        set_clock(timeout_s);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (!is_guarding) {
        /* Our own code failed: die of it. A late time-out is no failure. */
        if (number != SIGALRM && signal(number, SIG_DFL) != SIG_ERR)
            raise(number);
        return;
    }
    if (stop.is_known) /* walking a broken stack faulted too */
        siglongjmp(escape, 1);
    stop.is_known = true;
    stop.signal = number;
    stop.address = info->si_addr;
    frames_capture(&stop.frames);
    if (number == SIGALRM && frames_interrupted_library(&stop.frames) &&
        stop.retries++ < TIMEOUT_RETRIES) {
        stop.is_known = false;
        set_clock(RETRY_US / 1e6);
        return;
    }
    siglongjmp(escape, 1);
}

void guard_expect_exit(void (*on_status)(int status))
{
    on_exit_status = on_status;
}

static void on_exit_call(int status, void *unused)
{
    (void)unused;
    if (!is_guarding)
        return;
    if (on_exit_status && machine_block() < 0) {
        on_exit_status(status);
        siglongjmp(escape, 1);
    }
    stop.is_known = true;
    stop.signal = 0;
    frames_capture(&stop.frames);
    siglongjmp(escape, 1);
}

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;

    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most) {
        limit.rlim_cur = most;
        setrlimit(resource, &limit);
    }
}

/* The limit counts addresses, of which device memory and sanitizers reserve many, so it is set
 * above those in use. Beyond it the user's allocation throws, instead of starving the machine. */
static void limit_host_memory(void)
{
    g_autofree char *pages = NULL;

    if (g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        lower_limit(RLIMIT_AS,
                    g_ascii_strtoull(pages, NULL, 10) * (rlim_t)getpagesize() + HOST_MEMORY_BYTES);
}

void guard_install(double seconds)
{
    static char signal_stack[256 << 10];
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};

    timeout_s = seconds > 0 ? seconds : 0;
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_STACK, STACK_BYTES);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGALRM);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i].number, &action, NULL);
    signal(SIGPIPE, SIG_IGN); /* nobody has to read what the user's code prints */
    on_exit(on_exit_call, NULL);
    frames_capture(&stop.frames); /* the unwinder sets itself up, which a handler may not do */
}

static const char *crash_cause(bool in_kernel)
{
    uintptr_t depth = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stop.address;

    if (!stop.signal)
        return "it called exit(); refuse bad arguments with TORCH_CHECK instead";
    if (stop.signal == SIGSEGV && !in_kernel && gm_contains(stop.address))
        return "it read or wrote device memory through a pointer; copy it to the host first, with "
               "cpu(), item(), copy_() or aclrtMemcpy";
    if (stop.signal == SIGSEGV &&
        (depth < 64 * STACK_BYTES || machine_is_stack_guard(stop.address)))
        return "it overflowed its stack; check for endless recursion and large local arrays";
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (signals[i].number == stop.signal)
            return signals[i].cause;
    g_assert_not_reached();
}

static void report_stop(void)
{
    struct optim_site site = frames_locate(&stop.frames);
    bool in_kernel = machine_block() >= 0;
    const char *who =
        in_kernel ? internf("the kernel on core %d", machine_block()) : "the host code";

    if (!site.file)
        site = machine_last_site();
    if (stop.signal == SIGALRM)
        fault_report(FAULT_TIMEOUT, SEVERITY_ERROR, site,
                     "%s was still running after %g s; check its loop bounds, or raise --timeout",
                     who, timeout_s);
    else
        fault_report(FAULT_CRASH, SEVERITY_ERROR, site, "%s crashed: %s", who,
                     crash_cause(in_kernel));
}

bool guard_timed_out(void)
{
    return stop.is_known && stop.signal == SIGALRM;
}

bool guard_run(void (*body)(void *), void *data)
{
    struct rlimit addresses;

    getrlimit(RLIMIT_AS, &addresses);
    limit_host_memory();
    if (sigsetjmp(escape, 1) == 0) {
        stop.retries = 0;
        call_deadline_us = g_get_monotonic_time() +
                           (gint64)(MIN(timeout_s, 1e7) * TIMEOUTS_PER_CALL * G_USEC_PER_SEC);
        is_guarding = true;
        set_clock(timeout_s);
        body(data);
    }
    is_guarding = false;
    set_clock(0);
    setrlimit(RLIMIT_AS, &addresses);
    if (stop.is_known)
        report_stop();
    return !stop.is_known;
}
