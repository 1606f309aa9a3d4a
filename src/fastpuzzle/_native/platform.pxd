from libc.stdint cimport int64_t, uint64_t


cdef extern from "_native/platform.h" nogil:
    double now "fp_now"()
    void prefetch "fp_prefetch"(const void* address)
    int popcount "fp_popcount"(uint64_t word)
    int lowest_bit "fp_lowest_bit"(uint64_t word)
    int64_t atomic_load "fp_atomic_load"(int64_t* cell)
    void atomic_store "fp_atomic_store"(int64_t* cell, int64_t value)
    int64_t atomic_add "fp_atomic_add"(int64_t* cell, int64_t value)  # returns the old value
    void atomic_min "fp_atomic_min"(int64_t* cell, int64_t value)
