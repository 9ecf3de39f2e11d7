find_package(Threads REQUIRED)
# Each shared library costs a tenth of the program's start-up. libcsv is LGPL, so it stays shared.
set(ZLIB_USE_STATIC_LIBS ${AQLERS_PROGRAM})
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions.hpp REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)

add_library(aqlers STATIC)
add_library(aqlers::aqlers ALIAS aqlers)
target_compile_features(aqlers PUBLIC cxx_std_23)
target_include_directories(aqlers
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(aqlers
  PUBLIC fmt::fmt PRIVATE Threads::Threads ZLIB::ZLIB ${CSV_LIBRARY} ${UTF8PROC_LIBRARY})

# Layers without hot loops are optimised lightly. The passes and the inlining that are left out take
# a quarter of the build, and gain about 2% at run time. Each level needs precompiled headers of its
# own, since those carry their options with them.
set(hot -O2)
set(cold -O1)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(thrift --param=ggc-min-heapsize=1000000 -fira-region=one -fno-dse -fno-ipa-modref
    -fno-thread-jumps -fno-tree-bit-ccp -fno-tree-pta)
  list(APPEND hot ${thrift} -fvect-cost-model=dynamic -fno-code-hoisting -fno-crossjumping
    -fno-cse-follow-jumps -fno-devirtualize -fno-gcse -fno-ipa-cp -fno-ipa-icf -fno-ipa-sra
    -fno-ipa-vrp -fno-late-combine-instructions -fno-optimize-strlen -fno-partial-inlining
    -fno-reorder-blocks-and-partition -fno-rerun-cse-after-loop -fno-schedule-insns2
    -fno-tree-tail-merge -fno-tree-vrp)
  list(APPEND cold ${thrift} --param=max-inline-insns-single=15
    -fno-inline-functions-called-once -fno-tree-dominator-opts)
endif()
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
foreach(level hot cold)
  add_library(aqlers_${level}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
  target_compile_options(aqlers_${level}_headers PRIVATE $<$<CONFIG:Release>:${${level}}>)
  target_precompile_headers(aqlers_${level}_headers PRIVATE <algorithm> <array> <atomic>
    <charconv> <cmath> <deque> <functional> <map> <memory> <mutex> <numeric> <optional>
    <ranges> <set> <span> <stop_token> <string> <unordered_map> <vector>
    <aq/core/format.hpp> <aq/core/monitor.hpp> <aq/table/table.hpp>)
  target_include_directories(aqlers_${level}_headers PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(aqlers_${level}_headers PRIVATE fmt::fmt)
endforeach()

# Headers and the templates in them would be most of a build, so a layer is compiled as one unit.
# Names in the unnamed namespaces of one unit must therefore differ. The files that use the JSON
# library are a unit apart, and the hot loop that prints predictions goes with the classifiers.
file(GLOB_RECURSE json_sources CONFIGURE_DEPENDS *json*.cpp)
set(prediction_source ${CMAKE_CURRENT_SOURCE_DIR}/report/text/predictions.cpp)
function(add_layer owner folder level)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${json_sources} ${prediction_source})
  list(APPEND sources ${ARGN})
  set(layer aqlers_${folder})
  add_library(${layer} OBJECT ${sources})
  set_target_properties(${layer} PROPERTIES
    UNITY_BUILD ${AQLERS_UNITY} UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_RELOCATABLE ON)
  target_compile_options(${layer} PRIVATE $<$<CONFIG:Release>:${${level}}>)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${layer} REUSE_FROM aqlers_${level}_headers)
  endif()
  target_include_directories(${layer} PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(${layer} SYSTEM PRIVATE
    ${BOOST_MATH_INCLUDE_DIR} ${MUSTACHE_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
  target_link_libraries(${layer} PRIVATE fmt::fmt ZLIB::ZLIB nlohmann_json::nlohmann_json)
  target_sources(${owner} PRIVATE $<TARGET_OBJECTS:${layer}>)
endfunction()

# The slowest to compile come first, so that no processor is left waiting at the end.
add_layer(aqlers induce hot)
if(AQLERS_PROGRAM)
  add_executable(aq)
  add_layer(aq cli cold)
endif()
add_layer(aqlers table hot)
add_layer(aqlers validate cold)
add_layer(aqlers rules hot)
add_layer(aqlers classify hot ${prediction_source})
add_layer(aqlers report cold)
add_layer(aqlers distance hot)
add_layer(aqlers export cold)
add_layer(aqlers cluster hot)
add_layer(aqlers json cold ${json_sources})
add_layer(aqlers prepare cold)
add_layer(aqlers core hot)
include(report/html/pages/embed.cmake)

if(NOT AQLERS_PROGRAM)
  return()
endif()

find_package(CLI11 REQUIRED)

target_link_libraries(aqlers_cli PRIVATE CLI11::CLI11)
target_link_libraries(aq PRIVATE aqlers)
set_target_properties(aq PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(aqlers_cli PRIVATE AQLERS_VERSION="${PROJECT_VERSION}")
if(NOT AQLERS_SANITIZE AND NOT AQLERS_SANITIZE_THREADS)
  # Loading the shared C++ runtime takes longer than learning from a small table.
  target_link_options(aq PRIVATE -static-libstdc++ -static-libgcc
    LINKER:--as-needed,--gc-sections
    $<$<CONFIG:Release>:LINKER:--strip-debug>) # The runtime's own debug data is 12 MB.
endif()
foreach(alias ${AQLERS_ALIASES})
  add_custom_command(TARGET aq POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink aq ${PROJECT_BINARY_DIR}/bin/${alias})
endforeach()
