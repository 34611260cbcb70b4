#include "app/devices/liblsl.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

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
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  if (handle == nullptr) {
    const std::string cause = dlerror();
    const bool too_new = cause.find("libstdc++") != std::string::npos;
    throw DeviceError(
        fmt::format("cannot load Lab Streaming Layer: {}. {}.", cause,
                    too_new ? "Use a build for this system, such as conda-forge's 1.16.2, or name "
                              "that build's own libstdc++.so.6 in LD_PRELOAD"
                            : "Install liblsl, and give its path in the rig as 'liblsl'"));
  }
  return handle;
}

}  // namespace

Liblsl::Liblsl(const std::string& library) : library_(load(library)) {}

void* Liblsl::function(const char* name) const {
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
