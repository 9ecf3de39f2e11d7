#include "prepare/merging.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "aq/core/parallel.hpp"
#include "aq/table/splits.hpp"
#include "classify/density.hpp"

namespace aq {
namespace {

constexpr std::size_t fold_count = 5;
constexpr std::size_t most_tested = 10'000;
constexpr float impossible = -std::numeric_limits<float>::infinity();

/// One for each tested row.
using Scores = std::vector<float>;

RowList united(const RowList& first, const RowList& second) {
  RowList rows;
  std::ranges::merge(first, second, std::back_inserter(rows));
  return rows;
}

RowList united(const Subclasses& parts) {
  RowList rows;
  for (const RowList& part : parts) rows.insert(rows.end(), part.begin(), part.end());
  std::ranges::sort(rows);
  return rows;
}

void raise(Scores& most, const Scores& offered) {
  for (std::size_t i = 0; i < most.size(); ++i) most[i] = std::max(most[i], offered[i]);
}

/// A cross-validation within the training rows; of a large table, only a sample is tested.
class InnerFolds {
 public:
  InnerFolds(const Table& table, RowSpan rows, std::uint64_t seed)
      : table_(table), domains_(table, rows), fold_of_(table.row_count()) {
    // More folds than are used leave a sample, stratified like the rest.
    const std::size_t dealt = std::max(fold_count, fold_count * rows.size() / most_tested);
    Random random(seed);
    const std::vector<Fold> folds = deal_folds(table, rows, dealt, random);
    for (std::size_t i = 0; i < rows.size(); ++i) fold_of_[rows[i]] = folds[i];
    for (Fold fold = 0; fold < fold_count; ++fold) {
      const RowList test = split_at(rows, folds, fold).test;
      cases_.emplace_back(table, test);
      for (const Row row : test) actual_.push_back(table.class_of(row));
    }
  }

  const std::vector<Code>& actual() const { return actual_; }

  /// What a subclass scores on each tested row, when fitted without that row's fold.
  Scores score(const RowList& subclass) const {
    constexpr std::size_t most_fitted = 2'000;
    const std::size_t stride = (subclass.size() + most_fitted - 1) / most_fitted;
    Scores scores;
    scores.reserve(actual_.size());
    for (Fold fold = 0; fold < fold_count; ++fold) {
      RowList train;
      for (std::size_t i = 0; i < subclass.size(); i += stride) {
        if (fold_of_[subclass[i]] != fold) train.push_back(subclass[i]);
      }
      std::vector<double> exact(cases_[fold].size(), impossible);
      if (!train.empty()) Density(domains_, table_, train).score(cases_[fold], exact);
      const double skipped = std::log(stride);
      for (const double score : exact) scores.push_back(static_cast<float>(score + skipped));
    }
    return scores;
  }

  /// The best of the subclasses' scores.
  Scores score(const Subclasses& subclasses) const {
    Scores best(actual_.size(), impossible);
    for (const RowList& subclass : subclasses) raise(best, score(subclass));
    return best;
  }

 private:
  const Table& table_;
  Domains domains_;
  std::vector<Fold> fold_of_;
  std::vector<Cases> cases_;
  std::vector<Code> actual_;
};

/// The best score of some classes on each tested row, and whether it is the row's own class's.
struct Verdicts {
  Scores scores;
  std::vector<std::uint8_t> right;

  explicit Verdicts(std::size_t rows) : scores(rows, impossible), right(rows) {}
  Verdicts(Scores of_class, Code code, const std::vector<Code>& actual)
      : scores(std::move(of_class)), right(actual.size()) {
    for (std::size_t i = 0; i < actual.size(); ++i) right[i] = actual[i] == code ? 1 : 0;
  }

  void add(const Verdicts& others) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
      right[i] = others.scores[i] > scores[i] ? others.right[i] : right[i];
      scores[i] = std::max(scores[i], others.scores[i]);
    }
  }
};

/// The greedy merging of one class, against the other classes as they stand.
class Merger {
 public:
  Merger(const InnerFolds& folds, const Verdicts& rivals, Code code, const Subclasses& subclasses)
      : folds_(folds), rivals_(rivals) {
    for (std::size_t i = 0; i < rivals.right.size(); ++i) {
      worth_.push_back(static_cast<std::int8_t>((folds.actual()[i] == code) - rivals.right[i]));
    }
    for (const RowList& rows : subclasses) parts_.push_back({rows, {}});
    parallel_for(
        parts_.size(), [&](std::size_t i) { assess(parts_[i]); }, is_large());
  }

  /// Merges the best pair again and again. Of the most accurate levels, it returns the last.
  Subclasses best_level() {
    Subclasses best = level();
    for (std::ptrdiff_t most = gain(nullptr); parts_.size() > 1;) {
      const std::ptrdiff_t gained = merge_best_pair();
      if (gained < most) continue;
      most = gained;
      best = level();
    }
    return best;
  }

