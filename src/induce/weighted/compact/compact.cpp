#include "induce/weighted/compact/compact.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "induce/weighted/compact/plain_terms.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// Prices move as rules come and go, so nothing else promises that they stop.
constexpr std::size_t most_turns = 1000;

class CompactLearner {
 public:
  CompactLearner(const Problem& problem, double simplicity, Selection& selection)
      : problem_(problem),
        simplicity_(simplicity),
        selection_(selection),
        deviances_(problem.cases.concepts().size()) {
    for (const std::size_t index : problem.ruled) {
      selection_.odds().focus(index);
      first_deviance_ += deviances_[index] = selection_.odds().measure().deviance;
    }
    const double rows = std::ranges::fold_left(problem.weights, 0.0, std::plus{});
    const auto attributes = static_cast<double>(problem.bins.axes().size());
    chance_ = settings::chance_price *
                  std::pow(std::min(rows, settings::chance_rows) / 1000, settings::chance_growth) +
              2 * std::log(std::max(attributes / settings::many_attributes, 1.0));
    // The best of this many chi-squareds is about twice their logarithm.
    beyond_chance_ =
        2 * std::log(static_cast<double>(problem.bins.size() * problem.ruled.size() + 1)) + 5;
  }

  bool run() {
    grow();
    // A tiny table can prove nothing, so there it is enough to explain a good part of it.
    const double bar = std::min(beyond_chance_, first_deviance_ / 5);
    if (selection_.strongest_gain() < bar * std::min(2 * simplicity_, 1.0)) {
      selection_.clear();
      return false;
    }
    const bool is_cut = rule_count() > problem_.most_rules;
    while (rule_count() > problem_.most_rules) drop_weakest();
    for (const std::size_t index : problem_.ruled) {
      focus(index);
      // What is left of a larger set has more to gain from other terms.
      if (is_cut) selection_.revise_rules();
      selection_.revise_rules();
      selection_.drop_needless_rules();
      make_terms_plain(problem_, selection_);
    }
    return is_cut || is_short_of_room_;
  }

 private:
  /// Concepts take turns, in which each may add half as many rules again.
  void grow() {
    std::vector<std::size_t> failures(deviances_.size());
    bool is_growing = true;
    for (std::size_t turn = 0; std::exchange(is_growing, false) && turn < most_turns; ++turn) {
      // A rule may turn out to be needless later, so the limit is passed and then cut back to.
      if (rule_count() - rule_count() / 3 > problem_.most_rules) return;
      for (const std::size_t index : problem_.ruled) {
        if (failures[index] >= settings::compact_patience) continue;
        is_growing = true;
        focus(index);
        std::size_t quota = problem_.is_binary() ? 1 : 1 + selection_.rules().size() / 2;
        while (quota > 0 && selection_.add_rule(failures[index])) --quota;
        if (quota > 0 && (failures[index] > 0 || !add_hidden_rule())) {
          ++failures[index];
          is_short_of_room_ |= selection_.refused_gain() > beyond_chance_;
        }
        selection_.drop_needless_rules();
        problem_.monitor.progress("adding rules", rule_count(), 0);
      }
    }
  }

  /// A probe takes one of many ways, so it is repeated where it has paid, or nothing else has.
  bool add_hidden_rule() {
    if (problem_.limits.conditions < 2) return false;
    if (!has_hidden_rules_ && unexplained() < settings::probe_unexplained) return false;
    const std::size_t tries = has_hidden_rules_ || rule_count() < 4 ? settings::probe_tries : 1;
    for (std::size_t i = 0; i < tries; ++i) {
      if (selection_.add_hidden_rule()) return has_hidden_rules_ = true;
    }
    return false;
  }

  void drop_weakest() {
    const auto gain_of = [this](std::size_t index) {
      const std::vector<WeightedRule>& rules = selection_.rules(index);
      return rules.empty() ? HUGE_VAL : std::ranges::min(rules, {}, &WeightedRule::gain).gain;
    };
    focus(std::ranges::min(problem_.ruled, {}, gain_of));
    selection_.drop_weakest_rule();
  }

  std::size_t rule_count() const {
    std::size_t count = 0;
    for (const std::size_t index : problem_.ruled) count += selection_.rules(index).size();
    return count;
  }

  double unexplained() const {
    const double left = std::ranges::fold_left(deviances_, 0.0, std::plus{});
    return std::clamp(left / first_deviance_, settings::least_unexplained, 1.0);
  }

  double reading_price(double left) const {
    double size = settings::least_size;
    for (const std::size_t index : problem_.ruled) {
      for (const WeightedRule& rule : selection_.rules(index))
        size += static_cast<double>(rule.terms.size());
    }
    // Each of several concepts is told from the rest, which counts every error twice.
    const double deviance = first_deviance_ / (problem_.is_binary() ? 1 : 2);
    const auto concepts = static_cast<double>(problem_.ruled.size());
    return settings::reading_price * deviance * left * (1 - left) /
           std::clamp(size, 2 * concepts, settings::most_size * concepts);
  }

  void focus(std::size_t index) {
    Odds& odds = selection_.odds();
    if (deviances_[odds.focused()] > 0) deviances_[odds.focused()] = odds.measure().deviance + 1e-9;
    const double left = unexplained();
    const auto end = static_cast<float>(simplicity_ * (chance_ + reading_price(left)));
    const auto interaction = static_cast<float>(
        simplicity_ * chance_ *
        std::lerp(settings::clean_interaction, settings::noisy_interaction, left * left));
    selection_.focus(index, {interaction, {end, end * settings::doubling_price, 1}},
                     settings::compact_ridge * left);
  }

  const Problem& problem_;
  double simplicity_;
  Selection& selection_;
  /// By concept, against the rest; 0 for one that gets no rules.
  std::vector<double> deviances_;
  double first_deviance_ = 0;
  double chance_ = 0;
  /// What the best of all single conditions seldom gains if none has any signal.
  double beyond_chance_ = 0;
  bool has_hidden_rules_ = false;
  bool is_short_of_room_ = false;
};

}  // namespace

bool select_rules(const Problem& problem, double simplicity, Selection& selection) {
  return CompactLearner(problem, simplicity, selection).run();
}

WeightedModel compact_model(const Problem& problem, double simplicity) {
  Selection selection(problem);
  const bool is_cut_short = select_rules(problem, simplicity, selection);
  WeightedModel model = selection.model();
  model.is_cut_short = is_cut_short;
  return model;
}

}  // namespace aq::weighted
