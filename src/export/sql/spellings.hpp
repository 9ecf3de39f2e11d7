#pragma once

#include <map>
#include <string>
#include <vector>

#include "aq/table/cell.hpp"

namespace aq::sql {

/// What the reader makes of a nominal attribute's cells, as tables that SQL can consult in this
/// order. Values that no condition lists behave like unseen ones, and count as those.
struct ValueSpellings {
  /// Values that are read as themselves.
  std::vector<std::string> known;
  /// By the cell's spelling, with plain and single spaces.
  std::map<std::string, Cell> cased;
  /// By its stem in small letters, if its case carries no meaning. The stem is the spelling without
  /// a last full stop and, if `drops_fraction`, with `1` for `1.0`.
  std::map<std::string, Cell> folded;
  /// By its stem after any leading zeros.
  std::map<std::string, Cell> padded;
  Cell otherwise;

  bool drops_fraction = false;
  /// A text that is no value.
  std::string other = "(other)";
  /// The letters of the values that are beyond ASCII: each capital, and its small letter.
  std::pair<std::string, std::string> letters;
};

/// Puts likely spellings to the reader itself, so that its rules are not written twice.
ValueSpellings find_spellings(const Schema& schema, const Attribute& attribute,
                              const std::vector<bool>& tested);

}  // namespace aq::sql
