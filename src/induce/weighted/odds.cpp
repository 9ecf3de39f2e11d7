#include "induce/weighted/odds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "aq/core/dispatch.hpp"
#include "aq/core/parallel.hpp"

namespace aq {
namespace {

// Eight cases at a time. Sums run by lane, so every processor adds in the same order.
using Floats [[gnu::vector_size(32), gnu::may_alias]] = float;
using Bits [[gnu::vector_size(32)]] = std::int32_t;
constexpr Bits lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
constexpr std::size_t lanes = 8;
constexpr std::size_t groups = word_bits / lanes;

constexpr double surest = 1e12;
constexpr std::size_t most_interleaved = 16;

using Values = Odds::WordOf<float>;
using Chunks = std::span<const SparseRows::Chunk>;

std::int32_t group_of(Word bits, std::size_t group) {
  return static_cast<std::int32_t>((bits >> (lanes * group)) & 0xffU);
}

/// The chunks of the words from `first` up to `last`.
Chunks within(Chunks chunks, std::size_t first, std::size_t last) {
  if (chunks.empty() || (chunks.front().index >= first && chunks.back().index < last))
    return chunks;
  return {std::ranges::lower_bound(chunks, first, {}, &SparseRows::Chunk::index),
          std::ranges::lower_bound(chunks, last, {}, &SparseRows::Chunk::index)};
}

/// A few words are done in one run, wherever they lie.
std::size_t run_for(const SparseRows& cases) {
  return cases.chunks().size() > words_a_run ? words_a_run : std::numeric_limits<Row>::max();
}

/// `values` starts at the word `first`.
AQ_DISPATCHED void scale(Chunks chunks, float factor, Values* values, std::size_t first) {
  for (const auto [bits, index] : chunks) {
    auto* const word = reinterpret_cast<Floats*>(values + (index - first));
    for (std::size_t group = 0; group < groups; ++group) {
      word[group] = (group_of(bits, group) & lane_bits) != 0 ? word[group] * factor : word[group];
    }
  }
}

AQ_DISPATCHED Odds::Moments sum_moments(Chunks chunks, float factor, const Values* odds,
                                        const Values* weights,
                                        const std::uint32_t* weights_of_word) {
  Odds::Moments moments;
  // Floats hold only a few thousand terms well.
  for (std::size_t first = 0; first < chunks.size(); first += 64) {
    Floats means = {};
    Floats variances = {};
    for (const auto [bits, index] :
         chunks.subspan(first, std::min<std::size_t>(64, chunks.size() - first))) {
      const auto* const word = reinterpret_cast<const Floats*>(odds + index);
      const auto* const weight = reinterpret_cast<const Floats*>(weights + weights_of_word[index]);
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

/// Adds up `sum(first, last)` of each run in order, and so to the same bits on any threads.
template <class Sum, class Body>
Sum sum_of_runs(std::size_t count, std::size_t length, const Body& sum) {
  if (count <= length) return sum(0, count);
  std::vector<Sum> sums((count + length - 1) / length);
  parallel_pass(count, length, [&](std::size_t first, std::size_t last) {
    sums[first / length] = sum(first, last);
  });
  return std::accumulate(sums.begin(), sums.end(), Sum{});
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
      odds_(words_for(cases.size())),
      others_(odds_.size()),
      heaviest_(std::ranges::max(costs)) {
  double total = 0;
  for (std::size_t index = 0; index < costs.size(); ++index)
    total += costs[index] * cases.concepts()[index].size();
  parallel_pass(odds_.size(), words_a_run, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      odds_[i].fill(0);
      others_[i].fill(total);
    }
  });
  for (std::size_t i = 0; i < odds_.size(); ++i) {
    const Row first = i * word_bits;
    const Row last = std::min<std::size_t>(first + word_bits, cases.size());
    if (i == 0 || cases.concept_of(first - word_bits) != cases.concept_of(last - 1)) {
      Values& word = weights_.emplace_back();
      word.fill(0);
      for (Row row = first; row < last; ++row) word[row - first] = costs[cases.concept_of(row)];
    }
    weights_of_word_.push_back(weights_.size() - 1);
  }
}

void Odds::focus(std::size_t concept_index, double base, std::span<const Clause> clauses) {
  focus_ = concept_index;
  // The products of the rules' factors start far below 1, so that they overflow later.
  constexpr double head_room = 60;
  const double factor = std::exp(base + head_room);
  parallel_pass(odds_.size(), words_a_run, [&](std::size_t first, std::size_t last) {
    std::array<Values, words_a_run> own;
    for (Values& word : std::span(own).first(last - first)) word.fill(std::exp(-head_room));
    for (const Clause& clause : clauses) {
      scale(within(clause.matched.chunks(), first, last), std::exp(*clause.weight), own.data(),
            first);
    }
    for (std::size_t i = first; i < last; ++i)
      refocus(own[i - first], factor, odds_[i], others_[i]);
  });
}

void Odds::shift(const SparseRows& cases, double amount) {
  const auto factor = static_cast<float>(std::exp(amount));
  parallel_pass(odds_.size(), run_for(cases), [&](std::size_t first, std::size_t last) {
    scale(within(cases.chunks(), first, last), factor, odds_.data(), 0);
  });
}

Odds::Moments Odds::moments(const SparseRows& cases, double amount) const {
  const auto factor = static_cast<float>(std::exp(amount));
  return sum_of_runs<Moments>(
      odds_.size(), run_for(cases), [&](std::size_t first, std::size_t last) {
        return sum_moments(within(cases.chunks(), first, last), factor, odds_.data(),
                           weights_.data(), weights_of_word_.data());
      });
}

double Odds::loss() const {
  const TrainingSet::Concept& run = cases_->concepts()[focus_];
  return sum_of_runs<double>(
      run.size(), words_a_run * word_bits, [&](std::size_t first, std::size_t last) {
        double sum = 0;
        double product = 1;
        for (Row row = run.first + first; row < run.first + last; ++row) {
          product *= 1 + 1 / (odds_[row / word_bits][row % word_bits] + 1 / surest);
          if (row % 16 == 0) sum += std::log(std::exchange(product, 1));
        }
        return sum + std::log(product);
      });
}

void Odds::sample_errors(float copies, double shift, Random& random, StarCases& sample) const {
  const auto factor = static_cast<float>(std::exp(shift));
  const std::size_t depth = std::min<std::size_t>(std::ceil(copies * heaviest_), most_interleaved);
  const std::span<const Word> members = cases_->members(focus_).words();
  const std::uint64_t seed = random.next();
  sample.uncovered.clear();
  sample.negatives.clear();
  std::vector<StarCases> later_runs((members.size() - 1) / words_a_run);
  parallel_pass(members.size(), words_a_run, [&](std::size_t first, std::size_t last) {
    StarCases& own = first == 0 ? sample : later_runs[first / words_a_run - 1];
    Random phases(seed, first);
    std::array<Word, most_interleaved> room;
    const std::span<Word> planes(room.data(), depth);
    for (std::size_t i = first; i < last; ++i) {
      draw_word(&odds_[i], &weights_[weights_of_word_[i]], members[i], factor, copies,
                phases.unit(), planes);
      for (const Word plane : planes) {
        if (plane == 0) break;
        own.uncovered.append(plane & members[i], i);
        own.negatives.append(plane & ~members[i] & cases_->all().words()[i], i);
      }
    }
  });
  for (const StarCases& run : later_runs) {
    sample.uncovered.append(run.uncovered);
    sample.negatives.append(run.negatives);
  }
}

}  // namespace aq
