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
