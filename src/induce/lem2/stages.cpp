#include "induce/lem2/stages.hpp"

#include <algorithm>
#include <utility>

namespace aq {
namespace {

/// A stage must serve this many rules to repay its making.
constexpr std::size_t short_life = 3;
/// Each so many failures in a row to find one that lasts, a stage waits a rule longer to try again.
constexpr std::size_t failures_a_wait = 3;
constexpr std::size_t longest_wait = 16;

}  // namespace

Stages::Stages(const Pairs& pairs, const RowSet& positives, bool single_steps, bool shortcuts)
    : ladders_(pairs.ladders()),
      shortcuts_(shortcuts),
      uncovered_(positives),
      uncovered_count_(positives.count()) {
  const SparseRows goal(positives);
  add({pairs, goal, Listing(pairs, goal), single_steps}, 0);
}

void Stages::add(PairSearch search, Row likely_loss) {
  stages_.emplace_back(std::move(search), Route(ladders_, likely_loss), rules_);
}

PairSearch& Stages::resume(std::size_t index) {
  Stage& stage = stages_[index];
  stage.search.start(uncovered_);
  if (shortcuts_ && index + 1 == size()) {
    stage.route.start(rules_ >= stage.next_try ? stage.search.goal_size() : 0);
    stage.search.follow(stage.route);
  }
  return stage.search;
}

std::size_t Stages::cover(const SparseRows& matched) {
  ++rules_;
  covered_.assign_common(matched, uncovered_.words().data(), 0);
  covered_.remove_from(uncovered_);
  uncovered_count_ -= covered_.count();
  if (shortcuts_) revise();
  return covered_.count();
}

/// Drops the stages that the last rule's cases have put in doubt, or else adds one.
void Stages::revise() {
  std::size_t last = 0;
  while (last + 1 < size() && stages_[last].route.survives(covered_)) ++last;
  Stage& stage = stages_[last];
  if (last + 1 == size() && stage.route.finish() && stage.route.survives(covered_)) {
    SparseRows goal;
    goal.assign_common(stage.route.end(), uncovered_.words().data(), 0);
    add(stage.search.within(goal), stage.route.end_loss() * 2 / 3);
    return;
  }
  if (rules_ > stage.next_try) {
    const bool has_paid = last + 1 < size() && rules_ - stages_[last + 1].since >= short_life;
    stage.failures = has_paid ? 0 : stage.failures + 1;
    stage.next_try = rules_ + std::min(stage.failures / failures_a_wait, longest_wait);
  }
  while (size() > last + 1) stages_.pop_back();
}

}  // namespace aq
