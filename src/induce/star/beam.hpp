#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "aq/core/random.hpp"
#include "induce/cases/training_set.hpp"
#include "induce/star/alternatives.hpp"
#include "induce/star/complex.hpp"
#include "induce/star/preference.hpp"
#include "induce/star/products.hpp"
#include "induce/star/star_cases.hpp"

namespace aq {

/// A fast search for one rule, after the pattern of a star. It draws its negatives at random, tries
/// more selectors against each, and keeps the complexes with most promise. One object serves many
/// seeds, and reuses its memory.
class Beam {
 public:
  /// A complex, with the cases that it covers.
  struct Member {
    Complex complex;
    StarCases cases;
  };
  /// Called after the star has been multiplied by the partial star against a negative.
  using Observer = std::function<void(Row negative, const Alternatives&, const Beam&)>;

  /// It keeps `maxstar` complexes; 0 is unlimited.
  Beam(const TrainingSet& cases, std::size_t maxstar);
  Beam(const Beam&) = delete;
  Beam& operator=(const Beam&) = delete;

  void reseed(Random random) { random_ = random; }

  /// The best complex that it finds, valid until the next call. `seed` holds codes, which must tell
  /// it from every negative.
  const Complex& search(std::span<const Code> seed, const StarCases& cases,
                        const Observer& observer = {});

  /// The complexes that may still beat best().
  std::span<const Member> members() const { return {members_.data(), size_}; }
  const Complex* best() const {
    return best_quality_ > Preference::unacceptable ? &best_ : nullptr;
  }

 private:
  std::optional<Row> next_negative();
  void multiply_and_trim(Row negative);
  void keep_best_products();
  const Complex& draft(Product product);
  void adopt(Product product);
  void offer(const Complex& complex, float quality);
  bool may_beat_best(const Member& member) const;

  const TrainingSet& cases_;
  std::size_t maxstar_;
  Random random_{0};
  Preference preference_;
  std::span<const Code> seed_;
  Alternatives partial_;
  Products products_;

  /// Only the first `size_` and `next_size_` are in use; the others keep their memory.
  std::vector<Member> members_;
  std::vector<Member> next_;
  std::size_t size_ = 0;
  std::size_t next_size_ = 0;

  Complex best_;
  float best_quality_ = Preference::unacceptable;
};

}  // namespace aq
