#pragma once

#include <string>
#include <string_view>

namespace aq::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A temporary folder that holds a copy of the tables in data/, for running the real programs.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string path(std::string_view name) const;
  void write(std::string_view name, std::string_view content) const;
  std::string read(std::string_view name) const;

  /// Runs a bash script in the folder, with pipefail, no input, and the programs on the PATH.
  Outcome run(std::string_view script) const;
  /// The standard output of a script that must succeed.
  std::string output(std::string_view script) const;

 private:
  std::string folder_;
};

/// A path in the source tree, such as "data/iris.csv".
std::string source_path(std::string_view name);

}  // namespace aq::test
