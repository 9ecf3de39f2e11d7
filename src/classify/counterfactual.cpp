#include "aq/classify/counterfactual.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "aq/core/order.hpp"

namespace aq {
namespace {

/// The altered cases that are classified for each number of changes.
constexpr std::size_t cases_per_level = 50'000;
constexpr std::size_t most_changes = 12;

/// A place where a condition's truth changes.
struct Boundary {
  double number = 0;
  /// Whether the number itself goes with those below it.
  bool closes_below = true;

  bool is_below(double x) const { return closes_below ? x <= number : x < number; }
};

struct CellMove {
  CellChange change;
  double distance = 1;
};

/// The least power of ten that makes the number whole.
double whole_at(double number) {
  double scale = 1;
  while (scale < 1e15 && std::abs(number) > 1e-300 &&
         std::abs(number * scale - std::round(number * scale)) > 1e-12 * std::abs(number * scale)) {
    scale *= 10;
  }
  return scale;
}

/// For each attribute of `coding`, nothing if no rule tests it.
std::vector<std::optional<std::vector<Boundary>>> boundaries_of(const RuleClassifier& classifier,
                                                                const Schema& coding) {
  std::vector<std::optional<std::vector<Boundary>>> all(coding.attributes.size());
  for (const Voter& voter : classifier.voters()) {
    const std::vector<Code> columns = match_attributes(voter.rules().schema, coding);
    for (const Rule& rule : voter.rules().rules) {
      for (const Condition& condition : rule.conditions) {
        auto& own = all[columns[condition.attribute]];
        if (!own) own.emplace();
        if (condition.test != Test::interval) continue;
        const auto& [low, high, low_closed, high_closed] = condition.interval;
        // In a LERS file, the far end of an open interval is a huge number.
        if (std::abs(low) < 1e15) own->push_back({low, !low_closed});
        if (std::abs(high) < 1e15) own->push_back({high, high_closed});
      }
    }
  }
  return all;
}

/// The nearest number on the far side of each boundary, as finely spelt as the boundaries and the
/// cell are; for a cell without a number, on both sides.
void add_number_moves(std::size_t attribute, bool is_date, Cell cell,
                      const std::vector<Boundary>& boundaries, std::vector<CellMove>& moves) {
  std::vector<double> known;
  if (cell.is_number() && std::isfinite(cell.number())) known.push_back(cell.number());
  for (const Boundary& boundary : boundaries) known.push_back(boundary.number);
  if (boundaries.empty()) {
    if (!cell.is_number()) moves.push_back({{attribute, Cell::of_number(0)}});
    return;
  }
  constexpr double day = 86400;
  const auto is_midnight = [](double time) { return std::fmod(time, day) == 0; };
  const double unit = is_date && std::ranges::all_of(known, is_midnight) ? day : 1;
  double scale = 1;
  for (const double number : known) scale = std::max(scale, whole_at(number));
  std::set<double> numbers;
  for (const Boundary& boundary : boundaries) {
    const double steps = std::round(boundary.number / unit * scale);
    const auto at = [&](double offset) { return (steps + offset) / scale * unit + 0.0; };
    const double below = boundary.is_below(at(0)) ? 0 : -1;
    const bool is_below = boundary.is_below(cell.number());
    if (!cell.is_number() || !is_below) numbers.insert(at(below));
    if (!cell.is_number() || is_below) numbers.insert(at(below + 1));
  }
  known.append_range(numbers);
  const auto [least, most] = std::ranges::minmax(known);
  const double size = std::max({most - least, is_date ? 0 : std::max(-least, most), 1e-300});
  for (const double number : numbers) {
    const double distance = cell.is_number() ? std::abs(number - cell.number()) / size : 1;
    moves.push_back({{attribute, Cell::of_number(number)}, std::min(distance, 1.0)});
  }
}

/// In the order of the attributes.
std::vector<CellMove> possible_moves(const RuleClassifier& classifier, const Schema& coding,
                                     const Cases& cases, std::size_t row) {
  std::vector<CellMove> moves;
  const auto boundaries = boundaries_of(classifier, coding);
  for (std::size_t i = 0; i < boundaries.size(); ++i) {
    const auto& own = boundaries[i];
    if (!own) continue;
    const Attribute& attribute = coding.attributes[i];
    const Cell cell = cases.at(i, row);
    if (attribute.is_numeric() && !cell.is_value()) {
      add_number_moves(i, attribute.type == Type::date, cell, *own, moves);
      continue;
    }
    for (Code value = 0; value < attribute.values.size(); ++value) {
      if (cell != Cell::of_value(value)) moves.push_back({{i, Cell::of_value(value)}});
    }
  }
  return moves;
}

/// Tries one change, then two, and so on. While they are few it tries every combination, and then
/// builds on those that have made the present class least likely.
class ChangeSearch {
 public:
  ChangeSearch(const RuleClassifier& classifier, const Schema& coding, const Cases& cases,
               std::size_t row)
      : classifier_(classifier),
        cases_(cases),
        row_(row),
        present_(classifier.judge(cases, row, row + 1).predictions[0].decision),
        moves_(possible_moves(classifier, coding, cases, row)) {}

