#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "aq/distance/points.hpp"
#include "aq/table/cases.hpp"
#include "aq/table/table.hpp"

namespace aq {

enum class Norm : std::uint8_t { manhattan, euclidean };

/// What a difference of numbers, dates or ranks is divided by.
enum class Scaling : std::uint8_t {
  range,      ///< The training rows' greatest less their least.
  deviation,  ///< Their sample standard deviation.
};

struct DistanceOptions {
  Norm norm = Norm::manhattan;
  /// One for each attribute, none negative; only their ratios matter. Empty: all equal.
  std::vector<double> weights;
  Scaling scaling = Scaling::range;
};

/// The weighted mean of per-attribute distances over the attributes known in both rows: for
/// numbers, dates and ordinal ranks the difference over the training range or deviation, for
/// nominal values 0 or 1. The Euclidean form is the root of the weighted mean of their squares.
/// Rows with no attribute in common are 1 apart. Attributes that are constant in training are left
/// out.
///
/// Distances are symmetric, and have the same bits from every function here and on any processor.
class Metric {
 public:
  /// An attribute that has weight, as the kernels need it.
  struct Term {
    std::uint32_t axis = 0;
    bool nominal = false;
    float weight = 0;
    /// Turns a difference of coordinates into the weighted distance, or into its root if Euclidean.
    float scale = 0;
  };

  /// Takes the ranges and the nominal values from `rows` alone. A table with row weights is
  /// refused.
  Metric(const Table& table, RowSpan rows, const DistanceOptions& options = {});

  /// The same scaling under other weights. Points embedded by either serve both.
  Metric reweighted(std::span<const double> weights) const;

  /// The same weights under other ranges, in coordinates; for a nominal axis, 0 or 1.
  Metric rescaled(std::span<const double> ranges) const;

  /// Point i is `rows[i]`; here the rows may be in any order.
  Points embed(const Table& table, RowSpan rows) const;
  Points embed(const Cases& cases) const;

  float distance(const Points& from, std::size_t i, const Points& to, std::size_t j) const;

  /// From one point to all of `to`: fills `out[0, to.size())`, on several threads if they are many.
  void distances(const Points& from, std::size_t point, const Points& to,
                 std::span<float> out) const;

  /// From `count` consecutive points to all of `to`: `out[i * to.size() + j]` is from point
  /// `first + i` to point j. It runs on the caller's thread, and is fastest from 16 points up.
  void distances(const Points& from, std::size_t first, std::size_t count, const Points& to,
                 std::span<float> out) const;

  Norm norm() const { return norm_; }
  std::size_t dimensions() const { return axes_->size(); }
  bool is_nominal(std::size_t axis) const { return (*axes_)[axis].nominal; }
  /// A nominal axis has a coordinate 0, 1, ... for each training value, and -1 for any other.
  std::size_t value_count(std::size_t axis) const { return (*axes_)[axis].value_count; }
  /// The training range, or deviation, in coordinates: the difference that counts as 1. It is 0 for
  /// an attribute that is constant.
  double range(std::size_t axis) const { return ranges_[axis]; }
  bool varies(std::size_t axis) const { return ranges_[axis] > 1e-6; }
  std::span<const double> ranges() const { return ranges_; }
  /// The numeric terms, then the nominal ones: the order of summation.
  std::span<const Term> terms() const { return terms_; }
  std::size_t numeric_terms() const { return numeric_terms_; }
  float total_weight() const { return total_weight_; }

 private:
  struct Axis {
    bool nominal = false;
    std::size_t value_count = 0;
    double range = 0;
    /// A number or rank x lies at (x - centre) / unit.
    double centre = 0;
    double unit = 1;
    /// The coordinate of each nominal value.
    std::vector<float> places;

    Axis() = default;
    Axis(const Attribute& attribute, const Column& column, RowSpan rows, Scaling scaling);
    float place(Cell cell) const;
  };

  void make_terms();

  Norm norm_;
  std::shared_ptr<const std::vector<Axis>> axes_;
  std::vector<double> weights_;
  std::vector<double> ranges_;
  std::vector<Term> terms_;
  std::size_t numeric_terms_ = 0;
  float total_weight_ = 0;
};

}  // namespace aq
