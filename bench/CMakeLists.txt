find_package(benchmark REQUIRED)

add_executable(limen_bench frame.cpp staircase.cpp)
target_link_libraries(limen_bench PRIVATE limen::app benchmark::benchmark_main)
