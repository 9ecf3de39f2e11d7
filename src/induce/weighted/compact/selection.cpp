#include "induce/weighted/compact/selection.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "aq/core/order.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// Of two single terms, whether each is all that the other is not, missing cells aside.
bool mirrors(const Conjunction& a, const Conjunction& b, const TrainingSet& cases) {
  if (a.size() != 1 || b.size() != 1 || a[0].attribute != b[0].attribute) return false;
  // A do-not-care cell satisfies both, so that only the two together can leave it neutral.
  if (cases.attribute(a[0].attribute).has_wild_cells()) return false;
  if (a[0].kind == Term::Kind::missing || b[0].kind == Term::Kind::missing) return false;
  return opposite(a[0]) == b[0] || cases.attribute(a[0].attribute).value_count() == 2;
}

/// Whether two rules match so nearly the same cases, or the opposite ones, that they say one thing.
bool say_the_same(const WeightedRule& a, const WeightedRule& b, double cases) {
  const auto spread = [cases](double size) { return size * (cases - size); };
  const auto [size_a, size_b] = std::pair<double, double>(a.coverage.matched, b.coverage.matched);
  const double excess =
      static_cast<double>(a.rows->count_common(*b.rows)) * cases - size_a * size_b;
  return std::abs(excess) >=
         settings::repeat_correlation * std::sqrt(spread(size_a) * spread(size_b));
}

}  // namespace

Selection::Selection(const Problem& problem)
    : problem_(problem),
      odds_(problem.cases, problem.weights),
      first_bases_(odds_.bases()),
      rules_(problem.cases.concepts().size()),
      random_(problem.seed),
      finder_(problem.bins, problem.limits) {}

WeightedModel Selection::model() const {
  WeightedModel model{.bases = odds_.bases()};
  for (std::size_t index = 0; index < rules_.size(); ++index) {
    std::vector<const WeightedRule*> order;
    order.reserve(rules_[index].size());
    for (const WeightedRule& rule : rules_[index]) order.push_back(&rule);
    sort_descending(order, &WeightedRule::gain);
    for (const WeightedRule* rule : order) {
      model.clauses.push_back({.terms = merged(rule->terms),
                               .concept_index = index,
                               .coverage = rule->coverage,
                               .weight = std::round(100 * rule->weight) / 100});
    }
  }
  if (model.clauses.empty()) model.bases = first_bases_;
  return model;
}

void Selection::clear() {
  for (std::vector<WeightedRule>& rules : rules_) rules.clear();
}

void Selection::focus(std::size_t index, const RulePrices& prices, double ridge) {
  prices_ = prices;
  // A ridge that has hardly changed is not worth a refit.
  if (index == odds_.focused() && std::abs(ridge - ridge_) < ridge / 4) return;
  ridge_ = ridge;
  odds_.focus(index);
  refit();
}

double Selection::tolerance() const { return settings::fit_tolerance * prices_.terms.end; }

double Selection::cost() const {
  double sum = deviance_;
  for (const WeightedRule& rule : rules()) sum += price(rule.terms);
  return sum;
}

void Selection::refit() {
  // With more than two concepts, a rule is evidence for its own.
  const auto is_wrong = [this](const WeightedRule& rule) {
    return !problem_.limits.allows(rule.terms, rule.weight) ||
           (!problem_.is_binary() && rule.weight < 0);
  };
  while (true) {
    deviance_ = fit_weights(problem_.cases, odds_, own(), ridge_, tolerance());
    const auto wrong = std::ranges::find_if(own(), is_wrong);
    if (wrong == own().end()) return;
    drop(wrong - own().begin());
  }
}

void Selection::set_weights(std::span<const double> weights) {
  for (std::size_t i = 0; i < weights.size(); ++i) weigh(own()[i], weights[i]);
  fit_weights(problem_.cases, odds_, {}, 0, 1e-3);
}

/// The base makes up for the change on average, which leaves less for the next fit to do.
void Selection::weigh(WeightedRule& rule, double weight) {
  const double change = weight - std::exchange(rule.weight, weight);
  if (change == 0) return;
  const double curvature = std::max(odds_.measure().moments.curvature, 1e-9);
  odds_.shift_base(-change * odds_.moments(*rule.rows).curvature / curvature);
  odds_.shift(*rule.rows, change);
}

void Selection::drop(std::size_t place) {
  weigh(own()[place], 0);
  own().erase(own().begin() + place);
}

void Selection::remember() {
  odds_.save(before_.odds);
  before_.rules = own();
  before_.deviance = deviance_;
}

void Selection::go_back() {
  odds_.restore(before_.odds);
  own() = before_.rules;
  deviance_ = before_.deviance;
}

void Selection::look() {
  const double error = odds_.measure().absolute;
  const double most = std::max(
      {settings::search_cases, settings::search_share * static_cast<double>(problem_.cases.size()),
       settings::cases_a_value * static_cast<double>(problem_.bins.most_values())});
  sample_.draw(odds_, std::min(most, error / settings::certain_error), 1, random_);
  finder_.look_at(sample_, prices_);
}

