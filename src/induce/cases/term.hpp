#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <vector>

#include "aq/rules/rule_set.hpp"
#include "induce/cases/training_set.hpp"
#include "induce/star/complex.hpp"

namespace aq {

/// All that a complex says of one attribute: a rule's condition, still in column codes.
struct Term {  // NOLINT(bugprone-exception-escape): moving a small_vector never allocates.
  enum class Kind : std::uint8_t { range, one_of, none_of, missing };
  static constexpr Code unbounded = ~Code{0};
  /// A longer list of values comes, as a rule, from a group.
  static constexpr std::size_t few_values = 16;

  std::uint32_t attribute = 0;
  /// A range without ends, or none of no values, is `is known`.
  Kind kind = Kind::range;
  /// Both ends are included.
  Code low = 0;
  Code high = unbounded;
  /// Ascending.
  boost::container::small_vector<Code, 4> values;

  /// Whether a known cell satisfies it.
  bool accepts(Code cell) const;
  bool operator==(const Term&) const = default;
};

/// The highest code on the lower side of the middle between two codes.
Code middle_code(const Column& column, Code lower, Code upper);

/// A rule as the learners hold it.
struct Clause {
  std::vector<Term> terms;
  /// All the training cases that it matches.
  SparseRows matched;
  std::size_t concept_index = 0;
  Coverage coverage;
  /// Its vote, in a weighted model.
  std::optional<double> weight;

  /// Makes it a rule for this concept, and counts its cases.
  void conclude(const TrainingSet& cases, std::size_t index);
};

std::vector<Clause> concatenated(std::vector<std::vector<Clause>> covers);

/// A term for each attribute, in column order.
std::vector<Term> merge_selectors(const TrainingSet& cases, const Complex& complex);

}  // namespace aq
