#include "syntax/parser.hpp"

#include "catch.hpp"
#include "model/model.hpp"

using namespace gegen;

namespace {

std::string reads_as(const std::string& text) {
  return syntax::to_string(syntax::parse(text, {.indices = true, .symbols = {"r", "d"}}));
}

}  // namespace

TEST_CASE("Whiteboard, NumPy and pasted spellings give one tree") {
  const auto [typed, plain] = GENERATE(table<std::string, std::string>({
      {"y = g³ − 3g", "g^3 - 3*g"},
      {"z**3 - 3*z", "g^3 - 3*g"},
      {"z^2 e^(-z^2)", "g^2*exp(-g^2)"},
      {"2e^g + 2e-3", "2*exp(g) + 2e-3"},
      {"np.Tanh(x)", "tanh(g)"},
      {"torch.nn.functional.ReLU(x)", "max(g, 0)"},
      {"||g| - 1| + 2|g|", "abs(abs(g) - 1) + 2*abs(g)"},
      {"-g^2", "-g^2"},
      {"2^-g^2", "2^(-g^2)"},
      {"He_3(g) + he3(g) + H(3, g)", "He(3, g) + he(3, g) + H(3, g)"},
      {"0 < g <= 1", "(g > 0)*(1 >= g)"},
      {"sin^2(g)·π", "sin(g)^2*pi"},
      {"1_000.0*g", "1000*g"},
      {"g(g + 1)^2 + 2[g + 1] + exp[g]", "g*(g + 1)^2 + 2*(g + 1) + exp(g)"},
      {"(g > 0)|g|", "(g > 0)*abs(g)"},
      {"u^2 + u", "g^2 + g"},
      {"np.tanh", "tanh(g)"},
      {"x > 0 & x < 1", "(g > 0)*(1 > g)"},
      {"x - x0 with x0=2", "g - 2"},
      {"t = sp.symbols('t'); f = sp.exp(t)", "exp(g)"},
      {"def f(x):\n  f = 2*x\n  return f", "2*g"},
      {"function y = f(x)\n y = x;\n y(y < 0) = 0;\nend", "(1 - (0 > g))*g"},
      {"def f(x):\n y = np.empty(len(x))\n for i in range(len(x)):\n  y[i] = 2*x[i]\n return y",
       "2*g"},
      {"u.clamp(0, 1).pow(2)", "min(max(g, 0), 1)^2"},
      {"nn.LeakyReLU(0.2)(x)", "max(g, 0) - 0.2*max(-g, 0)"},
      {"tf.nn.leaky_relu(x)", "max(g, 0) - 0.2*max(-g, 0)"},
      {"torch.max(x, torch.zeros_like(x))", "max(g, 0)"},
      {"np.clip(x, -np.inf, 2) + np.clip(x, 0, None)", "min(g, 2) + max(g, 0)"},
      {"(x > 0).astype(float) + x.to(device)", "(g > 0) + g"},
      {"Math.exp(x) + std::sin(0.5f*x)", "exp(g) + sin(0.5*g)"},
      {"f = @(x) x.^2.*exp(-x); % a comment", "g^2*exp(-g)"},
      {"function y = f(x)\n  y = 1./x;\nend", "1/g"},
      {"function [y] = f(x)\n  y = logsig(x);\nendfunction", "sigmoid(g)"},
      {"function y = f(x)\n y = x;\n for i = 1:2\n  if i > 1\n   y = y*x;\n  endif\n endfor\nend",
       "g*g"},
      {"lambda u, b=2: b*u", "2*g"},
      {"lambda u, b=2: b*u with b=3", "3*g"},
      {"He(k + 1, u)*σ with k=2, σ=1/2", "He(3, g)*(1/2)"},
      {"def f(x, slope=False):\n  'Text.'\n  if slope:\n    return 1\n  s = x**2\n  return s",
       "g^2"},
      {"class A(nn.Module):\n  def __init__(self, b=2):\n    super().__init__()\n    self.b = b\n"
       "  def forward(self, x):\n    return self.b*x",
       "2*g"},
  }));
  CHECK(reads_as(typed) == plain);
  CHECK(reads_as(plain) == plain);
}

