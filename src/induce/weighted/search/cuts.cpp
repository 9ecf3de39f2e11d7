#include "induce/weighted/search/cuts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "induce/weighted/settings.hpp"

namespace aq::weighted {
namespace {

/// The bin at which to cut between `place` and the next one that has cases.
std::size_t middle_of_gap(std::span<const Pull> bins, std::size_t place) {
  std::size_t next = place + 1;
  while (bins[next].empty()) ++next;
  return (place + next + 1) / 2;
}

std::span<const Pull> known_bins(const Histogram& histogram, const Bins::Axis& axis) {
  return {histogram.bins.data() + axis.first, axis.codes.size()};
}

Pull unknown_bin(const Histogram& histogram, const Bins::Axis& axis) {
  return histogram.bins[axis.first + axis.codes.size()];
}

}  // namespace

float Prices::of_list(std::size_t length, std::size_t values) const {
  if (length < 2) return 0;
  const auto in = static_cast<float>(length);
  const auto all = static_cast<float>(values);
  // Stirling's formula for the lists of this length, over those of one value.
  const float lists = in * std::log(all / in) + (all - in) * std::log(all / (all - in)) -
                      std::log(2 * std::numbers::pi_v<float> * in * (all - in) * all) / 2;
  return doubling * std::log2(in) + 2 * choice * std::max(lists, 0.0F);
}

void CutSearch::aim(const Contrast& contrast, Trend sign, Prices prices) {
  contrast_ = contrast;
  sign_ = sign;
  prices_ = prices;
}

void CutSearch::offer(Cut::Kind kind, Contrast::Best part, float price) {
  if (part.gain - price <= best_.profit) return;
  best_ = {best_.axis, kind, false, part.place, part.gain, part.gain - price};
}

void CutSearch::lay_out(std::span<const Pull> bins) {
  parts_.resize(bins.size());
  for (std::size_t i = 0; i < bins.size(); ++i) parts_.set(i, bins[i]);
}

void CutSearch::scan_order(std::span<const Pull> bins, Pull known, Trend trend) {
  parts_.resize(bins.size() - 1);
  Pull below;
  for (std::size_t i = 0; i < parts_.size; ++i) parts_.set(i, below += bins[i]);
  const bool is_split = sign_ == Trend::free;
  if (trend * sign_ != Trend::rising)
    offer(Cut::Kind::at_most,
          contrast_.best(parts_, known, false, is_split ? trend * Trend::falling : sign_));
  // Where nothing is missing, the two sides of a threshold make the same split.
  if (is_split ? !(contrast_.whole - known).empty() : trend * sign_ != Trend::falling)
    offer(Cut::Kind::above, contrast_.best(parts_, known, true, is_split ? trend : sign_));
  if (!best_.axis->is_rough || trend != Trend::free) return;
  // The first and the last bin with cases were offered above, and for less.
  lay_out(bins);
  const Contrast::Best alone = contrast_.best(parts_, known, false, sign_);
  const auto is_empty = [](Pull pull) { return pull.empty(); };
  if (alone.place > 0 && !std::ranges::all_of(bins.subspan(alone.place + 1), is_empty))
    offer(Cut::Kind::bin, alone, prices_.end);
}

void CutSearch::scan_values(std::span<const Pull> bins, Pull known) {
  const bool has_both_sides = sign_ != Trend::free || !(contrast_.whole - known).empty();
  lay_out(bins);
  offer(Cut::Kind::bin, contrast_.best(parts_, known, false, sign_));
  if (bins.size() > 2 && has_both_sides)
    offer(Cut::Kind::other_bins, contrast_.best(parts_, known, true, sign_));
  if (bins.size() > 3) scan_lists(bins, known, has_both_sides);
}

void CutSearch::rank(std::span<const Pull> bins, Pull known) {
  ranked_.resize(bins.size());
  const float up_share = static_cast<float>(known.up) / static_cast<float>(known.up + known.down);
  const float smoothing = settings::value_smoothing / contrast_.unit;
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < bins.size(); ++i) {
    const auto up = static_cast<float>(bins[i].up);
    const float both = up + static_cast<float>(bins[i].down);
    // The bits of positive floats sort as the floats do.
    const float lean = 2 + (up - both * up_share) / (both + smoothing);
    ranked_[count] = std::uint64_t{std::bit_cast<std::uint32_t>(lean)} << 32U | i;
    count += bins[i].empty() ? 0 : 1;
  }
  ranked_.resize(count);
  std::ranges::sort(ranked_);
}

