#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "induce/cases/term.hpp"
#include "induce/star/star_cases.hpp"

namespace aq {

/// What a weighted rule set believes of each training case: a class's probability is in proportion
/// to exp(its base + the weights of its matching rules). One concept at a time is in focus and may
/// change, which makes the model a logistic one and keeps memory free of the number of classes.
class Odds {
 public:
  /// Over some cases: the concept's expected weight among them, and that sum's variance.
  struct Moments {
    double mean = 0;
    double variance = 0;

    Moments operator+(const Moments& other) const {
      return {mean + other.mean, variance + other.variance};
    }
  };

  /// Starts from the bases ln(cost x size). A case weighs its concept's cost.
  Odds(const TrainingSet& cases, std::span<const double> costs);

  /// `base` and `clauses` must be the concept's as they were when it was last in focus.
  void focus(std::size_t concept_index, double base, std::span<const Clause> clauses);

  /// Adds to the focused concept's log-odds.
  void shift(const SparseRows& cases, double amount);
  /// The moments that such a shift would give.
  Moments moments(const SparseRows& cases, double amount = 0) const;

  /// Draws each case about `copies` x its weight x the probability that the model denies its
  /// membership, or claims it: the errors that are left for another rule to mend. The log-odds
  /// are taken to be `shift` higher than they are.
  void sample_errors(float copies, double shift, Random& random, StarCases& sample) const;

  /// The negative log-likelihood of the focused concept's cases.
  double loss() const;

  /// A value for each case of one word.
  template <class T>
  struct alignas(32) WordOf : std::array<T, word_bits> {
    /// Leaves the values unset, so that threads share the first touch of a large vector's pages.
    WordOf() {}  // NOLINT(modernize-use-equals-default)
  };

 private:
  const TrainingSet* cases_;
  std::size_t focus_ = 0;
  /// The distinct words of the cases' weights, and each word's place among them.
  std::vector<WordOf<float>> weights_;
  std::vector<std::uint32_t> weights_of_word_;
  std::vector<WordOf<float>> odds_;
  /// The other concepts' sum of exp(support).
  std::vector<WordOf<double>> others_;
  float heaviest_ = 0;
};

}  // namespace aq