TEST_CASE("Subscripts count from 0 if a 0 occurs, and else from 1") {
  const auto [typed, plain] = GENERATE(table<std::string, std::string>({
      {"x[1]*x[2]*x[3]", "g1*g2*g3"},
      {"z[0] + z[2]", "g1 + g3"},
      {"x[:, 1]*x[..., 2]", "g1*g2"},
      {"x(:,1).*x(:,2)", "g1*g2"},
      {"h_{0}*h_{1}", "g1*g2"},
      {"x0*x1", "g1*g2"},
      {"np.prod(X[:, 1:3], axis=1)", "g2*g3"},
      {"(x[0] > 0).astype(int) ^ (x[1] > 0).astype(int)", "1 - ((g1 > 0) == (g2 > 0))"},
      {"a, b = x[:, 0], x[:, 1]; a*b", "g1*g2"},
      {"torch.max(x[:, :2], 1)[0]", "max(g1, g2)"},
      {"f{2} = @(x) x(1)*prod(x(2:3))", "g1*(g2*g3)"},
      {"lambda x, d: prod(x[:d]) with d=2", "g1*g2"},
      {"function y = f(x)\n y = 1;\n for i = 1:2, y = y*x(i); end\nend", "1*g1*g2"},
      {"lambda x, y: x - y", "g1 - g2"},
      {"sum(g_i*g_j, i=1..1, j=2..3)", "g1*g2 + g1*g3"},
      {"sum(z[i]*z[i + 1] for i in range(2))", "g1*g2 + g2*g3"},
      {"Product(x[i], (i, 1, 2))", "g1*g2"},
      {"np.dot([2, 3], z[:2])", "2*g1 + 3*g2"},
  }));
  CHECK(syntax::to_string(syntax::parse(typed, {.indices = true}), true) == plain);
}

TEST_CASE("What would mean something else at home is refused") {
  const auto [typed, cause] = GENERATE(table<std::string, std::string>({
      {"z(1)*z(2)", "ambiguous"},
      {"x[-1]", "negative"},
      {"x[0, 1]", "one subscript"},
      {"x[0, :]*x[:, 1]", "different axes"},
      {"x[x > 0]", "drops samples"},
      {"np.sum(z**2)", "known length"},
      {"np.max(x, 0)", "axis"},
      {"x.max(0)", "axis"},
      {"np.maximum(x, 0, x)", "2 arguments"},
      {"np.log(x, 2)", "1 argument"},
      {"x^2^3", "ambiguous"},
      {"0 < x.^2 < 1", "MATLAB"},
      {"2*(x > 0)^(x > 1)", "exclusive or"},
      {"(x > 0) | (x < -1) == 0", "ambiguous"},
      {"np.sin(x)*((x > 0) + (x > 1))", "means 'or'"},
      {"X[:, 0]^X[:, 1]", "exclusive or"},
      {"np.sum(x[:, :3])", "over the samples"},
      {"np.sum(x[:, :3], axis=0)", "over the samples"},
      {"np.max([x[:, 0], x[:, 1]], axis=1)", "over the samples"},
      {"scipy.special.softmax(x[:, :3])[:, 0]", "over the samples"},
      {"x[:, :3][0]", "among the samples"},
      {"prod([x -1])", "blank"},
      {"y = np.where(x > 0, 1, 0); y[x > 1] = 0.5; y", "would round"},
      {"(x > 0).astype(np.uint8)*2 - 1", "wraps"},
      {"y = x.reshape(-1); y *= 2; x + y", "another name"},
      {"g + noise with noise=2", "meaning of its own"},
      {"x > -1 & (x < 1)", "ambiguous"},
      {"y = np.zeros_like(x > 0); y[x > 0] = 2; y", "whole numbers"},
      {"(X[:, 0] > 0) + (X[:, 1] > 0)", "means 'or'"},
      {"p = 1\nfor i in range(len(x)):\n  p *= x[i]\np", "not known"},
      {"t = x[x > 0]; 2*t", "drops samples"},
      {"x.astype(int)^2", "exclusive or"},
      {"(x[:2] > 0) @ (x[1:3] > 0)", "means 'any'"},
      {"@(x) square(x)", "square wave"},
      {"function [y, dy] = f(x)\n y = x; dy = 1;\nend", "one output"},
      {"x & 1", "condition"},
      {"~x", "condition"},
      {"[x, 1]*2", "array"},
      {"std::pow(x, 1/3)", "C rounds"},
      {"F.relu(x, inplace=True) + x", "in place"},
      {"y = x; y[x < 0] = 0; y + x", "another name"},
      {"F.relu(x, 0.1)", "inplace"},
      {"nn.gelu(x)", "approximate"},
      {"sp.sinc(x)", "SymPy"},
      {"K.hard_sigmoid(x)", "Keras"},
      {"sum(g_i + np.random.randn(), i=1..2)", "one source"},
      {"f = lambda x: x; h = lambda x: 1", "ambiguous"},
      {"lambda x, a: a*x", "--set"},
      {"a*u", "--set"},
      {"b = 1; b*g with b=2", "cannot be set"},
      {"g with d=2", "-d"},
  }));
  const std::string message = refusal([text = typed] { return model::parse_model(text); });
  CAPTURE(typed, message);
  CHECK(mentions(message, cause));
}

