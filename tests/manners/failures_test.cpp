// Failures of the system.

#include "manners/commands.hpp"
#include "support/catch.hpp"

namespace aq::test {
namespace {

TEST_CASE("Ctrl-C and a request to stop leave the old output") {
  const Workplace place;
  place.output("mkfifo pipe");
  for (const std::string& command : commands_reading("pipe")) {
    for (const auto& [signal, status] : {std::pair("INT", 130), {"TERM", 143}}) {
      // Opening the pipe waits until the command is at work. With job control it heeds SIGINT.
      const std::string script =
          aq::format("set -m; env --default-signal {} -o out & exec 3>pipe; kill -{} $!; wait $!",
                     command, signal);
      CAPTURE(script);
      CHECK(failure(place, script).status == status);
    }
  }
}

TEST_CASE("a full disk is an error") {
  const Workplace place;
  for (const std::string& command : every_command()) {
    CAPTURE(command);
    const Outcome full = place.run(command + " >/dev/full");
    CHECK(full.status == 1);
    CHECK_THAT(full.err, ContainsSubstring("No space left"));
    const Outcome limited = failure(place, "(ulimit -f 0; " + command + " -o out 2>&1) | cat");
    CHECK(limited.status == 1);
    CHECK_THAT(limited.out, ContainsSubstring("cannot write 'out'"));
  }
}

TEST_CASE("a closed pipe ends a command quietly") {
  const Workplace place;
  place.output("mkfifo pipe");
  for (const std::string& command : every_command()) {
    for (const std::string disposition : {"", "trap '' PIPE; "}) {
      CAPTURE(command, disposition);
      const Outcome outcome =
          place.run(aq::format("{}exec 3<>pipe 4>pipe 3<&-; {} -q >&4", disposition, command));
      CHECK(outcome.status == 141);
      CHECK(outcome.err.empty());
    }
  }
}

TEST_CASE("an unwritable output is found before the work") {
  const Workplace place;
  place.output("echo broken >bad.csv; mkdir folder");
  for (const std::string& command : commands_reading("bad.csv")) {
    for (const std::string path : {"absent/out", "absent/../out", "folder", "iris.rules/out"}) {
      CAPTURE(command, path);
      const Outcome outcome = failure(place, aq::format("{} -o {}", command, path));
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, ContainsSubstring("cannot write '" + path + "'"));
    }
  }
}

TEST_CASE("an output may not be an input, under any name") {
  const Workplace place;
  place.output("ln -s iris.csv link.csv");
  for (const char* input : {"iris.csv", "link.csv", "- <iris.csv"}) {
    for (const std::string& command : commands_reading(input)) {
      CAPTURE(command);
      CHECK(failure(place, command + " -o ./iris.csv").status == 2);
    }
  }
}

TEST_CASE("a gzip file that is cut short or damaged is refused") {
  const Workplace place;
  // With only its checksum cut off or changed, every row is still there.
  place.output(R"(gzip <iris.csv >whole.gz; head -c -4 whole.gz >cut.gz
                  { head -c -8 whole.gz; printf 12345678; } >damaged.gz)");
  for (const char* input : {"cut.gz", "damaged.gz"}) {
    for (const std::string& command : commands_reading(input)) {
      CAPTURE(command);
      const Outcome outcome = failure(place, command + " -o out");
      CHECK(outcome.status == 1);
      CHECK_THAT(outcome.err, ContainsSubstring("the gzip data is"));
    }
  }
}

}  // namespace
}  // namespace aq::test
