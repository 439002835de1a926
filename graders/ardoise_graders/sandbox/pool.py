"""The sandbox as the rest of Ardoise sees it: a source of confined, single-use children."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Self

from ardoise_graders.sandbox import limits, profiles
from ardoise_graders.sandbox.child import Child, mapped_bytes
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.folders import remove_abandoned
from ardoise_graders.sandbox.slots import Slot, Slots, cores, long_jobs_that_fit
from ardoise_graders.sandbox.template import Template

if TYPE_CHECKING:
    from ardoise_graders.sandbox.native.pool import NativeSandbox

_TemplateKey = tuple[tuple[str, ...], str]
"""Packages, and the name of a profile."""


class Sandbox:
    """Thread-safe. A template starts when first needed, and again whenever it has died."""

    def __init__(self, *, confined: bool = True, shared_by: int = 1) -> None:
        """`shared_by` is how many processes, each with a sandbox, share the machine."""
        if sys.platform != "linux":
            raise SandboxUnavailable("The sandbox needs Linux. Use a virtual machine, or WSL 2.")
        remove_abandoned()
        self.confined, self._shared_by = confined, shared_by
        # At least two, so that one child runs while another's result is compared.
        self._short_slots = max(min(2, cores()), cores() // shared_by)
        self._slots = Slots(self._short_slots, long=max(1, long_jobs_that_fit() // shared_by))
        self._templates: dict[_TemplateKey, Template] = {}
        self._starting: dict[_TemplateKey, threading.Lock] = {}
        self._native: NativeSandbox | None = None
        self._starting_native = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self, packages: tuple[str, ...] = (), profile: str = profiles.DEFAULT) -> None:
        """Warms a template and proves that a child can be confined, or raises why not."""
        with ExitStack() as stack:
            self._ready_child(packages, profile, stack)

    def start_in_background(self) -> None:
        """Lets the plain template warm up on another core. Its first use reports any fault."""
        key = (), profiles.DEFAULT
        with self._starting.setdefault(key, threading.Lock()), suppress(SandboxUnavailable):
            self._launched(key)

    def close(self) -> None:
        while self._templates:
            self._templates.popitem()[1].close()
        with self._starting_native:
            if self._native:
                self._native.close()
                self._native = None

    def native(self) -> "NativeSandbox":
        """For C. Raises `NoCompiler`."""
        from ardoise_graders.sandbox.native.pool import NativeSandbox  # It loads on Linux only.

        with self._starting_native:
            self._native = self._native or NativeSandbox(
                confined=self.confined, shared_by=self._shared_by
            )
            return self._native

    def template(self, packages: tuple[str, ...] = (), profile: str = profiles.DEFAULT) -> Template:
        key = tuple(sorted(set(packages) - {"numpy"})), profile
        with self._starting.setdefault(key, threading.Lock()):
            template = self._launched(key)
            template.await_start()
            return template

    def _launched(self, key: _TemplateKey) -> Template:
        template = self._templates.get(key)
        if template is None or not template.is_alive:
            if template:
                template.close()
            template = Template(*key, confined=self.confined, spares=self._short_slots + 1)
            self._templates[key] = template
        return template

    @contextmanager
    def child(
        self, packages: tuple[str, ...] = (), profile: str = profiles.DEFAULT
    ) -> Iterator[Child]:
        """Waits for a slot. A thread must not ask for a second child while it holds one."""
        template = self.template(packages, profile)  # A slow start must not take up a slot.
        with ExitStack() as stack:
            slot = Slot(self._slots)
            stack.callback(slot.release)
            child = self._ready_child(packages, profile, stack)
            child.on_slow = lambda: _free_short_slot(child, slot, template)
            yield child

    def _ready_child(self, packages: tuple[str, ...], profile: str, stack: ExitStack) -> Child:
        template = self.template(packages, profile)
        try:
            return _take(template, stack)
        except SandboxUnavailable:
            # The other spares have most likely died too.
            template.close()
            return _take(self.template(packages, profile), stack)


def _free_short_slot(child: Child, slot: Slot, template: Template) -> None:
    if slot.try_move_to_long():
        child.demote()
    elif (
        slot.is_short
        and not child.is_asleep  # Its sleep would run out during the pause, uncounted.
        and mapped_bytes(child.pid) - mapped_bytes(template.pid) <= limits.PAUSED_BYTES
    ):
        with child.paused():
            slot.move_to_long()
            child.demote()


def _take(template: Template, stack: ExitStack) -> Child:
    child = template.take()
    stack.callback(template.release, child)
    child.await_ready()
    return child