TEST_CASE("Loops, lists and functions count towards the limits") {
  const auto* typed =
      GENERATE("sum(g_i, i=1..1e9)", "sum(g_i, i=1..65)", "sum(z[:1e18])", "factorial(1e6)*g",
               "sum(sum(sum(0 if i else 1, i=1..999), j=1..999), k=1..999)",
               "f = lambda x: f(x); f(g)", "y = g\nfor i in range(99): y = y*y\ny",
               "y = [g]\nfor i in range(99): y = [y, y]\ng", "argmax([g*i for i in range(999)])");
  const std::string message = refusal([text = typed] { return model::parse_model(text); });
  CAPTURE(typed, message);
  CHECK(mentions(message, "limit"));
}

TEST_CASE("A hint mends a slip, and never proposes another function") {
  for (const auto* text :
       {"erfi(g)", "erfinv(g)", "arccsch(g)", "gamma(g)", "serlu(g)", "phi(g)"}) {
    const std::string message = refusal([&] { return model::parse_model(text); });
    CAPTURE(message);
    CHECK(!mentions(message, "did you mean"));
    CHECK(mentions(message, "the functions include"));
  }
  CHECK(mentions(refusal([] { return model::parse_model("sigmod(g)"); }), "did you mean sigmoid"));
}

TEST_CASE("A refusal names the column and the cause") {
  const auto [typed, column, cause] = GENERATE(table<std::string, int, std::string>({
      {"tanh(g", 5, "parenthesis"},
      {"g² + tahn(g)", 6, "did you mean tanh"},
      {"1/2g", 4, "ambiguous"},
      {"g + x", 5, "one name"},
      {"0,5*g", 2, "point"},
      {"He(2.5, g)", 4, "whole number"},
      {"g + noise^2", 5, "affine"},
      {"2*bernoulli(g)", 3, "label law"},
      {"g + $", 5, "unexpected character"},
      {"\\tanh(g)", 1, "LaTeX"},
      {"g + N(0, 1)", 5, "the label laws are normal"},
      {"1e99999*g", 1, "limit"},
  }));
  const std::string message = refusal([text = typed] { return model::parse_model(text); });
  CAPTURE(message);
  CHECK(mentions(message, "column " + std::to_string(column) + ":"));
  CHECK(mentions(message, cause));
}

TEST_CASE("Noise is separated from the link however it is written") {
  for (const auto* text : {"normal(g, 2)", "g + 2*noise", "g + normal(0, 2)"}) {
    const auto component = model::parse_model(text).components.at(0);
    CHECK(component.law == model::Law::normal);
    CHECK(syntax::to_string(component.location) == "g");
    CHECK(syntax::to_string(component.scale) == "2");
  }
  CHECK(model::parse_model("mix(0.5, g3, mix(0.5, g1, g2))", {}).components.size() == 3);
}
