#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace aq {

/// Memory for `std::free` that starts a cache line, unless it is small. If it is large it asks for
/// huge pages, which are quicker to touch, to stride across and to give back.
void* allocate_aligned(std::size_t bytes);

template <class Number>
struct AlignedAllocator {
  using value_type = Number;

  AlignedAllocator() = default;
  template <class Other>
  explicit AlignedAllocator(const AlignedAllocator<Other>& /*other*/) {}

  Number* allocate(std::size_t count) {
    return static_cast<Number*>(allocate_aligned(count * sizeof(Number)));
  }
  void deallocate(Number* numbers, std::size_t /*count*/) { std::free(numbers); }
  void construct(Number* /*unset*/) {}

  bool operator==(const AlignedAllocator&) const = default;
};

/// Numbers for vector code. New elements are left unset, so
/// that the threads that fill them share the cost of touching the memory first.
template <class Number>
using AlignedVector = std::vector<Number, AlignedAllocator<Number>>;

}  // namespace aq
