#pragma once

/// Compiles a function both for AVX2 with hardware popcount and for any processor; the loader
/// picks one. For free, non-template functions that are called from their own file.
#if defined(__x86_64__) && defined(__linux__)
#define AQ_DISPATCHED __attribute__((target_clones("avx2", "popcnt", "default")))
#else
#define AQ_DISPATCHED
#endif
