"""The card's settings, and the state that its processes share. It needs no torch."""
import fcntl
import functools
import os
import re

DEFAULTS = {
    # The card.
    "soc": "Ascend910B4", "devices": 1, "start_error": 0, "out_of_memory": 0, "no_graph": 0,
    "dead_after_hang": 0,
    # Its clock.
    "seed": 0, "noise": 0.01, "drift": 0.0, "drift_over": 200, "slow_first": 1,
    # Its profiler.
    "lose": 0, "lose_times": 0, "no_csv": 0, "no_step_ids": 0, "block_column": "Dim",
    "export_hangs": 0,
    # A build.
    "no_wheel": 0, "compile_error": 0, "unregistered": 0,
    # What an operator does.
    "slower": 1.0, "kernels": 1, "second_stream": 0, "no_launch": 0, "lucky": 0, "wrong": 0,
    "cached": "", "writes_nothing": 0, "overwrites_input": 0, "fault": 0, "hang": 0,
    # When it does so.
    "having": "", "only": "", "every": 1, "after": 0, "times": 0, "once_profiled": 0,
}
MARKER = re.compile(r"//\s*standin:(.*)")


def parse(text):
    """Words such as `slower=1.5 hang`. A misspelt one must not leave a test without its point."""
    settings = {}
    for word in text.split():
        key, _, value = word.partition("=")
        settings[key] = type(DEFAULTS[key])(value or 1)
    return settings


def path(name):
    return os.path.join(os.environ["STANDIN_STATE"], name)


@functools.lru_cache(maxsize=None)
def _with_defaults(content):
    return {**DEFAULTS, **parse(content.decode()), **parse(os.environ.get("STANDIN", ""))}


def card():
    """Read afresh each time, so that a test can change the card under a running process."""
    with open(path("settings"), "rb", buffering=0) as file:
        return _with_defaults(file.read())


@functools.lru_cache(maxsize=None)
def _counter(name):
    return os.open(path(name + ".count"), os.O_RDWR | os.O_CREAT, 0o600)


def count(name):
    """How often any process has counted `name`, this time included."""
    descriptor = _counter(name)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    number = int(os.pread(descriptor, 32, 0) or 0) + 1
    os.pwrite(descriptor, b"%d\n" % number, 0)
    fcntl.flock(descriptor, fcntl.LOCK_UN)
    return number


def note(event, *details):
    """Tells the tests what reached the card."""
    with open(path("log"), "a") as log:
        print(event, os.getpid(), *details, file=log)
