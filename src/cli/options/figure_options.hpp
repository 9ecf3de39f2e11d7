#pragma once

#include "aq/validate/figure.hpp"
#include "cli/options/options.hpp"

namespace aq::cli {

/// The figures that `--print` and `--metric` name.
inline Choices<Figure> figure_choices() {
  Choices<Figure> choices;
  for (const FigureName& name : figure_names) choices.emplace_back(name.option, name.figure);
  return choices;
}

}  // namespace aq::cli
