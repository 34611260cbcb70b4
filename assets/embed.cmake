# limen_embed(TARGET NAME FILE...) compiles files into a target. "embedded/NAME.h" then declares
# limen::embedded::NAME(), a map from each file's name, without its folder, to its bytes.
function(limen_embed target name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated")
  set(type "const std::map<std::string_view, std::string_view>")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME file)
    string(MAKE_C_IDENTIFIER "limen_${name}_${file}" symbol)
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n${symbol}_end:\n.popsection)\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "{\"${file}\", between(${symbol}, ${symbol}_end)},\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/embedded/${name}.h" CONTENT [[
#pragma once
#include <map>
#include <string_view>
namespace limen::embedded { @type@& @name@(); }
]] @ONLY)
  file(CONFIGURE OUTPUT "${folder}/${name}.cpp" CONTENT [[
#include "embedded/@name@.h"
@blobs@
static std::string_view between(const char* first, const char* last) { return {first, last}; }
@type@& limen::embedded::@name@() {
  static @type@ files{@entries@};
  return files;
}
]] @ONLY)
  set_source_files_properties("${folder}/${name}.cpp" PROPERTIES OBJECT_DEPENDS "${ARGN}")
  target_sources(${target} PRIVATE "${folder}/${name}.cpp")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
