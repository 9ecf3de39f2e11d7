#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "aq/classify/bayes.hpp"
#include "aq/core/error.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/level_counts.hpp"
#include "classify/density.hpp"
#include "cluster/labels.hpp"

// Each attribute is counted once over all rows, and a row is then taken out of those counts.

namespace aq {
namespace {

/// A difference that is a smaller share of its terms is too much rounding error to be used.
constexpr double least_remainder = 1e-6;

/// The moments of `rows` less one of them, from those of all.
Moments without(const Moments& all, const Column& column, RowSpan rows, Row row, double unit,
                std::span<const double> weights) {
  const double weight = weight_of(weights, row);
  const double deviation = column.cell(row).number() * (1 / unit) - all.mean;
  const double left = all.count - weight;
  const double all_squares = all.variance * std::max(all.count - 1, 1.0);
  const double squares = all_squares - weight * deviation * deviation * all.count / left;
  // At a count of 1 the model turns to another variance, so there the last bit matters.
  if (left >= least_remainder * all.count && squares >= least_remainder * all_squares &&
      std::abs(left - 1) > 1e-14 * all.count) {
    return {left, all.mean - weight * deviation / left, squares / std::max(left - 1, 1.0)};
  }
  // This row holds nearly all the weight or the variance, as few can.
  RowList others(rows.begin(), rows.end());
  std::erase(others, row);
  return moments(column, others, unit, weights);
}

/// The weight of some rows, from which any one can be taken out. The heaviest is kept apart, since
/// it could swamp the others.
class WeightSum {
 public:
  void add(double weight) {
    rest_ += std::min(weight, heaviest_);
    heaviest_ = std::max(weight, heaviest_);
  }
  double total() const { return heaviest_ + rest_; }
  double without(double weight) const { return heaviest_ - weight + rest_; }

 private:
  double heaviest_ = 0;
  double rest_ = 0;
};

class NumericFactor {
 public:
  NumericFactor(const Table& table, RowSpan rows, const std::vector<RowList>& classes,
                const Domains::Numeric& domain)
      : column_(table.column(domain.attribute)),
        weights_(table.row_weights()),
        rows_(rows),
        classes_(classes),
        domain_(domain),
        counts_(level_counts(column_, rows)),
        seen_(codes_seen(counts_)),
        steps_(steps_between(column_, seen_, domain.unit)),
        ascending_steps_(steps_) {
    std::ranges::sort(ascending_steps_);
    for (const RowList& members : classes) {
      moments_.push_back(moments(column_, members, domain.unit, weights_));
      normals_.emplace_back(moments_.back(), domain);
    }
  }

  void add(Row row, std::size_t own, std::span<double> scores) const {
    const Code code = column_.code(row);
    if (code >= column_.levels() || (counts_[code] == 1 && seen_.size() == 2)) return;
    Domains::Numeric domain = domain_;
    domain.all = without(domain_.all, column_, rows_, row, domain.unit, weights_);
    if (counts_[code] == 1) domain.least_variance = rounding_variance(median_step_without(code));
    const double floor = std::max(domain.least_variance, domain_.least_variance);
    const double x = column_.numbers()[code] * (1 / domain.unit);
    for (std::size_t c = 0; c < scores.size(); ++c) {
      const Moments& theirs = moments_[c];
      if (c == own) {
        scores[c] +=
            Normal(without(theirs, column_, classes_[c], row, domain.unit, weights_), domain)
                .log_density(x);
      } else {
        scores[c] +=
            (theirs.count > 1 && theirs.variance > floor ? normals_[c] : Normal(theirs, domain))
                .log_density(x);
      }
    }
  }

 private:
  /// The steps on both sides of the number go, and their sum comes. That moves the median by a few
  /// places at most, so only the steps around it are looked at.
  double median_step_without(Code code) const {
    const std::size_t place = std::ranges::lower_bound(seen_, code) - seen_.begin();
    const std::size_t rank = (steps_.size() - 2) / 2;
    const std::size_t first = std::max<std::size_t>(rank, 2) - 2;
    const auto window =
        std::span(ascending_steps_).subspan(first, std::min<std::size_t>(7, steps_.size() - first));
    std::vector<double> near(window.begin(), window.end());
    std::size_t below = first;
    double sum = 0;
    for (std::size_t i = std::max<std::size_t>(place, 1) - 1; i <= place && i < steps_.size();
         ++i) {
      sum += steps_[i];
      const auto found = std::ranges::find(near, steps_[i]);
      if (found != near.end()) {
        near.erase(found);
      } else if (steps_[i] <= window.front()) {
        --below;
      }
    }
    if (place > 0 && place < steps_.size()) near.insert(std::ranges::lower_bound(near, sum), sum);
    return near[rank - below];
  }

  const Column& column_;
  std::span<const double> weights_;
  RowSpan rows_;
  const std::vector<RowList>& classes_;
  Domains::Numeric domain_;
  std::vector<std::uint32_t> counts_;
  std::vector<Code> seen_;
  std::vector<double> steps_;
  std::vector<double> ascending_steps_;
  /// By class.
  std::vector<Moments> moments_;
  std::vector<Normal> normals_;
};

class NominalFactor {
 public:
  NominalFactor(const Table& table, const std::vector<RowList>& classes,
                const Domains::Nominal& domain)
      : column_(table.column(domain.attribute)),
        weights_(table.row_weights()),
        smoothing_(static_cast<double>(domain.seen.size())),
        holders_(column_.levels()),
        totals_(classes.size()) {
    for (std::uint32_t c = 0; c < classes.size(); ++c) {
      for (const Row row : classes[c]) {
        if (column_.code(row) >= column_.levels()) continue;
        std::vector<Holder>& holders = holders_[column_.code(row)];
        if (holders.empty() || holders.back().index != c) holders.push_back({c});
        ++holders.back().rows;
        holders.back().weight.add(weight_of(weights_, row));
        totals_[c].add(weight_of(weights_, row));
      }
      log_totals_.push_back(std::log(totals_[c].total() + smoothing_));
    }
    for (std::vector<Holder>& holders : holders_) {
      for (Holder& holder : holders) holder.log_smoothed = std::log(holder.weight.total() + 1);
    }
  }

