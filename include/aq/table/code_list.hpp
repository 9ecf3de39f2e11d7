#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/table/schema.hpp"

namespace aq {

/// Codes below some bound, each stored in one, two or four bytes: the fewest that the bound allows.
class CodeList {
 public:
  using Tile = std::array<Code, 256>;

  /// Calls `use` with a pointer to the codes at their stored width.
  template <class Use>
  decltype(auto) with_codes(Use&& use) const {
    if (width_ == 1) return use(narrow_.data());
    if (width_ == 2) return use(medium_.data());
    return use(wide_.data());
  }

  std::size_t size() const { return narrow_.size() + medium_.size() + wide_.size(); }
  Code operator[](std::size_t index) const {
    return with_codes([index](const auto* codes) -> Code { return codes[index]; });
  }

  void reserve(std::size_t size);
  /// Adds the first `count` of `codes`. The `bound` may rise from one call to the next.
  void append(const Tile& codes, std::size_t count, Code bound);
  /// Replaces each code by its entry in `table`, all of which are below `bound`.
  void translate(std::span<const Code> table, Code bound);

 private:
  template <class Use>
  void with_vector(Use use);

  std::size_t width_ = 1;
  std::vector<std::uint8_t> narrow_;
  std::vector<std::uint16_t> medium_;
  std::vector<std::uint32_t> wide_;
};

}  // namespace aq
