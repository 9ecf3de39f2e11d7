# A project of its own that uses the library: installed, or fetched from the git URL AQLERS_URL.
cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES CXX)

if(AQLERS_URL)
  include(FetchContent)
  FetchContent_Declare(aqlers GIT_REPOSITORY ${AQLERS_URL} GIT_TAG ${AQLERS_TAG})
  FetchContent_MakeAvailable(aqlers)
else()
  find_package(aqlers 0.2 REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE aqlers::aqlers)
