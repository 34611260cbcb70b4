#include "stimuli/render/program.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "embedded/shaders.h"

namespace limen {
namespace {

// Equal steps of luminance. OpenGL 3.3 promises textures only 1024 wide, but drivers give 8192.
constexpr int gamma_cells = 8192;

void attach(GLuint program, GLenum stage, const std::string& body) {
  const std::string source =
      fmt::format("#version 330 core\n#define GAMMA_CELLS {}\n{}", gamma_cells, body);
  const GlObject shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  glAttachShader(program, shader.name());
}

/// With each `#include "file"` replaced by that file, since GLSL has no such directive.
std::string shader_file(std::string_view name) {
  constexpr std::string_view directive = "#include \"";
  std::string source(embedded::shaders().at(name));
  for (auto at = source.find(directive); at != std::string::npos; at = source.find(directive)) {
    const std::size_t start = at + directive.size();
    const std::size_t end = source.find('"', start);
    source.replace(at, end + 1 - at, embedded::shaders().at(source.substr(start, end - start)));
  }
  return source;
}

}  // namespace

GlObject bind_inverse_gamma(const GammaCurve& gamma) {
  const Luminance step = (1.0 / gamma_cells) * (gamma.white() - gamma.black());
  std::vector<std::array<float, 2>> cells;
  for (int cell = 0; cell < gamma_cells; ++cell) {
    const double low = gamma.code_for(gamma.black() + cell * step);
    const double high = gamma.code_for(gamma.black() + (cell + 1) * step);
    cells.push_back({static_cast<float>(low), static_cast<float>(high - low)});
  }
  glActiveTexture(GL_TEXTURE0);
  GlObject texture = bind_new_texture(GL_TEXTURE_1D);
  glTexImage1D(GL_TEXTURE_1D, 0, GL_RG32F, gamma_cells, 0, GL_RG, GL_FLOAT, cells.data());
  return texture;
}

GlObject upload_image(GLint format, int columns, int rows, GLenum channels, GLenum type,
                      const void* texels) {
  glActiveTexture(GL_TEXTURE0 + image_unit);
  GlObject texture = bind_new_texture(GL_TEXTURE_2D);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, format, columns, rows, 0, channels, type, texels);
  return texture;
}

Program::Program(const Surface& surface, std::string_view fragment_shader, std::string defines,
                 std::string_view vertex_shader)
    : surface_(&surface),
      fragment_shader_(fragment_shader),
      vertex_shader_(vertex_shader),
      defines_(std::move(defines)) {}

Program::Linked Program::link(bool layered) const {
  const auto& [geometry, gamma, scale] = *surface_;
  GlObject program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  const GLuint name = program.name();
  attach(name, GL_VERTEX_SHADER, shader_file(vertex_shader_));
  attach(name, GL_FRAGMENT_SHADER,
         fmt::format("#define TOP_CODE {}.0\n{}{}{}{}", gamma.top_code(),
                     layered ? "#define LAYERED\n" : "", defines_, shader_file("luminance.glsl"),
                     shader_file(fragment_shader_)));
  glLinkProgram(name);
  GLint linked = GL_FALSE;
  glGetProgramiv(name, GL_LINK_STATUS, &linked);
  if (linked != GL_TRUE) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(name, log.size(), nullptr, log.data());
    throw std::runtime_error(
        fmt::format("the OpenGL driver refused {}: {}", fragment_shader_, log.data()));
  }
  const auto place = [&](const char* of) { return glGetUniformLocation(name, of); };
  glUseProgram(name);
  glUniform1i(place("image"), image_unit);
  glUniform1f(place("black"), static_cast<float>(gamma.black().value));
  glUniform1f(place("cells_per_candela"),
              static_cast<float>(gamma_cells / (gamma.white() - gamma.black()).value));
  glUniform2fv(place("screen"), 1, floats(geometry.columns, geometry.rows).data());
  glUniform2fv(place("pixel_size"), 1, floats(1 / scale.x, 1 / scale.y).data());
  return {std::move(program), place("background"), place("noise_key")};
}

void Program::use(const Pass& pass) {
  std::optional<Linked>& linked = pass.layered ? layered_ : direct_;
  if (!linked) linked = link(pass.layered);
  in_use_ = linked->program.name();
  glUseProgram(in_use_);
  glUniform1f(linked->background, static_cast<float>(pass.background.value));
  glUniform2ui(linked->noise_key, static_cast<GLuint>(pass.moment.noise),
               static_cast<GLuint>(pass.moment.noise >> 32U));
}

GLint Program::uniform(const char* name) const { return glGetUniformLocation(in_use_, name); }

}  // namespace limen
