#pragma once

/// Compile a function both for AVX2 and for any processor; the loader picks one. A function that
/// mostly counts bits gets a third form, for processors that have only that instruction. For free,
/// non-template functions that are called from their own file. The thread sanitizer is not yet
/// running when the loader picks, and would crash; clang 22 fails to emit the constructors that
/// such a function calls.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define AQ_DISPATCHED __attribute__((target_clones("avx2", "default")))
#define AQ_COUNTS_BITS __attribute__((target_clones("avx2", "popcnt", "default")))
#else
#define AQ_DISPATCHED
#define AQ_COUNTS_BITS
#endif

/// For a function that is written for AVX2 alone, and called only if has_avx2(). GCC would compile
/// comparisons of 32 bytes one lane at a time for narrower registers.
#ifdef __x86_64__
#define AQ_AVX2 __attribute__((target("avx2")))
#else
#define AQ_AVX2
#endif

namespace aq {

inline bool has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

}  // namespace aq
