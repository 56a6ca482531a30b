#include "compare/report/json/json.hpp"

#include <fmt/format.h>
#include <crosslane/library.hpp>
#include <nlohmann/json.hpp>

#include <cmath>

#include "compare/results/doubt.hpp"
#include "compare/results/pairings.hpp"
#include "compare/survey/rows.hpp"
#include "workloads/framework/hash.hpp"

namespace crosslane::tool {
namespace {

using Json = nlohmann::ordered_json;

void spell_out_non_finite(Json& json) {
  if (json.is_structured()) {
    for (Json& member : json) spell_out_non_finite(member);
  } else if (json.is_number_float() && !std::isfinite(json.get<double>())) {
    const auto value = json.get<double>();
    json = std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }
}

std::string document(const Json& members) {
  Json json{{"schema", 1}};
  json.update(members);
  spell_out_non_finite(json);
  // File names and drivers' messages need not be UTF-8. In ASCII, none can steer a terminal.
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

template <class List, class Convert>
Json array_of(const List& list, Convert convert) {
  Json json = Json::array();
  for (const auto& element : list) json.push_back(convert(element));
  return json;
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json or_null(const std::optional<Bound>& bound) { return bound ? Json(name_of(*bound)) : Json(); }

Json resource_members(const KernelResources& used) {
  return {{"group_size", used.group_size},
          {"registers", used.registers},
          {"scalar_registers", used.scalar_registers},
          {"spilled_bytes", used.spilled_bytes},
          {"private_bytes", used.private_bytes},
          {"shared_bytes", used.shared_bytes},
          {"occupancy", or_null(used.occupancy)}};
}

Json device_members(const DeviceInfo& info) {
  return {{"id", info.id},
          {"backend", info.backend},
          {"name", info.name},
          {"kind", info.kind == DeviceKind::gpu ? "gpu" : "cpu"},
          {"simulated", info.simulated},
          {"driver", info.driver},
          {"compiler", info.compiler},
          {"compiler_options", info.compiler_options},
          {"compute_units", info.traits.compute_units},
          {"memory_bytes", info.memory_bytes},
          {"max_buffer_bytes", info.max_buffer_bytes},
          {"cache_bytes", info.cache_bytes},
          {"max_group_size", info.traits.max_group_size},
          {"max_shared_bytes", info.traits.max_shared_bytes},
          {"subgroup_width", info.traits.subgroup_width},
          {"has_double", info.traits.has_double},
          {"shares_host_memory", info.shares_host_memory}};
}

Json ceiling_members(const Ceilings& ceilings) {
  return {{"memory_bytes_per_second", or_null(ceilings.memory)},
          {"f32_operations_per_second", or_null(ceilings.f32_operations)},
          {"f64_operations_per_second", or_null(ceilings.f64_operations)},
          {"launch_seconds", or_null(ceilings.launch_seconds)},
          {"launch_and_wait_seconds", or_null(ceilings.launch_and_wait_seconds)},
          {"queued_launch_seconds", or_null(ceilings.queued_launch_seconds)},
          {"pageable_upload_bytes_per_second", or_null(ceilings.pageable_upload)},
          {"pageable_download_bytes_per_second", or_null(ceilings.pageable_download)},
          {"pinned_upload_bytes_per_second", or_null(ceilings.pinned_upload)},
          {"pinned_download_bytes_per_second", or_null(ceilings.pinned_download)}};
}

Json device_list_members(const DeviceList& list, const CeilingsByDevice& ceilings) {
  const auto members = [&](const DeviceInfo& info) {
    Json json = device_members(info);
    json["ceilings"] = ceilings.contains(info.id) ? ceiling_members(ceilings.at(info.id)) : Json();
    return json;
  };
  return {{"devices", array_of(list.devices, members)},
          {"unavailable", array_of(list.unavailable, [](const UnavailableBackend& absent) {
             return Json{{"backend", absent.backend}, {"reason", absent.reason}};
           })}};
}

Json seconds_members(const Seconds& seconds) {
  return {{"compile", seconds.compile},
          {"upload", seconds.upload},
          {"kernel", seconds.kernel},
          {"download", seconds.download},
          {"total", seconds.total()}};
}

Json result_members(const workloads::Result& result) {
  Json json = Json::object();
  for (const auto& [name, field] : result.fields) {
    json[name] = std::visit([](const auto& value) { return Json(value); }, field);
  }
  return json;
}

Json tunable_members(const std::vector<Tunable>& tunables) {
  Json json = Json::object();
  for (const Tunable& tunable : tunables) json[tunable.name] = tunable.value;
  return json;
}

Json line_members(const LineCounts& counts) {
  return {{"kernel", counts.kernel},
          {"file", counts.file},
          {"line", counts.line},
          {"global_accesses", counts.global_accesses},
          {"uncoalesced", counts.uncoalesced},
          {"shared_accesses", counts.shared_accesses},
          {"bank_conflicts", counts.bank_conflicts},
          {"branches", counts.branches},
          {"divergent", counts.divergent}};
}

// Text, because many readers of JSON keep only 53 bits of a number.
std::string hash_text(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

Json measured_members(const Row& row) {
  Json json{{"error", row.verdict.error},
            {"error_bound", row.verdict.bound},
            {"sampled_check", row.verdict.sampled},
            {"output_hash", hash_text(row.output_hash)},
            {"seconds", seconds_members(row.seconds)},
            {"spread", row.spread},
            {"transfer_noise", row.transfer_noise},
            {"rate", row.rate()}};
  const std::optional<Doubt> doubt = doubt_about(row);
  json["doubt"] = doubt ? Json(name_of(*doubt)) : Json();
  if (row.solution_seconds) json["seconds"]["solution"] = *row.solution_seconds;
  if (row.wall_seconds) json["seconds"]["wall"] = *row.wall_seconds;
  if (row.is_unchecked) json["error"] = json["error_bound"] = nullptr;
  if (row.samples == 0) {
    for (Json& member : json) member = nullptr;
  }
  return json;
}

Json varied_members(const Point& varied) {
  Json json = Json::object();
  for (const auto& [option, value] : varied) json[option] = value;
  return json;
}

Json kernel_members(const KernelReport& kernel) {
  const std::optional<KernelResources>& used = kernel.resources;
  return {{"name", kernel.name},
          {"registers", used ? Json(used->registers) : Json()},
          {"spill_bytes", used ? Json(used->spilled_bytes) : Json()},
          {"shared_bytes", used ? Json(used->shared_bytes) : Json()},
          {"occupancy", used ? or_null(used->occupancy) : Json()},
          {"source", or_null(kernel.source)}};
}

Json row_members(const Row& row) {
  Json json{{"workload", row.workload},
            {"size", row.facts.size},
            {"type", row.facts.type},
            {"device", row.device},
            {"peer", or_null(row.peer)},
            {"varied", varied_members(row.varied)},
            {"status", name_of(row.status)},
            {"reason", or_null(row.reason)},
            {"notes", row.notes},
            {"input_hash", hash_text(row.input_hash)}};
  json.update(measured_members(row));
  json.update({{"unit", row.facts.cost.unit},
               {"samples", row.samples},
               {"launches", or_null(row.launches)},
               {"bytes", row.facts.cost.bytes},
               {"operations", row.facts.cost.operations},
               {"rank", or_null(row.standing.rank)},
               {"speedup", or_null(row.standing.speedup)},
               {"speedup_with_transfers", or_null(row.standing.speedup_with_transfers)},
               {"ratio", or_null(row.standing.ratio)},
               {"ceiling_share", or_null(row.standing.ceiling_share)},
               {"bound_by", or_null(row.standing.bound_by)},
               {"bound_by_with_transfers", or_null(row.standing.bound_with_transfers)},
               {"lines_of_code", or_null(row.lines_of_code)},
               {"tunables", tunable_members(row.tunables)},
               {"kernels", array_of(row.kernels, kernel_members)}});
  if (!row.result.fields.empty()) json["result"] = result_members(row.result);
  return json;
}

Json verdict_members(const Conclusion& verdict) {
  return {{"workload", verdict.workload}, {"text", verdict.text}};
}

Json portability_members(const Portability& portability) {
  return {{"workload", portability.workload},
          {"score", portability.score},
          {"devices", portability.devices},
          {"varied", varied_members(portability.varied)}};
}

Json pairing_members(const Pairing& pairing) {
  Json ratios = Json::object();
  for (const auto& [workload, value] : pairing.ratios) ratios[workload] = or_null(value);
  return {{"device", pairing.device},
          {"rival_device", pairing.rival_device},
          {"rival_peer", or_null(pairing.rival_peer)},
          {"varied", varied_members(pairing.varied)},
          {"ratios", ratios},
          {"mean", pairing.mean()},
          {"worst", *pairing.worst().value},
          {"worst_workload", pairing.worst().workload}};
}

}  // namespace

std::string devices_json(const DeviceList& list, const CeilingsByDevice& ceilings) {
  return document(device_list_members(list, ceilings));
}

std::string list_json(const Settings& settings) {
  const auto members = [](const workloads::Workload* workload) {
    return Json{
        {"name", workload->name}, {"summary", workload->summary}, {"default_size", workload->size}};
  };
  return document({{"workloads", array_of(settings.workloads, members)}});
}

std::string cache_json(const CacheStatus& status, const TuningStatus& tuning) {
  return document({{"folder", status.folder},
                   {"entries", status.entries},
                   {"bytes", status.bytes},
                   {"limit_bytes", status.limit_bytes},
                   {"tuning_file", or_null(tuning.file)},
                   {"tuning_results", tuning.results}});
}

std::string tune_json(const std::vector<Tuning>& tunings, const std::string& file) {
  const auto trial_members = [](const TuneTrial& trial) -> Json {
    const bool timed = trial.status == TuneTrial::Status::timed;
    return {{"tunables", tunable_members(trial.tunables)},
            {"status", name_of(trial.status)},
            {"seconds", timed ? Json(trial.seconds) : Json()},
            {"reason", or_null(trial.reason)}};
  };
  const auto members = [&](const Tuning& tuning) -> Json {
    const TuneResult& result = tuning.result;
    const bool ended = tuning.exit_code == 0;
    return {{"workload", tuning.workload},
            {"size", tuning.facts.size},
            {"type", tuning.facts.type},
            {"device", tuning.device},
            {"status", ended ? "ok" : "failed"},
            {"reason", or_null(tuning.reason)},
            {"tunables", tunable_members(result.tunables)},
            {"default_seconds", ended ? Json(result.default_seconds) : Json()},
            {"seconds", ended ? Json(result.seconds) : Json()},
            {"saved", result.saved},
            {"out_of_time", result.out_of_time},
            {"trials", array_of(result.trials, trial_members)}};
  };
  return document({{"file", or_null(file)}, {"rows", array_of(tunings, members)}});
}

std::string run_json(const Row& row, const std::vector<LineCounts>& lines,
                     const std::vector<Contribution>& contributions,
                     const std::vector<Tunable>& tuned) {
  const auto share_members = [](const Contribution& one) -> Json {
    return {{"rank", one.rank},
            {"device", one.device},
            {"share", one.share.done},
            {"first_row", one.share.rows.first},
            {"rows", one.share.rows.size()}};
  };
  return document({{"workload", row.workload},
                   {"size", row.facts.size},
                   {"type", row.facts.type},
                   {"device", row.device},
                   {"result", result_members(row.result)},
                   {"seconds", seconds_members(row.seconds)},
                   {"tuned", tunable_members(tuned)},
                   {"lines", array_of(lines, line_members)},
                   {"shares", array_of(contributions, share_members)}});
}

namespace {

Json circumstance_members(const Comparison& comparison, const Settings& settings) {
  const Machine& machine = comparison.machine;
  Json about{{"crosslane", version()},
             {"host", machine.host},
             {"cpu", machine.cpu},
             {"cores", machine.cores},
             {"memory_bytes", machine.memory_bytes},
             {"system", machine.system},
             {"compiler", machine.compiler},
             {"compiler_options", machine.compiler_options}};
  about.update(device_list_members(machine.devices, machine.ceilings));
  return {{"machine", about},
          {"date", comparison.date},
          {"arguments", settings.arguments},
          {"math", name_of(settings.device_options.math)},
          {"seed", settings.request.seed},
          {"hash_kind", workloads::Hasher::kind},
          {"interrupted", comparison.interrupted}};
}

Json survey_row_members(const Row& row) {
  Json json{{"problem", row.workload}, {"model", row.model}};
  json.update(row_members(row));
  json.erase("workload");
  if (row.model != peer_model) json["peer"] = nullptr;
  json["launches"] = row.step_work ? Json(row.step_work->launches) : Json();
  json["copies"] = row.step_work ? Json(row.step_work->copies) : Json();
  return json;
}

}  // namespace

std::string compare_json(const Comparison& comparison, const Settings& settings) {
  Json json = circumstance_members(comparison, settings);
  json.update({{"verdicts", array_of(comparison.verdicts, verdict_members)},
               {"portability", array_of(comparison.portability, portability_members)},
               {"rows", array_of(comparison.rows, row_members)}});
  if (settings.plain) json["pairings"] = array_of(pairings_of(comparison), pairing_members);
  return document(json);
}

std::string survey_json(const Comparison& survey, const Settings& settings) {
  Json json = circumstance_members(survey, settings);
  json["serial"] = Json::array();
  json["rows"] = Json::array();
  for (const Row& row : survey.rows) {
    json[row.peer == serial_peer ? "serial" : "rows"].push_back(survey_row_members(row));
  }
  return document(json);
}

std::string difference_json(const Difference& difference) {
  const auto outcome = [](const Row* row) {
    if (!row) return Json();
    return Json{{"status", name_of(row->status)},
                {"seconds", row->samples > 0 ? seconds_members(row->seconds) : Json()}};
  };
  const auto members = [&](const RowChange& pair) {
    const Row& row = pair.row();
    return Json{{"workload", row.workload},       {"size", row.facts.size},
                {"type", row.facts.type},         {"device", row.device},
                {"peer", or_null(row.peer)},      {"varied", varied_members(row.varied)},
                {"change", name_of(pair.change)}, {"ratio", or_null(pair.ratio)},
                {"noise", or_null(pair.noise)},   {"old", outcome(pair.before)},
                {"new", outcome(pair.after)}};
  };
  return document({{"regressed", difference.regressed()},
                   {"warnings", difference.warnings},
                   {"rows", array_of(difference.rows, members)}});
}

std::string report_json(const Settings& settings) {
  return document({{"page", settings.output}, {"runs", settings.request.files}});
}

std::string emit_json(const std::vector<CompiledKernel>& kernels, const Settings& settings) {
  const auto members = [](const CompiledKernel& kernel) {
    return Json{{"name", kernel.name},
                {"source", kernel.source},
                {"binary_bytes", kernel.binary.size()},
                {"resources", kernel.resources ? resource_members(*kernel.resources) : Json()},
                {"tunables", tunable_members(kernel.tunables)},
                {"rewrites", kernel.rewrites}};
  };
  return document(
      {{"workload", settings.workloads.empty() ? "(program)" : settings.workloads[0]->name},
       {"target", settings.target},
       {"arch", or_null(settings.architecture)},
       {"kernels", array_of(kernels, members)}});
}

}  // namespace crosslane::tool
