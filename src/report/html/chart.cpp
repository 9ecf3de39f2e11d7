#include "report/html/chart.hpp"

#include <algorithm>
#include <cmath>

#include "aq/core/format.hpp"

namespace aq {
namespace {

constexpr double margin = 14;
constexpr double axis_margin = 48;
constexpr double ring_radius = 10;
constexpr double most_tick_steps = 6;

std::string pixels(double length) { return aq::format("{:.1f}", length); }

/// The multiples within the axis of a round step: 1, 2 or 5 times a power of ten.
std::vector<double> tick_values(const Axis& axis) {
  if (axis.ticks == Ticks::none) return {};
  const double least_step =
      std::max((axis.high - axis.low) / most_tick_steps, axis.ticks == Ticks::whole ? 1.0 : 0.0);
  double step = std::pow(10, std::floor(std::log10(least_step)));
  for (const double factor : {2.0, 2.5, 2.0}) {
    if (step < least_step) step *= factor;
  }
  std::vector<double> values;
  for (auto i = static_cast<long>(std::ceil(axis.low / step));; ++i) {
    const double value = static_cast<double>(i) * step;
    if (value > axis.high + step / 1000) return values;
    values.push_back(value);
  }
}

View tick_view(const Axis& axis, double value, double pixel) {
  return {{"at", pixels(pixel)},
          {"text", axis.ticks == Ticks::percent ? aq::format("{:g}%", 100 * value)
                                                : aq::format("{:g}", value)}};
}

View mark_view(std::string_view shape, std::string path, const Mark& mark) {
  return {{"style", aq::format("{} {}", shape, mark.colour)},
          {"path", std::move(path)},
          {"tip", mark.tip},
          {"group", mark.group}};
}

}  // namespace

Chart::Chart(Axis x, Axis y, double width, double height)
    : x_(std::move(x)),
      y_(std::move(y)),
      left_(margin + (y_.ticks == Ticks::none ? 0 : axis_margin)),
      right_(width - margin),
      bottom_(height - (x_.ticks == Ticks::none ? margin : axis_margin)),
      view_{{"width", pixels(width)},
            {"height", pixels(height)},
            {"left", pixels(left_)},
            {"right", pixels(right_)},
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
  view_.add("marks", mark_view("dot", circle(centre, radius), mark));
}

void Chart::ring(Spot centre, const std::string& label, const Mark& mark) {
  View ring =
      mark_view("ring", circle(centre, label.empty() ? ring_radius / 2 : ring_radius), mark);
  const Spot at = pixel(centre);
  ring.texts.insert(ring.texts.end(), {{"label", label}, {"x", pixels(at.x)}, {"y", pixels(at.y)}});
  view_.add("marks", std::move(ring));
}

void Chart::curve(std::span<const Spot> spots, const Mark& mark) {
  std::string path;
  for (const Spot spot : spots) path += (path.empty() ? "M" : "L") + place(spot);
  view_.add("marks", mark_view("curve", std::move(path), mark));
}

void Chart::spokes(Spot hub, std::span<const Spot> ends, const Mark& mark) {
  std::string path;
  for (const Spot end : ends) path += aq::format("M{}L{}", place(hub), place(end));
  view_.add("marks", mark_view("spokes", std::move(path), mark));
}

void Chart::guide(Spot from, Spot to) {
  view_.add("marks", mark_view("guide", aq::format("M{}L{}", place(from), place(to)), {""}));
}

void Chart::add_to_legend(std::string name, std::string colour) {
  view_.add("legend", {{"name", std::move(name)}, {"style", std::move(colour)}});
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

std::string Chart::circle(Spot centre, double radius) const {
  return aq::format("M{0}m-{1:.1f} 0a{1:.1f} {1:.1f} 0 1 0 0-.01", place(centre), radius);
}

}  // namespace aq
