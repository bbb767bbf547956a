#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "compiler/api/verify.hpp"
#include "compiler/driver/program_arguments.hpp"
#include "compiler/presentation/verdict_text.hpp"
#include "runtime/support/text.hpp"

namespace cellc {
namespace {

struct VerifyArguments {
  ProgramArguments program;
  InputOptions inputs;
  std::optional<std::string> network;
  std::optional<std::string> counterexample;
  std::optional<double> weight_mismatch;
  std::optional<double> capacitance_mismatch;
  std::optional<int> trials;
  std::int64_t seed = 0;
};

void print_verification(const Console& console, const Verification& result,
                        const std::vector<std::string>& names) {
  const Console::Tone tone = result.verdict == Verdict::proved   ? Console::Tone::good
                             : result.verdict == Verdict::tested ? Console::Tone::strong
                                                                 : Console::Tone::bad;
  console.print(fmt::format("{}: {}\n", to_string(result.verdict), verdict_claim(result)), tone);
  if (const std::optional<Counterexample>& found = result.counterexample) {
    console.print(fmt::format("This {} counterexample comes from {}, and simulation confirms it.\n\n{}",
                              to_string(size_of(found->expected)), found->origin,
                              draw_counterexample(*found, names)));
    if (!result.reasons.empty()) console.print("\nWhere the proof failed:\n");
  } else if (result.verdict == Verdict::tested) {
    console.print("What stands in the way of a proof:\n");
  }
  for (const std::string& reason : result.reasons) console.print(fmt::format("  {}\n", reason));
  for (const std::string& remark : verdict_remarks(result)) console.print(remark + "\n");
}

void print_yield(const Console& console, const Yield& yield, const YieldOptions& options) {
  console.print(
      fmt::format("\nyield {:.1f}%: {} of {} had no wrong cell (95% confidence: {:.1f}% to {:.1f}%)\n",
                  100.0 * yield.passed / yield.trials, yield.passed, counted(yield.trials, "trial"),
                  100 * yield.interval.low, 100 * yield.interval.high),
      Console::Tone::strong);
  console.print(fmt::format("Weights were off by up to {:g}% and capacitances by up to {:g}%, on {} ({}).\n",
                            100 * options.weights, 100 * options.capacitance, yield.image,
                            to_string(yield.size)));
  const std::string cause =
      yield.failures_alone == 0
          ? "the least robust"
          : fmt::format("whose errors alone fail {} of {} replayed", yield.failures_alone,
                        counted(yield.failures_replayed, "failure"));
  console.print(fmt::format("The weakest layer is '{}', {}.\n", yield.weakest_layer, cause));
}

Json verification_as_json(const Verification& result, const std::vector<std::string>& names) {
  Json report{{"verdict", to_string(result.verdict)},
              {"reasons", result.reasons},
              {"images", result.images},
              {"examples", result.examples},
              {"unanswered", result.unanswered},
              {"largest", {result.largest.width, result.largest.height}},
              {"lacks_only_timing", result.lacks_only_timing}};
  if (result.settled_in_turn) report["settled_in_turn"] = true;
  if (result.passes_simulated) report["passes_simulated"] = *result.passes_simulated;
  if (const std::optional<Counterexample>& found = result.counterexample) {
    Json inputs = Json::object();
    for (std::size_t i = 0; i < names.size(); ++i) inputs[names[i]] = rows_of_cells(found->inputs[i]);
    report["counterexample"] = {{"fault", found->fault},
                                {"origin", found->origin},
                                {"inputs", inputs},
                                {"output", found->output},
                                {"expected", rows_of_cells(found->expected)},
                                {"got", found->got ? Json(rows_of_cells(*found->got)) : Json()}};
  }
  return report;
}

Json yield_as_json(const Yield& yield, const YieldOptions& options) {
  return {{"weights", options.weights},
          {"capacitance", options.capacitance},
          {"trials", yield.trials},
          {"passed", yield.passed},
          {"yield", static_cast<double>(yield.passed) / yield.trials},
          {"interval", {yield.interval.low, yield.interval.high}},
          {"weakest_layer", yield.weakest_layer},
          {"width", yield.size.width},
          {"height", yield.size.height}};
}

std::vector<TrialImage> load_trial_images(const VerifyArguments& arguments, const Program& program,
                                          const Console& console) {
  std::vector<TrialImage> images;
  const std::vector<NamedFile> files = arguments.program.input_files(program);
  for (const NamedFile& file : files) {
    const std::string ending = lower_case(file.path.extension().string());
    if (ending == ".json" || ending == ".tem") {
      throw InputError(
          fmt::format("'{0}' is not an image: to check it, write --network {0}", file.path.string()));
    }
  }
  for (const std::vector<NamedFile>& inputs : part_into_cases(files, inputs_of(program).size())) {
    Program placed = program;  // A pattern may choose a boundary, but all images must meet one rule.
    images.push_back({fmt::format("'{}'", inputs.back().path.string()),
                      load_inputs(console, placed, inputs, arguments.inputs).planes});
  }
  return images;
}

void write_counterexample(const VerifyArguments& arguments, const Counterexample& found,
                          const std::vector<std::string>& names) {
  std::error_code failure;
  std::filesystem::create_directories(*arguments.counterexample, failure);
  if (failure)
    throw InputError(
        fmt::format("cannot make the folder '{}': {}", *arguments.counterexample, failure.message()));
  write_files(counterexample_files(found, names, *arguments.counterexample, arguments.inputs.picture.invert));
}

int verify_program(const VerifyArguments& arguments, const Console& console) {
  const bool wants_yield = arguments.weight_mismatch || arguments.capacitance_mismatch;
  if (arguments.trials && !wants_yield)
    throw InputError("--trials needs --mismatch or --mismatch-capacitance");
  std::optional<Program> candidate;
  if (arguments.network) candidate = load_candidate(*arguments.network, arguments.program.program);
  const Program program = arguments.program.load_beside(candidate, console);
  if (std::holds_alternative<Network>(program.content)) {
    throw InputError(
        fmt::format("'{0}' is a network, and verify needs a rule to hold it against: write 'cellc verify "
                    "RULE --network {0}'",
                    program.name));
  }
  const Rule& rule = rule_of(program, "verify");
  const std::vector<std::string> names = input_names(program);
  VerifyOptions options{.images = load_trial_images(arguments, program, console),
                        .seed = static_cast<std::uint64_t>(arguments.seed)};
  const Network network = compile(candidate ? *candidate : program, arguments.program.compile);
  if (network.discrete_time) options.steps = arguments.program.program.steps;

  const Verification result = verify(rule, network, options);
  if (result.counterexample && arguments.counterexample)
    write_counterexample(arguments, *result.counterexample, names);
  Json report = verification_as_json(result, names);
  if (!console.json) print_verification(console, result, names);
  if (wants_yield && !result.counterexample) {
    YieldOptions yield_options{arguments.weight_mismatch.value_or(0),
                               arguments.capacitance_mismatch.value_or(0)};
    if (arguments.trials) yield_options.trials = *arguments.trials;
    const Yield yield = measure_yield(rule, network, yield_options, options);
    report["mismatch"] = yield_as_json(yield, yield_options);
    if (!console.json) print_yield(console, yield, yield_options);
  }
  if (console.json) console.print_json(report);
  return result.verdict == Verdict::refuted ? 1 : 0;
}

Action declare_verify(Options& options) {
  const auto arguments = std::make_shared<VerifyArguments>();
  options.text("--network", "FILE", arguments->network,
               "Check this network, template or rule file, not the compiled rule");
  options.text("--counterexample", "FOLDER", arguments->counterexample,
               "If it is refuted, write each input there as NAME.pbm");
  options.integer("--seed", arguments->seed, std::int64_t{0}, std::numeric_limits<std::int64_t>::max(),
                  "For the generated images and the mismatch (default: 0)");
  Options mismatch = options.group("Mismatch");
  mismatch.number("--mismatch", arguments->weight_mismatch, 0, 1,
                  "Put each weight of each cell off by up to this share");
  mismatch.number("--mismatch-capacitance", arguments->capacitance_mismatch, 0, 0.99,
                  "Likewise each capacitance");
  mismatch.integer("--trials", arguments->trials, 1, 1'000'000,
                   "How many imperfect copies to simulate (default: 200)");
  arguments->program.declare(options, "FILES", "The rule, then any images of your own to simulate");
  declare_input_options(options, arguments->inputs);
  return [arguments](const Console& console) { return verify_program(*arguments, console); };
}

}  // namespace

Command verify_command() {
  return {"verify",
          "Prove that a network computes a rule, or find an image that breaks it",
          {"cellc verify rules/holes.ca scan.png",
           "cellc verify rules/corners.ca --network CORNER.tem --counterexample found",
           "cellc verify --rule B3/S23 --mismatch 0.03 --trials 200"},
          declare_verify};
}

}  // namespace cellc
