#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "induce/star/alternatives.hpp"
#include "induce/star/complex.hpp"
#include "induce/star/preference.hpp"
#include "induce/star/star_cases.hpp"

namespace aq {

/// The candidates in one step of a beam. Most are never kept, so they are counted and
/// ranked without being made.
class Products {
 public:
  /// A product, and its quality as a rule.
  struct Finished {
    Product product;
    float quality;
  };

  explicit Products(Alternatives& partial);

  /// Forgets the last step. `leader` has the cases of the star's first member.
  void start(std::size_t members, const Preference& preference, const StarCases& leader);

  /// Adds a member that does not cover the negative.
  void add_unchanged(std::uint32_t member, const StarCases& cases);
  /// Adds those of a member's products that may yet beat the quality `bar`. Returns the one that is
  /// best as it stands, if it reaches the bar; a tie goes to more covered positives.
  std::optional<Finished> multiply(std::uint32_t member, const StarCases& cases, float bar);

  /// Removes the most promising, and with it the member's other product on that attribute.
  std::optional<Product> take_best();

 private:
  void count(const StarCases& cases);
  float score(float bar, float* promises);
  static float evidence(const StarCases& cases);

  Alternatives& partial_;
  float baseline_ = 0;

  /// A row for each member: the promise of its product with each selector, then its own.
  std::vector<float> promises_;
  std::size_t row_length_ = 0;

  /// By selector, for the member in hand.
  std::vector<std::int32_t> uncovered_;
  std::vector<std::int32_t> covered_;
  std::vector<std::int32_t> negatives_;
  std::vector<float> qualities_;
};

}  // namespace aq
