"""The scalar kernel, for any CPU."""

from fastpuzzle.slide._search.ida.backends.round cimport Backend
from fastpuzzle.slide._search.ida.pattern cimport PatternSearch


cdef extern from "slide/_search/ida/backends/scalar.h":
    const Backend fp_this_backend
    bint fp_runs_here()


def runs_here():
    return fp_runs_here()


def install(PatternSearch search not None):
    search.install(&fp_this_backend)
