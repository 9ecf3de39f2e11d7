#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "induce/cases/term.hpp"
#include "induce/weighted/search/contrast.hpp"

// The one search of the weighted modes: for the condition that best sets errors of one sign apart.

namespace aq::weighted {

/// What conditions cost, in deviance.
struct Prices {
  /// Each end of a range.
  float end = 0;
  /// Each doubling of a list of values.
  float doubling = 0;
  /// Times twice the logarithm of the number of lists that were as short as the one chosen.
  float choice = 0;

  /// What a list of `length` of `values` values costs beyond any other condition.
  float of_list(std::size_t length, std::size_t values) const;
};

/// A condition in terms of bins.
struct Cut {
  enum class Kind : std::uint8_t {
    at_most,
    above,
    bin,
    other_bins,
    listed,
    unlisted,
    missing,
    known
  };

  const Bins::Axis* axis = nullptr;
  Kind kind = Kind::at_most;
  /// For a list: whether it has the values that pull up most, or down.
  bool lists_highest = false;
  /// The bin or, for a list, its length.
  std::uint32_t place = 0;
  float gain = 0;
  /// The gain, less the price of a list or of a range's second end.
  float profit = 0;
};

/// Finds the conditions with the highest contrast among the cases of a histogram.
class CutSearch {
 public:
  /// `sign` is that of the weight which the rule is to have. If it is free, the contrast's whole
  /// must be the histogram's own total.
  void aim(const Contrast& contrast, Trend sign, Prices prices);

  /// The best condition on one attribute, with no axis if none has a profit over `to_beat`. The
  /// rule must not go against `trend`.
  Cut best(const Histogram& histogram, const Bins::Axis& axis, Trend trend, float to_beat);

  /// A threshold goes halfway between the bins that have cases.
  Term term(const Histogram& histogram, const Cut& cut);

 private:
  void offer(Cut::Kind kind, Contrast::Best part, float price = 0);
  void lay_out(std::span<const Pull> bins);
  void scan_order(std::span<const Pull> bins, Pull known, Trend trend);
  void scan_values(std::span<const Pull> bins, Pull known);
  void scan_lists(std::span<const Pull> bins, Pull known, bool has_both_sides);
  void rank(std::span<const Pull> bins, Pull known);

  Contrast contrast_;
  Trend sign_ = Trend::free;
  Prices prices_;
  Cut best_;
  Parts parts_;
  /// The bins that have cases, each in the low half of a key, from the one that pulls down most.
  std::vector<std::uint64_t> ranked_;
};

}  // namespace aq::weighted
