#include "aq/validate/effects.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <tuple>
#include <unordered_map>

#include "aq/core/order.hpp"
#include "aq/rules/matcher.hpp"
#include "aq/rules/risk.hpp"
#include "aq/rules/rule_text.hpp"
#include "aq/rules/voting.hpp"
#include "validate/levels.hpp"

namespace aq {
namespace {

constexpr std::size_t most_number_levels = 128;
constexpr std::size_t most_value_levels = 16;
constexpr std::size_t most_pair_levels = 6;
/// Pairs are short-listed by their rules' weights, and only those are measured.
constexpr std::size_t most_pairs_measured = 24;
constexpr std::size_t most_pairs = 4;
/// A weaker pair changes a typical row's odds by under 1%.
constexpr double least_pair_strength = 0.01;

double deviation_of(const AttributeTest& test) { return std::sqrt(test.share * (1 - test.share)); }

/// The model as a sum of terms in one test or two, each averaged over the rest of its rule.
class AdditiveTerms {
 public:
  AdditiveTerms(const RuleSet& rules, const Cases& cases) : rules_(rules), cases_(cases) {
    const std::vector<std::vector<std::size_t>> tests_by_rule = find_tests();
    const std::vector<double> shifts = log_odds_shifts(rules);
    const std::optional<Code> only = is_risk_model(rules) ? positive_class(rules) : std::nullopt;
    classes_ = only ? std::vector{*only} : first_rows(rules.class_sizes.size());
    for (const auto& [rule, tests, shift] : std::views::zip(rules.rules, tests_by_rule, shifts)) {
      add_rule(tests, only ? 0 : rule.decision, only && rule.decision != only ? -shift : shift);
    }
  }

  const std::vector<Code>& classes() const { return classes_; }

  Effect effect_of(std::size_t attribute) const {
    std::vector<WeightedTest> tests;
    std::vector<const std::vector<double>*> weights;
    for (const auto& [index, by_class] : singles_) {
      if (attribute_of(index) != attribute) continue;
      const double largest =
          std::abs(std::ranges::max(by_class, {}, [](double w) { return w * w; }));
      tests.push_back({&tests_[index], largest * deviation_of(tests_[index])});
      weights.push_back(&by_class);
    }
    const bool is_numeric = rules_.schema.attributes[attribute].is_numeric();
    LevelledRows levels = divide_into_levels(rules_.schema, cases_, attribute, tests,
                                             is_numeric ? most_number_levels : most_value_levels);
    for (Level& level : levels.effect.levels) level.shifts.resize(classes_.size());
    for (const auto& [one, by_class] : std::views::zip(tests, weights)) {
      const std::vector<double> excess = levels.excess(*one.test);
      for (std::size_t i = 0; i < excess.size(); ++i) {
        for (std::size_t series = 0; series < classes_.size(); ++series) {
          levels.effect.levels[i].shifts[series] += (*by_class)[series] * excess[i];
        }
      }
    }
    return std::move(levels.effect);
  }

  std::vector<PairEffect> strongest_pairs() const {
    std::vector<std::pair<double, PairKey>> candidates;
    for (const auto& [key, terms] : pairs_) {
      double size = 0;
      for (const PairTerm& term : terms) size += size_of(term);
      candidates.emplace_back(size, key);
    }
    std::ranges::sort(candidates, std::greater{});
    std::vector<PairEffect> pairs;
    for (const auto& [size, key] : candidates | std::views::take(most_pairs_measured)) {
      PairEffect pair = effect_of(key);
      if (pair.strength >= least_pair_strength) pairs.push_back(std::move(pair));
    }
    sort_descending(pairs, &PairEffect::strength);
    pairs.resize(std::min(pairs.size(), most_pairs));
    return pairs;
  }

 private:
  /// Two attributes, ascending, and a place in `classes_`.
  using PairKey = std::tuple<std::size_t, std::size_t, std::size_t>;

  struct PairTerm {
    std::size_t first = 0;
    std::size_t second = 0;
    double weight = 0;
  };

  std::size_t attribute_of(std::size_t test) const { return tests_[test].conditions[0].attribute; }

  double size_of(const PairTerm& term) const {
    return std::abs(term.weight) * deviation_of(tests_[term.first]) *
           deviation_of(tests_[term.second]);
  }

