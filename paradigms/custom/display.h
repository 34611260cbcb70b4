#pragma once

#include <map>

#include "paradigms/page.h"

namespace limen::custom {

/// What all the blocks of a protocol share.
struct Display {
  Setting protocol;
  Rig rig;
  PageStyle style;
  /// By the hash of each file, as they are first needed.
  mutable std::map<std::string, std::shared_ptr<const Bitmap>> bitmaps;
  mutable double pixels = 0;
};

}  // namespace limen::custom
