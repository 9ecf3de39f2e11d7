#include "induce/weighted/compact.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <optional>
#include <utility>

#include "aq/core/parallel.hpp"
#include "aq/table/classes.hpp"
#include "induce/star/beam.hpp"
#include "induce/star/refiner.hpp"
#include "induce/weighted/weighted_set.hpp"

namespace aq {
namespace {

/// A concept is finished after this many searches that gave no rule worth its price.
constexpr std::size_t patience = 5;
constexpr std::size_t most_rounds = 60;
constexpr std::size_t seeds_a_search = 4;

/// A search sees each case's error in steps of one copy, and about this many copies in all.
constexpr double most_copies = 5;
constexpr double sample_size = 2000;

/// From this many cases, a threshold set on a sample is off by enough to attract rules that only
/// mend it; so terms are fitted again after every change, and not just at the end.
constexpr std::size_t many_cases = 5000;

/// Rules that cancel each other are found by trying without them, in sets up to this size.
constexpr std::size_t most_rules_tried = 40;
constexpr std::size_t failed_trials = 3;
/// In prices of a condition: a rule that gains more than this is not tried.
constexpr double clear_profit = 20;

/// Two rules of a class that share this much of their cases read as one rule said twice.
constexpr double repeated_share = 0.85;

double size_of(const Clause& clause) { return static_cast<double>(clause.terms.size()) + 0.5; }

class Booster {
 public:
  Booster(const TrainingSet& cases, std::span<const double> costs, const InduceOptions& options)
      : cases_(cases),
        options_(options),
        set_(cases, costs),
        random_(options.seed),
        refiner_(cases) {
    for (std::size_t index = 0; index < costs.size(); ++index) {
      if (!options.target || cases.concepts()[index].decision == target_class)
        concepts_.push_back(index);
    }
    while (stars_.size() < seeds_a_search) {
      stars_.emplace_back(cases, BeamOptions{options.maxstar.value_or(1), false},
                          Random(options.seed, 1 + stars_.size()));
    }
  }

  const WeightedSet& run(const Monitor& monitor) {
    grow(monitor);
    revise_all(true);
    if (set_.rule_count() <= most_rules_tried) try_without_weak_rules();
    while (options_.max_rules && set_.rule_count() > *options_.max_rules) {
      drop_weakest((set_.rule_count() - *options_.max_rules + 2) / 3);
      revise_all(true);
    }
    revise_all(false);
    return set_;
  }

 private:
  /// Each round, every concept revises its rules and may double their number.
  void grow(const Monitor& monitor) {
    std::vector<std::size_t> failures(cases_.concepts().size());
    std::vector<std::size_t> changes_seen(failures.size());
    for (std::size_t round = 0; round < most_rounds; ++round) {
      if (options_.max_rules && set_.rule_count() / 2 > *options_.max_rules) return;
      for (const std::size_t index : concepts_) {
        if (failures[index] >= patience) continue;
        focus(index);
        const bool has_changed = std::exchange(changes_seen[index], changes_) != changes_;
        revise(has_changed && cases_.size() > many_cases);
        std::size_t quota = 1 + clauses().size();
        while (quota > 0 && add_rule()) --quota;
        // A concept that is all but explained is not worth as many searches.
        if (quota > 0) failures[index] += set_.focused_doubt() < 16 * price_ ? 3 : 1;
        monitor.progress("adding rules", set_.rule_count(), 0);
      }
    }
  }

  /// A condition's price has a part that keeps out chance findings, and one that makes a set grow
  /// by a given proportion only for a given fall in its error.
  void focus(std::size_t index) {
    index_ = index;
    set_.focus(index);
    const double weight = set_.total_weight();
    const double doubt = std::max(options_.target ? 2 * set_.focused_doubt() : set_.doubt(),
                                  0.05 * set_.first_doubt());
    const double against_chance = 0.6 * std::pow(std::min(weight, 5000.0) / 200, 0.3) +
                                  std::log(std::max(cases_.attribute_count() / 64.0, 1.0)) / 2;
    // Growth counts from a size at which each concept could have a rule.
    const double size = std::max(set_.condition_count() + 10, 2 * concepts_.size());
    const double against_growth = 0.043 * weight * std::pow(doubt / weight, 0.6) / size;
    // Uneven costs make the common cases light, and ask for more detail about the rare ones.
    const double evenness = std::pow(weight / cases_.size(), 0.6);
    price_ = options_.simplicity * evenness * (against_chance + against_growth);
  }

  std::span<const Clause> clauses() const { return set_.clauses(index_); }
  double profit(const Clause& clause) const { return clause.gain - price_ * size_of(clause); }

  bool add_rule() {
    const auto copies =
        static_cast<float>(std::min(most_copies, sample_size / (2 * set_.focused_doubt() + 1)));
    set_.odds().sample_errors(copies, 0, random_, errors_);
    if (errors_.uncovered.empty()) return false;
    const Preference preference = {
        .criterion = Preference::Criterion::gain,
        .positives = static_cast<float>(errors_.uncovered.count()),
        .negatives = static_cast<float>(errors_.negatives.count()),
        .smoothing = copies,
        .price = static_cast<float>(1.15 * price_ * copies),
        .max_conditions = options_.max_conditions.value_or(Preference{}.max_conditions)};
    std::array<Row, seeds_a_search> seeds{};
    for (Row& seed : seeds) seed = errors_.uncovered.draw(random_);
    parallel_for(
        seeds_a_search,
        [&](std::size_t i) { stars_[i].search(cases_.describe(seeds[i]), errors_, preference); },
        errors_.negatives.chunks().size() * cases_.attribute_count() > 2000);
    const Complex* const best = std::ranges::max_element(stars_, {}, &Beam::best_quality)->best();
    if (best == nullptr) return false;
    std::optional<Clause> clause = make_clause(merge_selectors(cases_, *best), preference);
    if (!clause || profit(*clause) <= 0) return false;
    set_.insert(clauses().size(), std::move(*clause));
    ++changes_;
    return true;
  }

