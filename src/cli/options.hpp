#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "aq/core/format.hpp"

namespace aq::cli {

/// A condition without which an option would be ignored; `text` completes "applies only ...".
struct Need {
  std::string text;
  std::function<bool()> holds;
};

enum class FileRole : std::uint8_t { none, input, output };

/// One option or operand, as data: the parser, the help, the man pages and the completion are all
/// made from it.
struct Option {
  /// "--maxstar", "-o,--output", or an operand's name such as "TABLE".
  std::string names;
  /// Empty for a flag.
  std::string value_name;
  std::string help;
  std::string section;
  std::string default_text;
  std::vector<std::string> choices;
  std::vector<Need> needs;
  FileRole file = FileRole::none;
  bool repeats = false;
  bool mandatory = false;
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  bool least_allowed = true;
  std::function<void(const Option&, const std::string&)> store;
  /// The values on the command line; an empty one for each use of a flag.
  std::vector<std::string> given;

  bool is_operand() const { return names.front() != '-'; }
  std::string_view long_name() const;

  Option& required();
  Option& repeated();
  Option& defaults_to(std::string text);
  Option& at_least(double bound);
  Option& above(double bound);
  Option& at_most(double bound);
  Option& only(std::string text, std::function<bool()> holds);
  /// A file to read, or `-`. It may not also be an output, nor wait on a terminal.
  Option& input();
  Option& output();

  /// These throw a UsageError that gives the option, its bounds and the value.
  double number(const std::string& text) const;
  std::uint64_t whole_number(const std::string& text) const;
  std::size_t choice(const std::string& text) const;
};

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

/// A command's options. Targets must outlive it; their values at definition are the defaults.
class Options {
 public:
  /// The heading under which the following options are listed.
  void section(std::string title) { section_ = std::move(title); }

  /// Gives `need` to every option that `define` adds.
  void only(const Need& need, const std::function<void()>& define);

  /// Sets `target` to the opposite of its default.
  Option& flag(std::string names, bool& target, std::string help);

  Option& custom(std::string names, std::string value_name, std::string help,
                 std::function<void(const Option&, const std::string&)> store);

  // NOLINTBEGIN(performance-unnecessary-value-param): the check misses moves in templates
  /// For text, unsigned and real numbers, and optionals and vectors of those.
  template <class T>
  Option& value(const std::string& names, const std::string& value_name, T& target,
                const std::string& help) {
    Option& option = custom(
        names, value_name, help,
        [&target](const Option& self, const std::string& text) { read(self, text, target); });
    option.repeats = requires { target.emplace_back(); };
    if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
      option.default_text = aq::format("{}", target);
    }
    return option;
  }

  /// `target` is a T or an optional T.
  template <class T, class Target>
  Option& choice(const std::string& names, const std::string& value_name, Target& target,
                 const Choices<T>& choices, const std::string& help) {
    Option& option = custom(names, value_name, help,
                            [&target, choices](const Option& self, const std::string& text) {
                              target = choices[self.choice(text)].second;
                            });
    for (const auto& [name, meaning] : choices) {
      option.choices.push_back(name);
      if (target == meaning) option.default_text = name;
    }
    return option;
  }
  // NOLINTEND(performance-unnecessary-value-param)

  /// Whether the option with this long name was on the command line.
  bool given(std::string_view name) const;

  /// Stores the given values in their targets, then checks the needs and the files.
  void apply() const;

  std::deque<Option>& all() { return options_; }
  const std::deque<Option>& all() const { return options_; }

 private:
  template <class T>
  static void read(const Option& option, const std::string& text, T& target) {
    if constexpr (std::same_as<T, std::string>) {
      target = text;
    } else if constexpr (std::floating_point<T>) {
      target = option.number(text);
    } else if constexpr (std::unsigned_integral<T>) {
      static_assert(sizeof(T) == sizeof(std::uint64_t));
      target = option.whole_number(text);
    } else if constexpr (requires { target.emplace_back(); }) {
      read(option, text, target.emplace_back());
    } else {
      read(option, text, target.emplace());
    }
  }

  std::deque<Option> options_;
  std::string section_ = "Options";
};

}  // namespace aq::cli
