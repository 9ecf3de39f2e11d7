#pragma once

#include <cstddef>

// The limits beside TableLimits. docs/tables.md lists them all.

namespace aq::limits {

inline constexpr std::size_t megabyte = std::size_t{1} << 20U;

inline constexpr std::size_t columns = 100'000;
inline constexpr std::size_t classes = 20'000;
inline constexpr std::size_t cell_bytes = megabyte;
inline constexpr std::size_t line_bytes = 16 * megabyte;
/// Gzip data may unpack to this much, or to `packing_ratio` times its size if that is more.
inline constexpr std::size_t unpacked_bytes = 256 * megabyte;
inline constexpr std::size_t packing_ratio = 200;

}  // namespace aq::limits