 private:
  struct Part {
    RowList rows;
    /// The tested rows that it wins from the rivals, where that changes right to wrong or back.
    RowList wins;
  };
  struct Pair {
    std::size_t first = 0;
    std::size_t second = 0;
    Part* merged = nullptr;
    std::ptrdiff_t gain = 0;
  };

  bool is_large() const { return worth_.size() > 500; }

  void assess(Part& part) const {
    const Scores scores = folds_.score(part.rows);
    for (Row i = 0; i < scores.size(); ++i) {
      if (worth_[i] != 0 && scores[i] > rivals_.scores[i]) part.wins.push_back(i);
    }
  }

  /// The right predictions that the class adds to the rivals', with a pair merged or as it is.
  std::ptrdiff_t gain(const Pair* pair) const {
    std::vector<std::int8_t> unclaimed = worth_;
    std::ptrdiff_t total = 0;
    const auto claim = [&](const Part& part) {
      for (const Row i : part.wins) total += std::exchange(unclaimed[i], 0);
    };
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (pair == nullptr || (i != pair->first && i != pair->second)) claim(parts_[i]);
    }
    if (pair != nullptr) claim(*pair->merged);
    return total;
  }

  std::ptrdiff_t merge_best_pair() {
    std::vector<Pair> pairs;
    for (std::size_t second = 1; second < parts_.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const RowList& a = parts_[first].rows;
        const RowList& b = parts_[second].rows;
        pairs.push_back({first, second, &unions_[{a.front(), a.size(), b.front(), b.size()}]});
      }
    }
    const auto try_pair = [&](std::size_t i) {
      Pair& pair = pairs[i];
      if (pair.merged->rows.empty()) {
        pair.merged->rows = united(parts_[pair.first].rows, parts_[pair.second].rows);
        assess(*pair.merged);
      }
      pair.gain = gain(&pair);
    };
    parallel_for(pairs.size(), try_pair, is_large());
    const Pair best = std::ranges::max(pairs, {}, &Pair::gain);
    parts_[best.first] = std::move(*best.merged);
    parts_.erase(parts_.begin() + std::ptrdiff_t(best.second));
    return best.gain;
  }

  Subclasses level() const {
    Subclasses subclasses;
    for (const Part& part : parts_) subclasses.push_back(part.rows);
    return subclasses;
  }

  const InnerFolds& folds_;
  const Verdicts& rivals_;
  /// What winning each tested row from the rivals adds to the right predictions: 1, 0 or -1.
  std::vector<std::int8_t> worth_;
  std::vector<Part> parts_;
  /// A part only grows, so its first row and its size identify it.
  std::map<std::tuple<Row, std::size_t, Row, std::size_t>, Part> unions_;
};

/// Whether `challenger` is right more often than `incumbent`, by three standard errors. The bar is
/// high because the tested rows shaped the clusters and chose the mergers.
bool is_better(const Verdicts& challenger, const Verdicts& incumbent) {
  double lead = 0;
  double disagreements = 0;
  for (std::size_t i = 0; i < incumbent.right.size(); ++i) {
    lead += challenger.right[i] - incumbent.right[i];
    disagreements += challenger.right[i] != incumbent.right[i] ? 1 : 0;
  }
  return lead > 3 * std::sqrt(disagreements);
}

}  // namespace

void merge_subclasses(const Table& table, RowSpan rows, std::vector<Subclasses>& classes,
                      std::uint64_t seed, const Monitor& monitor) {
  const InnerFolds folds(table, rows, seed);
  const std::size_t tested = folds.actual().size();
  const auto code = [&](const Subclasses& parts) { return table.class_of(parts[0][0]); };
  const auto verdicts = [&](const Subclasses& parts) {
    return Verdicts(folds.score(parts), code(parts), folds.actual());
  };

  // A class's rivals are those before it, already merged, and those after it.
  std::vector<Verdicts> from(classes.size() + 1, Verdicts(tested));
  parallel_for(
      classes.size(), [&](std::size_t i) { from[i] = verdicts(classes[i]); }, tested > 500);
  for (std::size_t i = classes.size(); i-- > 0;) from[i].add(from[i + 1]);

  Verdicts merged(tested);
  Verdicts whole(tested);
  for (std::size_t i = 0; i < classes.size(); ++i) {
    Verdicts& rivals = from[i + 1];
    rivals.add(merged);
    classes[i] = Merger(folds, rivals, code(classes[i]), classes[i]).best_level();
    merged.add(verdicts(classes[i]));
    whole.add(verdicts({united(classes[i])}));
    monitor.progress("merging subclasses", i + 1, classes.size());
  }
  if (is_better(merged, whole)) return;
  for (Subclasses& parts : classes) parts = {united(parts)};
}

}  // namespace aq
