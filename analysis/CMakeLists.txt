find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(nlopt REQUIRED IMPORTED_TARGET nlopt)

set(kernels
  category/bayes_rule.cpp category/bayes_table.cpp category/boundary_rule.cpp
  category/likelihood.cpp staircase/dot_product.cpp tracking/simulation.cpp)
add_library(limen_analysis ${kernels} parallel.cpp
  category/fit.cpp category/model.cpp category/posterior.cpp category/prediction.cpp
  category/prior.cpp category/trials.cpp
  inference/bootstrap.cpp inference/chain.cpp inference/diagnostics.cpp inference/fit.cpp
  inference/loo.cpp inference/mode.cpp inference/regions.cpp inference/sampler.cpp
  inference/importance.cpp inference/starts.cpp inference/tempering.cpp
  psychometric/fit.cpp psychometric/function.cpp psychometric/goodness.cpp
  psychometric/likelihood.cpp psychometric/maximum.cpp psychometric/posterior.cpp
  staircase/constant_stimuli.cpp staircase/dry_run.cpp staircase/grid.cpp staircase/quest_plus.cpp
  staircase/screening.cpp staircase/track.cpp staircase/up_down.cpp
  statistics/normal.cpp statistics/across.cpp statistics/group.cpp statistics/mean.cpp
  tracking/cells.cpp tracking/deviation_axis.cpp tracking/fit.cpp tracking/likelihood.cpp
  tracking/model.cpp tracking/prediction.cpp tracking/summaries.cpp tracking/table.cpp)
add_library(limen::analysis ALIAS limen_analysis)
set_target_properties(limen_analysis PROPERTIES EXPORT_NAME analysis)
target_compile_features(limen_analysis INTERFACE cxx_std_20)
target_include_directories(limen_analysis PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(limen_analysis
  PRIVATE $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>
          hwy::hwy PkgConfig::nlopt TBB::tbb)
# The kernels need vectors of a known size, and gain nothing from the other two targets.
target_compile_definitions(limen_analysis PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_SSSE3|HWY_AVX3_DL)")
if(LIMEN_SANITIZER STREQUAL thread)
  set_source_files_properties(parallel.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS LIMEN_THREAD_SANITIZER)
endif()
# Unoptimised, a fit takes minutes.
target_compile_options(limen_analysis PRIVATE $<$<CONFIG:Debug>:-O1>)