  void add(Row row, std::size_t own, std::span<double> scores) const {
    if (column_.code(row) >= column_.levels()) return;
    const std::vector<Holder>& holders = holders_[column_.code(row)];
    if (holders.size() == 1 && holders.front().rows == 1) return;  // The others have not seen it.
    const double weight = weight_of(weights_, row);
    for (const Holder& holder : holders) {
      scores[holder.index] +=
          holder.index == own ? std::log(holder.weight.without(weight) + 1) : holder.log_smoothed;
    }
    for (std::size_t c = 0; c < scores.size(); ++c) {
      scores[c] -= c == own ? std::log(totals_[c].without(weight) + smoothing_) : log_totals_[c];
    }
  }

 private:
  /// A class that has some value.
  struct Holder {
    std::uint32_t index = 0;
    std::uint32_t rows = 0;
    WeightSum weight;
    double log_smoothed = 0;
  };

  const Column& column_;
  std::span<const double> weights_;
  double smoothing_;
  /// By value.
  std::vector<std::vector<Holder>> holders_;
  /// By class; the logarithms are with smoothing.
  std::vector<WeightSum> totals_;
  std::vector<double> log_totals_;
};

/// Adds the priors to `scores`, and picks the class as the fitted model would. `shares` are
/// the probabilities by class code, if they are wanted.
Prediction decide(const Table& table, const std::vector<RowList>& classes,
                  std::span<const WeightSum> sizes, Row row, std::span<double> scores,
                  std::span<double> shares) {
  const auto others = [&](std::size_t c) {
    const bool is_own = table.class_of(classes[c].front()) == table.class_of(row);
    return is_own ? sizes[c].without(weight_of(table.row_weights(), row)) : sizes[c].total();
  };
  for (std::size_t c = 0; c < scores.size(); ++c) scores[c] += std::log(others(c));
  // Sums in another order than the model's: scores that differ by rounding alone are a tie.
  const double top = std::ranges::max(scores);
  const auto claim = [&](std::size_t c) {
    if (scores[c] < top - 1e-12 * (1 + std::abs(top))) return std::pair(0.0, Row{0});
    return std::pair(others(c), ~classes[c][classes[c].front() == row ? 1 : 0]);
  };
  constexpr double negligible = -37;  // Lost in the rounding of the sum.
  std::size_t best = 0;
  double evidence = 0;
  for (std::size_t c = 0; c < scores.size(); ++c) {
    if (claim(c) > claim(best)) best = c;
    if (scores[c] - top > negligible) evidence += std::exp(scores[c] - top);
  }
  for (std::size_t c = 0; !shares.empty() && c < scores.size(); ++c) {
    shares[table.class_of(classes[c].front())] = std::exp(scores[c] - top) / evidence;
  }
  return {table.class_of(classes[best].front()), 1 / evidence};
}

/// Without probabilities for a `class_count` of 0.
Estimates bayes_by_the_others(const Table& table, RowSpan rows, std::size_t class_count) {
  if (rows.size() < 2) throw DataError("leave-one-out needs at least 2 rows");
  const std::vector<RowList> classes = group_by_class(rows, table.classes());
  std::vector<std::size_t> index_of(table.class_count());
  std::vector<WeightSum> sizes(classes.size());
  for (std::size_t c = 0; c < classes.size(); ++c) {
    index_of[table.class_of(classes[c].front())] = c;
    for (const Row row : classes[c]) sizes[c].add(weight_of(table.row_weights(), row));
  }
  const Domains domains(table, rows);
  std::vector<NumericFactor> numerics;
  std::vector<NominalFactor> nominals;
  numerics.reserve(domains.numerics.size());
  nominals.reserve(domains.nominals.size());
  for (const auto& domain : domains.numerics) numerics.emplace_back(table, rows, classes, domain);
  for (const auto& domain : domains.nominals) nominals.emplace_back(table, classes, domain);

  Estimates estimates(rows.size(), class_count);
  parallel_for_runs(rows.size(), 256, true, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const std::size_t own = index_of[table.class_of(rows[i])];
      std::vector<double> scores(classes.size());
      for (const NumericFactor& factor : numerics) factor.add(rows[i], own, scores);
      for (const NominalFactor& factor : nominals) factor.add(rows[i], own, scores);
      estimates.predictions[i] = decide(table, classes, sizes, rows[i], scores, estimates.of(i));
    }
  });
  return estimates;
}

}  // namespace

std::vector<Prediction> bayes_leave_one_out(const Table& table, RowSpan rows) {
  return bayes_by_the_others(table, rows, 0).predictions;
}

Estimates bayes_leave_one_out_estimates(const Table& table, RowSpan rows) {
  return bayes_by_the_others(table, rows, table.class_count());
}

}  // namespace aq
