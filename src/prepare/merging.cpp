#include "prepare/merging.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "aq/core/parallel.hpp"
#include "cluster/space/lanes.hpp"
#include "prepare/inner_folds.hpp"

namespace aq {
namespace {

using Fit = InnerFolds::Fit;

constexpr float impossible = -std::numeric_limits<float>::infinity();
/// Scoring fewer rows than this is not worth a thread.
constexpr std::size_t many_rows = 300;

/// The best score of some subclasses on each tested row, and whether it is from the row's class.
struct Verdicts {
  Scores scores;
  std::vector<std::uint8_t> right;

  explicit Verdicts(std::size_t rows = 0) : scores(rows, impossible), right(rows) {}
  Verdicts(Scores of_subclass, Code code, const std::vector<Code>& actual)
      : scores(std::move(of_subclass)), right(actual.size()) {
    for (std::size_t i = 0; i < actual.size(); ++i) right[i] = actual[i] == code ? 1 : 0;
  }

  void add(const Verdicts& others) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
      const auto overruled = static_cast<std::uint8_t>(others.scores[i] > scores[i]);
      right[i] ^= overruled & (right[i] ^ others.right[i]);
      scores[i] = std::max(scores[i], others.scores[i]);
    }
  }
};

/// The tested rows on which one class can turn its rivals' verdict from wrong to right, or back.
class Contest {
 public:
  /// Of the rows that the class can only spoil, those where it comes closest as a `whole` are kept.
  /// That keeps the cost of many classes from growing with their square.
  Contest(const InnerFolds& folds, Code code, const Verdicts& rivals, const Scores& whole)
      : folds_(folds) {
    RowList places;
    std::vector<std::pair<float, Row>> at_risk;
    at_risk.reserve(whole.size());
    for (Row i = 0; i < whole.size(); ++i) {
      const bool is_own = folds.actual()[i] == code;
      if (is_own == (rivals.right[i] != 0)) continue;
      if (is_own) places.push_back(i);
      if (!is_own) at_risk.emplace_back(rivals.scores[i] - whole[i], i);
    }
    const auto kept =
        std::min(std::ssize(at_risk), std::max<std::ptrdiff_t>(1000, 3 * std::ssize(places)));
    std::ranges::nth_element(at_risk, at_risk.begin() + kept);
    for (const auto& [margin, i] : std::span(at_risk).first(kept)) places.push_back(i);
    std::ranges::sort(places);
    test_ = folds.test_of(places);
    for (const Row i : places) {
      to_beat_.push_back(rivals.scores[i]);
      worth_.push_back(rivals.right[i] != 0 ? -1 : 1);
    }
  }

  std::size_t size() const { return worth_.size(); }

  /// 1 for each row that the subclass wins from the rivals; padded.
  using Wins = std::vector<std::int8_t>;
  Wins wins(const Fit& subclass) const {
    const Scores scores = folds_.best_score({&subclass, 1}, test_);
    Wins won(padded(size()));
    for (std::size_t i = 0; i < size(); ++i) won[i] = scores[i] > to_beat_[i] ? 1 : 0;
    return won;
  }

  /// The right predictions that these subclasses add to the rivals'.
  std::ptrdiff_t gain(std::span<const Wins* const> subclasses) const {
    Wins won(padded(size()));
    for (const Wins* wins : subclasses) {
      for_lanes(size(),
                [any = won.data(), one = wins->data()](std::size_t i) { any[i] |= one[i]; });
    }
    return std::inner_product(worth_.begin(), worth_.end(), won.begin(), std::ptrdiff_t{0});
  }

 private:
  const InnerFolds& folds_;
  InnerFolds::Test test_;
  Scores to_beat_;
  /// What winning each row adds to the right predictions.
  std::vector<std::int8_t> worth_;
};

/// The greedy merging of one class, against the other classes as they stand. A part goes by the
/// number of its first subclass.
class Merger {
 public:
  Merger(const Contest& contest, std::vector<Fit> subclasses)
      : contest_(contest),
        fits_(std::move(subclasses)),
        parts_(first_rows(fits_.size())),
        part_of_(parts_),
        wins_(fits_.size()) {
    const auto assess = [&](std::size_t i) { wins_[i] = contest.wins(fits_[i]); };
    parallel_for(fits_.size(), assess, contest.size() > many_rows);
  }

  /// Merges the best pair again and again. Of the most accurate levels it takes the last, and
  /// returns each subclass's part there.
  RowList best_level() {
    RowList best = part_of_;
    for (std::ptrdiff_t most = gain(nullptr); parts_.size() > 1;) {
      const std::ptrdiff_t gained = merge_best_pair();
      if (gained < most) continue;
      most = gained;
      best = part_of_;
    }
    return best;
  }

