find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)
include(Catch)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC aqlers Catch2::Catch2 rapidcheck)
# Catch2's macros are slow to optimise, and the code under test is in the library.
# They also use __COUNTER__, and RapidCheck's headers use std::aligned_storage.
target_compile_options(test_support PUBLIC -O0
  "$<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions;-Wno-deprecated-declarations>")
target_compile_definitions(test_support PUBLIC
  AQLERS_BIN="${PROJECT_BINARY_DIR}/bin" AQLERS_SOURCE="${PROJECT_SOURCE_DIR}")
target_precompile_headers(test_support PRIVATE support/catch.hpp <rapidcheck.h> <filesystem>
  <fmt/core.h> <ranges> <stop_token>)

# One test program for each folder that has *_test.cpp files.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
foreach(suite ${suites})
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(test_${suite} ${sources})
  target_link_libraries(test_${suite} PRIVATE Catch2::Catch2WithMain test_support)
  add_dependencies(test_${suite} aq)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(test_${suite} REUSE_FROM test_support)
  endif()
  # Each case is a test of its own to ctest, so that a skip hides no failure.
  catch_discover_tests(test_${suite} TEST_PREFIX "${suite}:" PROPERTIES
    ENVIRONMENT RC_PARAMS=seed=1 SKIP_REGULAR_EXPRESSION SKIPPED:)
endforeach()
