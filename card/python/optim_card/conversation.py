"""The far end of far_ask (card/link/link.h): requests and replies, a line of JSON each.

They pass over a socket of their own, so nothing that a process prints can be taken for a reply.
"""

import json
import os
import sys
from typing import Any, Callable, Dict

SOCKET_VARIABLE = "OPTIM_CONVERSATION"

# Taken out of the environment, since the number means nothing to a program that this one starts.
_socket = int(os.environ.pop(SOCKET_VARIABLE, "-1"))


def _say(line: bytes) -> None:
    with open(_socket, "wb", closefd=False) as replies:
        replies.write(line + b"\n")


def beat() -> None:
    """Starts the time-out of the present request afresh. Does nothing outside a conversation."""
    if _socket >= 0:
        _say(b"")


def serve(answer: Callable[[Dict[str, Any]], Dict[str, Any]]) -> None:
    """Answers requests until optim has no more. A reply may hold no NaN and no infinity."""
    os.set_inheritable(_socket, False)
    with open(_socket, "rb", closefd=False) as requests:
        for line in requests:
            reply = answer(json.loads(line.decode("utf-8", "surrogateescape")))
            text = json.dumps(reply, allow_nan=False, ensure_ascii=False)
            sys.stdout.flush()
            sys.stderr.flush()
            _say(text.encode("utf-8", "surrogateescape"))