  /// Fills `tests_` with the distinct tests, and returns each rule's, by ascending attribute.
  std::vector<std::vector<std::size_t>> find_tests() {
    RuleSet distinct{.schema = rules_.schema};
    std::unordered_map<std::string, std::size_t> places;
    std::vector<std::vector<std::size_t>> by_rule;
    for (const Rule& rule : rules_.rules) {
      std::map<std::size_t, std::vector<Condition>> by_attribute;
      for (const Condition& one : rule.conditions) by_attribute[one.attribute].push_back(one);
      by_rule.emplace_back();
      for (std::vector<Condition>& conditions : by_attribute | std::views::values) {
        const auto [entry, is_new] =
            places.emplace(conditions_text(rules_.schema, conditions), places.size());
        if (is_new) distinct.rules.push_back({.conditions = std::move(conditions)});
        by_rule.back().push_back(entry->second);
      }
    }
    for (const Rule& rule : distinct.rules)
      tests_.push_back({rule.conditions, RowSet(cases_.size())});
    const Matcher matcher(distinct, rules_.schema);
    Matcher::Block block(matcher);
    for (std::size_t first = 0; first < cases_.size(); first += RowBits::capacity) {
      const std::size_t words = words_for(block.load(cases_, first));
      for (std::size_t i = 0; i < tests_.size(); ++i) {
        const RowBits bits = block.matching(i);
        std::copy_n(bits.words.begin(), words, &tests_[i].rows.words()[first / word_bits]);
      }
    }
    for (AttributeTest& test : tests_) test.share = share_of(test.rows.count());
    return by_rule;
  }

  double share_of(std::size_t rows) const {
    return static_cast<double>(rows) / static_cast<double>(cases_.size());
  }

  void add_rule(const std::vector<std::size_t>& tests, std::size_t series, double shift) {
    const RowSet all(cases_.size(), 0, cases_.size());
    // The rows that pass all tests after each one.
    std::vector<RowSet> after(tests.size(), all);
    for (std::size_t i = tests.size(); i-- > 1;) after[i - 1] = after[i] & tests_[tests[i]].rows;
    RowSet before = all;
    for (std::size_t i = 0; i < tests.size(); ++i) {
      std::vector<double>& single = singles_.try_emplace(tests[i], classes_.size()).first->second;
      single[series] += shift * share_of(before.count_common(after[i]));
      RowSet between = before;
      for (std::size_t j = i + 1; j < tests.size(); ++j) {
        pairs_[{attribute_of(tests[i]), attribute_of(tests[j]), series}].push_back(
            {tests[i], tests[j], shift * share_of(between.count_common(after[j]))});
        between &= tests_[tests[j]].rows;
      }
      before &= tests_[tests[i]].rows;
    }
  }

  PairEffect effect_of(const PairKey& key) const {
    const std::vector<PairTerm>& terms = pairs_.at(key);
    const auto divided = [&](std::size_t PairTerm::* side) {
      std::vector<WeightedTest> tests;
      tests.reserve(terms.size());
      for (const PairTerm& term : terms) tests.push_back({&tests_[term.*side], size_of(term)});
      return divide_into_levels(rules_.schema, cases_, attribute_of(terms.front().*side), tests,
                                most_pair_levels);
    };
    const LevelledRows down = divided(&PairTerm::first);
    const LevelledRows across = divided(&PairTerm::second);
    PairEffect pair{classes_[std::get<2>(key)], down.effect, across.effect};
    pair.shifts.resize(down.rows.size() * across.rows.size());
    for (const PairTerm& term : terms) {
      const std::vector<double> columns = across.excess(tests_[term.second]);
      auto shift = pair.shifts.begin();
      for (const double row : down.excess(tests_[term.first])) {
        for (const double column : columns) *shift++ += term.weight * row * column;
      }
    }
    for (const auto& [row, column] : std::views::cartesian_product(down.rows, across.rows)) {
      const std::size_t cell = row.count_common(column);
      pair.strength += share_of(cell) * std::pow(pair.shifts[pair.rows.size()], 2);
      pair.rows.push_back(cell);
    }
    pair.strength = std::sqrt(pair.strength);
    return pair;
  }

  const RuleSet& rules_;
  const Cases& cases_;
  std::vector<Code> classes_;
  std::vector<AttributeTest> tests_;
  /// By test, its weight for each of `classes_`.
  std::map<std::size_t, std::vector<double>> singles_;
  std::map<PairKey, std::vector<PairTerm>> pairs_;
};

}  // namespace

std::vector<double> log_odds_shifts(const RuleSet& rules) {
  const Votes votes = plain_votes(rules);
  std::vector<double> shifts;
  shifts.reserve(votes.rules.size());
  for (const RuleVote& vote : votes.rules) {
    shifts.push_back(rules.calibration.complete.slope * static_cast<double>(vote.complete) /
                     votes.unit);
  }
  return shifts;
}

Effects additive_effects(const RuleSet& rules, const Cases& cases,
                         std::span<const std::size_t> attributes) {
  const AdditiveTerms terms(rules, cases);
  Effects effects{terms.classes(), cases.size(), {}, terms.strongest_pairs()};
  for (const std::size_t attribute : attributes) {
    effects.attributes.push_back(terms.effect_of(attribute));
  }
  return effects;
}

}  // namespace aq
