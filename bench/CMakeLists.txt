find_package(benchmark REQUIRED)

add_executable(limen_bench frame.cpp staircase.cpp)
target_link_libraries(limen_bench PRIVATE limen::app benchmark::benchmark_main)

add_executable(limen_bench_loop frame_loop.cpp)
target_link_libraries(limen_bench_loop PRIVATE limen_test_support)

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
add_executable(limen_bench_stimuli stimuli.cpp)
target_link_libraries(limen_bench_stimuli PRIVATE limen::app PkgConfig::stb)
