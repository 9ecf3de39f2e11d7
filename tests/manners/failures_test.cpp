// Failures of the system, and inputs past the limits.

#include "manners/commands.hpp"
#include "support/catch.hpp"
#include "support/tables.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define AQLERS_SANITIZED
#endif
#endif

namespace aq::test {
namespace {

// The address sanitizer reserves more address space than any cap allows.
#if defined(__SANITIZE_ADDRESS__) || defined(AQLERS_SANITIZED)
constexpr bool can_cap_memory = false;
#else
constexpr bool can_cap_memory = true;
#endif

/// The command under caps on its memory and its processor time.
std::string capped(const std::string& command, int megabytes) {
  if (!can_cap_memory) return command;
  return aq::format("(ulimit -v {} -t 20; {} --threads 1)", megabytes * 1024, command);
}

/// Runs a script that must fail, and checks that no file was changed, made or lost.
Outcome failure(const Scratch& scratch, const std::string& script) {
  const std::string list = "ls -A; cat out iris.csv | cksum";
  scratch.write("out", "old\n");
  const std::string before = scratch.output(list);
  Outcome outcome = scratch.run(script);
  CHECK(scratch.output(list) == before);
  return outcome;
}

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
    for (const std::string path : {"absent/out", "folder", "iris.rules/out"}) {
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

TEST_CASE("past a limit the refusal is clear, within caps on memory and time") {
  const Scratch scratch;
  const auto [make, cause] = GENERATE(table<std::string, std::string>({
      {"seq -s, -f c%g 100001; seq -s, 100001", "100001 columns"},
      {"echo a,b; head -c 1100000 /dev/zero | tr '\\0' x; echo ,y", "cell is longer"},
      {"echo a,b; tr '\\0' x </dev/zero", "line 2: it is longer"},
      {"echo a,b; echo '\"x,y'; yes 'a long line of text,y'", "line 2: cell 1 has an unclosed"},
      {"echo a,b; seq -f x,c%g 20001; seq -f y,c%g 20001", "20001 classes"},
      {"echo '[ a'; yes b", "limit of 100000 columns"},
      {"echo @relation r; yes '@attribute a real'", "limit of 100000"},
  }));
  CAPTURE(make);
  const Outcome outcome =
      scratch.run(aq::format("set +o pipefail; {{ {}; }} | {}", make, capped("aq-induce -", 200)));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, ContainsSubstring(cause));
}

TEST_CASE("a small gzip file may not unpack without end") {
  const Scratch scratch;
  scratch.output(R"(echo a,b | gzip >t.gz; printf '%01000d,y\n' $(seq 1000 | tr 0-9 0) | gzip >part
                    for i in $(seq 80); do cat part; done >>t.gz)");
  const Outcome outcome = scratch.run(capped("aq-induce t.gz", 100));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, ContainsSubstring("unpack it first"));
}

TEST_CASE("running out of memory is a message") {
  if (!can_cap_memory) return;
  const Workplace place;
  for (const std::string& command : commands_reading("-")) {
    // The others stream.
    if (command.find("iris.rules") != std::string::npos || command.ends_with("iris.csv -"))
      continue;
    CAPTURE(command);
    const Outcome outcome =
        failure(place, "set +o pipefail; { echo a,b; seq -f %0200.0f,y 9999999; } | " +
                           capped(command + " -o out", 40));
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring("out of memory"));
  }
}

TEST_CASE("classification's memory does not grow with the rows") {
  const Workplace place;
  CHECK(place.output("{ echo $(head -1 iris.csv); seq -f 1,1,1,0.%.0f,x 1500000; } | " +
                     capped("lers-classify - --rules iris.rules", 40) + " | wc -l") == "1500001\n");
}

TEST_CASE("many values, columns or classes fit a modest cap on memory and time") {
  const Scratch scratch;
  const TableShape shape = GENERATE(
      TableShape{.rows = 200'000, .nominal = 1, .numeric = 1, .values = 130'000, .noise = 0},
      TableShape{.rows = 60, .nominal = 5000, .numeric = 5000},
      TableShape{.rows = 4000, .values = 1000, .classes = 1000, .noise = 0});
  scratch.write("t.csv", random_csv(1, shape));
  CAPTURE(shape.rows);
  CHECK(scratch.output(capped("aq-induce t.csv --mode compact", 400) + " | " +
                       capped("lers-classify t.csv", 400) + " | wc -l") ==
        aq::format("{}\n", shape.rows + 1));
}

}  // namespace
}  // namespace aq::test
