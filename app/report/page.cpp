#include <fmt/core.h>

#include "app/report/content.h"
#include "app/report/svg.h"
#include "embedded/pages.h"

namespace limen {
namespace {

std::string data_url(const std::string& svg) {
  std::string url = "data:image/svg+xml;charset=utf-8,";
  for (const char byte : svg) {
    url += std::string_view("\"#%&<>\n").find(byte) != std::string_view::npos
               ? fmt::format("%{:02X}", byte)
               : std::string(1, byte);
  }
  return url;
}

std::string figures(const std::vector<Plate>& plates, int& number) {
  std::string html;
  for (const Plate& plate : plates) {
    const std::string svg = svg_of(plate);
    html += fmt::format(
        "<figure id=\"{0}\">\n<h3>Figure {1}. {2}</h3>\n{3}<figcaption>{4} <a download=\"{0}.svg\" "
        "href=\"{5}\">Save as SVG</a></figcaption>\n</figure>\n",
        escaped(plate.id), ++number, escaped(plate.title), svg, escaped(plate.caption),
        data_url(svg));
  }
  return html;
}

std::string tables(const std::vector<ReportContent::Table>& all) {
  std::string html;
  for (const auto& [title, caption, rows] : all) {
    html += fmt::format("<h3>{}</h3>\n<div class=\"wide\"><table>\n", escaped(title));
    for (const std::vector<std::string>& row : rows) {
      html += "<tr>";
      for (const std::string& cell : row)
        html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escaped(cell));
      html += "</tr>\n";
    }
    html += fmt::format("</table></div>\n<p class=\"caption\">{}</p>\n", escaped(caption));
  }
  return html;
}

std::string list(std::string_view style, const std::vector<std::string>& items) {
  std::string html;
  for (const std::string& item : items) html += "<li>" + escaped(item) + "</li>\n";
  return items.empty() ? "" : fmt::format("<ul class=\"{}\">\n{}</ul>\n", style, html);
}

}  // namespace

std::string html_of(const ReportContent& content) {
  std::string links;
  std::string sections;
  const auto add = [&](std::string_view id, std::string_view title, const std::string& html) {
    if (html.empty()) return;
    links += fmt::format("<a href=\"#{}\">{}</a>", id, title);
    sections += fmt::format("<h2 id=\"{}\">{}</h2>\n{}", id, title, html);
  };
  int number = 0;
  add("behaviour", "Behaviour", figures(content.behaviour, number));
  add("models", "Models",
      figures(content.models, number) + tables(content.results) +
          (content.cautions.empty() ? "" : "<h3>Cautions</h3>\n") +
          list("notes", content.cautions));
  add("quality", "Data quality",
      tables(content.quality) + (content.notes.empty() ? "" : "<h3>Exclusions and changes</h3>\n") +
          list("notes", content.notes));
  add("methods", "Methods", "<p>" + escaped(content.methods) + "</p>\n");
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
      "'unsafe-inline'; img-src data:\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link "
      "rel=\"icon\" href=\"data:,\">\n"
      "<title>{0}</title>\n<style>\n{1}</style>\n</head>\n<body>\n<header>\n<h1>{0}</h1>\n<p>{2}</"
      "p>\n<nav>{3}</nav>\n</header>\n{4}{5}</body>\n</html>\n",
      escaped(content.title), embedded::pages().at("report.css"), escaped(content.description),
      links, list("warnings", content.warnings), sections);
}

}  // namespace limen
