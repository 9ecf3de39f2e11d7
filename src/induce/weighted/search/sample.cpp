#include "induce/weighted/search/sample.hpp"

#include <algorithm>

#include "aq/core/dispatch.hpp"
#include "induce/weighted/loss/lanes.hpp"

namespace aq::weighted {
namespace {

/// The units of all errors together, with room for a draw to exceed it several times.
constexpr double units_in_all = 0x1p28;
/// With fewer, a draw could exceed it many times.
constexpr double fewest_cases = 32;
/// Each case draws from a hash of the seed plus its position times this.
constexpr std::uint32_t golden_step = 0x9e3779b9U;

/// A case whose error is `certain` or more has the chance `most_chance`.
/// Returns the sum of the squares of the errors that the drawn cases stand for.
AQ_DISPATCHED double draw_cases(const float* gradients, float certain, float most_chance,
                                float unit, std::uint32_t seed, std::span<Word> words,
                                std::uint32_t* errors) {
  const float to_error = certain / most_chance * 0x1p-24F;
  const float to_units = 1 / (most_chance * unit);
  lanes::Unsigneds state = reinterpret_cast<lanes::Unsigneds>(lanes::numbers) * golden_step + seed;
  lanes::Floats squares{};
  for (std::size_t index = 0; index < words.size(); ++index) {
    lanes::Ints halves[2] = {};
    for (std::size_t group = 0; group < lanes::in_word; ++group) {
      const std::size_t i = index * lanes::in_word + group;
      state += golden_step * static_cast<std::uint32_t>(lanes::width);
      lanes::Unsigneds noise = (state ^ (state >> 16U)) * 0x7feb352dU;
      noise = ((noise ^ (noise >> 15U)) * 0x846ca68bU) >> 8U;
      const lanes::Floats bar =
          __builtin_convertvector(reinterpret_cast<lanes::Ints>(noise), lanes::Floats) * to_error;
      const lanes::Floats gradient = lanes::of(gradients)[i];
      const lanes::Floats error = gradient < 0 ? -gradient : gradient;
      const lanes::Ints is_drawn = (error < certain ? error : certain) > bar;
      halves[group / 4] |= is_drawn & (lanes::bits << static_cast<int>(8 * (group % 4)));
      const lanes::Floats units = (error < certain ? certain : error) * to_units;
      reinterpret_cast<lanes::StoredInts*>(errors)[i] = __builtin_convertvector(units, lanes::Ints);
      squares += units * error;
    }
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    for (std::size_t lane = 0; lane < lanes::width; ++lane) {
      low |= static_cast<std::uint32_t>(halves[0][lane]);
      high |= static_cast<std::uint32_t>(halves[1][lane]);
    }
    words[index] = Word{high} << 32U | low;
  }
  return lanes::sum(squares) * unit;
}

}  // namespace

void ErrorSample::draw(const Odds& odds, double size, float most_chance, Random& random) {
  const std::span<const float> gradients = odds.gradients();
  if (errors.size() != gradients.size()) {
    errors.resize(gradients.size());
    rows = RowSet(gradients.size());
  }
  size = std::max(size, fewest_cases);
  const double total = std::max(odds.errors().absolute, 1e-20);
  unit = static_cast<float>(total / units_in_all);
  first = odds.members().first;
  last = odds.members().last;
  const auto certain = static_cast<float>(total * most_chance / size);
  const auto seed = static_cast<std::uint32_t>(random.next());
  const double squares =
      lanes::sum_of_runs(rows.words().size(), [&](std::size_t word, std::size_t count) {
        const std::size_t start = word * word_bits;
        return draw_cases(&gradients[start], certain, most_chance, unit,
                          seed + static_cast<std::uint32_t>(start) * golden_step,
                          rows.words().subspan(word, count), &errors[start]);
      });
  dispersion = static_cast<float>(2 * squares / total);
}

}  // namespace aq::weighted
