#include "app/devices/liblsl.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <clocale>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>

#include "app/devices/link.h"

namespace limen {
namespace {

void* load(const std::string& library) {
  // liblsl would only log this, and then look for streams all over the site.
  if (const char* settings = std::getenv("LSLAPICFG");
      settings != nullptr && !std::ifstream(settings)) {
    throw DeviceError(fmt::format(
        "LSLAPICFG names {}, which cannot be read. Correct it, or unset it.", settings));
  }
  static std::mutex guard;
  static std::map<std::string, void*> loaded;
  const std::scoped_lock lock(guard);
  void*& handle = loaded[library];
  if (handle == nullptr) handle = dlopen(library.c_str(), RTLD_NOW);
  // conda-forge's build needs its own C++ library, which only a fresh namespace lets it have.
  if (handle == nullptr) handle = dlmopen(LM_ID_NEWLM, library.c_str(), RTLD_NOW);
  if (handle == nullptr) {
    throw DeviceError(
        fmt::format("cannot load Lab Streaming Layer: {}. Install liblsl, and give its path in the "
                    "rig as 'liblsl'.",
                    dlerror()));
  }
  return handle;
}

}  // namespace

Liblsl::Liblsl(const std::string& library) : library_(load(library)) {}

void* Liblsl::function(const char* name) const {
  // A fresh namespace has its own C library, whose character tables each of our threads must set
  // up.
  thread_local const void* prepared_for = nullptr;
  if (std::exchange(prepared_for, library_) != library_)
    reinterpret_cast<locale_t (*)(locale_t)>(dlsym(library_, "uselocale"))(LC_GLOBAL_LOCALE);
  void* found = dlsym(library_, name);
  if (found == nullptr)
    throw DeviceError(fmt::format("liblsl has no {}. Install version 1.14 or later.", name));
  return found;
}

Liblsl::Handle Liblsl::own(void* object, const char* destroy) const {
  if (object == nullptr) {
    throw DeviceError(
        "Lab Streaming Layer could not open a stream. Check the network, and lsl_api.cfg.");
  }
  return {object, [lsl = *this, destroy](void* owned) { lsl.call(destroy, owned); }};
}

Liblsl::Handle Liblsl::describe_stream(const std::string& name, const char* type,
                                       std::int32_t channels, double rate, Format format) const {
  // A recorder finds a stream again by its source, so that one recording can span several runs.
  const std::string source = "limen " + name;
  return own(call<void*>("lsl_create_streaminfo", name.c_str(), type, channels, rate, format,
                         source.c_str()),
             "lsl_destroy_streaminfo");
}

Liblsl::Handle Liblsl::open_outlet(const Handle& description) const {
  constexpr std::int32_t most_buffered = 360;
  return own(call<void*>("lsl_create_outlet", description.get(), 0, most_buffered),
             "lsl_destroy_outlet");
}

}  // namespace limen