  std::optional<Counterfactual> run() const {
    std::vector<Altered> level(1);
    bool is_fewest = true;
    for (std::size_t changes = 1; changes <= most_changes && !moves_.empty(); ++changes) {
      const std::size_t width = std::max<std::size_t>(cases_per_level / moves_.size(), 1);
      const bool is_narrowed = level.size() > width;
      if (is_narrowed) {
        sort_ascending(level, &Altered::remaining);
        level.resize(width);
      }
      level = extended(level);
      if (level.empty()) break;
      classify(level);
      const Altered best = std::ranges::min(level, {}, [&](const Altered& one) {
        return std::tuple(one.outcome.decision == present_, one.distance, one.remaining);
      });
      if (best.outcome.decision != present_) {
        Counterfactual found{.outcome = best.outcome, .is_fewest = is_fewest};
        for (const std::size_t move : best.moves) found.changes.push_back(moves_[move].change);
        return found;
      }
      is_fewest = is_fewest && !is_narrowed;
    }
    return std::nullopt;
  }

 private:
  struct Altered {
    /// Ascending.
    std::vector<std::size_t> moves;
    double distance = 0;
    Prediction outcome;
    /// The probability of the present class.
    double remaining = 1;
  };

  std::vector<Altered> extended(const std::vector<Altered>& level) const {
    std::vector<Altered> longer;
    for (const Altered& shorter : level) {
      for (std::size_t move = 0; move < moves_.size(); ++move) {
        const auto clashes = [&](std::size_t made) {
          return moves_[made].change.attribute == moves_[move].change.attribute;
        };
        if (std::ranges::any_of(shorter.moves, clashes)) continue;
        Altered& next = longer.emplace_back(shorter);
        next.moves.insert(std::ranges::upper_bound(next.moves, move), move);
        next.distance += moves_[move].distance;
      }
    }
    std::ranges::stable_sort(longer, {}, &Altered::moves);
    longer.erase(std::ranges::unique(longer, {}, &Altered::moves).begin(), longer.end());
    return longer;
  }

  void classify(std::span<Altered> level) const {
    while (!level.empty()) {
      Cases batch(cases_.attribute_count(), std::min(level.size(), RowBits::capacity));
      for (std::size_t i = 0; i < batch.size(); ++i) {
        for (std::size_t a = 0; a < batch.attribute_count(); ++a)
          batch.at(a, i) = cases_.at(a, row_);
        for (const std::size_t move : level[i].moves) {
          batch.at(moves_[move].change.attribute, i) = moves_[move].change.to;
        }
      }
      const Estimates estimates = classifier_.estimate(batch);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        level[i].outcome = estimates.predictions[i];
        level[i].remaining = estimates.of(i)[present_];
      }
      level = level.subspan(batch.size());
    }
  }

  const RuleClassifier& classifier_;
  const Cases& cases_;
  std::size_t row_;
  Code present_;
  std::vector<CellMove> moves_;
};

}  // namespace

std::optional<Counterfactual> smallest_change(const RuleClassifier& classifier,
                                              const Schema& coding, const Cases& cases,
                                              std::size_t row) {
  return ChangeSearch(classifier, coding, cases, row).run();
}

}  // namespace aq
