find_package(Freetype REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

add_library(limen_stimuli
  gamma.cpp geometry.cpp scene.cpp typeset.cpp
  render/canvas.cpp render/cross_painter.cpp render/dot_painter.cpp render/gabor_painter.cpp
  render/patch_painter.cpp render/program.cpp render/renderer.cpp render/text_painter.cpp)
add_library(limen::stimuli ALIAS limen_stimuli)
target_include_directories(limen_stimuli PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(limen_stimuli PRIVATE Boost::headers fmt::fmt Freetype::Freetype PkgConfig::epoxy)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/shaders/*")
limen_embed(limen_stimuli shaders ${shaders})
limen_embed(limen_stimuli fonts "${PROJECT_SOURCE_DIR}/assets/fonts/DejaVuSans.ttf")
