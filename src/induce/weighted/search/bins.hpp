#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "induce/cases/training_set.hpp"
#include "induce/weighted/search/sample.hpp"

namespace aq::weighted {

/// The errors of some sampled cases, in the sample's units: of members of the concept in focus,
/// which pull its odds up, and of the others.
struct Pull {
  std::uint32_t up = 0;
  std::uint32_t down = 0;

  bool empty() const { return (up | down) == 0; }
  Pull& operator+=(Pull other) { return *this = {up + other.up, down + other.down}; }
  Pull operator-(Pull part) const { return {up - part.up, down - part.down}; }
};

inline Pull pull_of(const ErrorSample& sample, Row position) {
  const std::uint32_t error = sample.errors[position];
  return sample.is_member(position) ? Pull{error, 0} : Pull{0, error};
}
Pull pull_of(const ErrorSample& sample, const RowSet& rows);

struct Histogram {
  std::vector<Pull> bins;
  Pull total;

  void add(const Histogram& other);
  void subtract(const Histogram& part);
};

/// The training cases with each cell reduced to a bin: a value, a run of ordered ones, or missing.
class Bins {
 public:
  /// The bins of one attribute.
  struct Axis {
    std::uint32_t attribute = 0;
    /// Where they start in a histogram.
    std::uint32_t first = 0;
    /// The lowest training code in each. One more bin has the cells that are not known.
    std::vector<Code> codes;
    /// The bin of so many cells that they are left out, and found by subtraction.
    std::optional<std::uint32_t> usual;
    bool is_ordered = false;
    /// Whether every case is in one bin for certain, which LERS's missing values are not.
    bool is_plain = true;
    bool has_missing = false;
    bool has_wild_cells = false;
    /// Whether the mix of concepts changes within a block, so that one bin may stand out.
    bool is_rough = false;
  };

  explicit Bins(const TrainingSet& cases);
  Bins(const Bins&) = delete;
  Bins& operator=(const Bins&) = delete;

  const TrainingSet& cases() const { return cases_; }
  /// Those of the attributes that tell some cases apart.
  const std::vector<Axis>& axes() const { return axes_; }
  /// The bins of all axes.
  std::size_t size() const { return size_; }
  /// The values of the nominal attribute that has most.
  std::size_t most_values() const { return most_values_; }
  /// The cells that counting every case would visit.
  std::size_t cell_count() const { return cell_count_; }

  /// Counts the sampled cases among `rows`.
  void count(const ErrorSample& sample, const RowSet& rows, Histogram& histogram) const;

 private:
  /// Neighbouring axes, whose bins stay in the cache while cases are counted.
  using Stripe = std::span<const Axis>;

  /// The cases of a few words, in one stripe.
  template <class Bin>
  struct Batch {
    /// Case by case, the bins of its cells within the stripe; and where each case's begin.
    std::vector<Bin> cells;
    std::vector<std::uint32_t> starts;
  };

  template <class Bin>
  void store_cells(std::vector<Batch<Bin>>& batches);
  template <class Bin>
  Batch<Bin> batch_of(Stripe stripe, std::span<const std::vector<std::uint32_t>> bins,
                      RowSpan rows) const;
  void add_batches(const ErrorSample& sample, const RowSet& rows, std::size_t first,
                   std::size_t stride, Histogram& histogram) const;

  const TrainingSet& cases_;
  std::vector<Axis> axes_;
  std::vector<Stripe> stripes_;
  std::uint32_t size_ = 0;
  std::size_t most_values_ = 0;
  std::size_t cell_count_ = 0;
  /// By their cases, and then by stripe.
  std::variant<std::vector<Batch<std::uint16_t>>, std::vector<Batch<std::uint32_t>>> batches_;
};

}  // namespace aq::weighted
