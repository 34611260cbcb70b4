find_package(Eigen3 REQUIRED NO_MODULE)
find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(X11 REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
include(GoogleTest)

set(LIMEN_PUBLISHED_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
    "Other people's data. Tests that need it are skipped where it is absent")

# Preloaded into limen, each stands in for a piece of hardware.
foreach(module camera clock_step retrace)
  add_library(limen_${module} MODULE support/${module}.cpp)
  target_include_directories(limen_${module} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(limen_${module} PRIVATE -fno-sanitize=all)
  target_link_libraries(limen_${module} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

add_library(limen_test_support
  support/fake_station.cpp support/files.cpp support/gabor_fit.cpp support/lab.cpp
  support/network_devices.cpp support/observers.cpp support/process.cpp support/readers.cpp
  support/serial_devices.cpp support/x_client.cpp)
target_link_libraries(limen_test_support
  PUBLIC limen::app GTest::gmock_main rapidcheck PkgConfig::stb
  PRIVATE Eigen3::Eigen X11::X11 X11::Xcomposite X11::Xrandr)
target_compile_definitions(limen_test_support PUBLIC
  LIMEN_SOURCE="${PROJECT_SOURCE_DIR}" LIMEN_PUBLISHED_DATA="${LIMEN_PUBLISHED_DATA}"
  LIMEN_PROGRAM="$<TARGET_FILE:limen>" LIMEN_RETRACE="$<TARGET_FILE:limen_retrace>"
  LIMEN_CAMERA="$<TARGET_FILE:limen_camera>" LIMEN_CLOCK_STEP="$<TARGET_FILE:limen_clock_step>"
  LIMEN_SANITIZER="${LIMEN_SANITIZER}")
add_dependencies(limen_test_support limen limen_camera limen_clock_step limen_retrace)
# Unoptimised, the fit takes minutes.
set_source_files_properties(support/gabor_fit.cpp PROPERTIES COMPILE_OPTIONS -O2)

function(limen_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE limen_test_support)
  # Tests spend their time in the libraries, so this only shortens the build.
  target_compile_options(${name} PRIVATE -O0)
  if(name STREQUAL stimuli_tests)
    target_precompile_headers(${name} PRIVATE
      ${limen_common_headers} <gmock/gmock.h> <nlohmann/json.hpp> <rapidcheck.h>)
  else()
    target_precompile_headers(${name} REUSE_FROM stimuli_tests)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST TEST_FILTER "-*AtAMonitor.*")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST TEST_FILTER "*AtAMonitor.*"
                       PROPERTIES RUN_SERIAL TRUE)
endfunction()

foreach(folder stimuli analysis paradigms app end_to_end)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*_test.cpp")
  list(FILTER sources EXCLUDE REGEX "window_test")
  limen_tests(${folder}_tests ${sources})
endforeach()
target_link_libraries(app_tests PRIVATE SQLite::SQLite3)
target_link_libraries(analysis_tests PRIVATE Boost::headers Eigen3::Eigen hwy::hwy)

# It counts allocations, so it is a program of its own.
limen_tests(window_tests app/devices/window_test.cpp support/allocations.cpp)
target_sources(stimuli_tests PRIVATE support/allocations.cpp)
target_link_libraries(window_tests PRIVATE X11::X11 X11::Xrandr)

if(LIMEN_SANITIZER STREQUAL address)
  target_compile_options(limen_paradigms PRIVATE -fsanitize=fuzzer-no-link)
  file(GLOB readers "${PROJECT_SOURCE_DIR}/app/data/*.cpp")
  set_source_files_properties(${readers} TARGET_DIRECTORY limen_app
                              PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link
                                         SKIP_PRECOMPILE_HEADERS ON)
  add_executable(limen_fuzzer fuzz/fuzzer.cpp)
  target_link_libraries(limen_fuzzer PRIVATE limen_test_support -fsanitize=fuzzer)
elseif(LIMEN_SANITIZER STREQUAL thread)
  # It brings an operator new, as support/allocations.cpp does.
  target_link_options(limen_test_support INTERFACE LINKER:--allow-multiple-definition)
else()
  # Other builds compile these. This tells clang-tidy how.
  add_library(limen_lint_only OBJECT EXCLUDE_FROM_ALL fuzz/fuzzer.cpp installed/outside/threshold.cpp)
  target_link_libraries(limen_lint_only PRIVATE limen::analysis)
  add_test(NAME Installed.WorksFromAnyFolder
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed/from-build" "${PROJECT_BINARY_DIR}")
endif()