/// Nothing for a rule that is too weak, or says what another does that is not to be replaced.
std::optional<WeightedRule> Selection::admit(Conjunction terms, std::size_t replaced) const {
  const TrainingSet& cases = problem_.cases;
  auto rows = std::make_shared<RowSet>();
  find_cases(cases, terms, *rows);
  const Coverage coverage = count_cases(cases, *rows, odds_.focused());
  if (!problem_.limits.is_strong(coverage) || coverage.matched == cases.size()) return std::nullopt;
  WeightedRule rule{std::move(terms), std::move(rows), coverage};
  for (std::size_t i = 0; i < rules().size(); ++i) {
    if (i != replaced && (mirrors(rule.terms, rules()[i].terms, cases) ||
                          say_the_same(rule, rules()[i], static_cast<double>(cases.size())))) {
      return std::nullopt;
    }
  }
  return rule;
}

/// Adds the rule if it may be, and returns whether that brings the cost under `to_beat`.
bool Selection::try_rule(Conjunction terms, double weight, double to_beat) {
  std::optional<WeightedRule> rule = admit(std::move(terms), rules().size());
  if (!rule) return false;
  weigh(*rule, weight);
  own().push_back(std::move(*rule));
  refit();
  return cost() < to_beat;
}

bool Selection::try_new_rule(Candidate& rule) {
  remember();
  const double further_terms = price(rule.terms) - prices_.terms.end;
  const bool is_kept = try_rule(std::move(rule.terms), 0, cost() - tolerance());
  const double gain = before_.deviance - deviance_ - further_terms;
  if (!is_kept) {
    refused_gain_ = std::max(refused_gain_, gain);
    go_back();
    return false;
  }
  // On few rows the ridge hides much of the evidence, and the search's own estimate shows it.
  const double estimate = (rule.profit + prices_.terms.end) / std::max(sample_.dispersion, 1.0F);
  strongest_gain_ = std::max({strongest_gain_, gain, estimate});
  return true;
}

bool Selection::add_rule(std::size_t attempt) {
  look();
  refused_gain_ = 0;
  std::vector<Candidate> found;
  finder_.grow(Trend::rising, attempt, found);
  if (problem_.is_binary()) finder_.grow(Trend::falling, attempt, found);
  sort_descending(found, [](const Candidate& rule) {
    const bool is_exception = rule.sign == Trend::falling && rule.terms.size() > 1;
    return rule.profit * (is_exception && rule.profit > 0 ? settings::protective_share : 1);
  });
  return std::ranges::any_of(found, [this](Candidate& rule) {
    const double full = price(rule.terms);
    if (rule.profit + full < settings::hopeful_share * full) return false;
    finder_.sharpen(rule);
    return try_new_rule(rule);
  });
}

bool Selection::add_hidden_rule() {
  Candidate found = finder_.probe(odds_, prices_, problem_.is_binary(), sample_, random_);
  return found.profit > 0 && try_new_rule(found);
}

void Selection::revise_rules() {
  // A rule that is replaced goes to the back.
  for (std::size_t place = 0, left = own().size(); left > 0 && place < own().size(); --left) {
    problem_.monitor.check_stop();
    remember();
    const double to_beat = cost() - tolerance();
    const WeightedRule& old = before_.rules[place];
    drop(place);
    odds_.shift_base(std::clamp(newton_step(odds_.measure().moments, ridge_), -1.0, 1.0));
    look();
    Candidate variant = finder_.polish(old.terms, old.weight > 0 ? Trend::rising : Trend::falling);
    finder_.sharpen(variant);
    if (std::ranges::is_permutation(variant.terms, old.terms) ||
        !try_rule(std::move(variant.terms), old.weight, to_beat)) {
      go_back();
      ++place;
    }
  }
}

void Selection::drop_needless_rules() {
  // A rule's gain is an estimate, so a refit has the last word.
  std::vector<const RowSet*> needed;
  const auto profit = [&](const WeightedRule& rule) {
    return std::ranges::contains(needed, rule.rows.get()) ? 0 : rule.gain - price(rule.terms);
  };
  while (true) {
    const auto weakest = std::ranges::min_element(own(), {}, profit);
    if (weakest == own().end() || profit(*weakest) >= 0) return;
    needed.push_back(weakest->rows.get());
    remember();
    const double to_beat = cost();
    drop(weakest - own().begin());
    refit();
    if (cost() >= to_beat) go_back();
  }
}

void Selection::drop_weakest_rule() {
  if (own().empty()) return;
  drop(std::ranges::min_element(own(), {}, &WeightedRule::gain) - own().begin());
  refit();
}

bool Selection::restate(std::size_t place, const Conjunction& terms, double weight) {
  std::optional<WeightedRule> rule = admit(terms, place);
  if (!rule) return false;
  const double to_beat =
      odds_.measure().deviance + std::min<double>(settings::rounding_allowance, prices_.terms.end);
  odds_.save(before_.odds);
  WeightedRule& old = own()[place];
  odds_.shift(*old.rows, -old.weight);
  odds_.shift(*rule->rows, rule->weight = weight);
  // A rule that becomes its opposite leaves its weight with the base.
  if (weight != old.weight) odds_.shift_base(old.weight);
  if (odds_.measure().deviance > to_beat) {
    odds_.restore(before_.odds);
    return false;
  }
  old = std::move(*rule);
  return true;
}

}  // namespace aq::weighted
