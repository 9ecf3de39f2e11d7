cmake_minimum_required(VERSION 3.22)
project(aqlers VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Readable if-then rules from tables: AQ induction and LERS classification")

option(AQLERS_PROGRAM "Build the aq program" ${PROJECT_IS_TOP_LEVEL})
option(AQLERS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AQLERS_WERROR "Treat compiler warnings as errors" OFF)
option(AQLERS_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

# No fused multiply-add: a seed must give the same bytes on every processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
  -ffp-contract=off -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  add_compile_options(-Wno-restrict) # False alarms inside std::string: GCC bug 105329.
endif()
if(AQLERS_WERROR)
  add_compile_options(-Werror)
endif()
if(AQLERS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

set(AQLERS_ALIASES aq-induce lers-classify aq-validate)

add_subdirectory(src)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  include(scripts/cmake/install.cmake)
endif()
if(AQLERS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
