#include "induce/exact/exact.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>

#include "aq/core/format.hpp"
#include "aq/table/classes.hpp"
#include "induce/exact/cover.hpp"
#include "induce/lem2/lem2.hpp"
#include "induce/statement.hpp"

namespace aq {
namespace {

constexpr auto long_run = std::chrono::seconds(3);
/// A cover with fewer says nothing about noise.
constexpr std::size_t many_rules = 20;

void note_conflicts(std::size_t count, Conflicts conflicts, const Monitor& monitor) {
  if (count == 0) return;
  constexpr std::array<std::string_view, 3> outcomes = {"each group goes to its commonest class",
                                                        "the rules leave them out",
                                                        "each of their classes covers them"};
  monitor.note(aq::format("{} cannot be told from a case of another class: {} (--conflicts)",
                          counted(count, "case"), outcomes[static_cast<std::size_t>(conflicts)]));
}

void note_tiny_rules(const TrainingSet& cases, const std::vector<Clause>& clauses,
                     const Monitor& monitor) {
  const std::size_t few = std::max<std::size_t>(5, cases.size() / 25);
  const std::size_t tiny = std::ranges::count_if(
      clauses, [few](const Clause& clause) { return clause.coverage.right <= few; });
  if (clauses.size() < many_rules || 2 * tiny <= clauses.size()) return;
  monitor.note(aq::format(
      "{} of the {} rules cover at most {} rows each: --mode compact gives fewer and stronger ones",
      tiny, clauses.size(), few));
}

}  // namespace

std::vector<Clause> exact_clauses(const TrainingSet& cases, const InduceOptions& options,
                                  const Monitor& monitor) {
  const Approximations approximations(cases, options.conflicts);
  note_conflicts(approximations.conflicting_cases(), options.conflicts, monitor);
  std::optional<Trace> trace;
  if (monitor.on_trace) trace.emplace(cases, options.learner, monitor);
  std::optional<Pairs> pairs;
  if (options.learner == RuleLearner::lem2) pairs.emplace(cases);

  const auto start = std::chrono::steady_clock::now();
  std::atomic<std::size_t> covered = 0;
  std::atomic<bool> advised = false;
  const auto progress = [&](std::size_t more) {
    monitor.progress("covering", std::min(covered += more, cases.size()), cases.size());
    if (!monitor.on_note || std::chrono::steady_clock::now() - start < long_run ||
        advised.exchange(true)) {
      return;
    }
    monitor.note("an exact cover of noisy data is slow and large: --mode compact is neither");
  };

  std::vector<std::vector<Clause>> covers(cases.concepts().size());
  const auto cover_concept = [&](std::size_t index, RuleSearch& search) {
    if (options.target && cases.concepts()[index].decision != target_class) return;
    const CoverTask task = {cases,   approximations, index, options, trace ? &*trace : nullptr,
                            progress};
    covers[index] = pairs ? lem2_cover(task, *pairs) : aq_cover(task, search);
    if (options.truncate) truncate_cover(cases, covers[index], *options.truncate);
  };
  for_each_search(cases, exact_star_options(cases, options), covers.size(), cover_concept,
                  cases.is_large() && !trace);

  std::vector<Clause> clauses = concatenated(std::move(covers));
  if (!advised) note_tiny_rules(cases, clauses, monitor);
  return clauses;
}

Correction exact_calibration(const RuleSet& cover) {
  if (cover.rules.size() < many_rules) return {};
  const double length = static_cast<double>(cover.condition_count()) / cover.training_rows();
  return {.slope = in_hundredths(1 / (1 + 0.8 * length)),
          .intercept = in_hundredths(-0.4 * length)};
}

}  // namespace aq
