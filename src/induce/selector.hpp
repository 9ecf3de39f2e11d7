#pragma once

#include <cstdint>

#include "aq/table/schema.hpp"

namespace aq {

enum class Relation : std::uint8_t { equal, unequal, at_most, at_least, missing, known };

/// One test of one attribute, on the codes of its column.
struct Selector {
  std::uint32_t attribute = 0;
  Relation relation = Relation::known;
  Code code = 0;

  /// Whether a known cell satisfies it.
  bool accepts(Code cell) const {
    switch (relation) {
      case Relation::equal: return cell == code;
      case Relation::unequal: return cell != code;
      case Relation::at_most: return cell <= code;
      case Relation::at_least: return cell >= code;
      case Relation::missing: return false;
      case Relation::known: break;
    }
    return true;
  }

  /// Whether every cell that satisfies this satisfies `other` too.
  bool implies(const Selector& other) const {
    if (attribute != other.attribute) return false;
    if (relation == Relation::equal) return other.accepts(code);
    if (other.relation == Relation::known) return relation != Relation::missing;
    if (relation != other.relation) return false;
    return relation == Relation::unequal ? code == other.code
                                         : relation == Relation::missing || other.accepts(code);
  }

  bool operator==(const Selector&) const = default;
};

}  // namespace aq