/// The best list has the values at one end of their ranking. Among many values, lengths that are
/// within a few per cent of each other gain about the same, and only one is tried.
void CutSearch::scan_lists(std::span<const Pull> bins, Pull known, bool has_both_sides) {
  // No list gains more than giving each value a weight of its own would.
  const Contrast bare = {contrast_.whole, contrast_.unit};
  float most = bare.gain(known, Trend::free);
  for (const Pull pull : bins) most += bare.gain(pull, Trend::free);
  if (most - prices_.doubling <= best_.profit) return;

  rank(bins, known);
  const std::size_t count = ranked_.size();
  for (const bool highest : {false, true}) {
    Pull part;
    for (std::uint32_t length = 1, next = 2; length <= count / 2; ++length) {
      part += bins[static_cast<std::uint32_t>(ranked_[highest ? count - length : length - 1])];
      if (length < next) continue;
      next += 1 + length / 16;
      for (const Cut::Kind kind : {Cut::Kind::listed, Cut::Kind::unlisted}) {
        if (kind == Cut::Kind::unlisted && !has_both_sides) continue;
        const float gain = contrast_.gain(kind == Cut::Kind::listed ? part : known - part, sign_);
        if (gain - prices_.doubling <= best_.profit) continue;
        const float profit = gain - prices_.of_list(length, count);
        if (profit > best_.profit) best_ = {best_.axis, kind, highest, length, gain, profit};
      }
    }
  }
}

Cut CutSearch::best(const Histogram& histogram, const Bins::Axis& axis, Trend trend,
                    float to_beat) {
  const Pull unknown = unknown_bin(histogram, axis);
  const Pull cells = histogram.total - unknown;
  if (cells.empty()) return {};
  to_beat = std::max(to_beat, 0.0F);
  best_ = {.axis = &axis, .profit = to_beat};
  // A do-not-care cell satisfies any condition that a rule ends in.
  contrast_.always = axis.has_wild_cells && sign_ != Trend::free ? unknown : Pull{};
  if (axis.is_ordered) {
    scan_order(known_bins(histogram, axis), cells, trend);
  } else {
    scan_values(known_bins(histogram, axis), cells);
  }
  if (axis.is_plain && !unknown.empty()) {
    offer(Cut::Kind::missing, {0, contrast_.gain(unknown, sign_)});
    if (sign_ != Trend::free) offer(Cut::Kind::known, {0, contrast_.gain(cells, sign_)});
  }
  return best_.profit > to_beat ? best_ : Cut{};
}

Term CutSearch::term(const Histogram& histogram, const Cut& cut) {
  const Bins::Axis& axis = *cut.axis;
  const std::span<const Pull> bins = known_bins(histogram, axis);
  Term term{axis.attribute, axis.is_ordered ? Term::Kind::range : Term::Kind::none_of};
  if (cut.kind == Cut::Kind::missing) term.kind = Term::Kind::missing;
  if (cut.kind == Cut::Kind::missing || cut.kind == Cut::Kind::known) return term;
  if (axis.is_ordered) {
    const Code next = axis.codes[middle_of_gap(bins, cut.place)];
    if (cut.kind == Cut::Kind::above) term.low = next;
    if (cut.kind != Cut::Kind::above) term.high = next - 1;
    if (cut.kind == Cut::Kind::bin) term.low = axis.codes[cut.place];
    return term;
  }
  if (cut.kind == Cut::Kind::bin || cut.kind == Cut::Kind::listed) term.kind = Term::Kind::one_of;
  if (cut.kind == Cut::Kind::bin || cut.kind == Cut::Kind::other_bins) {
    term.values.push_back(axis.codes[cut.place]);
    return term;
  }
  rank(bins, histogram.total - unknown_bin(histogram, axis));
  const std::span<const std::uint64_t> ranked = ranked_;
  for (const auto key : cut.lists_highest ? ranked.last(cut.place) : ranked.first(cut.place))
    term.values.push_back(axis.codes[static_cast<std::uint32_t>(key)]);
  std::ranges::sort(term.values);
  return term;
}

}  // namespace aq::weighted