  /// Nothing for a rule that is too weak, is there already, or would mislead if read alone.
  std::optional<Clause> make_clause(std::vector<Term> terms, const Preference& preference) {
    Clause clause =
        refiner_.refine(std::move(terms), errors_.uncovered, errors_.negatives, preference);
    clause.conclude(cases_, index_);
    const auto [right, matched] = clause.coverage;
    const bool has_lift = right * cases_.size() > matched * cases_.concepts()[index_].size();
    if (!has_lift || right < options_.min_strength || repeats_a_rule(clause)) return std::nullopt;
    set_.weigh(clause);
    return clause;
  }

  bool repeats_a_rule(const Clause& clause) const {
    RowSet own(cases_.size());
    clause.matched.add_to(own);
    return std::ranges::any_of(clauses(), [&](const Clause& other) {
      const auto [fewer, more] = std::minmax(clause.coverage.matched, other.coverage.matched);
      if (fewer < repeated_share * more) return false;
      const std::size_t common = other.matched.count_common(own);
      return common >= repeated_share * (fewer + more - common);
    });
  }

  /// Fits the weights again, and the terms if asked, and drops what no longer pays.
  void revise(bool with_terms) {
    for (std::size_t place = 0; place < clauses().size();) {
      if (with_terms) refit_terms(place);
      if (profit(set_.reweigh(place)) > 0) {
        ++place;
      } else {
        set_.take(place);
        set_.fit_base();
      }
    }
  }

  /// What a case gains from matching the rule is close to the weight times its error when the rule
  /// has half that weight. So the terms are fitted to the errors at that point.
  void refit_terms(std::size_t place) {
    Clause clause = set_.take(place);
    const double held = *clause.weight;
    const float copies = cases_.size() > many_cases ? 2 : 4;
    set_.odds().sample_errors(copies, held / 2, random_, errors_);
    std::optional<Clause> variant =
        make_clause(clause.terms, {.criterion = Preference::Criterion::margin,
                                   .price = static_cast<float>(price_ * copies / held)});
    if (variant && variant->terms != clause.terms) {
      set_.weigh(clause);
      clause.weight = held;
      if (profit(*variant) > std::max(profit(clause), 0.0)) {
        clause = std::move(*variant);
        ++changes_;
      }
    }
    set_.insert(place, std::move(clause));
  }

  void revise_all(bool with_terms) {
    for (const std::size_t index : concepts_) {
      focus(index);
      revise(with_terms);
    }
  }

  /// Enough to find a clause again after others have gone.
  struct Mark {
    double profit;
    std::size_t concept_index;
    std::vector<Term> terms;
  };

  std::vector<Mark> weakest_first() const {
    std::vector<Mark> marks;
    for (const std::size_t index : concepts_) {
      for (const Clause& clause : set_.clauses(index))
        marks.push_back({profit(clause), index, clause.terms});
    }
    std::ranges::stable_sort(marks, {}, &Mark::profit);
    return marks;
  }

  bool drop(const Mark& mark) {
    const std::span<const Clause> own = set_.clauses(mark.concept_index);
    const auto found = std::ranges::find(own, mark.terms, &Clause::terms);
    if (found == own.end()) return false;
    set_.focus(mark.concept_index);
    set_.take(found - own.begin());
    set_.fit_base();
    return true;
  }

  void drop_weakest(std::size_t count) {
    const std::vector<Mark> marks = weakest_first();
    for (const Mark& mark : std::span(marks).first(count)) drop(mark);
  }

  void try_without_weak_rules() {
    const double price = price_;
    const auto cost = [this, price] {
      return set_.loss() + price * (set_.condition_count() + 0.5 * set_.rule_count());
    };
    std::vector<Mark> marks = weakest_first();
    std::erase_if(marks, [price](const Mark& mark) { return mark.profit > clear_profit * price; });
    if (marks.empty()) return;
    double least = cost();
    WeightedSet best = set_;
    std::size_t failures = 0;
    for (const Mark& mark : marks) {
      if (!drop(mark)) continue;
      revise_all(false);
      // A second pass is worth its time only for a trial that has nearly succeeded.
      double now = cost();
      if (now >= least && now < least + mark.profit / 2) {
        revise_all(false);
        now = cost();
      }
      if (now < least) {
        least = now;
        best = set_;
      } else {
        set_ = best;
        if (++failures == failed_trials) return;
      }
    }
  }

  const TrainingSet& cases_;
  const InduceOptions& options_;
  /// Those that get rules.
  std::vector<std::size_t> concepts_;
  WeightedSet set_;
  Random random_;
  std::deque<Beam> stars_;
  Refiner refiner_;
  StarCases errors_;
  std::size_t index_ = 0;
  double price_ = 0;
  /// Counts the rules added or given other terms.
  std::size_t changes_ = 0;
};

}  // namespace

CompactModel compact_model(const TrainingSet& cases, std::span<const double> costs,
                           const InduceOptions& options, const Monitor& monitor) {
  if (costs.size() == 1) return {{}, {0}};
  Booster booster(cases, costs, options);
  const WeightedSet& set = booster.run(monitor);
  CompactModel model;
  for (std::size_t index = 0; index < costs.size(); ++index) {
    const std::span<const Clause> own = set.clauses(index);
    const auto first = model.clauses.insert(model.clauses.end(), own.begin(), own.end());
    std::ranges::stable_sort(first, model.clauses.end(), std::greater{}, &Clause::gain);
    model.bases.push_back(set.base(index));
  }
  return model;
}

}  // namespace aq
