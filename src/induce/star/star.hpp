#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "induce/cases/training_set.hpp"
#include "induce/star/complex.hpp"
#include "induce/star/partial_star.hpp"
#include "induce/star/preference.hpp"
#include "induce/star/products.hpp"
#include "induce/star/star_cases.hpp"

namespace aq {

struct StarOptions {
  /// The most complexes that a star keeps; 0 is unlimited.
  std::size_t maxstar = 5;
  /// Once a star is being trimmed it tries two thresholds between two numbers, or one.
  bool two_thresholds = true;
  /// Each step of a trimmed star looks at a random half of the attributes.
  bool halves_attributes = false;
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
  Star(const Star&) = delete;
  Star& operator=(const Star&) = delete;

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
  std::optional<Row> next_negative();
  bool multiply_and_absorb(Row negative);
  void list_absorbers();
  bool is_absorbed(const Complex& complex, Product product, Row negative) const;
  void multiply_and_trim(Row negative);
  void keep_best_products();
  const Complex& draft(Product product);
  void adopt(Product product);
  void offer(const Complex& complex, float quality);
  bool may_beat_best(const Member& member) const;

  const TrainingSet& cases_;
  StarOptions options_;
  Random random_;
  Preference preference_;
  std::span<const Code> seed_;
  PartialStar partial_;
  Products products_;

  /// Only the first `size_` and `next_size_` are in use; the others keep their memory.
  std::vector<Member> members_;
  std::vector<Member> next_;
  std::size_t size_ = 0;
  std::size_t next_size_ = 0;
  bool trimmed_ = false;
  std::size_t misses_ = 0;

  Complex best_;
  float best_quality_ = Preference::unacceptable;

  /// For each selector of the partial star, the members that may absorb a product with it.
  std::vector<std::vector<std::uint32_t>> absorbers_;
};

}  // namespace aq
