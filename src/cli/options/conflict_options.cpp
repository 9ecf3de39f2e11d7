#include "cli/options/conflict_options.hpp"

#include <algorithm>

#include "aq/core/error.hpp"

namespace aq::cli {

void define_conflicts(Options& options, InduceOptions& induce) {
  const auto store = [&induce](const Option& option, const std::string& text) {
    if (std::ranges::contains(option.choices, text)) {
      induce.conflicts = static_cast<Conflicts>(option.choice(text));
    } else if (text.find_first_of("0123456789") != std::string::npos) {
      induce.conflicts = Conflicts::probable;
      induce.conflict_probability = option.number(text);
    } else {
      throw OptionError(option.long_name(),
                        aq::format("must be one of {}, or a probability such as 0.7, not {}",
                                   option.choice_list(", "), cited(text)));
    }
  };
  options
      .custom("--conflicts", "POLICY",
              "Give cases that look alike but differ in class to their commonest class, to none or "
              "to all; or, given a probability such as 0.7, to each class with that share of them",
              store)
      .defaults_to("majority")
      .above(0)
      .at_most(1)
      .choices = {"majority", "certain", "possible"};
}

}  // namespace aq::cli
