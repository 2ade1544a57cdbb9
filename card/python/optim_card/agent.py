"""The start and the end of a link (card/link/link.h).

optim sends this file over standard input, and then the whole package, which is unpacked into a new
private folder. The process then splits. The server does what optim asks. The keeper does nothing
but wait, so it is always free to clean up: at a hang-up, at a signal, or when the server dies.
"""

import fcntl
import json
import os
import re
import select
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from typing import Dict, Optional

# As in base/scratch.c: a folder's owner locks it before it puts this file in.
MARK = "optim-scratch"
PREFIX = "optim-"
ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
PARTING_S = 5.0


def remove_tree(path: str) -> None:
    """As far as it can. Installers leave folders that even their owner may not write to."""
    if os.path.islink(path) or not os.path.isdir(path):
        with suppress(OSError):
            os.unlink(path)
        return
    with suppress(OSError):
        os.chmod(path, 0o700)
        # The mark goes last, so that a removal which is cut short is taken up again.
        for name in sorted(os.listdir(path), key=lambda name: name == MARK):
            remove_tree(os.path.join(path, name))
        os.rmdir(path)


def lock(folder: str, flags: int = 0) -> Optional[int]:
    try:
        handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    except OSError:
        return None
    with suppress(OSError):
        if os.fstat(handle).st_uid == os.geteuid():
            fcntl.flock(handle, fcntl.LOCK_EX | flags)
            return handle
    os.close(handle)
    return None


def sweep(parent: str) -> None:
    """Removes this user's folders whose agents were killed."""
    with suppress(OSError):
        for name in os.listdir(parent):
            folder = os.path.join(parent, name)
            if name.startswith(PREFIX) and os.path.isfile(os.path.join(folder, MARK)):
                handle = lock(folder, fcntl.LOCK_NB)
                if handle is not None:
                    remove_tree(folder)
                    os.close(handle)


def make_folder() -> str:
    """The vendor's build scripts and profiler refuse odd paths, and libraries must load from it."""
    refusals = []
    for choice in filter(None, (os.getenv("TMPDIR"), "/tmp", "/var/tmp", os.getenv("HOME"))):
        parent = os.path.realpath(choice)
        try:
            if not re.fullmatch(r"[A-Za-z0-9/._-]+", parent):
                refusals.append(f"{parent} has more than letters, digits and /._- in its path")
            elif os.statvfs(parent).f_flag & os.ST_NOEXEC:
                refusals.append(f"{parent} is mounted noexec")
            else:
                sweep(parent)
                return tempfile.mkdtemp(prefix=PREFIX, dir=parent)
        except OSError as error:
            refusals.append(f"{parent}: {error.strerror}")
    sys.exit(f"no folder to work in ({'; '.join(refusals)}); set TMPDIR there")


def unpack(files: Dict[str, str], folder: str) -> None:
    for name, text in files.items():
        path = os.path.join(folder, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)


def is_same_python(first: Optional[str], second: str) -> bool:
    """A virtual environment's interpreter is a link to another, and only its folder tells."""
    return (first is not None and os.path.dirname(first) == os.path.dirname(second)
            and os.path.samefile(first, second))


def prepare_environment(folder: str) -> None:
    """What the commands inherit keeps their files inside the folder."""
    packages = os.path.join(folder, "python")
    os.mkdir(os.path.join(folder, "tmp"))
    os.environ["TMPDIR"] = os.path.join(folder, "tmp")
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (packages, os.getenv("PYTHONPATH"))))
    sys.path.insert(0, packages)

    # Build scripts say "python3", whatever the chosen interpreter is called.
    if not is_same_python(shutil.which("python3"), os.environ["OPTIM_PYTHON"]):
        programs = os.path.join(folder, "bin")
        unpack({"python3": '#!/bin/sh\nexec "$OPTIM_PYTHON" "$@"\n'}, programs)
        os.chmod(os.path.join(programs, "python3"), 0o700)
        os.environ["PATH"] = programs + os.pathsep + os.getenv("PATH", os.defpath)


def catch_signals() -> int:
    """From now on a signal only makes the returned pipe readable."""
    readable, writable = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writable)
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: None)
    return readable


def be_server(folder: str, greeting: str) -> None:
    from optim_card import agent_processes, agent_requests

    os.setsid()
    signal.set_wakeup_fd(-1)
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(1))
    try:
        agent_requests.Server(folder).serve(greeting)
    except (EOFError, ConnectionError):
        pass
    finally:  # in case the keeper has been killed
        agent_processes.end_all(os.getpid(), PARTING_S)


def be_keeper(server: int, signals: int, lifeline: int) -> None:
    from optim_card import agent_processes

    events = select.poll()
    events.register(sys.stdin, select.POLLRDHUP)
    events.register(signals, select.POLLIN)
    events.register(lifeline, select.POLLHUP)
    events.poll()
    agent_processes.end_all(server, PARTING_S)
    os.waitpid(server, os.WNOHANG)


def main() -> None:
    start = json.loads(sys.stdin.buffer.readline())
    signals = catch_signals()
    folder = make_folder()
    try:
        lock(folder)
        unpack({MARK: ""}, folder)
        unpack(start["files"], os.path.join(folder, "python", "optim_card"))
        prepare_environment(folder)
        lifeline, held_by_server = os.pipe()
        server = os.fork()
        if server:
            os.close(held_by_server)
            be_keeper(server, signals, lifeline)
        else:
            be_server(folder, start["greeting"])
    except OSError as error:
        sys.exit(f"cannot work in {folder}: {error}")
    finally:
        remove_tree(folder)


if __name__ == "__main__":
    main()
