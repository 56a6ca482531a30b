#include "workloads/simulation/particles.hpp"

#include <fmt/core.h>
#include <crosslane/error.hpp>

#include "workloads/framework/files.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads::simulation {
namespace {

/// For each of `column_names`, its place in the table.
using Places = std::array<std::optional<std::size_t>, column_names.size()>;

std::string missing_names(const Places& places) {
  std::string missing;
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (!places[k]) missing += (missing.empty() ? "" : ", ") + std::string(column_names[k]);
  }
  return missing;
}

Places places_by_header(const io::Table& table) {
  Places places;
  for (std::size_t k = 0; k < places.size(); ++k) places[k] = table.find(column_names[k]);
  if (!places.back()) places.back() = table.find("m");
  return places;
}

/// In lower case: "Pos_X (km)" has "pos", "x" and "km".
std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char c : io::to_lower(text)) {
    if (io::is_letter(c) || io::is_digit(c)) {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

/// Which of `column_names` a word is a usual spelling of.
std::optional<std::size_t> meaning_of(std::string_view word) {
  static constexpr std::array<std::string_view, column_names.size()> spellings{
      " x x0 rx px posx xpos positionx xposition ",
      " y y0 ry py posy ypos positiony yposition ",
      " z z0 rz pz posz zpos positionz zposition ",
      " vx vx0 velx xvel velocityx xvelocity u ",
      " vy vy0 vely yvel velocityy yvelocity v ",
      " vz vz0 velz zvel velocityz zvelocity w ",
      " m mass masses masse masa massa "};
  const auto* const found = std::ranges::find_if(spellings, [&](std::string_view list) {
    return io::contains(list, fmt::format(" {} ", word));
  });
  if (found == spellings.end()) return std::nullopt;
  return found - spellings.begin();
}

/// Fills the gaps in `places` from names such as "pos_x" and "mass_kg", where only one column fits.
Places with_usual_spellings(const io::Table& table, Places places) {
  std::array<std::vector<std::size_t>, column_names.size()> fitting;
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    std::vector<std::string> words = words_of(table.columns[place].name);
    words.resize(2);
    auto meaning = meaning_of(words[0] + words[1]);
    if (!meaning) meaning = meaning_of(words[0]);
    if (meaning) fitting[*meaning].push_back(place);
  }
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (!places[k] && fitting[k].size() == 1) places[k] = fitting[k][0];
  }
  return places;
}

/// Whether the text above a table speaks of masses, positions and velocities in another order than
/// that of `column_names`.
bool tells_another_order(std::string_view notes) {
  std::vector<std::size_t> order;
  for (const std::string& word : words_of(notes)) {
    auto meaning = meaning_of(word);
    if (word == "pos" || word.starts_with("position")) meaning = 0;
    if (word == "vel" || word.starts_with("velocit")) meaning = 3;
    // After another name, "m" may be metres.
    if (!meaning || (word == "m" && !order.empty()) ||
        (word.size() == 1 && word >= "u" && word <= "w"))
      continue;
    if (std::ranges::count(order, *meaning) == 0) order.push_back(*meaning);
  }
  return !std::ranges::is_sorted(order);
}

Places places_by_option(const io::Table& table, const std::string& list) {
  std::vector<std::string> names(1);
  for (const char letter : io::to_lower(list)) {
    if (letter == ',') {
      names.emplace_back();
    } else if (!io::is_space(letter)) {
      names.back() += letter;
    }
  }
  Places places;
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::string name = names[place] == "m" ? "mass" : names[place];
    if (name == "_") continue;
    const std::size_t k = std::ranges::find(column_names, name) - column_names.begin();
    if (k == places.size()) {
      throw UsageError(fmt::format("--columns: '{}' is none of x, y, z, vx, vy, vz, m, mass and _",
                                   names[place]));
    }
    if (places[k]) throw UsageError(fmt::format("--columns names {} twice", name));
    places[k] = place;
  }
  if (const std::string missing = missing_names(places); !missing.empty()) {
    throw UsageError("--columns lacks " + missing);
  }
  if (names.size() != table.columns.size()) {
    throw UsageError(fmt::format("--columns names {} columns, but {} has {}; _ skips one{}",
                                 names.size(), table.source, table.columns.size(),
                                 table.shape_hint));
  }
  return places;
}

Places find_places(const io::Table& table, const std::string& list, Warnings& warnings) {
  Places named = places_by_header(table);
  if (!list.empty()) {
    if (!missing_names(named).empty()) return places_by_option(table, list);
    warnings.push_back(table.source + ": the header names the columns, so --columns is not used");
  }
  named = with_usual_spellings(table, named);
  const std::string missing = missing_names(named);
  if (missing.empty()) return named;

  const bool is_prose = table.header_is_comment && named == Places{};
  std::string cause;
  if (table.has_header && !is_prose) {
    cause = "the header lacks " + missing;
  } else if (table.columns.size() != column_names.size()) {
    cause = fmt::format("without a header there must be 7 columns (x y z vx vy vz mass), not {}",
                        table.columns.size());
  } else if (tells_another_order(table.notes)) {
    cause = "the text above the data suggests other columns than x y z vx vy vz mass";
  } else {
    if (is_prose) {
      warnings.push_back(table.source +
                         ": the comment above the data is not understood, so the columns are taken "
                         "as x y z vx vy vz mass; --columns names others");
    }
    return {0, 1, 2, 3, 4, 5, 6};
  }
  throw UsageError(fmt::format("{}: {}; name them as in --columns _,m,x,y,z,vx,vy,vz{}",
                               table.source, cause, table.shape_hint));
}

bool fits_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

}  // namespace

std::optional<io::Table> read_table(Setup& setup, const std::string& name) {
  if (setup.has_files())
    return io::read_table(setup.file(name), reading_of(setup), setup.warnings());
  if (setup.has("columns")) throw UsageError("--columns is for a file, and none is given");
  return std::nullopt;
}

std::vector<Particle> particles_of(const io::Table& table, const std::string& columns,
                                   Warnings& warnings) {
  if (table.rows == 0) return {};
  const Places places = find_places(table, columns, warnings);
  std::array<std::vector<double>, column_names.size()> numbers{};
  for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = table.numbers(*places[k], warnings);

  std::vector<Particle> particles(table.rows);
  for (std::size_t row = 0; row < table.rows; ++row) {
    const auto at = [&](std::size_t k) {
      const double value = numbers[k][row];
      if (std::isfinite(value)) return value;
      throw UsageError(fmt::format("{}: the body in row {} has {} = {}, which is not finite",
                                   table.source, row + 1, column_names[k], value));
    };
    particles[row] = {{at(0), at(1), at(2)}, {at(3), at(4), at(5)}, at(6)};
  }
  return particles;
}

void write_particles(const std::string& path, const std::vector<Particle>& particles,
                     bool narrows) {
  std::vector<double> table;
  for (const Particle& particle : particles) append_row(table, particle);
  const std::vector<std::string> header(column_names.begin(), column_names.end());
  const std::vector<std::size_t> shape{particles.size(), header.size()};
  if (narrows && std::ranges::all_of(table, fits_float)) {
    io::write_array<float>(path, std::vector<float>(table.begin(), table.end()), shape, header);
  } else {
    io::write_array<double>(path, table, shape, header);
  }
}

}  // namespace crosslane::workloads::simulation
