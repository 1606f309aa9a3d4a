/* Vector instructions on x86-64: which the CPU has, and compiling one function for them.
 * Nothing is compiled by a flag, so that one build runs on every CPU. */
#ifndef FASTPUZZLE_X86_H
#define FASTPUZZLE_X86_H

#include "platform.h"

/* clang-cl declares only the intrinsics that its flags allow, and Arm64EC only imitates x86. */
#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC) && !defined(__ILP32__) \
    && !(defined(_MSC_VER) && defined(__clang__))
#define FP_X86
#include <immintrin.h>

#ifdef FP_GNU_C
#include <cpuid.h>
#define FP_TARGET(features) __attribute__((target(features)))
#define fp_cpuid(leaf, words) __cpuid_count(leaf, 0, words[0], words[1], words[2], words[3])
#else
#include <intrin.h>
#define FP_TARGET(features)
#define fp_cpuid(leaf, words) __cpuidex((int *)(words), leaf, 0)
#endif

/* From version 12, GCC makes a vector constant anew at each use, in three instructions, unless it
 * is tuned for a CPU on which that is slow. That tuning's own prefetches are not wanted. */
#if defined(__GNUC__) && __GNUC__ >= 12 && !defined(__clang__)
#define FP_CONSTANTS_IN_MEMORY \
    __attribute__((target("tune=btver2"), optimize("no-prefetch-loop-arrays")))
#else
#define FP_CONSTANTS_IN_MEMORY
#endif

/* On Windows, GCC spills wide registers as if the stack were aligned for them, which it is not
 * (GCC bug 54412). The unaligned instructions are as quick. */
#if defined(_WIN32) && defined(__GNUC__) && !defined(__clang__)
#define FP_ASSEMBLE_AS(old, new) \
    __asm__(".macro " #old " operands:vararg\n" #new " \\operands\n.endm");
FP_ASSEMBLE_AS(vmovaps, vmovups)
FP_ASSEMBLE_AS(vmovapd, vmovupd)
FP_ASSEMBLE_AS(vmovdqa, vmovdqu)
FP_ASSEMBLE_AS(vmovdqa32, vmovdqu32)
FP_ASSEMBLE_AS(vmovdqa64, vmovdqu64)
#endif

/* Whether the CPU has AVX and these of cpuid's leaf 7, and the system saves these registers. */
FP_TARGET("xsave") static inline int fp_cpu_has(uint32_t features, uint32_t registers) {
    const uint32_t popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28;
    uint32_t words[4];
    fp_cpuid(0, words);
    if (words[0] < 7) return 0;
    fp_cpuid(1, words);
    if (~words[2] & (popcnt | osxsave | avx) || ~_xgetbv(0) & registers) return 0;
    fp_cpuid(7, words);
    return !(~words[1] & features);
}

#define FP_BMI_AND_AVX2 (1u << 3 | 1u << 8 | 1u << 5)
#define FP_AVX512_F_DQ_BW (1u << 16 | 1u << 17 | 1u << 30)
#define fp_cpu_has_avx2() fp_cpu_has(FP_BMI_AND_AVX2, 0x06)
#define fp_cpu_has_avx512() fp_cpu_has(FP_BMI_AND_AVX2 | FP_AVX512_F_DQ_BW, 0xE6)

/* The popcounts of 0 to 15, a byte each, in two words. */
#define FP_BITS_IN_0_TO_7 0x0302020102010100
#define FP_BITS_IN_8_TO_15 0x0403030203020201
#endif

#endif
