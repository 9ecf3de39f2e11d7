#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "aq/table/read_options.hpp"
#include "table/dictionary.hpp"

namespace aq {

/// Finds a cell's value in a given domain, by the rules that join spellings in a training table.
class ValueIndex {
 public:
  ValueIndex(const std::vector<std::string>& values, LetterCase letter_case);

  std::optional<Code> find(std::string_view text) const;

 private:
  /// The first value with each key.
  struct Lookup {
    void add(std::string_view key, Code value);
    std::optional<Code> find(std::string_view key) const;

    Dictionary keys;
    std::vector<Code> values;
  };

  Lookup exact_;
  Lookup cased_;
  Lookup folded_;
  LetterCase letter_case_;
};

}  // namespace aq
