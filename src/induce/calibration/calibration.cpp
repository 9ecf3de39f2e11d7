#include "induce/calibration/calibration.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "aq/core/error.hpp"
#include "aq/rules/binding.hpp"
#include "aq/rules/coverage.hpp"
#include "aq/rules/threshold.hpp"
#include "aq/rules/voter.hpp"
#include "aq/table/splits.hpp"
#include "induce/calibration/correction.hpp"

namespace aq {
namespace {

/// Fewer rows would show nothing that outweighs the raw estimate.
constexpr std::size_t fewest_rows_to_calibrate = 30;
/// More would take time, and change the calibration by less than 0.01.
constexpr std::size_t most_stand_in_rows = 50'000;
constexpr std::size_t most_trials = 4000;
constexpr std::size_t fewest_trials = 50;
/// A rule of a self-evident cover stands on at least this many rows, on average.
constexpr std::size_t rows_behind_a_rule = 20;
constexpr std::size_t values_like_a_rule = 4;
/// The class priors count for so many unmatched rows.
constexpr double unmatched_prior_rows = 2;

/// Many rules take most of the rows to learn again, and so does a large table's detail. For a small
/// model of a small table that would double the time and gain little, so the share falls to a
/// fifth. Nor does it take more rows than find each rule again.
double stand_in_share(std::size_t rules, std::size_t rows) {
  constexpr double rows_to_find_a_rule = 30;
  const auto [size, length] = std::pair<double, double>(rules, rows);
  const double wanted = std::max(size / 600, length / 15'000);
  return std::clamp(std::min(wanted, rows_to_find_a_rule * size / length), 0.2, 2.0 / 3);
}

/// Pure rules that are few beside their rows cannot have memorised them: about one new row errs for
/// each rule, so the raw estimate is already within 1 / rows_behind_a_rule. That must hold for the
/// largest class and for the others apart, or a rare class could hide. Long lists and a wide choice
/// of columns memorise too. Only partial matching spares measuring the rows that no rule matches.
bool is_self_evident(const RuleSet& rules, std::size_t columns) {
  if (!rules.exact_cover || !has_partial_matching(rules.voting) || rules.target) return false;
  const Code largest = tie_order(rules).front();
  std::size_t of_largest = 0;
  std::size_t of_others = 0;
  for (const Rule& rule : rules.rules) {
    if (rule.coverage.right != rule.coverage.matched) return false;
    std::size_t& count = rule.decision == largest ? of_largest : of_others;
    ++count;
    for (const Condition& condition : rule.conditions)
      count += condition.values.size() / values_like_a_rule;
  }
  const std::size_t size = rules.class_sizes[largest];
  return std::max(of_largest, columns) * rows_behind_a_rule <= size &&
         of_others * rows_behind_a_rule <= rules.training_rows() - size;
}

RowList at_most(std::size_t most, const Table& table, RowSpan rows, Random& random) {
  if (rows.size() <= most) return {rows.begin(), rows.end()};
  const double share = static_cast<double>(most) / static_cast<double>(rows.size());
  return hold_out(table, rows, share, random).test;
}

/// Rules from `part` of the training rows, without what changes only their decisions.
RuleSet stand_in(const Table& table, RowSpan part, const Refit& refit) {
  RuleSet rules = refit(part);
  rules.costs.clear();
  if (rules.voting.scheme == Scheme::first) recount(rules, table, part);
  return rules;
}

/// Calls `visit(row, tally)` for each of `rows`, in order.
template <class Visit>
void tally_rows(const Voter& voter, const Table& table, RowSpan rows, const Visit& visit) {
  constexpr std::size_t batch_size = RowBits::capacity;
  for (std::size_t first = 0; first < rows.size(); first += batch_size) {
    const RowSpan batch = rows.subspan(first, std::min(batch_size, rows.size() - first));
    const auto listener = [&](std::size_t i, const Tally& tally) { visit(batch[i], tally); };
    voter.tally(Cases(table, batch), 0, batch.size(), listener, false);
  }
}

/// The probability that the rules give each of `rows` of being of its own class.
std::vector<double> own_scores(RuleSet rules, const Table& table, RowSpan rows) {
  const AnswerKey key(rules, table.schema().decision);
  std::vector<double> scores;
  tally_rows(Voter(std::move(rules), table.schema()), table, rows,
             [&](Row row, const Tally& tally) {
               const Code own = key(table.class_of(row));
               scores.push_back(own == Cell::unseen ? 0 : tally.probabilities[own]);
             });
  return scores;
}

/// The classes of the rows that no rule matched.
class Unmatched {
 public:
  Unmatched(const RuleSet& rules, const Table& table)
      : table_(table), key_(rules, table.schema().decision), counts_(rules.class_sizes.size()) {}

  void add(Row row) { ++counts_[key_(table_.class_of(row))]; }

  std::vector<double> probabilities(const RuleSet& rules) const {
    const double rows = std::ranges::fold_left(counts_, 0.0, std::plus{});
    // The priors need no stating, except in place of the bases that rules without weights lack.
    if (rows == 0 && rules.voting.scheme != Scheme::odds) return {};
    std::vector<double> shares = class_priors(rules);
    for (Code code = 0; code < shares.size(); ++code) {
      shares[code] = leading_digits(
          (counts_[code] + unmatched_prior_rows * shares[code]) / (rows + unmatched_prior_rows), 4);
    }
    return shares;
  }

 private:
  const Table& table_;
  AnswerKey key_;
  std::vector<double> counts_;
};

}  // namespace

void calibrate(RuleSet& rules, const Table& table, RowSpan rows, const Refit& refit) {
  if (rules.voting.scheme == Scheme::first) recount(rules, table, rows);
  rules.calibration = {};
  if (rows.size() < fewest_rows_to_calibrate || rules.class_sizes.size() < 2) return;
  if (is_self_evident(rules, table.attribute_count())) return;
  Random random(1);
  const Split split =
      hold_out(table, rows, 1 - stand_in_share(rules.rules.size(), rows.size()), random);
  const RowList part = at_most(most_stand_in_rows, table, split.train, random);
  if (part.empty()) return;
  const Voter voter(stand_in(table, part, refit), table.schema());
  const AnswerKey key(voter.rules(), table.schema().decision);
  std::vector<double> priors = class_priors(voter.rules());
  for (double& prior : priors) prior = logit(prior);

  std::vector<Trial> complete;
  std::vector<Trial> partial;
  Unmatched unmatched(rules, table);
  const RowList tried =
      at_most(std::clamp(part.size(), fewest_trials, most_trials), table, split.test, random);
  complete.reserve(tried.size());
  tally_rows(voter, table, tried, [&](Row row, const Tally& tally) {
    const auto [favourite, raw] = tally.raw;
    if (raw > 0) {
      (tally.match == Match::partial ? partial : complete)
          .push_back({logit(raw), priors[favourite], key(table.class_of(row)) == favourite});
    } else if (rules.exact_cover) {
      unmatched.add(row);
    }
  });
  // What a few broad rules leave is their own, and their training rows show it well enough.
  if (!rules.exact_cover) {
    tally_rows(Voter(rules, table.schema()), table, tried, [&](Row row, const Tally& tally) {
      if (tally.raw.probability == 0) unmatched.add(row);
    });
  }
  rules.calibration = {fit_correction(complete), fit_correction(partial),
                       unmatched.probabilities(rules)};
}

void choose_threshold(RuleSet& rules, const Table& table, RowSpan rows, const Refit& refit,
                      double recall) {
  rules.positive = positive_class(rules);
  if (!rules.positive) {
    throw OptionError("--recall", "needs a class to find: name it with --positive");
  }
  const auto score = [&](RowSpan train, RowSpan test) {
    RuleSet inner = stand_in(table, train, refit);
    const auto& [complete, partial, unmatched] = rules.calibration;
    inner.calibration = {complete, partial};
    for (const Code code : match_values(inner.schema.decision, rules.schema.decision)) {
      if (!unmatched.empty()) inner.calibration.unmatched.push_back(unmatched[code]);
    }
    return own_scores(std::move(inner), table, test);
  };
  const Code positive =
      match_values(rules.schema.decision, table.schema().decision)[*rules.positive];
  rules.threshold = threshold_for_recall(table, rows, positive, recall, score, [&](RowSpan test) {
    return own_scores(rules, table, test);
  });
}

}  // namespace aq
