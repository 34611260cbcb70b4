#include "app/report/content.h"

#include <nlohmann/json.hpp>

namespace limen {

NLOHMANN_JSON_SERIALIZE_ENUM(Chart::Series::Kind, {{Chart::Series::Kind::points, "points"},
                                                   {Chart::Series::Kind::joined, "joined"},
                                                   {Chart::Series::Kind::curve, "curve"},
                                                   {Chart::Series::Kind::thin, "thin"},
                                                   {Chart::Series::Kind::dashed, "dashed"}})

static void to_json(nlohmann::json& json, const Chart::Point& point) {
  json = {{"x", point.x}, {"y", point.y.median}, {"low", point.y.low}, {"high", point.y.high}};
  if (point.size != 1) json["size"] = point.size;
  if (!point.label.empty()) json["label"] = point.label;
}

static void from_json(const nlohmann::json& json, Chart::Point& point) {
  point = {json.at("x"),
           {json.at("y"), json.at("low"), json.at("high")},
           json.value("size", 1.0),
           json.value("label", "")};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chart::Axis, label, low, high, logarithmic, names, counts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chart::Series, name, kind, colour, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chart, title, subtitle, x, y, series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plate, id, title, caption, charts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReportContent::Table, title, caption, rows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReportContent, title, description, warnings, cautions, behaviour,
                                   models, results, quality, notes, methods)

Json json_from(const Plate& plate) { return nlohmann::json(plate); }
Plate plate_from(const Json& json) { return nlohmann::json(json).get<Plate>(); }
Json json_from(const ReportContent& content) { return nlohmann::json(content); }
ReportContent report_from(const Json& json) { return nlohmann::json(json).get<ReportContent>(); }

}  // namespace limen
