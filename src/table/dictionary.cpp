#include "table/dictionary.hpp"

#include <functional>

namespace aq {

std::optional<Code> Dictionary::find(std::string_view text) const {
  const Code code = slots_[slot_of(text, key_of(text))];
  return code == vacant ? std::nullopt : std::optional(code);
}

Code Dictionary::code_of(std::string_view text) { return code_of(text, key_of(text)); }

void Dictionary::drop_index() {
  keys_ = std::vector<Key>();
  slots_ = std::vector<Code>();
}

Dictionary::Key Dictionary::key_of(std::string_view text) {
  if (text.size() > sizeof(Key)) return {std::hash<std::string_view>{}(text), 0};
  Key key = {~0ULL, ~0ULL};
  text.copy(reinterpret_cast<char*>(&key), text.size());
  return key;
}

Code Dictionary::insert(std::string_view text, Key key, std::size_t slot) {
  const Code code = size();
  append(text);
  keys_.push_back(key);
  slots_[slot] = code;
  // While the slots fit the cache, keep them sparse: a collision costs a mispredicted branch.
  const std::size_t slots_per_text = slots_.size() < 4096 ? 6 : 2;
  if (size() * slots_per_text <= slots_.size()) return code;
  --shift_;
  slots_.assign(slots_.size() * 2, vacant);
  for (Code moved = 0; moved <= code; ++moved) {
    slot = home(keys_[moved]);
    while (slots_[slot] != vacant) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = moved;
  }
  return code;
}

}  // namespace aq
