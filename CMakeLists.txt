cmake_minimum_required(VERSION 3.22)
project(limen VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "psychophysics experiments with exact timing and luminance")

option(LIMEN_WARNINGS_AS_ERRORS "Stop the build at a warning" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" OFF)
set(LIMEN_SANITIZER "" CACHE STRING "With Clang: address, which brings undefined behaviour and the fuzzer, or thread")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Without fused multiply-adds, a seed draws the same trials on x86-64 and on arm64.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  add_compile_options(-Wno-restrict)  # False alarms inside std::string.
endif()
if(LIMEN_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(LIMEN_SANITIZER)
  string(REPLACE address address,undefined checks ${LIMEN_SANITIZER})
  add_compile_options(-fsanitize=${checks} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${checks})
endif()

find_package(PkgConfig REQUIRED)
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)
include(assets/embed.cmake)

# Most files would otherwise spend longer on these than on themselves.
set(limen_common_headers
    <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric>
    <optional> <set> <span> <string> <variant> <vector> <fmt/format.h>)

add_subdirectory(analysis)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-maybe-uninitialized)  # False alarms wherever a scene's item is moved.
endif()
add_subdirectory(stimuli)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # std::string's own silencing of its false alarms is lost in a precompiled header.
  add_compile_options(-Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
endif()
add_subdirectory(paradigms)
add_subdirectory(app)
include(assets/package/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
