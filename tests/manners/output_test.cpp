// What -o leaves as it was.

#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>

#include <array>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/skip.hpp"

namespace aq::test {
namespace {

constexpr const char* access_list = "system.posix_acl_access";

/// As the kernel stores it: the owner may write, `user` may read, and the group may do nothing.
std::string list_for(std::uint32_t user) {
  constexpr auto none = static_cast<std::uint32_t>(ACL_UNDEFINED_ID);
  const struct {
    posix_acl_xattr_header header;
    std::array<posix_acl_xattr_entry, 5> entries;
  } list = {{POSIX_ACL_XATTR_VERSION},
            {{{ACL_USER_OBJ, 6, none},
              {ACL_USER, 4, user},
              {ACL_GROUP_OBJ, 0, none},
              {ACL_MASK, 4, none},
              {ACL_OTHER, 0, none}}}};
  return {reinterpret_cast<const char*>(&list), sizeof list};
}

std::string list_of(const std::string& path) {
  std::string list(1000, '\0');
  list.resize(std::max<ssize_t>(0, getxattr(path.c_str(), access_list, list.data(), list.size())));
  return list;
}

TEST_CASE("output to a descriptor goes where the descriptor is") {
  const Scratch scratch;
  const std::string rules = scratch.output("ln -s /dev/fd/3 link; aq-induce flu.csv");
  for (const std::string target : {"/dev/fd/1 >>log", "/proc/self/fd/1 >>log", "/dev/stdout >>log",
                                   "/dev/stderr 2>>log", "/dev/fd/3 3>>log", "link 3>>log"}) {
    CAPTURE(target);
    scratch.output("echo kept >log; aq-induce flu.csv -q -o " + target);
    CHECK(scratch.read("log") == "kept\n" + rules);
  }
  CHECK(scratch.run("aq-induce flu.csv -o /dev/fd/3 3<log").status == 1);
  CHECK(scratch.read("log") == "kept\n" + rules);
}

TEST_CASE("output keeps links, dangling or hard") {
  const Scratch scratch;
  const std::string rules = scratch.output("aq-induce flu.csv");
  scratch.output(R"(set -e; mkdir sub; ln -s ../new sub/last; ln -s sub/last first
    aq-induce flu.csv -o first; test -L first -a -L sub/last
    seq 1000 >old; ln old twin; ! aq-induce /dev/null -o old; seq 1000 | cmp - twin
    aq-induce flu.csv -o old)");
  CHECK(scratch.read("new") == rules);
  CHECK(scratch.read("twin") == rules);
  CHECK(scratch.output("find . -name '.aq-*'").empty());
}

TEST_CASE("output keeps a file's owner, group and permissions") {
  const Scratch scratch;
  // Whoever may not give a file away can still give it another of their groups.
  const std::string before = scratch.output(R"(touch out; chmod 640 out
    chown 4321:4322 out || chgrp $(id -G | awk '{ print $NF }') out; stat -c '%u %g %a' out)");
  CHECK(scratch.output("aq-induce flu.csv -o out; stat -c '%u %g %a' out") == before);
  CHECK_THAT(scratch.read("out"), ContainsSubstring("IF "));
}

TEST_CASE("output keeps a file's access list, and only a new file takes its folder's") {
  const Scratch scratch;
  scratch.output("touch listed plain");
  const std::string own = list_for(4321);
  const std::string inherited = list_for(4322);
  if (setxattr(scratch.path("listed").c_str(), access_list, own.data(), own.size(), 0) != 0) {
    return skip("the file system has no access control lists");
  }
  REQUIRE(setxattr(scratch.path(".").c_str(), "system.posix_acl_default", inherited.data(),
                   inherited.size(), 0) == 0);
  scratch.output("for f in listed plain new; do aq-induce flu.csv -o $f; done");
  CHECK(list_of(scratch.path("listed")) == own);
  CHECK(list_of(scratch.path("plain")).empty());
  CHECK(list_of(scratch.path("new")) == inherited);
}

TEST_CASE("two outputs may not be one file, even a new one") {
  const Scratch scratch;
  scratch.output("ln -s out link; ln -s . here");
  for (const std::string outputs : {"-o out --html ./out", "-o out --predictions link",
                                    "-o here/out --write-folds out", "--html /dev/fd/1"}) {
    CAPTURE(outputs);
    CHECK(scratch.run("aq-validate flu.csv " + outputs).status == 2);
  }
  CHECK(scratch.run("test -e out").status == 1);
}

}  // namespace
}  // namespace aq::test
