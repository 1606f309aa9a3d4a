"""The vector kernel, compiled for x86 CPUs with AVX-512."""

from fastpuzzle.slide._search.ida.backends.round cimport Backend
from fastpuzzle.slide._search.ida.pattern cimport PatternSearch


cdef extern from "slide/_search/ida/backends/avx512.h":
    pass

cdef extern from "slide/_search/ida/backends/vector.h":
    const Backend fp_this_backend
    bint fp_runs_here()


def runs_here():
    return fp_runs_here()


def install(PatternSearch search not None):
    search.install(&fp_this_backend)
