#include <gegen/gegen.hpp>
#include <iostream>

int main() {
  gegen::Context context;
  context.timeout = 60;
  const gegen::SpectrumResult spectrum =
      gegen::spectrum({.model = {"tanh(g) + 0.5*noise"}, .d = 1000, .max_degree = 2}, context);
  for (const gegen::DegreeSignal& row : spectrum.degrees) {
    if (!row.xi_norm2) return 1;
    std::cerr << row.degree << ": " << row.xi_norm2->decimal() << " ± " << row.xi_norm2->error()
              << '\n';
  }

  const gegen::Result result =
      gegen::run("predict", {{"model", "tanh(g) + 0.5*noise"}, {"d", "1000"}});
  std::cout << gegen::render(result, gegen::Format::json);
}
