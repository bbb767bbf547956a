#include <fmt/core.h>

#include "compiler/formats/script.hpp"
#include "compiler/formats/spelling.hpp"
#include "compiler/formats/step_list.hpp"
#include "compiler/formats/tem.hpp"
#include "compiler/scheduling/single_layer_form.hpp"
#include "runtime/support/limits.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

std::string tem_boundary(Boundary boundary) {
  if (boundary.is_fixed()) return fmt::format("Fixed({})", number_text(boundary.value));
  return boundary == Boundary::wrap() ? "Periodic" : "Zero-flux";
}

/// `initial` names a plane only by whether it is the `input`.
std::string tem_header(const Network& network, std::string_view layers,
                       const std::optional<std::string>& input, const StateSource& initial,
                       Boundary boundary) {
  const auto* start = std::get_if<std::string>(&initial);
  const bool two_pictures = start != nullptr && input && *start != *input;
  const std::string picture = two_pictures ? "P1" : "P";
  const std::string state = two_pictures ? "P2" : start != nullptr ? "P" : source_text(initial);
  return fmt::format("%CNNModel:\t{}, {}-CNN\n%Setting:\tInput:{}, IniState:{}, Boundary:{}\n\n", layers,
                     network.discrete_time ? "DT" : "CT", input ? picture : "-", state,
                     tem_boundary(boundary));
}

std::string tem_matrix(std::string_view keyword, const Matrix& matrix, int radius) {
  return fmt::format("{}\n{}\n\n", keyword, join(row_texts(matrix, radius, " "), "\n"));
}

std::string format_single_tem(const TemplateSequence& sequence, const SingleTemplate& single) {
  const Network& network = sequence.network;
  const auto input = sequence.is_one_run() ? network.inputs.front().name : single.input;
  return fmt::format("%TemLibName:\t{}\n{}neighborhood: {}\n\n{}{}current: {}\n", single.layer,
                     tem_header(network, "Single-layer", input, single.start, single.boundary),
                     single.radius(), tem_matrix("feedback:", single.feedback, single.radius()),
                     tem_matrix("control:", single.control, single.radius()), number_text(single.bias));
}

/// Whether the format's one setting, and its R = C = 1, hold for all of several layers in one stage.
bool fits_one_layered_tem(const Network& network) {
  const auto* stage =
      network.schedule.size() == 1 ? std::get_if<step::Settle>(&network.schedule.front().action) : nullptr;
  if (stage == nullptr || stage->layers.size() != network.layers.size() || network.layers.size() < 2 ||
      network.inputs.size() != 1 || network.outputs.size() != 1) {
    return false;
  }
  return std::ranges::all_of(network.layers, [&](const Layer& layer) {
    return layer.resistance == 1 && layer.capacitance == 1 &&
           layer.initial == network.layers.front().initial &&
           layer.boundary == network.inputs.front().boundary;
  });
}

/// The last layer is the one that is read back as the output.
std::string format_layered_tem(Network network) {
  const auto shown = network.layers.begin() + *network.find_layer(network.outputs.front().layer);
  std::rotate(shown, shown + 1, network.layers.end());
  const NetworkInput& input = network.inputs.front();
  std::string text = tem_header(network, fmt::format("Multi-layer({})", network.layers.size()), input.name,
                                network.layers.front().initial, input.boundary);
  text += fmt::format("nrlayers: {}\n", network.layers.size());
  for (const Layer& layer : network.layers) {
    const int radius = std::max(1, layer.radius());
    text += fmt::format("\nlayer: {}  % {}\nneighborhood: {}\n\n", *network.find_layer(layer.name) + 1,
                        layer.name, radius);
    for (const auto& [source, matrix] : layer.feedback) {
      text += tem_matrix(fmt::format("feedback from {}", *network.find_layer(source) + 1), matrix, radius);
    }
    for (const Coupling& coupling : layer.control)
      text += tem_matrix("control from 1", coupling.matrix, radius);
    text += fmt::format("current: {}\n", number_text(layer.bias));
  }
  return text;
}

}  // namespace

Exported export_tem(const Network& network, const ExportOptions& options) {
  // Layers that are not coupled are better run in turn: few simulators of this format take several.
  if (fits_one_layered_tem(network) && single_layer_fault(network, limits::radius))
    return {.files = {{options.path, format_layered_tem(with_plain_names(network))}}};
  const TemplateSequence sequence = to_template_sequence(
      network, {.name = "a .tem step list", .radius = limits::radius, .discrete_time = true});
  Exported exported{.files = template_files(
                        sequence, options.path, ".tem",
                        [&](const SingleTemplate& single) { return format_single_tem(sequence, single); })};
  if (!sequence.is_one_run()) {
    exported.notes.push_back(fmt::format("{} is the step list that runs {} in order", options.path.string(),
                                         counted(std::ssize(sequence.templates), "template")));
  }
  return exported;
}

}  // namespace cellc
