#include "induce/odds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "aq/core/dispatch.hpp"

namespace aq {
namespace {

// Eight cases at a time. Sums run by lane, so every processor adds in the same order.
using Floats [[gnu::vector_size(32), gnu::may_alias]] = float;
using Bits [[gnu::vector_size(32)]] = std::int32_t;
constexpr Bits lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
constexpr std::size_t lanes = 8;
constexpr std::size_t groups = word_bits / lanes;

constexpr double surest = 1e12;
constexpr std::size_t most_copies = 16;

using Values = Odds::WordOf<float>;
using Chunks = std::span<const SparseRows::Chunk>;

std::int32_t group_of(Word bits, std::size_t group) {
  return static_cast<std::int32_t>((bits >> (lanes * group)) & 0xffU);
}

AQ_DISPATCHED void scale(Chunks chunks, float factor, Values* values) {
  for (const auto [bits, index] : chunks) {
    auto* const word = reinterpret_cast<Floats*>(values + index);
    for (std::size_t group = 0; group < groups; ++group) {
      word[group] = (group_of(bits, group) & lane_bits) != 0 ? word[group] * factor : word[group];
    }
  }
}

AQ_DISPATCHED Odds::Moments sum_moments(Chunks chunks, float factor, const Values* odds,
                                        const Values* weights) {
  Odds::Moments moments;
  // Floats hold only a few thousand terms well.
  for (std::size_t first = 0; first < chunks.size(); first += 64) {
    Floats means = {};
    Floats variances = {};
    for (const auto [bits, index] :
         chunks.subspan(first, std::min<std::size_t>(64, chunks.size() - first))) {
      const auto* const word = reinterpret_cast<const Floats*>(odds + index);
      const auto* const weight = reinterpret_cast<const Floats*>(weights + index);
      for (std::size_t group = 0; group < groups; ++group) {
        const Floats against = 1 / (1 + word[group] * factor);
        const Floats mean =
            (group_of(bits, group) & lane_bits) != 0 ? weight[group] * (1 - against) : 0;
        means += mean;
        variances += mean * against;
      }
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      moments.mean += means[lane];
      moments.variance += variances[lane];
    }
  }
  return moments;
}

/// For one word: sets `planes[k]` to the cases that are drawn more than k times.
AQ_DISPATCHED void draw_word(const Values* odds, const Values* weights, Word members, float factor,
                             float copies, float phase, std::span<Word> planes) {
  // Multiples of the golden ratio round far more evenly than random numbers do.
  constexpr float golden = 0.618034F;
  constexpr Floats steps = {0, 1, 2, 3, 4, 5, 6, 7};
  std::array<Bits, groups> draws;
  for (std::size_t group = 0; group < groups; ++group) {
    const Floats against = 1 / (1 + reinterpret_cast<const Floats*>(odds)[group] * factor);
    const Floats error = (group_of(members, group) & lane_bits) != 0 ? against : 1 - against;
    const Floats turns = phase + golden * (steps + static_cast<float>(lanes * group));
    const Floats amount = error * reinterpret_cast<const Floats*>(weights)[group] * copies;
    draws[group] =
        __builtin_convertvector(amount + turns, Bits) - __builtin_convertvector(turns, Bits);
  }
  for (std::size_t k = 0; k < planes.size(); ++k) {
    std::array<Bits, 2> halves = {};
    for (std::size_t group = 0; group < groups; ++group) {
      halves[group / 4] |= ((draws[group] > static_cast<std::int32_t>(k)) & lane_bits)
                           << (lanes * (group % 4));
    }
    planes[k] = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      planes[k] |= Word{static_cast<std::uint32_t>(halves[0][lane])} |
                   Word{static_cast<std::uint32_t>(halves[1][lane])} << 32U;
    }
    if (planes[k] == 0) return;
  }
}

/// Folds the focused concept into the sum, and takes out the one whose exp(support) is `own`.
AQ_DISPATCHED void refocus(const Values& __restrict own, double base, Values& __restrict odds,
                           Odds::WordOf<double>& __restrict others) {
  for (std::size_t i = 0; i < word_bits; ++i) {
    const double total = others[i] * (1.0 + odds[i]);
    const double mine = base * own[i];
    const double least = mine * (1 / surest);
    others[i] = total - mine > least ? total - mine : least;
    odds[i] = static_cast<float>(mine / others[i]);
  }
}

}  // namespace

Odds::Odds(const TrainingSet& cases, std::span<const double> costs)
    : cases_(&cases),
      weights_(words_for(cases.size())),
      odds_(weights_.size()),
      others_(weights_.size()),
      own_(weights_.size()) {
  double total = 0;
  for (std::size_t index = 0; index < costs.size(); ++index) {
    const TrainingSet::Concept& run = cases.concepts()[index];
    for (Row row = run.first; row < run.last; ++row)
      weights_[row / word_bits][row % word_bits] = costs[index];
    total += costs[index] * run.size();
  }
  heaviest_ = std::ranges::max(costs);
  for (WordOf<double>& word : others_) word.fill(total);
}

void Odds::focus(std::size_t concept_index, double base, std::span<const Clause> clauses) {
  focus_ = concept_index;
  // Half of the float's range lies below 1.
  constexpr double head_room = 60;
  for (Values& word : own_) word.fill(std::exp(-head_room));
  for (const Clause& clause : clauses)
    scale(clause.matched.chunks(), std::exp(*clause.weight), own_.data());
  const double factor = std::exp(base + head_room);
  for (std::size_t i = 0; i < own_.size(); ++i) refocus(own_[i], factor, odds_[i], others_[i]);
}

void Odds::shift(const SparseRows& cases, double amount) {
  scale(cases.chunks(), std::exp(amount), odds_.data());
}

Odds::Moments Odds::moments(const SparseRows& cases, double amount) const {
  return sum_moments(cases.chunks(), std::exp(amount), odds_.data(), weights_.data());
}

double Odds::loss() const {
  const TrainingSet::Concept& run = cases_->concepts()[focus_];
  double sum = 0;
  double product = 1;
  for (Row row = run.first; row < run.last; ++row) {
    product *= 1 + 1 / (odds_[row / word_bits][row % word_bits] + 1 / surest);
    if (row % 16 == 0) sum += std::log(std::exchange(product, 1));
  }
  return sum + std::log(product);
}

void Odds::sample_errors(float copies, double shift, Random& random, StarCases& sample) const {
  sample.uncovered.clear();
  sample.negatives.clear();
  const auto factor = static_cast<float>(std::exp(shift));
  std::array<Word, most_copies> room;
  const std::span<Word> planes(room.data(),
                               std::min<std::size_t>(std::ceil(copies * heaviest_), most_copies));
  const std::span<const Word> members = cases_->members(focus_).words();
  for (std::size_t index = 0; index < members.size(); ++index) {
    draw_word(&odds_[index], &weights_[index], members[index], factor, copies, random.unit(),
              planes);
    for (const Word plane : planes) {
      if (plane == 0) break;
      sample.uncovered.append(plane & members[index], index);
      sample.negatives.append(plane & ~members[index], index);
    }
  }
}

}  // namespace aq
