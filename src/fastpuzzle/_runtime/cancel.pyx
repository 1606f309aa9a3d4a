"""Cooperative cancellation: one token for each call, polled by its kernels."""

import threading
from contextvars import ContextVar

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from fastpuzzle._native cimport platform


cdef extern from "pythread.h" nogil:
    unsigned long PyThread_get_thread_ident()

cdef double SIGNAL_INTERVAL = 0.02
cdef double CALLBACK_INTERVAL = 0.2  # off the main thread, where nothing else needs the GIL

cdef dict callbacks = {}  # by token, for the few that have one

# A token that is made while this variable is set is cancelled together with the variable's token.
# It lets the server cancel all that one request has started.
parent_token = ContextVar("parent_token", default=None)


class Cancelled(BaseException):
    """Unwinds a worker whose call was abandoned. The caller never sees it."""


def now():
    """Seconds on the clock that deadlines refer to."""
    return platform.now()


@cython.final
cdef class CancelToken:
    """A flag that any thread may set, and that a kernel sets once `lifetime` seconds have passed.

    Python runs signal handlers only on the main thread, so a kernel that runs there also lets
    them run from time to time, and keeps what they raise for `check`. It runs the progress callback
    in the same way.
    """

    def __cinit__(self, double lifetime=INFINITY):
        self.parent = parent_token.get()
        self.expiry = platform.now() + lifetime
        self.signal_thread = threading.main_thread().ident

    def cancel(self):
        platform.atomic_store(&self.flag, 1)

    def set_progress_callback(self, callback):
        """Have kernels on this thread call `callback` from time to time, until None is set.

        It may run kernels of its own, with this token; those do not call it again.
        """
        if callback is None:
            callbacks.pop(self, None)
            self.signal_thread = threading.main_thread().ident
        else:
            callbacks[self], self.signal_thread = callback, PyThread_get_thread_ident()

    cpdef check(self):
        """Raise if the flag is set. Every kernel's caller does this before using a result."""
        if self.is_set():
            if self.error is not None and PyThread_get_thread_ident() == self.signal_thread:
                raise self.error
            raise Cancelled()

    cdef bint reached(self, double deadline) noexcept nogil:
        cdef double time = platform.now()
        cdef bint is_first
        if PyThread_get_thread_ident() == self.signal_thread and time > self.next_signal_check:
            is_first, self.next_signal_check = not self.next_signal_check, time + SIGNAL_INTERVAL
            if not is_first:  # short work never takes the GIL
                with gil:
                    self.run_signal_handlers()
        if time > self.expiry:
            platform.atomic_store(&self.flag, 1)
        return time > deadline or self.is_set()

    cdef bint is_set(self) noexcept nogil:
        return platform.atomic_load(&self.flag) or (
            self.parent is not None and platform.atomic_load(&self.parent.flag))

    cdef void run_signal_handlers(self) noexcept:
        try:
            PyErr_CheckSignals()
            if self.signal_thread != threading.main_thread().ident:
                self.next_signal_check += CALLBACK_INTERVAL
            callback = None if self.is_set() else callbacks.pop(self, None)
            if callback is not None:
                callback()
                callbacks[self] = callback
        except BaseException as error:
            self.error = error
            self.cancel()
