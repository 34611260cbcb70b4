#include "stimuli/render/patch_painter.h"

namespace limen {

PatchPainter::PatchPainter(const Geometry& geometry, const GammaCurve& gamma)
    : geometry_(geometry),
      program_("patch.frag", geometry, gamma),
      luminance_(program_.uniform("luminance")),
      dither_(program_.uniform("dither")),
      noise_key_(program_.uniform("noise_key")) {}

void PatchPainter::paint(const Patch& patch, Luminance background, Moment moment) const {
  program_.use(background);
  glUniform1f(luminance_, static_cast<float>(patch.luminance.value));
  glUniform1i(dither_, patch.dithered ? 1 : 0);
  glUniform2ui(noise_key_, static_cast<GLuint>(moment.noise),
               static_cast<GLuint>(moment.noise >> 32U));
  const Pixels scale = pixels_per_degree(geometry_);
  program_.paint(pixels_from(patch.centre, geometry_),
                 {patch.width.value * scale.x / 2, patch.height.value * scale.y / 2});
}

}  // namespace limen
