#include "aq/distance/aligned_vector.hpp"

#include <sys/mman.h>

#include <new>

namespace aq {

void* allocate_aligned(std::size_t bytes) {
  constexpr std::size_t line = 64;
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : line;
  // Aligning takes longer than it saves on a few numbers.
  void* const memory = bytes < 16 * line
                           ? std::malloc(bytes)
                           : std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

}  // namespace aq
