#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <forward_list>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "aq/core/format.hpp"

// Every run defines all its command's options, so their names and help are never copied: pass
// string literals.

namespace aq::cli {

/// A condition without which an option would be ignored; `text` completes "applies only ...".
struct Need {
  std::string_view text;
  /// Empty for a need that is always met.
  std::function<bool()> holds;
  /// The need of the group that this one is part of.
  const Need* outer = nullptr;

  /// The widest of this need and those around it that does not hold; null if all do.
  const Need* unmet() const;
};

enum class FileRole : std::uint8_t { none, input, output };

/// One option or operand, as data: the parser, the help, the man pages and the completion are all
/// made from it.
struct Option {
  using Store = std::function<void(const Option&, const std::string&)>;

  /// "--maxstar", "-o,--output", or an operand's name such as "TABLE".
  std::string_view names;
  /// Empty for a flag.
  std::string_view value_name;
  std::string_view help;
  std::string_view section;
  Store store;
  Need need;
  std::string default_text;
  std::vector<std::string_view> choices;
  FileRole file = FileRole::none;
  bool repeats = false;
  bool mandatory = false;
  bool least_allowed = true;
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  /// The values on the command line; an empty one for each use of a flag.
  std::vector<std::string> given;

  bool is_operand() const { return names.front() != '-'; }
  bool is_flag() const { return value_name.empty(); }
  std::string_view long_name() const;
  std::string choice_list(std::string_view separator) const;

  Option& required();
  Option& repeated();
  Option& defaults_to(std::string text);
  Option& at_least(double bound);
  Option& above(double bound);
  Option& at_most(double bound);
  Option& only(const char* text, std::function<bool()> holds);
  /// A file to read, or `-`. It may not also be an output, nor wait on a terminal.
  Option& input();
  Option& output();

  /// These throw a UsageError that gives the option, its bounds and the value.
  double number(const std::string& text) const;
  std::uint64_t whole_number(const std::string& text) const;
  std::size_t choice(const std::string& text) const;
};

template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

/// A command's options. Targets must outlive it; their values at definition are the defaults.
class Options {
 public:
  /// The heading under which the following options are listed.
  void section(const char* title) { section_ = title; }

  /// Gives `need` to every option that `define` adds.
  void only(Need need, const std::function<void()>& define);

  /// Sets `target` to the opposite of its default.
  Option& flag(const char* names, bool& target, const char* help);

  Option& custom(const char* names, const char* value_name, const char* help, Option::Store store);

  /// For text, unsigned and real numbers, and optionals and vectors of those.
  template <class T>
  Option& value(const char* names, const char* value_name, T& target, const char* help) {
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
  Option& choice(const char* names, const char* value_name, Target& target,
                 const Choices<T>& choices, const char* help) {
    Option& option = custom(names, value_name, help,
                            [&target, choices](const Option& self, const std::string& text) {
                              target = choices[self.choice(text)].second;
                            });
    option.choices.reserve(choices.size());
    for (const auto& [name, meaning] : choices) {
      option.choices.push_back(name);
      if (target == meaning) option.default_text = name;
    }
    return option;
  }

  /// Stores the given values in their targets, and checks that each option may be given so.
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
  std::forward_list<Need> group_needs_;
  const Need* group_ = nullptr;
  std::string_view section_ = "Options";
};

Option& define_seed(Options& options, std::uint64_t& seed);

}  // namespace aq::cli
