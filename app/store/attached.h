#pragma once

// The files that a protocol names, as an observer's file keeps them.

#include <map>
#include <memory>

#include "app/store/database.h"
#include "paradigms/input/attachments.h"

namespace limen {

void store_attachments(const Database& database, const Value& run, const Attachments& attachments);
/// None for a run that has none.
std::shared_ptr<Attachments> stored_attachments(const Database& database, const Value& run);

/// Gives pixels to the pictures of a trial that was read from JSON. Each image is decoded once.
class Bitmaps {
 public:
  void fill(Trial& trial, const Source& protocol);

 private:
  void fill(Scene& scene, const Source& protocol);

  std::map<std::string, std::shared_ptr<const Bitmap>> decoded_;
};

}  // namespace limen
