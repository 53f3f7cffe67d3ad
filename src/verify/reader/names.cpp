#include "verify/reader/names.hpp"

#include <algorithm>
#include <array>

#include "core/ascii.hpp"
#include "core/text.hpp"
#include "verify/reader/families.hpp"

namespace gegen::verify::reader {
namespace {

struct Spellings {
  const char* role;
  Fit fit;
  std::string_view keys;
};

// Left out as ambiguous: p (a dimension or a width), t and epoch (which need not count samples),
// delta and ratio (m/d or d/m), alignment and correlation (squared or not), error and loss.
constexpr std::array design_spellings{
    Spellings{"d", Fit::synonym,
              "d ds dim dims dimension dimensions ndim inputdim inputdimension din nfeatures "
              "numfeatures dvalues dlist"},
    Spellings{"m", Fit::synonym,
              "m samples nsamples numsamples nsample samplesize samplesizes samplecount ntrain "
              "numtrain mtrain trainsize trainsamples samplesseen measurements nmeasurements "
              "nummeasurements mvalues mlist"},
    Spellings{"m", Fit::likely, "n nvalues nlist"},
    Spellings{"m", Fit::weak, "step steps nsteps numsteps ms ns"},
    Spellings{"alpha", Fit::synonym,
              "alpha alphas α m/d n/d moverd noverd alphavalues alphalist oversampling "
              "oversamplingratio samplingratio"},
    Spellings{"runs", Fit::synonym,
              "runs nruns numruns trials ntrials numtrials nseeds numseeds repeats nrepeats "
              "numrepeats reps nreps repetitions"},
    Spellings{"runs", Fit::weak, "count seeds"},
};

constexpr std::array quantity_spellings{
    Spellings{"overlap", Fit::synonym,
              "overlap overlaps absoverlap overlapabs finaloverlap overlapfinal cos cosine cosines "
              "abscos abscosine cossim cosinesim cosinesimilarity"},
    Spellings{
        "overlap2", Fit::synonym,
        "overlap2 overlaps2 2overlap 2overlaps overlapsq sqoverlap finaloverlap2 cos2 cosine2 "
        "2cosine cossq"},
    Spellings{"mse", Fit::synonym, "mse mses testmse msetest mean2error"},
    Spellings{"statistic", Fit::synonym, "statistic statistics stat teststatistic"},
};

/// Each stands before or after a quantity.
constexpr std::array summary_spellings{
    Spellings{"mean", Fit::synonym, "mean means avg average"},
    Spellings{"std", Fit::synonym, "std stds sd stdev stddev"},
    Spellings{"sem", Fit::synonym, "sem se stderr"},
    Spellings{"runs", Fit::synonym, "count size"},
};

constexpr std::string_view run_words =
    "seed trial run rep repeat repetition replicate replica instance realization realisation runid "
    "trialid";

/// Also without the marks of "$\alpha$", "|overlap|", "n.train" and "mean(overlap)".
std::string bare_key(std::string key) {
  std::erase_if(key, [](char c) {
    return std::string_view("$\\{}|().-'`").find(c) != std::string_view::npos;
  });
  return key;
}

std::optional<std::string> quantity_spelled(std::string_view key, Measured measured) {
  const Cells quantities = quantities_of(measured);
  for (const auto& [role, fit, keys] : quantity_spellings)
    if (is_one_of(key, keys) && std::ranges::count(quantities, role) > 0) return role;
  return std::nullopt;
}

std::optional<std::string> summary_spelled(std::string_view key, Measured measured) {
  for (const auto& [summary, fit, words] : summary_spellings) {
    for (const std::string& word : split(words, " ")) {
      std::optional<std::string> quantity;
      if (key.starts_with(word)) quantity = quantity_spelled(key.substr(word.size()), measured);
      if (!quantity && key.ends_with(word))
        quantity = quantity_spelled(key.substr(0, key.size() - word.size()), measured);
      if (quantity) return is_one_of(word, "count size") ? summary : *quantity + "_" + summary;
      if (key == word && is_one_of(summary, "std sem")) return summary;
    }
  }
  return std::nullopt;
}

/// "wallTime (s)" has the words wall, time and s.
Cells words_of(std::string_view name) {
  std::string spaced;
  unsigned char before = ' ';
  for (const unsigned char c : name) {
    if (ascii::is_upper(c) && ascii::is_lower(before)) spaced += ' ';
    spaced += ascii::is_letter(c) ? static_cast<char>(c) : ' ';
    before = c;
  }
  Cells words = split(lower_case(spaced), " ");
  std::erase(words, "");
  return words;
}

bool has_word_among(std::string_view name, std::string_view words) {
  return std::ranges::any_of(words_of(name),
                             [&](const std::string& word) { return is_one_of(word, words); });
}

}  // namespace

Cells quantities_of(Measured measured) {
  if (measured == Measured::overlap2) return {"overlap", "overlap2"};
  return {measured == Measured::mse ? "mse" : "statistic"};
}

Cells roles_of(Measured measured) {
  Cells roles{"d", "m", "alpha"};
  for (const std::string& quantity : quantities_of(measured))
    for (const char* ending : {"", "_mean", "_std", "_sem"}) roles.push_back(quantity + ending);
  roles.emplace_back("runs");
  roles.emplace_back("seed");
  return roles;
}

bool is_result(std::string_view role, Measured measured) {
  if (role.ends_with("_mean")) role = role.substr(0, role.rfind('_'));
  return std::ranges::count(quantities_of(measured), role) > 0;
}

std::optional<Meaning> meaning_of(std::string_view name, Measured measured) {
  const std::string key = name_key(name);
  const std::string bare = bare_key(key);
  const auto meaning = [&](const std::string& role, Fit fit) {
    return Meaning{role, key == name_key(role) ? Fit::exact : fit};
  };
  for (const auto& [role, fit, keys] : design_spellings)
    if (is_one_of(bare, keys)) return meaning(role, fit);
  if (const auto role = quantity_spelled(bare, measured)) return meaning(*role, Fit::synonym);
  if (const auto role = summary_spelled(bare, measured)) return meaning(*role, Fit::synonym);
  return std::nullopt;
}

std::optional<std::string> quantity_of_runs(std::string_view pattern, Measured measured) {
  std::string key = bare_key(name_key(pattern));
  std::erase_if(key, [](char c) { return c == '[' || c == ']'; });
  for (const std::string& word : words_of(pattern))
    if (is_one_of(word, run_words)) key = replaced(key, word, "");
  return quantity_spelled(key, measured);
}

int essentials_among(const Cells& names, const Reading& reading) {
  bool dimension = reading.d.has_value();
  bool samples = false;
  bool result = false;
  const auto count = [&](const std::string& role) {
    dimension = dimension || role == "d";
    samples = samples || role == "m" || role == "alpha";
    result = result || is_result(role, reading.measured);
  };
  for (const std::string& name : names) {
    if (name.empty() || number_in(name)) continue;
    if (const auto meaning = meaning_of(name, reading.measured)) count(meaning->role);
    for (const auto& [role, given] : reading.columns)
      if (name_key(given) == name_key(name)) count(role);
  }
  if (!result && (dimension || samples)) {
    for (const Family& family : families_among(names)) {
      if (const auto role = quantity_of_runs(family.pattern, reading.measured)) count(*role);
      for (const auto& [role, given] : reading.columns)
        if (family.is_called(given)) count(role);
    }
  }
  return static_cast<int>(dimension) + static_cast<int>(samples) + static_cast<int>(result);
}

bool names_a_run(std::string_view name) { return has_word_among(name, run_words); }

bool identifies_a_run(std::string_view name) {
  const Cells words = words_of(name);
  if (words.empty()) return false;
  if (is_one_of(join(words, ""), "seeds rngseed randomseed randomstate")) return true;
  const auto is_part = [](const std::string& word) {
    return is_one_of(word, run_words) || is_one_of(word, "id idx index i no nr num number name");
  };
  return words.back() == "seed" || (names_a_run(name) && std::ranges::all_of(words, is_part));
}

bool names_no_setting(std::string_view name) {
  return name.empty() || names_a_run(name) ||
         has_word_among(name,
                        "seeds trials runs index idx id unnamed row job task worker host hostname "
                        "pid fold rng time times runtime walltime timestamp date elapsed duration "
                        "seconds sec secs ms hitting comment comments note notes remark remarks "
                        "converged success status reached iterations iters overlap mse statistic "
                        "error grade median q theory predicted prediction");
}

bool names_a_rate(std::string_view name) {
  return is_one_of(bare_key(name_key(name)), "lr rate learningrate stepsize eta η");
}

bool names_a_setting(std::string_view name) {
  return names_a_rate(name) ||
         is_one_of(
             bare_key(name_key(name)),
             "method algorithm algo alg estimator optimizer optimiser solver model link "
             "activation target teacher transform preprocessing kernel init initialization "
             "variant experiment setting config lossfn losstype sigma σ noise noisestd "
             "noiselevel noisevar snr ridge lambda λ reg weightdecay momentum batchsize width "
             "degree");
}

}  // namespace gegen::verify::reader
