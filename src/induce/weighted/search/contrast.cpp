#include "induce/weighted/search/contrast.hpp"

#include "aq/core/dispatch.hpp"
#include "induce/weighted/loss/lanes.hpp"

namespace aq::weighted {
namespace {

/// For one part or for eight. It is in units, and `gain` is not set where the sign is wrong.
template <class Real>
[[gnu::always_inline]] inline void contrast_of(const Contrast& contrast, const Real& own_up,
                                               const Real& own_down, float sign, Real& gain) {
  const Real up = own_up + static_cast<float>(contrast.always.up);
  const Real down = own_down + static_cast<float>(contrast.always.down);
  const auto all_up = static_cast<float>(contrast.whole.up);
  const auto all_down = static_cast<float>(contrast.whole.down);
  const float smoothing = contrast.smoothing / contrast.unit + 1;
  const float all_excess = all_up - all_down;
  const float all = all_up + all_down + smoothing;
  const Real excess = up - down;
  const Real other = all_excess - excess;
  const Real own = excess * excess / (up + down + smoothing) + other * other / (all - up - down) -
                   all_excess * all_excess / all;
  gain = sign * (up * all_down - down * all_up) >= 0 ? own : gain;
}

AQ_DISPATCHED Contrast::Best best_part(const Contrast& given, const Parts& parts, Pull known,
                                       bool is_flipped, float sign) {
  using lanes::Floats;
  using lanes::Ints;
  const Contrast contrast = given;
  Floats most{};
  Ints places{};
  const auto size = static_cast<std::int32_t>(parts.size);
  for (std::int32_t first = 0; first < size; first += lanes::width) {
    const Ints own_up = *reinterpret_cast<const lanes::StoredInts*>(parts.ups.data() + first);
    const Ints own_down = *reinterpret_cast<const lanes::StoredInts*>(parts.downs.data() + first);
    const Ints other_up = static_cast<std::int32_t>(known.up) - own_up;
    const Ints other_down = static_cast<std::int32_t>(known.down) - own_down;
    Floats gain{};
    contrast_of<Floats>(contrast, __builtin_convertvector(is_flipped ? other_up : own_up, Floats),
                        __builtin_convertvector(is_flipped ? other_down : own_down, Floats), sign,
                        gain);
    const Ints place = lanes::numbers + first;
    const Ints is_better = (gain > most) & (place < size) & ((own_up | own_down) != 0) &
                           ((other_up | other_down) != 0);
    most = is_better ? gain : most;
    places = is_better ? place : places;
  }
  Floats top = __builtin_shufflevector(most, most, 4, 5, 6, 7, 0, 1, 2, 3);
  top = top > most ? top : most;
  Floats turned = __builtin_shufflevector(top, top, 2, 3, 0, 1, 6, 7, 4, 5);
  top = top > turned ? top : turned;
  turned = __builtin_shufflevector(top, top, 1, 0, 3, 2, 5, 4, 7, 6);
  top = top > turned ? top : turned;
  places = most == top ? places : size;
  std::int32_t place = size;
  for (std::size_t lane = 0; lane < lanes::width; ++lane) place = std::min(place, places[lane]);
  return {static_cast<std::uint32_t>(place), 2 * contrast.unit * top[0]};
}

}  // namespace

void Parts::resize(std::size_t count) {
  size = count;
  if (ups.size() >= count + lanes::width) return;
  ups.resize(count + lanes::width);
  downs.resize(count + lanes::width);
}

float Contrast::gain(Pull part, Trend sign) const {
  float gain = 0;
  contrast_of(*this, static_cast<float>(part.up), static_cast<float>(part.down),
              std::to_underlying(sign), gain);
  return 2 * unit * gain;
}

Contrast::Best Contrast::best(const Parts& parts, Pull known, bool is_flipped, Trend sign) const {
  return best_part(*this, parts, known, is_flipped, std::to_underlying(sign));
}

}  // namespace aq::weighted
