#include "compare/report/html/figure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <crosslane/printable.hpp>

#include "compare/report/text/csv.hpp"
#include "compare/report/text/fitting.hpp"

namespace crosslane::tool::page {
namespace {

bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

/// A link that holds its file, so that saving needs neither a script nor a server.
Html download_link(const char* label, const std::string& name, const char* type,
                   std::string_view contents) {
  std::string address = fmt::format("data:{};charset=utf-8,", type);
  for (const char c : contents) {
    if (is_letter_or_digit(c) || std::string_view("-_.,:;=/").find(c) != std::string_view::npos) {
      address += c;
    } else {
      address += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return element("a" + attribute("download", name) + attribute("href", address), label);
}

std::string file_stem(const std::string& caption) {
  constexpr std::size_t longest = 80;
  std::string stem;
  for (const char c : caption) {
    if (is_letter_or_digit(c) || !stem.ends_with('-')) stem += is_letter_or_digit(c) ? c : '-';
  }
  return stem.substr(0, longest);
}

std::string captioned_picture(const Exhibit& exhibit, const std::string& detail) {
  constexpr int margin = 12;
  constexpr int line_height = 18;
  Drawing whole{.width = exhibit.drawing.width + 2 * margin, .height = margin};
  const auto write = [&](const std::string& text, const char* attributes) {
    const auto room = static_cast<std::size_t>(exhibit.drawing.width / character_width);
    for (const std::string& line : broken_into_lines(text, room)) {
      whole.markup += svg_text(margin, whole.height + 13, attributes, line);
      whole.height += line_height;
    }
  };
  write(exhibit.title, R"(font-weight="bold")");
  write(detail, "");
  for (const Drawing* part : {&exhibit.drawing, &exhibit.legend}) {
    whole.markup += fmt::format("<g transform=\"translate({} {})\">{}</g>\n", margin,
                                whole.height + margin / 2, part->markup);
    whole.height += part->height + margin;
  }
  return svg_file(whole);
}

std::string numbers_csv(const std::vector<Cells>& lines) {
  std::string text;
  for (const Cells& cells : lines) {
    for (const std::string& cell : cells) text += csv_text(printable(cell)) + ',';
    text.back() = '\n';
  }
  return text;
}

}  // namespace

Html figure_of(const Exhibit& exhibit) {
  Cells details = exhibit.details;
  std::erase(details, "");
  const std::string detail = fmt::to_string(fmt::join(details, "; "));
  const std::string stem = file_stem(exhibit.title + " " + detail);
  const Html links =
      download_link("SVG", stem + ".svg", "image/svg+xml", captioned_picture(exhibit, detail)) +
      download_link("CSV", stem + ".csv", "text/csv", numbers_csv(exhibit.numbers));
  const Drawing& drawing = exhibit.drawing;
  return element("figure",
                 element("figcaption", element("span class='export'", links) +
                                           element("b", exhibit.title) + " " + detail) +
                     element(fmt::format("svg class='chart' viewBox='0 0 {} {}' role='img'{}",
                                         drawing.width, drawing.height,
                                         attribute("aria-label", exhibit.title + " " + detail)),
                             Html::raw(drawing.markup)));
}

}  // namespace crosslane::tool::page
