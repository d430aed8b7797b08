"""One warm Lean process, and the rules for believing what it answers."""

import os
import signal
import threading
from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakSet

import pexpect
from pexpect.popen_spawn import PopenSpawn

from rungcheck_bridge.errors import BridgeError
from rungcheck_bridge.library import EXTRACT, Library
from rungcheck_bridge.terms import Named, Term, Theorem, postfix

ALLOWED_AXIOMS = ("propext", "Classical.choice", "Quot.sound")
DEFAULT_TIMEOUT = 600.0
_PIPE_HOLDS = 4000


class Prover:
    """Hands theorems to Lean's kernel. After any failure the next call starts a fresh Lean."""

    def __init__(self, library: Library, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.library = library
        self.timeout = timeout
        self._lean: PopenSpawn[bytes] | None = None
        self._turn = threading.Lock()
        _PROVERS.add(self)

    def start(self) -> "PopenSpawn[bytes]":
        """Start Lean unless it is running. It loads while the caller goes on."""
        if self._lean is not None and self._lean.proc.poll() is None:
            return self._lean
        self.close()
        library = self.library
        command = [library.toolchain.program("lean"), "--run", str(library.worker), "serve"]
        try:
            self._lean = PopenSpawn(
                [*command, EXTRACT],
                maxread=1 << 24,
                cwd=library.worker.parent,
                env=library.toolchain.environment(library.search_path),
            )
        except OSError as error:
            raise BridgeError(f"cannot start {command[0]}: {error.strerror}") from None
        return self._lean

    def close(self) -> None:
        """Stop Lean."""
        lean, self._lean = self._lean, None
        if lean is not None:
            lean.proc.kill()
            lean.sendeof()
            lean.proc.wait()

    def __del__(self) -> None:
        self.close()

    def _disown(self) -> None:
        """In a forked child: the Lean is the parent's, and the thread with the turn is gone."""
        lean, self._lean, self._turn = self._lean, None, threading.Lock()
        if lean is not None:
            lean.proc.returncode = 0
            lean.sendeof()

    def prove(self, theorem: Theorem) -> tuple[str, ...] | None:
        """The axioms that the kernel's proof rests on, or None if the kernel rejects it."""
        request = postfix(theorem.named, theorem.statement, theorem.proof)
        word, *axioms = self._ask(f"prove {request}", "proved", "rejected")
        if word == "rejected":
            return None
        if extra := sorted(set(axioms).difference(ALLOWED_AXIOMS)):
            raise BridgeError(
                f"the proof rests on {', '.join(extra)}, outside Lean's three standard axioms, "
                "so it proves nothing; reinstall rungcheck and delete its cache"
            )
        return tuple(axiom for axiom in ALLOWED_AXIOMS if axiom in axioms)

    def evaluate(self, named: Iterable[Named], numbers: Term) -> list[int]:
        """The kernel's value of a `List Nat`."""
        _, *digits = self._ask(f"evaluate {postfix(named, numbers)}", "value")
        return [int(number, 16) for number in digits]

    def _ask(self, request: str, *expected: str) -> list[str]:
        with self._turn:
            try:
                reply = self._exchange(request)
                if reply.partition(" ")[0] not in expected:
                    raise BridgeError(f"Lean failed, so nothing was proved: {reply[:2000]}")
            except BaseException:
                # A late answer must never be taken for the answer to the next request.
                self.close()
                raise
        return reply.split(" ")

    def _exchange(self, request: str) -> str:
        lean = self.start()
        # A stuck Lean would block the sending of more than its pipe holds.
        alarm = threading.Timer(self.timeout, lean.proc.kill)
        alarm.daemon = True
        if len(request) >= _PIPE_HOLDS:
            alarm.start()
        try:
            with suppress(BrokenPipeError):  # the reading below reports why Lean stopped
                unsent = f"{request}\n".encode()
                while unsent:  # a signal cuts a write short
                    unsent = unsent[lean.send(unsent) :]
            ending = lean.expect_exact([b"\n", pexpect.EOF, pexpect.TIMEOUT], self.timeout)
            said = (lean.before or b"").decode(errors="replace").strip()
            if ending == 0:
                return said
            if ending == 2 or alarm.finished.wait(0.05):
                raise BridgeError(
                    f"Lean timed out after {self.timeout:g} s, so nothing was proved; "
                    "allow a longer timeout"
                )
            status = lean.proc.wait()
        finally:
            alarm.cancel()
        how = f"was killed by signal {-status}" if status < 0 else f"exited with code {status}"
        if status == -signal.SIGSEGV:
            said += f" If it happens again, reinstall the Lean in {self.library.toolchain.folder}."
        raise BridgeError(f"Lean {how} before it answered, so nothing was proved. {said}".strip())


_PROVERS: WeakSet[Prover] = WeakSet()


def _disown_all() -> None:
    for prover in _PROVERS:
        prover._disown()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
