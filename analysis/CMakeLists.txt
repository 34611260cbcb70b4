find_package(hwy REQUIRED)

add_library(limen_analysis
  category/boundary_model.cpp category/lapses.cpp
  psychometric/function.cpp
  staircase/dot_product.cpp staircase/grid.cpp staircase/quest_plus.cpp staircase/screening.cpp
  statistics/mean.cpp)
add_library(limen::analysis ALIAS limen_analysis)
target_include_directories(limen_analysis PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(limen_analysis PRIVATE hwy::hwy)
