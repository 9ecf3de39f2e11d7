# The range lets an older CMake get as far as the check below, which says what to do.
cmake_minimum_required(VERSION 3.10...4.4)
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR " aqlers needs CMake 4.4 or later, not ${CMAKE_VERSION}: get it from "
    "cmake.org/download or conda-forge's cmake")
endif()

project(aqlers VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Readable if-then rules from tables: AQ induction and LERS classification")
include(scripts/cmake/compiler.cmake)

option(AQLERS_PROGRAM "Build the aq program" ${PROJECT_IS_TOP_LEVEL})
option(AQLERS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AQLERS_WERROR "Treat compiler warnings as errors" OFF)
option(AQLERS_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(AQLERS_SANITIZE_THREADS "Build with the thread sanitizer" OFF)
option(AQLERS_UNITY "Compile each layer as one unit" ON)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# No fused multiply-add: a seed must give the same bytes on every processor.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
# The analyses behind warnings are a tenth of a build, and of no use to someone who only runs it.
if(AQLERS_TESTS OR AQLERS_WERROR)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()
if(AQLERS_WERROR)
  add_compile_options(-Werror)
endif()
if(AQLERS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
elseif(AQLERS_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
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
