"""The agent's processes: each leads a process group, inside the server's session."""

import os
import select
import signal
import socket
import subprocess
import time
from contextlib import suppress
from typing import Any, Callable, Dict, List, Optional, Set

from optim_card.conversation import SOCKET_VARIABLE

OUTPUT_LIMIT = 16 << 20  # PROCESS_OUTPUT_LIMIT
READ_SIZE = 1 << 16
LOOK_S = 0.05
# The driver can take long to give up a process whose kernel hangs.
DYING_S = 60.0


class Stuck(Exception):
    """A process outlasts SIGKILL."""


def living(leader: int) -> Set[int]:
    """The leader, its group or session, and their descendants: ninja, for one, makes new groups.

    It reads only `stat`, which answers even for a process that is stuck in a driver.
    """
    parents = {}
    found = set()
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb") as file:
            state, parent, group, session = file.read().rpartition(b")")[2].split()[:4]
            if state not in b"ZX":
                parents[pid] = int(parent)
                if leader in (pid, int(group), int(session)):
                    found.add(pid)
    while True:
        children = {pid for pid, parent in parents.items() if parent in found} - found
        if not children:
            return found - {os.getpid()}
        found |= children


def end_all(leader: int, patience_s: float, pulse: Callable[[], None] = lambda: None) -> None:
    """Kills what `living` finds, and waits for it to go."""
    deadline = time.monotonic() + patience_s
    pause_s = 0.001
    while time.monotonic() < deadline:
        killed = False
        for pid in living(leader):
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
                killed = True
        if not killed:
            return
        pulse()
        time.sleep(pause_s)
        pause_s = min(2 * pause_s, 0.5)


class Command:
    """A bash script. One that converses has its two outputs as one, in `errors`."""

    def __init__(self, request: Dict[str, Any], folder: str, pulse: Callable[[], None],
                 converses: bool = False) -> None:
        environment = dict(os.environ)
        for change in request["environment"]:
            name, is_set, value = change.partition("=")
            environment[name] = value
            if not is_set:
                del environment[name]

        self.pulse = pulse
        self.out = bytearray()
        self.errors = bytearray()
        self.heard = bytearray()
        self.unsent = b""
        self.timed_out = False
        self.patience_s = DYING_S
        self.socket, theirs = socket.socketpair()
        with theirs:
            if converses:
                environment[SOCKET_VARIABLE] = str(theirs.fileno())
            self.process = subprocess.Popen(
                # Without --norc, a bash that was reached through ssh may read ~/.bashrc again.
                ["bash", "--norc", "-c", request["script"], "optim", *request["arguments"]],
                cwd=request.get("folder", folder), env=environment, stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT if converses else subprocess.PIPE,
                pass_fds=[theirs.fileno()] if converses else [], preexec_fn=os.setpgrp)
        self.sources: Dict[Any, bytearray] = (
            {self.process.stdout: self.errors, self.socket: self.heard} if converses else
            {self.process.stdout: self.out, self.process.stderr: self.errors})
        for source in self.sources:
            os.set_blocking(source.fileno(), False)

    def has_ended(self) -> bool:
        """Leaves it unreaped, so that its id cannot pass to another process group."""
        flags = os.WEXITED | os.WNOHANG | os.WNOWAIT
        return (self.process.returncode is not None
                or os.waitid(os.P_PID, self.process.pid, flags) is not None)

    def exchange(self, wait_s: float) -> bool:
        """Moves what is ready to be moved. False if nothing came."""
        sinks = [self.socket] if self.unsent else []
        readable, writable, _ = select.select(list(self.sources), sinks, [], wait_s)
        if writable:
            try:
                self.unsent = self.unsent[self.socket.send(self.unsent):]
            except ConnectionError:
                self.unsent = b""
        for source in readable:
            data = b""
            with suppress(ConnectionError):
                data = os.read(source.fileno(), READ_SIZE)
            kept = self.sources[source] if data else self.sources.pop(source)
            kept += data
            if kept is not self.heard:
                del kept[:-OUTPUT_LIMIT]
        return bool(readable)

    def drain(self) -> None:
        """Reads what has been written, but does not follow a writer that never stops."""
        for _ in range(OUTPUT_LIMIT // READ_SIZE):
            if not self.exchange(0):
                return

    def attend(self, timeout_s: float) -> Optional[bytes]:
        """Waits for a reply. If the process ends first, or its time is up, there is none."""
        start = time.monotonic()
        while True:
            has_ended = self.has_ended()
            if has_ended:
                self.drain()
            else:
                self.exchange(LOOK_S if self.sources else LOOK_S / 25)
            while b"\n" in self.heard:
                line, _, self.heard[:] = self.heard.partition(b"\n")
                if line:
                    self.drain()
                    return bytes(line)
                start = time.monotonic()  # a beat
            self.timed_out = not has_ended and 0 < timeout_s < time.monotonic() - start
            if has_ended or self.timed_out:
                return None
            self.pulse()

    def end(self) -> None:
        """Ends whatever is left of it."""
        if self.process.returncode is not None:
            return
        deadline = time.monotonic() + self.patience_s
        end_all(self.process.pid, self.patience_s, self.pulse)
        while not self.has_ended():  # its other threads may outlast the first
            if time.monotonic() > deadline:
                self.patience_s = 0.0  # it is not waited for twice
                raise Stuck(f"process {self.process.pid} does not end, even after SIGKILL. It is "
                            "probably stuck in the driver: look at the card with `npu-smi info`")
            self.pulse()
            time.sleep(LOOK_S / 25)
        self.drain()
        self.process.wait()
        self.sources = {}
        self.unsent = b""
        self.socket.close()
        for pipe in filter(None, (self.process.stdout, self.process.stderr)):
            pipe.close()

    def ending(self) -> Dict[str, Any]:
        """As struct process_result has it. All zero while it runs."""
        code = self.process.returncode or 0
        return {"exit_code": max(code, -1), "signal": max(-code, 0), "timed_out": self.timed_out}

    def take_output(self) -> List[bytes]:
        output = [bytes(self.out), bytes(self.errors)]
        self.out.clear()
        self.errors.clear()
        return output
