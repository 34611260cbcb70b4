#include "stimuli/geometry.h"

#include <cmath>

#include "tests/support/property.h"

namespace limen::test {
namespace {

constexpr Geometry dense{{40}, {30}, {57}, 1600, 1200};

TEST(Geometry, PlacesAPointByTheTangentOfItsEccentricity) {
  // By hand: 57 cm * tan(10 deg) = 10.0506 cm, at 40 pixels a centimetre.
  const Pixels right = pixels_from({{10}, {0}}, dense);
  EXPECT_NEAR(right.x - 800, 402.026, 1e-3);
  EXPECT_NEAR(right.y, 600, 1e-9);
}

TEST(Geometry, TurnsAnticlockwiseFromRightward) {
  const Pixels up = pixels_from(point_at({10}, {90}), dense);
  EXPECT_NEAR(up.x, 800, 1e-9);
  EXPECT_NEAR(up.y - 600, 402.026, 1e-3);
}

TEST(Geometry, ScalesEachAxisByItsOwnPixels) {
  // By hand: a degree is 57 * pi / 180 = 0.994838 cm.
  const Pixels scale = pixels_per_degree({{40}, {30}, {57}, 1280, 1024});
  EXPECT_NEAR(scale.x, 31.8348, 1e-4);
  EXPECT_NEAR(scale.y, 33.9571, 1e-4);
}

TEST(Geometry, KeepsEccentricityInEveryDirection) {
  for_all([] {
    const double eccentricity = between(0, 60);
    const Point point = point_at({eccentricity}, {between(-360, 360)});
    const Pixels pixel = pixels_from(point, dense);
    const double centimetres = std::hypot(pixel.x - 800, pixel.y - 600) / 40;
    RC_ASSERT(std::abs(std::atan2(centimetres, 57) * 180 / M_PI - eccentricity) < 1e-9);
    const Point back = point_from(offset_from(point));
    RC_ASSERT(std::hypot((back.x - point.x).value, (back.y - point.y).value) < 1e-9);
  });
}

}  // namespace
}  // namespace limen::test