 private:
  struct Pair {
    Row first = 0;
    Row second = 0;
    /// Of their union; empty until it is assessed.
    Contest::Wins* wins = nullptr;
    std::ptrdiff_t gain = 0;
  };

  /// With a pair merged, or as the parts are.
  std::ptrdiff_t gain(const Pair* pair) const {
    std::vector<const Contest::Wins*> wins;
    for (const Row part : parts_) {
      if (pair != nullptr && part == pair->second) continue;
      wins.push_back(pair != nullptr && part == pair->first ? pair->wins : &wins_[part]);
    }
    return contest_.gain(wins);
  }

  std::ptrdiff_t merge_best_pair() {
    std::vector<Pair> pairs;
    for (const Row second : parts_) {
      for (const Row first : parts_) {
        if (first < second) pairs.push_back({first, second, &union_wins_[{first, second}]});
      }
    }
    const auto try_pair = [&](std::size_t i) {
      Pair& pair = pairs[i];
      if (pair.wins->empty()) {
        Fit both = fits_[pair.first];
        both.add(fits_[pair.second]);
        *pair.wins = contest_.wins(both);
      }
      pair.gain = gain(&pair);
    };
    parallel_for(pairs.size(), try_pair, contest_.size() > many_rows);

    const Pair best = std::ranges::max(pairs, {}, &Pair::gain);
    fits_[best.first].add(fits_[best.second]);
    wins_[best.first] = std::move(*best.wins);
    std::erase(parts_, best.second);
    std::ranges::replace(part_of_, best.second, best.first);
    for (const Row part : parts_) union_wins_.erase(std::minmax(part, best.first));
    return best.gain;
  }

  const Contest& contest_;
  std::vector<Fit> fits_;
  /// Ascending.
  RowList parts_;
  RowList part_of_;
  std::vector<Contest::Wins> wins_;
  std::map<std::pair<Row, Row>, Contest::Wins> union_wins_;
};

/// The fit of each part, given each subclass's.
std::vector<Fit> united(const std::vector<Fit>& subclasses, const RowList& part_of) {
  std::map<Row, Fit> parts;
  for (std::size_t i = 0; i < subclasses.size(); ++i) {
    const auto [part, is_new] = parts.try_emplace(part_of[i], subclasses[i]);
    if (!is_new) part->second.add(subclasses[i]);
  }
  std::vector<Fit> fits;
  fits.reserve(parts.size());
  for (auto& [number, fit] : parts) fits.push_back(std::move(fit));
  return fits;
}

/// `part_of` names the subclass itself, or an earlier one.
void unite(Subclasses& subclasses, const RowList& part_of) {
  for (std::size_t i = 0; i < subclasses.size(); ++i) {
    if (part_of[i] == i) continue;
    RowList& part = subclasses[part_of[i]];
    const auto added = part.insert(part.end(), subclasses[i].begin(), subclasses[i].end());
    std::inplace_merge(part.begin(), added, part.end());
    subclasses[i].clear();
  }
  std::erase(subclasses, RowList{});
}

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
  const bool large = tested > many_rows;
  const InnerFolds::Test everything = folds.test_of(first_rows(tested));
  const auto code = [&](std::size_t c) { return table.class_of(classes[c][0][0]); };
  const auto fit_class = [&](std::size_t c) {
    std::vector<Fit> fits(classes[c].size());
    parallel_for(fits.size(), [&](std::size_t i) { fits[i] = folds.fit(classes[c][i]); }, large);
    return fits;
  };
  const auto judge = [&](std::size_t c, const std::vector<Fit>& fits) {
    return Verdicts(folds.best_score(fits, everything), code(c), folds.actual());
  };

  // A class's rivals are those before it, already merged, and those after it.
  std::vector<Verdicts> from(classes.size() + 1);
  from.back() = Verdicts(tested);
  parallel_for(
      classes.size() - 1, [&](std::size_t c) { from[c + 1] = judge(c + 1, fit_class(c + 1)); },
      large);
  for (std::size_t c = classes.size() - 1; c > 0; --c) from[c].add(from[c + 1]);

  Verdicts merged(tested);
  Verdicts unsplit(tested);
  std::vector<RowList> levels;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    Verdicts& rivals = from[c + 1];
    rivals.add(merged);
    const std::vector<Fit> fits = fit_class(c);
    const Verdicts whole = judge(c, united(fits, RowList(fits.size(), 0)));
    levels.push_back(Merger(Contest(folds, code(c), rivals, whole.scores), fits).best_level());
    merged.add(judge(c, united(fits, levels.back())));
    unsplit.add(whole);
    monitor.progress("merging subclasses", c + 1, classes.size());
  }
  const bool helps = is_better(merged, unsplit);
  const auto finish = [&](std::size_t c) {
    unite(classes[c], helps ? levels[c] : RowList(levels[c].size(), 0));
  };
  parallel_for(classes.size(), finish, large);
}

}  // namespace aq
