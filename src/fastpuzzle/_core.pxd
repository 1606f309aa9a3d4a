from libc.stdint cimport uint32_t

from fastpuzzle._shared.board_space cimport Boards
from fastpuzzle._shared.skewer_space cimport Skewers


cdef class Space:
    cdef readonly uint32_t size
    cdef list memory


cdef class BoardSpace(Space):
    cdef Boards boards


cdef class SkewerSpace(Space):
    cdef Skewers skewers
