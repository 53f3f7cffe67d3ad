#include <gegen/gegen.hpp>
#include <iostream>

int main() {
  const gegen::Result result =
      gegen::run("predict", {{"model", "tanh(g) + 0.5*noise"}, {"d", "1000"}});
  std::cout << gegen::render(result, gegen::Format::json);
}
