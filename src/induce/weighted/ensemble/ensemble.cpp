#include "induce/weighted/ensemble/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <ranges>
#include <tuple>

#include "aq/core/order.hpp"
#include "aq/core/parallel.hpp"
#include "induce/weighted/compact/compact.hpp"
#include "induce/weighted/ensemble/boosting.hpp"
#include "induce/weighted/ensemble/temperature.hpp"
#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// The cases that a run holds out. Those of runs with the same quotient by the parts are disjoint.
/// Each has its share of every concept or, if the table has groups, whole groups.
RowList held_out_by(const Problem& problem, std::size_t run) {
  const TrainingSet& cases = problem.cases;
  const std::size_t parts = std::max(settings::parts, cases.size() / settings::most_held_out);
  Random random(problem.seed, ~std::uint64_t{run / parts});
  RowList held_out;
  if (const auto groups = cases.table().groups(); !groups.empty()) {
    const std::uint64_t salt = random.next();
    for (Row position = 0; position < cases.size(); ++position) {
      if (Random(salt, groups[cases.table_row(position)]).below(parts) == run % parts)
        held_out.push_back(position);
    }
    if (held_out.size() == cases.size()) held_out.clear();
    return held_out;
  }
  RowList order = first_rows(cases.size());
  for (const TrainingSet::Concept& members : cases.concepts()) {
    std::span own = std::span(order).subspan(members.first, members.size());
    random.shuffle(own);
  }
  for (std::size_t i = run % parts; i < order.size(); i += parts) held_out.push_back(order[i]);
  std::ranges::sort(held_out);
  return held_out;
}

/// Runs that are boosted in step, and stopped by their held-out cases together.
class Jury {
 public:
  Jury(const Problem& problem, std::size_t count) : problem_(problem) {
    for (std::size_t run = 0; run < count; ++run)
      runs_.emplace_back(problem, held_out_by(problem, run), run).mark();
    first_ = least_ = plainly_least_ = deviance();
    boost();
    const auto is_noisy = [this] { return least_ > settings::probe_unexplained * first_; };
    if (is_noisy() && problem.limits.conditions > 1 && runs_[0].add_hidden_rules()) {
      parallel_for(count - 1, [this](std::size_t i) { runs_[i + 1].add_hidden_rules(); });
      probed_at_ = rounds_;
      judge();
      boost();
    }
  }

  const std::deque<BoostingRun>& runs() const { return runs_; }

  /// Takes another run as far as these went.
  void follow(BoostingRun& run) const {
    if (probed_at_ && *probed_at_ <= marked_) {
      run.boost(*probed_at_);
      run.add_hidden_rules();
      run.boost(marked_ - *probed_at_);
    } else {
      run.boost(marked_);
    }
    run.mark();
  }

 private:
  double deviance() {
    double sum = 0;
    for (BoostingRun& run : runs_) sum += run.held_out().deviance();
    return sum;
  }

  void boost() {
    while (rounds_ <
           std::min(settings::most_rounds, gained_at_ + gained_at_ / 4 + settings::patience)) {
      const std::size_t rounds = std::max<std::size_t>(3, rounds_ / 10);
      parallel_for(
          runs_.size(), [&](std::size_t i) { runs_[i].boost(rounds); },
          problem_.bins.cell_count() * problem_.ruled.size() > 5000);
      rounds_ += rounds;
      judge();
      problem_.monitor.progress("boosting", rounds_, 0);
    }
  }

  void judge() {
    const double now = deviance();
    least_ = std::min(least_, now);
    if (now < plainly_least_ - settings::least_gain * first_) {
      plainly_least_ = now;
      gained_at_ = rounds_;
    }
    if (now > least_ + settings::held_out_tie) return;
    marked_ = rounds_;
    for (BoostingRun& run : runs_) run.mark();
  }

  const Problem& problem_;
  std::deque<BoostingRun> runs_;
  // Held-out deviances.
  double first_ = 0;
  double least_ = 0;
  double plainly_least_ = 0;
  // Rounds.
  std::size_t rounds_ = 0;
  std::size_t gained_at_ = 0;
  std::size_t marked_ = 0;
  std::optional<std::size_t> probed_at_;
};

/// How far a rule spreads the cases' scores.
double spread(const Clause& clause, std::size_t cases) {
  const auto matched = static_cast<double>(clause.coverage.matched);
  return std::abs(clause.weight.value_or(0)) *
         std::sqrt(matched * (static_cast<double>(cases) - matched));
}

