#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace aq {

/// The index of a value in its attribute's domain, or of a class in the decision's.
using Code = std::uint32_t;

/// A date is a number: seconds since 1970-01-01T00:00:00.
enum class Type : std::uint8_t { nominal, ordinal, number, date };

/// What a missing cell means. `plain` is a fact of its own, which rules may test; the others are
/// LERS's `?`, `*` and `-`.
enum class Missing : std::uint8_t { plain, lost, any, concept_value };
inline constexpr Code missing_kinds = 4;

/// How large a column's numbers were in training, by which new rows that write 0.12 for its 12%, or
/// the reverse, are refused. 0 is unknown, or does not apply.
struct Scale {
  /// The largest magnitude, if the cells had per cent signs.
  double percent = 0;
  /// A large magnitude, if they had none. A rule file does not state it, and gets it from its
  /// thresholds, so it plays no part in equality.
  double bare = 0;
  /// The numbers that minus and plus infinity are read as: beyond all others in training. A rule
  /// file has no need of them either.
  double below = std::numeric_limits<double>::lowest();
  double above = std::numeric_limits<double>::max();

  bool operator==(const Scale& other) const { return percent == other.percent; }
};

/// As POSIX has it.
inline constexpr int usual_first_year = 1969;

/// The value that stands for all those too rare to learn from, in a column that has many such. In
/// new rows it stands for every value that the attribute does not list.
inline constexpr std::string_view rare_value = "(any rare value)";

struct Attribute {
  std::string name;
  Type type = Type::nominal;
  /// Nominal values in order of first appearance, ordinal ones in their own order.
  std::vector<std::string> values;
  Scale scale;
  /// For dates: a two-digit year in new rows is one of the hundred years from this one on.
  int first_year = usual_first_year;

  bool is_numeric() const { return type == Type::number || type == Type::date; }
  bool operator==(const Attribute&) const = default;
};

/// Whether `Yes` and `yes` are one value. `automatic` joins them unless case carries meaning.
enum class LetterCase : std::uint8_t { automatic, keep, fold };

/// What the user said of the way in which the training table's cells are written.
struct Notation {
  LetterCase letter_case = LetterCase::automatic;
  /// As in ReadOptions. These two decide only what a new file leaves in doubt.
  std::optional<char> decimal;
  std::string date_format;

  bool operator==(const Notation&) const = default;
};

/// All that is needed to read new rows the way the training rows were read.
struct Schema {
  std::vector<Attribute> attributes;
  Attribute decision;
  /// Marks of a missing cell beyond the usual ones.
  std::vector<std::string> missing_marks;
  /// The meaning of missing cells in formats that have only one kind.
  Missing missing = Missing::plain;
  Notation notation;
  /// False for rules from LERS, which know only the values and classes that they name.
  bool lists_all_values = true;

  bool operator==(const Schema&) const = default;
};

}  // namespace aq
