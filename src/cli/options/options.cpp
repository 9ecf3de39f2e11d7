#include "cli/options/options.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "aq/core/error.hpp"

namespace aq::cli {
namespace {

template <class T>
T parse_number(const Option& option, const std::string& text, std::string_view kind) {
  T value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  const auto number = static_cast<double>(value);
  const auto refuse = [&](const std::string& wanted) {
    throw OptionError(option.long_name(), aq::format("must be {}, not {}", wanted, cited(text)));
  };
  if (error != std::errc{} || end != last || !std::isfinite(number)) refuse(std::string(kind));
  if (number < option.least || (number == option.least && !option.least_allowed)) {
    refuse(aq::format("{} {}", option.least_allowed ? "at least" : "above", option.least));
  }
  if (number > option.most) refuse(aq::format("at most {}", option.most));
  return value;
}

void check_count(const Option& option) {
  if (option.mandatory && option.given.empty()) {
    throw OptionError(option.long_name(), "is required: name a file, or - for standard input");
  }
  if (option.given.size() > 1 && !option.repeats && !option.is_flag()) {
    throw OptionError(option.long_name(),
                      aq::format("is given more than once, as {} and {}: keep one",
                                 cited(option.given[0]), cited(option.given[1])));
  }
}

}  // namespace

const Need* Need::unmet() const {
  if (const Need* wider = outer == nullptr ? nullptr : outer->unmet()) return wider;
  return !holds || holds() ? nullptr : this;
}

std::string_view Option::long_name() const { return names.substr(names.find(',') + 1); }

std::string Option::choice_list(std::string_view separator) const {
  return joined({choices.begin(), choices.end()}, separator);
}

Option& Option::required() {
  mandatory = true;
  return *this;
}

Option& Option::repeated() {
  repeats = true;
  return *this;
}

Option& Option::defaults_to(std::string text) {
  default_text = std::move(text);
  return *this;
}

Option& Option::at_least(double bound) {
  least = bound;
  return *this;
}

Option& Option::above(double bound) {
  least_allowed = false;
  return at_least(bound);
}

Option& Option::at_most(double bound) {
  most = bound;
  return *this;
}

Option& Option::only(const char* text, std::function<bool()> holds) {
  need.text = text;
  need.holds = std::move(holds);
  return *this;
}

Option& Option::input() {
  file = FileRole::input;
  return *this;
}

Option& Option::output() {
  file = FileRole::output;
  return *this;
}

double Option::number(const std::string& text) const {
  return parse_number<double>(*this, text, "a number");
}

std::uint64_t Option::whole_number(const std::string& text) const {
  return parse_number<std::uint64_t>(*this, text, "a whole number, 0 or more");
}

std::size_t Option::choice(const std::string& text) const {
  const auto found = std::ranges::find(choices, text);
  if (found != choices.end()) return found - choices.begin();
  throw OptionError(long_name(),
                    aq::format("must be one of {}, not {}", choice_list(", "), cited(text)));
}

void Options::only(Need need, const std::function<void()>& define) {
  need.outer = group_;
  group_ = &group_needs_.emplace_front(std::move(need));
  define();
  group_ = group_->outer;
}

Option& Options::flag(const char* names, bool& target, const char* help) {
  return custom(names, "", help,
                [&target, set = !target](const Option&, const std::string&) { target = set; });
}

Option& Options::custom(const char* names, const char* value_name, const char* help,
                        Option::Store store) {
  return options_.emplace_back(
      Option{names, value_name, help, section_, std::move(store), {.outer = group_}});
}

void Options::apply() const {
  for (const Option& option : options_) {
    check_count(option);
    for (const std::string& text : option.given) option.store(option, text);
  }
  for (const Option& option : options_) {
    if (const Need* need = option.given.empty() ? nullptr : option.need.unmet()) {
      throw OptionError(option.long_name(), aq::format("applies only {}", need->text));
    }
  }
}

Option& define_seed(Options& options, std::uint64_t& seed) {
  return options.value("--seed", "N", seed, "Fixes every random choice");
}

}  // namespace aq::cli
