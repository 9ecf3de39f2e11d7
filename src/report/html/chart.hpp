#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "report/html/html.hpp"

namespace aq {

enum class Ticks : std::uint8_t { none, whole, decimal, percent };

struct Axis {
  std::string title;
  double low = 0;
  double high = 1;
  Ticks ticks = Ticks::decimal;
};

/// A place in the axes' own units.
struct Spot {
  double x = 0;
  double y = 0;
};

struct Mark {
  /// A colour_style.
  std::string colour = colour_style(0);
  /// Shown on pointing at the mark.
  std::string tip;
  /// Marks and table rows of one group are singled out together.
  std::string group;
};

/// Builds the view for chart.html. Later marks lie over earlier ones.
class Chart {
 public:
  /// The size is in pixels at the page's full width.
  Chart(Axis x, Axis y, double width = 550, double height = 270);

  /// Widens one axis so that a unit is as long on both.
  void equalise_scales();

  void column(double from, double to, double height, const Mark& mark);
  void dot(Spot centre, double radius, const Mark& mark);
  void ring(Spot centre, const std::string& label, const Mark& mark);
  void curve(std::span<const Spot> spots, const Mark& mark);
  void spokes(Spot hub, std::span<const Spot> ends, const Mark& mark);
  /// A dashed line to compare with.
  void guide(Spot from, Spot to);
  void add_to_legend(std::string name, std::string colour);

  View finish() &&;

 private:
  Spot pixel(Spot spot) const;
  /// As SVG path data.
  std::string place(Spot spot) const;
  std::string circle(Spot centre, double radius) const;

  Axis x_;
  Axis y_;
  double left_;
  double right_;
  double bottom_;
  View view_;
};

}  // namespace aq
