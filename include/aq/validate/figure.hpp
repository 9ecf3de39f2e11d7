#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace aq {

/// Empty where there is nothing to divide by: undefined is not zero.
using Rate = std::optional<double>;

inline Rate rate(double part, double whole) { return whole > 0 ? Rate(part / whole) : Rate(); }

/// A number that judges a model on tested rows.
enum class Figure : std::uint8_t {
  error_rate,
  auc,
  average_precision,
  log_loss,
  brier,
  balanced_accuracy,
  calibration_error,
  recall,     ///< Of the positive class.
  precision,  ///< Of the positive class.
};

struct FigureName {
  Figure figure;
  /// As --print and --metric take it.
  std::string_view option;
  /// In CSV and JSON.
  std::string_view key;
  std::string_view title;
  bool is_loss;
};

/// In the order of Figure.
inline constexpr auto figure_names = std::to_array<FigureName>({
    {Figure::error_rate, "error-rate", "error_rate", "Error rate", true},
    {Figure::auc, "auc", "auc", "AUC", false},
    {Figure::average_precision, "average-precision", "average_precision", "Average precision",
     false},
    {Figure::log_loss, "log-loss", "log_loss", "Log loss", true},
    {Figure::brier, "brier", "brier", "Brier score", true},
    {Figure::balanced_accuracy, "balanced-accuracy", "balanced_accuracy", "Balanced accuracy",
     false},
    {Figure::calibration_error, "calibration-error", "calibration_error", "Calibration error",
     true},
    {Figure::recall, "recall", "recall", "Recall", false},
    {Figure::precision, "precision", "precision", "Precision", false},
});

constexpr const FigureName& name_of(Figure figure) {
  return figure_names[std::to_underlying(figure)];
}

/// A value for each figure.
class Figures {
 public:
  Rate& operator[](Figure figure) { return values_[std::to_underlying(figure)]; }
  Rate operator[](Figure figure) const { return values_[std::to_underlying(figure)]; }

 private:
  std::array<Rate, figure_names.size()> values_;
};

}  // namespace aq
