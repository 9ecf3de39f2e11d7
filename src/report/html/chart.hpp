#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/html/html.hpp"

namespace aq {

/// On an axis of `odds` the values are log-odds, and the ticks say what they do to the odds.
enum class Ticks : std::uint8_t { none, whole, decimal, percent, date, odds };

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
  /// The size is in the pixels of its text. The page scales it to fit.
  Chart(Axis x, Axis y, double width = 460, double height = 240);

  /// Widens one axis so that a unit is as long on both.
  void equalise_scales();

  void column(double from, double to, double height, const Mark& mark);
  void dot(Spot centre, double radius, const Mark& mark);
  /// Where it would hide an earlier ring, it stands aside and points to its centre.
  void ring(Spot centre, const std::string& label, const Mark& mark);
  void curve(std::span<const Spot> spots, const Mark& mark);
  void spokes(Spot hub, std::span<const Spot> ends, const Mark& mark);
  /// A dashed line to compare with.
  void guide(Spot from, Spot to);
  void add_to_legend(std::string_view name, std::string_view colour);

  /// A dot that the threshold slider moves. The names are of the shares that the axes show.
  void add_cursor(std::string_view x_share, std::string_view y_share);

  View finish() &&;

 private:
  /// In pixels.
  struct Disc {
    Spot centre;
    double radius = 0;
  };

  /// The nearest place in the chart where the disc touches no ring, if one is within reach.
  std::optional<Spot> room_for(const Disc& disc) const;
  Spot pixel(Spot spot) const;
  /// As SVG path data.
  std::string place(Spot spot) const;

  Axis x_;
  Axis y_;
  double left_;
  double right_;
  double bottom_;
  std::vector<Disc> rings_;
  View view_;
};

}  // namespace aq
