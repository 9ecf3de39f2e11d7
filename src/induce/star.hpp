#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "induce/complex.hpp"
#include "induce/partial_star.hpp"
#include "induce/preference.hpp"
#include "induce/training_set.hpp"

namespace aq {

struct StarOptions {
  /// The most complexes that a star keeps; 0 is unlimited.
  std::size_t maxstar = 5;
  /// Once a star is being trimmed it tries two thresholds between two numbers, or one.
  bool two_thresholds = true;
  /// Each step of a trimmed star looks at a random half of the attributes.
  bool halves_attributes = false;
};

/// The cases that a star is judged on.
struct StarCases {
  SparseRows uncovered;
  /// Positives that earlier rules cover.
  SparseRows covered;
  SparseRows negatives;
};

/// AQ's search for one rule: the complexes that cover a seed and exclude the negatives. One object
/// serves many seeds, and reuses its memory.
class Star {
 public:
  /// A complex, with the cases that it covers.
  struct Member {
    Complex complex;
    StarCases cases;
  };
  /// Called after the star has been multiplied by the partial star against a negative.
  using Observer = std::function<void(Row negative, const PartialStar&, const Star&)>;

  Star(const TrainingSet& cases, const StarOptions& options, Random random = Random(0));

  void reseed(Random random) { random_ = random; }

  /// The star's best complex, or null if none is acceptable; valid until the next call. `seed`
  /// holds a case's codes.
  const Complex* search(std::span<const Code> seed, const StarCases& cases,
                        const Preference& preference, const Observer& observer = {});

  std::span<const Member> members() const { return {members_.data(), size_}; }
  /// Until it is trimmed, a star holds every maximally general complex. After, it holds only those
  /// that may still beat best().
  bool is_trimmed() const { return trimmed_; }
  const Complex* best() const {
    return best_quality_ > Preference::unacceptable ? &best_ : nullptr;
  }
  float best_quality() const { return best_quality_; }

 private:
  static constexpr std::uint32_t unchanged = ~std::uint32_t{0};

  std::optional<Row> next_negative();
  void list_absorbers();
  bool is_absorbed(const Complex& product, std::uint32_t index, std::uint32_t selector,
                   Row negative) const;
  bool multiply_and_absorb(Row negative);
  void multiply_and_trim(Row negative);
  void keep_best_products();
  void weigh_products(std::uint32_t index, float* promises);
  template <Preference::Criterion criterion>
  float score_products(const Complex& complex, float* promises);
  Member& draft(std::uint32_t index, std::uint32_t selector);
  void adopt(std::uint32_t index, std::uint32_t selector);
  void offer(const Complex& complex, float quality);
  float evidence(const StarCases& cases) const;
  bool may_beat_best(const Member& member) const;

  const TrainingSet& cases_;
  StarOptions options_;
  Random random_;
  Preference preference_;
  std::span<const Code> seed_;
  PartialStar partial_;

  /// Only the first `size_` and `next_size_` are in use; the others keep their memory.
  std::vector<Member> members_;
  std::vector<Member> next_;
  std::size_t size_ = 0;
  std::size_t next_size_ = 0;
  bool trimmed_ = false;
  std::size_t misses_ = 0;
  float baseline_ = 0;

  Complex best_;
  float best_quality_ = Preference::unacceptable;

  /// For each selector of the partial star, the members that may absorb a product with it.
  std::vector<std::vector<std::uint32_t>> absorbers_;
  /// For each member: the promise of its product with each selector, then its own.
  std::vector<float> promises_;
  /// By selector, for the member in hand.
  std::vector<std::int32_t> uncovered_counts_;
  std::vector<std::int32_t> covered_counts_;
  std::vector<std::int32_t> negative_counts_;
  std::vector<float> qualities_;
};

}  // namespace aq
