#include "aq/distance/aligned_vector.hpp"

#include <new>

namespace aq {

void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t line = 64;
  // Aligning takes longer than it saves on a few numbers.
  void* const memory =
      bytes < 16 * line ? std::malloc(bytes) : std::aligned_alloc(line, (bytes / line + 1) * line);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace aq
