#include "report/html/chart.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "aq/core/format.hpp"
#include "aq/table/dates.hpp"

namespace aq {
namespace {

constexpr double margin = 14;
constexpr double tick_room = 40;
constexpr double title_room = 18;
constexpr double ring_radius = 10;
/// With half the line round it, and a hair of space.
constexpr double ring_clearance = 2;
constexpr std::size_t most_rings_apart = 400;
constexpr double most_tick_steps = 6;
constexpr double seconds_a_day = 86'400;

std::string pixels(double length) { return aq::format("{:.1f}", length); }

std::string circle_path(Spot centre, double radius) {
  return aq::format("M{0:.1f} {1:.1f}m-{2:.1f} 0a{2:.1f} {2:.1f} 0 1 0 0-.01", centre.x, centre.y,
                    radius);
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
double round_step(double least) {
  double step = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (step < least) step *= factor;
  }
  return step;
}

double tick_step(const Axis& axis) {
  const double least = (axis.high - axis.low) / most_tick_steps;
  switch (axis.ticks) {
    case Ticks::whole: return round_step(std::max(least, 1.0));
    // A date is as long as two numbers.
    case Ticks::date: return seconds_a_day * std::ceil(2 * least / seconds_a_day);
    case Ticks::odds:
      if (least <= std::numbers::ln2) return std::numbers::ln2;
      return std::numbers::ln10 * std::ceil(least / std::numbers::ln10);
    default: return round_step(least);
  }
}

/// The multiples within the axis of a round step.
std::vector<double> tick_values(const Axis& axis) {
  const double step = tick_step(axis);
  // Past this, multiples of the step are not told apart.
  if (axis.ticks == Ticks::none || !std::isfinite(step) || !(std::abs(axis.low / step) < 1e15)) {
    return {};
  }
  std::vector<double> values;
  for (auto i = static_cast<long>(std::ceil(axis.low / step));; ++i) {
    const double value = static_cast<double>(i) * step;
    if (value > axis.high + step / 1000) return values;
    values.push_back(value);
  }
}

std::string tick_text(Ticks ticks, double value) {
  switch (ticks) {
    case Ticks::percent: return aq::format("{:g}%", 100 * value);
    case Ticks::date: return format_date(value);
    case Ticks::odds: return aq::format("{}{:g}", value < 0 ? "÷" : "×", std::exp(std::abs(value)));
    default: return aq::format("{:g}", value);
  }
}

View tick_view(const Axis& axis, double value, double pixel) {
  return {{"at", pixels(pixel)}, {"text", tick_text(axis.ticks, value)}};
}

/// Beside the axis, for its ticks and title.
double room_of(const Axis& axis, double for_ticks) {
  return (axis.ticks == Ticks::none ? margin : for_ticks) + (axis.title.empty() ? 0 : title_room);
}

View mark_view(std::string_view shape, const std::string& path, const Mark& mark) {
  return {{"style", aq::format("{} {}", shape, mark.colour)},
          {"path", path},
          {"tip", mark.tip},
          {"group", mark.group}};
}

}  // namespace

Chart::Chart(Axis x, Axis y, double width, double height)
    : x_(std::move(x)),
      y_(std::move(y)),
      left_(room_of(y_, tick_room)),
      right_(width - margin),
      bottom_(height - room_of(x_, tick_room - margin)),
      view_{{"width", pixels(width)},
            {"height", pixels(height)},
            {"left", pixels(left_)},
            {"right", pixels(right_)},
            {"top", pixels(margin)},
            {"bottom", pixels(bottom_)},
            {"middle", pixels((left_ + right_) / 2)},
            {"centre", pixels((margin + bottom_) / 2)},
            {"x_title", x_.title},
            {"y_title", y_.title}} {
  for (Axis* axis : {&x_, &y_}) {
    if (axis->high <= axis->low) axis->high = axis->low + 1;
  }
}

void Chart::equalise_scales() {
  const double width = right_ - left_;
  const double height = bottom_ - margin;
  const double per_pixel = std::max((x_.high - x_.low) / width, (y_.high - y_.low) / height);
  for (const auto& [axis, length] : {std::pair(&x_, width), std::pair(&y_, height)}) {
    axis->low = (axis->low + axis->high - per_pixel * length) / 2;
    axis->high = axis->low + per_pixel * length;
  }
}

void Chart::column(double from, double to, double height, const Mark& mark) {
  // A column of height 0 still shows, and can be pointed at.
  const double top = std::min(pixel({from, height}).y, bottom_ - 1.5);
  const std::string path = aq::format("M{}V{:.1f}H{:.1f}V{:.1f}Z", place({from, y_.low}), top,
                                      pixel({to, height}).x, bottom_);
  view_.add("marks", mark_view("column", path, mark));
}

void Chart::dot(Spot centre, double radius, const Mark& mark) {
  view_.add("marks", mark_view("dot", circle_path(pixel(centre), radius), mark));
}

void Chart::ring(Spot centre, const std::string& label, const Mark& mark) {
  const Disc wanted{pixel(centre), label.empty() ? ring_radius / 2 : ring_radius};
  const std::optional<Spot> room = room_for(wanted);
  if (room) rings_.push_back({*room, wanted.radius});
  const Spot at = room.value_or(wanted.centre);
  if (at.x != wanted.centre.x || at.y != wanted.centre.y) {
    const std::string path =
        aq::format("{}M{}L{:.1f} {:.1f}", circle_path(wanted.centre, 1), place(centre), at.x, at.y);
    view_.add("marks", mark_view("pointer", path, mark));
  }
  View ring = mark_view(room ? "ring" : "ring hollow", circle_path(at, wanted.radius), mark);
  ring.texts.insert(ring.texts.end(), {{"label", label}, {"x", pixels(at.x)}, {"y", pixels(at.y)}});
  view_.add(room ? "rings" : "marks", std::move(ring));
}

std::optional<Spot> Chart::room_for(const Disc& disc) const {
  if (rings_.size() >= most_rings_apart) return std::nullopt;
  // A sunflower's spiral visits the places round a point evenly, the nearest first.
  constexpr double golden_angle = std::numbers::pi * 2 / (std::numbers::phi * std::numbers::phi);
  constexpr int places = 2000;
  for (int i = 0; i < places; ++i) {
    const double reach = disc.radius / 2 * std::sqrt(i);
    const Spot at{disc.centre.x + reach * std::cos(i * golden_angle),
                  disc.centre.y + reach * std::sin(i * golden_angle)};
    if (i > 0 && (at.x < left_ || at.x > right_ || at.y < margin || at.y > bottom_)) continue;
    const auto touches = [&](const Disc& ring) {
      const double apart = ring.radius + disc.radius + 2 * ring_clearance;
      const Spot gap{ring.centre.x - at.x, ring.centre.y - at.y};
      return gap.x * gap.x + gap.y * gap.y < apart * apart;
    };
    if (std::ranges::none_of(rings_, touches)) return at;
  }
  return std::nullopt;
}

void Chart::curve(std::span<const Spot> spots, const Mark& mark) {
  std::string path;
  for (const Spot spot : spots) path += (path.empty() ? "M" : "L") + place(spot);
  view_.add("marks", mark_view("curve", path, mark));
}

void Chart::spokes(Spot hub, std::span<const Spot> ends, const Mark& mark) {
  std::string path;
  for (const Spot end : ends) path += aq::format("M{}L{}", place(hub), place(end));
  view_.add("marks", mark_view("spokes", path, mark));
}

void Chart::guide(Spot from, Spot to) {
  view_.add("marks", mark_view("guide", aq::format("M{}L{}", place(from), place(to)), {""}));
}

void Chart::add_to_legend(std::string_view name, std::string_view colour) {
  view_.add("legend", {{"name", name}, {"style", colour}});
}

void Chart::add_cursor(std::string_view x_share, std::string_view y_share) {
  view_.add("cursor", {{"x_share", x_share}, {"y_share", y_share}});
}

View Chart::finish() && {
  for (const double x : tick_values(x_)) view_.add("x_ticks", tick_view(x_, x, pixel({x, 0}).x));
  for (const double y : tick_values(y_)) view_.add("y_ticks", tick_view(y_, y, pixel({0, y}).y));
  return std::move(view_);
}

Spot Chart::pixel(Spot spot) const {
  return {std::lerp(left_, right_, (spot.x - x_.low) / (x_.high - x_.low)),
          std::lerp(bottom_, margin, (spot.y - y_.low) / (y_.high - y_.low))};
}

std::string Chart::place(Spot spot) const {
  const Spot at = pixel(spot);
  return aq::format("{:.1f} {:.1f}", at.x, at.y);
}

}  // namespace aq
