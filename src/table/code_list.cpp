#include "aq/table/code_list.hpp"

#include <algorithm>
#include <utility>

namespace aq {
namespace {

std::size_t width_for(Code bound) { return bound <= 0x100 ? 1 : bound <= 0x10000 ? 2 : 4; }

}  // namespace

template <class Use>
void CodeList::with_vector(Use use) {
  if (width_ == 1) return use(narrow_);
  if (width_ == 2) return use(medium_);
  use(wide_);
}

void CodeList::reserve(std::size_t size) {
  with_vector([size](auto& stored) { stored.reserve(size); });
}

void CodeList::append(const Tile& codes, std::size_t count, Code bound) {
  if (width_for(bound) > width_) {
    CodeList old = std::exchange(*this, {});
    width_ = width_for(bound);
    old.with_vector([this](const auto& from) {
      reserve(from.capacity());
      with_vector([&from](auto& to) { to.assign(from.begin(), from.end()); });
    });
  }
  with_vector([&]<class Stored>(std::vector<Stored>& stored) {
    // Narrowing a whole tile, whatever the count, is a loop that compilers vectorise.
    std::array<Stored, std::tuple_size_v<Tile>> narrowed;
    for (std::size_t i = 0; i < narrowed.size(); ++i) narrowed[i] = static_cast<Stored>(codes[i]);
    stored.insert(stored.end(), narrowed.data(), narrowed.data() + count);
  });
}

void CodeList::translate(std::span<const Code> table, Code bound) {
  const std::size_t count = size();
  const bool is_in_place = width_for(bound) == width_;
  Code same = 0;
  while (same < table.size() && table[same] == same) ++same;
  if (is_in_place && same == table.size()) return;
  const CodeList old = is_in_place ? CodeList() : std::exchange(*this, {});
  width_ = width_for(bound);
  with_vector([&](auto& stored) {
    stored.resize(count);
    (is_in_place ? *this : old).with_codes([&](const auto* from) {
      std::transform(from, from + count, stored.data(), [table](Code code) { return table[code]; });
    });
  });
}

}  // namespace aq
