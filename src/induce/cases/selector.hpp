#pragma once

#include <cstdint>

#include "aq/table/schema.hpp"

namespace aq {

enum class Relation : std::uint8_t {
  equal,
  unequal,
  at_most,
  at_least,
  between,  ///< From `code` to `last`. Only an attribute-concept cell can tell it from its two
            ///< sides.
  missing,
  known,
  in_group,  ///< The code is that of a bin with a group of values, which only the blocks know.
  not_in_group,
};

/// One test of one attribute, on the codes of its column.
struct Selector {
  std::uint32_t attribute = 0;
  Relation relation = Relation::known;
  Code code = 0;
  Code last = 0;

  bool is_of_group() const {
    return relation == Relation::in_group || relation == Relation::not_in_group;
  }

  /// Whether a known cell is sure to satisfy it, which for a group none is.
  bool accepts(Code cell) const {
    switch (relation) {
      case Relation::equal: return cell == code;
      case Relation::unequal: return cell != code;
      case Relation::at_most: return cell <= code;
      case Relation::at_least: return cell >= code;
      case Relation::between: return code <= cell && cell <= last;
      case Relation::known: return true;
      default: return false;
    }
  }

  /// Whether every cell that satisfies this satisfies `other` too, as far as the two can tell.
  bool implies(const Selector& other) const {
    if (attribute != other.attribute) return false;
    if (relation == Relation::equal) return other.accepts(code);
    if (relation == Relation::between) return other.accepts(code) && other.accepts(last);
    if (other.relation == Relation::known) return relation != Relation::missing;
    if (relation != other.relation) return false;
    const bool is_threshold = relation == Relation::at_most || relation == Relation::at_least;
    return is_threshold ? other.accepts(code) : code == other.code;
  }

  bool operator==(const Selector&) const = default;
};

}  // namespace aq