/// Adds up the weights of equal rules, times `scale`, in thousandths. Drops those that come to 0.
std::vector<Clause> merge_rules(std::vector<WeightedModel>& models, double scale) {
  std::vector<Clause*> all;
  for (WeightedModel& model : models) {
    for (Clause& clause : model.clauses) all.push_back(&clause);
  }
  std::ranges::stable_sort(all, [](const Clause* a, const Clause* b) {
    const auto head = [](const Clause* c) {
      return std::pair(c->coverage.matched, c->concept_index);
    };
    const auto key = [](const Term& t) {
      return std::tie(t.attribute, t.kind, t.low, t.high, t.values);
    };
    if (head(a) != head(b)) return head(a) < head(b);
    return std::ranges::lexicographical_compare(a->terms, b->terms, {}, key, key);
  });
  const auto are_equal = [](const Clause* a, const Clause* b) {
    return a->concept_index == b->concept_index && a->terms == b->terms;
  };
  std::vector<Clause> clauses;
  for (auto first = all.begin(); first != all.end();) {
    Clause& clause = **first;
    double weight = 0;
    for (; first != all.end() && are_equal(*first, &clause); ++first)
      weight += (*first)->weight.value_or(0);
    clause.weight = std::round(1000 * scale * weight) / 1000;
    if (clause.weight != 0) clauses.push_back(std::move(clause));
  }
  return clauses;
}

void fit_bases(const Problem& problem, WeightedModel& model) {
  Odds odds(problem.cases, problem.weights);
  RowSet rows;
  for (const Clause& clause : model.clauses) {
    odds.focus(clause.concept_index);
    find_cases(problem.cases, clause.terms, rows);
    odds.shift(rows, clause.weight.value_or(0));
  }
  // Each concept's base moves the others' probabilities.
  for (std::size_t sweep = 0; sweep < (problem.is_binary() ? 1 : 8); ++sweep) {
    for (const std::size_t index : problem.ruled) {
      odds.focus(index);
      fit_weights(problem.cases, odds, {}, 0, 1e-3);
    }
  }
  model.bases = odds.bases();
}

/// Keeps the rules that matter most, by concept and in each the strongest first.
void keep_strongest(const Problem& problem, WeightedModel& model) {
  const std::size_t cases = problem.cases.size();
  RowList order = first_rows(model.clauses.size());
  sort_descending(order, [&](Row index) { return spread(model.clauses[index], cases); });
  const bool is_cut = order.size() > problem.most_rules;
  if (is_cut) order.resize(problem.most_rules);
  sort_ascending(order, [&](Row index) { return model.clauses[index].concept_index; });
  std::vector<Clause> kept;
  kept.reserve(order.size());
  for (const Row index : order) kept.push_back(std::move(model.clauses[index]));
  model.clauses = std::move(kept);
  if (is_cut || model.clauses.empty()) fit_bases(problem, model);
}

}  // namespace

WeightedModel ensemble_model(const Problem& problem, std::optional<std::size_t> runs) {
  const std::size_t concepts = problem.cases.concepts().size();
  const double affordable = std::round(std::pow(
      settings::run_cases / static_cast<double>(problem.cases.size()), settings::run_growth));
  std::vector<WeightedModel> models(runs.value_or(
      std::clamp<std::size_t>(static_cast<std::size_t>(affordable), 1, settings::parts)));
  const Jury jury(problem, std::min(models.size(), settings::parts));
  parallel_for(models.size(), [&](std::size_t number) {
    if (number < jury.runs().size()) {
      models[number] = jury.runs()[number].marked_model();
      return;
    }
    BoostingRun run(problem, held_out_by(problem, number), number);
    jury.follow(run);
    models[number] = run.marked_model();
  });

  std::vector<const HeldOut*> held_out;
  for (const BoostingRun& run : jury.runs()) held_out.push_back(&run.marked_held_out());
  const Temperature temperature = fit_temperature(held_out, concepts);
  const double scale = temperature.slope / static_cast<double>(models.size());
  WeightedModel model{merge_rules(models, scale), temperature.offsets};
  for (const WeightedModel& part : models) {
    for (std::size_t index = 0; index < concepts; ++index)
      model.bases[index] += scale * part.bases[index];
  }
  if (model.clauses.size() > problem.most_rules && problem.most_rules <= settings::few_rules)
    return compact_model(problem, settings::few_rules_simplicity);
  keep_strongest(problem, model);
  return model;
}

}  // namespace aq::weighted
