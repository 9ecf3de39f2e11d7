#include "induce/exact/exact.hpp"

#include <algorithm>
#include <atomic>

#include "aq/core/format.hpp"
#include "aq/core/parallel.hpp"
#include "aq/table/classes.hpp"
#include "induce/exact/beam_cover.hpp"
#include "induce/exact/textbook_cover.hpp"
#include "induce/lem2/lem2.hpp"
#include "induce/statement.hpp"

namespace aq {
namespace {

/// A cover with fewer says nothing about noise.
constexpr std::size_t many_rules = 20;

/// A table that could be worked by hand gets the textbook's star, wide enough to stay whole.
constexpr std::size_t tiny_table = 50;
constexpr std::size_t textbook_maxstar = 10;
constexpr std::size_t large_for_textbook = 20'000;

bool is_textbook(const TrainingSet& cases, const InduceOptions& options) {
  if (options.star) return *options.star == StarMethod::textbook;
  return options.maxstar || cases.size() <= tiny_table;
}

std::string outcome_of_conflicts(const InduceOptions& options) {
  switch (options.conflicts) {
    case Conflicts::majority: return "each group goes to its commonest class";
    case Conflicts::certain: return "the rules leave them out";
    case Conflicts::possible: return "each of their classes covers them";
    case Conflicts::probable: break;
  }
  return aq::format("each group goes to the classes that have at least {} of it",
                    shortest_decimal(options.conflict_probability));
}

void note_conflicts(std::size_t count, const InduceOptions& options, const Monitor& monitor) {
  if (count == 0) return;
  monitor.note(aq::format("{} cannot be told from a case of another class: {} (--conflicts)",
                          counted(count, "case"), outcome_of_conflicts(options)));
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
  const Approximations approximations(cases, options.conflicts, options.conflict_probability,
                                      monitor);
  note_conflicts(approximations.conflicting_cases(), options, monitor);
  std::optional<Trace> trace;
  if (monitor.on_trace) trace.emplace(cases, options.learner, monitor);

  std::atomic<std::size_t> covered = 0;
  const auto progress = [&](std::size_t more) {
    monitor.progress("covering", std::min(covered += more, cases.size()), cases.size());
  };

  std::vector<std::vector<Clause>> covers(cases.concepts().size());
  const auto cover_concept = [&](std::size_t index, const auto& cover) {
    if (options.target && cases.concepts()[index].decision != target_class) return;
    covers[index] = cover(CoverTask{cases, approximations, index, options, monitor,
                                    trace ? &*trace : nullptr, progress});
    if (options.truncate) truncate_cover(cases, covers[index], *options.truncate);
  };
  const auto cover_each = [&](const auto& cover, bool is_worth_threads) {
    parallel_for(
        covers.size(), [&](std::size_t index) { cover_concept(index, cover); },
        is_worth_threads && !trace);
  };
  if (options.learner == RuleLearner::lem2) {
    const Pairs pairs(cases);
    cover_each([&](const CoverTask& task) { return lem2_cover(task, pairs); }, cases.is_large());
  } else if (is_textbook(cases, options)) {
    if (!options.star && cases.size() > large_for_textbook) {
      monitor.note(
          "--maxstar runs the textbook's star, which is slow on many rows: --star beam is far "
          "faster");
    }
    const CaseList all = in_table_order(cases);
    const std::size_t maxstar = options.maxstar.value_or(textbook_maxstar);
    cover_each([&](const CoverTask& task) { return textbook_cover(task, all, maxstar); },
               cases.size() > tiny_table);
  } else {
    const auto cover_by_beam = [&](std::size_t index, RuleSearch& search) {
      cover_concept(index, [&](const CoverTask& task) { return beam_cover(task, search); });
    };
    for_each_search(cases, beam_width(options), covers.size(), cover_by_beam,
                    cases.is_large() && !trace);
  }

  std::vector<Clause> clauses = concatenated(std::move(covers));
  note_tiny_rules(cases, clauses, monitor);
  return clauses;
}

}  // namespace aq
