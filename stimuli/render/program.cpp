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

std::string shader_file(std::string_view name) { return std::string(embedded::shaders().at(name)); }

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

Program::Program(std::string_view fragment_shader, const Geometry& geometry,
                 const GammaCurve& gamma, const std::string& defines,
                 std::string_view vertex_shader)
    : program_(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); }),
      screen_{static_cast<double>(geometry.columns), static_cast<double>(geometry.rows)} {
  const GLuint name = program_.name();
  attach(name, GL_VERTEX_SHADER, shader_file(vertex_shader));
  attach(name, GL_FRAGMENT_SHADER,
         fmt::format("#define TOP_CODE {}.0\n", gamma.top_code()) + defines +
             shader_file("luminance.glsl") + shader_file(fragment_shader));
  glLinkProgram(name);
  GLint linked = GL_FALSE;
  glGetProgramiv(name, GL_LINK_STATUS, &linked);
  if (linked != GL_TRUE) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(name, log.size(), nullptr, log.data());
    throw std::runtime_error(
        fmt::format("the OpenGL driver refused {}: {}", fragment_shader, log.data()));
  }
  corners_ = uniform("corners");
  background_ = uniform("background");
  glUseProgram(name);
  glUniform1f(uniform("black"), static_cast<float>(gamma.black().value));
  glUniform1f(uniform("cells_per_candela"),
              static_cast<float>(gamma_cells / (gamma.white() - gamma.black()).value));
}

GLint Program::uniform(const char* name) const {
  return glGetUniformLocation(program_.name(), name);
}

void Program::use(Luminance background) const {
  glUseProgram(program_.name());
  glUniform1f(background_, static_cast<float>(background.value));
}

void Program::paint(Pixels centre, Pixels half_size) const {
  // Edges between pixels leave the driver no choice of which pixels to fill.
  const auto clip = [](double pixel, double extent) {
    return static_cast<float>(2 * std::round(pixel) / extent - 1);
  };
  glUniform4f(corners_, clip(centre.x - half_size.x, screen_.x),
              clip(centre.y - half_size.y, screen_.y), clip(centre.x + half_size.x, screen_.x),
              clip(centre.y + half_size.y, screen_.y));
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 8);
}

}  // namespace limen
