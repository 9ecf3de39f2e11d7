#include "support/scratch.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "aq/core/format.hpp"

namespace aq::test {

namespace fs = std::filesystem;

Scratch::Scratch() : folder_(fs::temp_directory_path() / "aqlers-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
  for (const auto& file : fs::directory_iterator(source_path("data"))) {
    if (file.path().extension() == ".csv") fs::copy(file, folder_);
  }
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::path(std::string_view name) const { return fs::path(folder_) / name; }

void Scratch::write(std::string_view name, std::string_view content) const {
  std::ofstream(path(name), std::ios::binary) << content;
}

std::string Scratch::read(std::string_view name) const {
  const std::ifstream file(path(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path(name));
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Outcome Scratch::run(std::string_view script) const {
  write(".script", script);
  // NOLINTNEXTLINE(bugprone-command-processor): the tests run the programs as a shell does.
  const int status = std::system(
      aq::format("cd '{}' && PATH='{}':\"$PATH\" bash -o pipefail .script </dev/null >.out 2>.err",
                 folder_, AQLERS_BIN)
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(".out"),
          read(".err")};
}

std::string Scratch::output(std::string_view script) const {
  const Outcome outcome = run(script);
  if (outcome.status == 0) return outcome.out;
  throw std::runtime_error(aq::format("{}\nexited {}: {}", script, outcome.status, outcome.err));
}

std::string source_path(std::string_view name) { return fs::path(AQLERS_SOURCE) / name; }

}  // namespace aq::test
