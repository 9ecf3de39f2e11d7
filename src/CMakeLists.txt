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

# Layers without hot loops are optimised lightly, which halves their time to compile. Each level
# needs precompiled headers of its own.
set(hot -O2 $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
set(cold -O1)
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
foreach(level hot cold)
  add_library(aqlers_${level}_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
  target_compile_options(aqlers_${level}_headers PRIVATE $<$<CONFIG:Release>:${${level}}>)
  target_precompile_headers(aqlers_${level}_headers PRIVATE <algorithm> <array> <atomic>
    <charconv> <chrono> <cmath> <deque> <functional> <map> <memory> <mutex> <numeric> <optional>
    <ranges> <set> <span> <stop_token> <string> <unordered_map> <vector>)
endforeach()

# Headers and the templates in them would be most of a build, so a layer is compiled as one unit.
# Names in the unnamed namespaces of one layer must therefore differ.
function(add_layer owner folder level)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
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

foreach(folder induce table rules distance cluster classify core)
  add_layer(aqlers ${folder} hot)
endforeach()
foreach(folder report validate prepare export)
  add_layer(aqlers ${folder} cold)
endforeach()
include(report/html/pages/embed.cmake)

if(NOT AQLERS_PROGRAM)
  return()
endif()

find_package(CLI11 REQUIRED)

add_executable(aq)
add_layer(aq cli cold)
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
