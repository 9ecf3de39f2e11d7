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

/// The moments of `rows` less one of them, from those of all.
Moments without(const Moments& all, const Column& column, RowSpan rows, Row row, double unit) {
  const double deviation = column.cell(row).number() * (1 / unit) - all.mean;
  const double left = all.count - 1;
  const double squares = all.variance * left - deviation * deviation * all.count / left;
  if (left > 1 && squares >= 1e-6 * all.variance * left) {
    return {left, all.mean - deviation / left, squares / (left - 1)};
  }
  // This row holds nearly all the variance, as few can, and subtracting it would leave noise.
  RowList others(rows.begin(), rows.end());
  std::erase(others, row);
  return moments(column, others, unit);
}

class NumericFactor {
 public:
  NumericFactor(const Table& table, RowSpan rows, const std::vector<RowList>& classes,
                const Domains::Numeric& domain)
      : column_(table.column(domain.attribute)),
        rows_(rows),
        classes_(classes),
        domain_(domain),
        counts_(level_counts(column_, rows)),
        seen_(codes_seen(counts_)),
        steps_(steps_between(column_, seen_, domain.unit)),
        ascending_steps_(steps_) {
    std::ranges::sort(ascending_steps_);
    for (const RowList& members : classes) {
      moments_.push_back(moments(column_, members, domain.unit));
      normals_.emplace_back(moments_.back(), domain);
    }
  }

  void add(Row row, std::size_t own, std::span<double> scores) const {
    const Code code = column_.code(row);
    if (code >= column_.levels() || (counts_[code] == 1 && seen_.size() == 2)) return;
    Domains::Numeric domain = domain_;
    domain.all = without(domain_.all, column_, rows_, row, domain.unit);
    if (counts_[code] == 1) domain.least_variance = rounding_variance(median_step_without(code));
    const double floor = std::max(domain.least_variance, domain_.least_variance);
    const double x = column_.numbers()[code] * (1 / domain.unit);
    for (std::size_t c = 0; c < scores.size(); ++c) {
      const Moments& theirs = moments_[c];
      if (c == own) {
        scores[c] +=
            Normal(without(theirs, column_, classes_[c], row, domain.unit), domain).log_density(x);
      } else {
        scores[c] +=
            (theirs.variance > floor ? normals_[c] : Normal(theirs, domain)).log_density(x);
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
      : column_(table.column(domain.attribute)), holders_(column_.levels()) {
    for (std::uint32_t c = 0; c < classes.size(); ++c) {
      totals_.push_back(static_cast<double>(domain.seen.size()));
      for (const Row row : classes[c]) {
        if (column_.code(row) >= column_.levels()) continue;
        std::vector<Holder>& holders = holders_[column_.code(row)];
        if (holders.empty() || holders.back().index != c) holders.push_back({c});
        ++holders.back().rows;
        ++totals_.back();
      }
      log_totals_.push_back(std::log(totals_.back()));
    }
    for (std::vector<Holder>& holders : holders_) {
      for (Holder& holder : holders) holder.log_smoothed = std::log(holder.rows + 1);
    }
  }

  void add(Row row, std::size_t own, std::span<double> scores) const {
    if (column_.code(row) >= column_.levels()) return;
    const std::vector<Holder>& holders = holders_[column_.code(row)];
    if (holders.size() == 1 && holders.front().rows == 1) return;  // The others have not seen it.
    for (const Holder& holder : holders) {
      scores[holder.index] += holder.index == own ? std::log(holder.rows) : holder.log_smoothed;
    }
    for (std::size_t c = 0; c < scores.size(); ++c) {
      scores[c] -= c == own ? std::log(totals_[c] - 1) : log_totals_[c];
    }
  }

 private:
  /// A class that has some value.
  struct Holder {
    std::uint32_t index = 0;
    std::uint32_t rows = 0;
    double log_smoothed = 0;
  };

  const Column& column_;
  /// By value.
  std::vector<std::vector<Holder>> holders_;
  /// By class, with smoothing.
  std::vector<double> totals_;
  std::vector<double> log_totals_;
};

/// Adds the priors to `scores`, and picks the class as the fitted model would. `shares` are
/// the probabilities by class code, if they are wanted.
Prediction decide(const Table& table, const std::vector<RowList>& classes, Row row,
                  std::span<double> scores, std::span<double> shares) {
  const auto others = [&](std::size_t c) {
    const bool is_own = table.class_of(classes[c].front()) == table.class_of(row);
    return std::ssize(classes[c]) - (is_own ? 1 : 0);
  };
  for (std::size_t c = 0; c < scores.size(); ++c) scores[c] += std::log(others(c));
  // Sums in another order than the model's: scores that differ by rounding alone are a tie.
  const double top = std::ranges::max(scores);
  const auto claim = [&](std::size_t c) {
    if (scores[c] < top - 1e-12 * (1 + std::abs(top))) return std::pair(std::ptrdiff_t{0}, Row{0});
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

Estimates refit_without_each(const Table& table, RowSpan rows) {
  Estimates estimates(rows.size(), table.class_count());
  parallel_for(rows.size(), [&](std::size_t i) {
    RowList others(rows.begin(), rows.end());
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    const Estimates one = fit_bayes(table, others)->estimate(Cases(table, rows.subspan(i, 1)));
    estimates.predictions[i] = one.predictions[0];
    std::ranges::copy(one.of(0), estimates.of(i).begin());
  });
  return estimates;
}

/// Without probabilities for a `class_count` of 0.
Estimates bayes_by_the_others(const Table& table, RowSpan rows, std::size_t class_count) {
  if (rows.size() < 2) throw DataError("leave-one-out needs at least 2 rows");
  if (!table.row_weights().empty()) return refit_without_each(table, rows);
  const std::vector<RowList> classes = group_by_class(rows, table.classes());
  std::vector<std::size_t> index_of(table.class_count());
  for (std::size_t c = 0; c < classes.size(); ++c) index_of[table.class_of(classes[c].front())] = c;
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
      estimates.predictions[i] = decide(table, classes, rows[i], scores, estimates.of(i));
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
