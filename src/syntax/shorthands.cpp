// Each function as its library documents it. A leading _ names the operation itself.

#include "syntax/shorthands.hpp"

#include <array>

namespace gegen::syntax {
namespace {

constexpr auto all_shorthands = std::to_array<Shorthand>({
    // Arithmetic, as NumPy and PyTorch name it.
    {"add plus", "x, other, alpha=1", "x + alpha*other"},
    {"sub subtract minus", "x, other, alpha=1", "x - alpha*other"},
    {"numpy.add", "x, other", "x + other"},
    {"numpy.subtract", "x, other", "x - other"},
    {"mul multiply times", "x, other", "x*other"},
    {"div divide true_divide truediv rational fraction", "x, other", "x/other"},
    {"floor_divide floordiv", "x, other", "floor(x/other)"},
    {"neg negative", "x", "-x"},
    {"reciprocal", "x", "1/_real(x)"},
    {"square", "x", "x**2"},
    {"matlab.square", "", "it is a square wave in MATLAB, and x.^2 in CVX"},
    {"pow power float_power integer_pow", "x, exponent", "x**exponent"},
    {"rsqrt", "x", "1/sqrt(x)"},
    {"cbrt", "x", "sign(x)*abs(x)**(1/3)"},
    {"hypot", "x, other", "sqrt(x**2 + other**2)"},
    {"copysign", "x, other", "abs(x)*(1 - 2*(other < 0))"},
    {"comb binom nchoosek", "n, k", "factorial(n)/(factorial(k)*factorial(n - k))"},
    {"identity linear positive float double single half float16 float32 float64 S integer clone "
     "copy detach cpu cuda numpy item contiguous real parameter atleast_1d stop_gradient",
     "x", "1*x"},
    {"int long int32 int64 trunc fix", "x", "1*x if _is_condition(x) else sign(x)*floor(abs(x))"},
    {"matlab.int32 matlab.int64", "x", "sign(x)*floor(abs(x) + 1/2)"},
    {"bool logical", "x", "_truth(x)"},

    // Rounding and remainders.
    {"ceil ceiling", "x", "-floor(-x)"},
    {"round around rint", "x, decimals=0",
     "_round(x) if decimals == 0 else _round(x*10**decimals)/10**decimals"},
    {"c.round lax.round matlab.round", "x", "sign(x)*floor(abs(x) + 1/2)"},
    {"js.round", "x", "floor(x + 1/2)"},
    {"mod remainder floormod", "x, other", "x - other*floor(x/other)"},
    {"fmod rem", "x, other", "x - other*trunc(x/other)"},
    {"c.remainder math.remainder", "x, other", "x - other*_round(x/other)"},
    {"frac", "x", "x - floor(x)"},
    {"torch.frac", "x", "x - trunc(x)"},

    // Exponentials and logarithms.
    {"log", "x, base=None", "_log(x) if base is None else _log(x)/_log(base)"},
    {"numpy.log torch.log jax.log ln", "x", "_log(x)"},
    {"log2", "x", "log(x, 2)"},
    {"log10", "x", "log(x, 10)"},
    {"exp2", "x", "2**x"},
    {"exp10", "x", "10**x"},
    {"expm1", "x", "exp(x) - 1"},
    {"logaddexp", "x, other", "other + softplus(x - other)"},
    {"logaddexp2", "x, other", "logaddexp(x*log(2), other*log(2))/log(2)"},
    {"logit", "x", "log(x/(1 - x))"},
    {"log1mexp", "x", "log(1 - exp(-x))"},
    {"xlogy", "x, other", "where(x == 0, 0, x*log(other))"},

    // Circular and hyperbolic functions.
    {"tan", "x", "sin(x)/cos(x)"},
    {"cot", "x", "cos(x)/sin(x)"},
    {"sec", "x", "1/cos(x)"},
    {"csc", "x", "1/sin(x)"},
    {"sinh", "x", "(exp(x) - exp(-x))/2"},
    {"cosh", "x", "(exp(x) + exp(-x))/2"},
    {"sech", "x", "2/(exp(x) + exp(-x))"},
    {"csch", "x", "2/(exp(x) - exp(-x))"},
    {"coth", "x", "1/tanh(x)"},
    {"asin arcsin", "x", "2*atan(x/(1 + sqrt(1 - x**2)))"},
    {"acos arccos", "x", "pi/2 - asin(x)"},
    {"asinh arcsinh", "x", "sign(x)*log(abs(x) + sqrt(x**2 + 1))"},
    {"acosh arccosh", "x", "log(x + sqrt(x - 1)*sqrt(x + 1))"},
    {"atanh arctanh", "x", "(log1p(x) - log1p(-x))/2"},
    {"atan2 arctan2", "x, other", "where(x == 0, pi*(other < 0), pi/2*sign(x) - atan(other/x))"},
    {"sinc", "x", "where(x == 0, 1, sin(pi*x)/(pi*x))"},
    {"sympy.sinc", "x", "where(x == 0, 1, sin(x)/x)"},
    {"sp.sinc", "", "SymPy's is sin(x)/x, and SciPy's sin(pi*x)/(pi*x); write the one you mean"},

    // The normal law.
    {"erfc", "x", "2*ndtr(-sqrt(2)*x)"},
    {"Phi normcdf pnorm norm.cdf", "x, loc=0, scale=1", "ndtr((x - loc)/scale)"},
    {"normpdf dnorm norm.pdf", "x, loc=0, scale=1",
     "exp(-((x - loc)/scale)**2/2)/(scale*sqrt(2*pi))"},
    {"norm.sf", "x, loc=0, scale=1", "ndtr((loc - x)/scale)"},
    {"log_ndtr norm.logcdf", "x", "log(ndtr(x))"},

    // Conditions.
    {"step", "x", "1*(x > 0)"},
    {"heaviside", "x, values=1/2", "(x > 0) + values*(x == 0)"},
    {"signbit", "x", "x < 0"},
    {"gt greater", "x, other", "x > other"},
    {"ge greater_equal", "x, other", "x >= other"},
    {"lt less", "x, other", "x < other"},
    {"le less_equal", "x, other", "x <= other"},
    {"eq equal", "x, other", "x == other"},
    {"ne not_equal", "x, other", "x != other"},
    {"logical_and", "x, other", "_truth(x) & _truth(other)"},
    {"logical_or", "x, other", "_truth(x) | _truth(other)"},
    {"logical_xor", "x, other", "_truth(x) != _truth(other)"},
    {"logical_not not", "x", "~_truth(x)"},
    {"implies", "x, other", "~_truth(x) | _truth(other)"},
    {"ite", "condition, x, other", "where(condition, x, other)"},
    {"masked_fill", "x, mask, value", "where(mask, value, x)"},
    {"full_like", "x, fill_value", "fill_value + 0*_real(x)"},
    {"clip clamp clip_by_value", "x, min=None, max=None", "minimum(maximum(x, min), max)"},
    {"clamp_min", "x, min", "maximum(x, min)"},
    {"clamp_max", "x, max", "minimum(x, max)"},

    // Activations.
    {"relu", "x, inplace=False", "maximum(x, 0)"},
    {"keras.relu", "x, negative_slope=0, max=None, threshold=0",
     "minimum(relu(x) if threshold == 0 else x*(x > threshold), max) - "
     "negative_slope*relu(threshold - x)"},
    {"keras.ReLU", "x, max=None, negative_slope=0, threshold=0",
     "minimum(relu(x) if threshold == 0 else x*(x > threshold), max) - "
     "negative_slope*relu(threshold - x)"},
    {"relu6", "x, inplace=False", "clip(x, 0, 6)"},
    {"leaky_relu leakyrelu lrelu", "x, negative_slope=0.01, inplace=False",
     "relu(x) - negative_slope*relu(-x)"},
    {"keras.leaky_relu", "x, negative_slope=0.2", "leaky_relu(x, negative_slope)"},
    {"keras.leakyrelu", "x, negative_slope=0.3", "leaky_relu(x, negative_slope)"},
    {"prelu", "x, weight", "leaky_relu(x, weight)"},
    {"rrelu", "x, lower=1/8, upper=1/3, training=False, inplace=False",
     "leaky_relu(x, (lower + upper)/2)"},
    {"elu", "x, alpha=1, inplace=False",
     "relu(x) + exp(-relu(-x)) - 1 if alpha == 1 else relu(x) + alpha*(exp(-relu(-x)) - 1)"},
    {"celu", "x, alpha=1, inplace=False", "relu(x) + alpha*(exp(-relu(-x)/alpha) - 1)"},
    {"selu", "x, inplace=False",
     "1.0507009873554804934193349852946*elu(x, 1.6732632423543772848170429916717)"},
    {"gelu", "x, approximate=False",
     "x*sigmoid(2*sqrt(2/pi)*(x + 0.044715*x**3)) if approximate else x*ndtr(x)"},
    {"jax.gelu", "x, approximate=True", "gelu(x, approximate)"},
    {"nn.gelu", "x, approximate", "gelu(x, approximate)"},
    {"silu", "x, inplace=False", "x*sigmoid(x)"},
    {"swish", "x, beta=1", "x*sigmoid(beta*x)"},
    {"mish", "x, inplace=False", "x*tanh(softplus(x))"},
    // PyTorch's own threshold, 20, only guards against overflow.
    {"softplus", "x, beta=1, threshold=20",
     "_softplus(beta*x)/beta if threshold == 20 else "
     "where(beta*x > threshold, x, _softplus(beta*x)/beta)"},
    {"logsigmoid log_sigmoid log_expit", "x", "-softplus(-x)"},
    {"logsig", "x", "sigmoid(x)"},
    {"tansig", "x", "tanh(x)"},
    {"softsign soft_sign", "x", "x/(1 + abs(x))"},
    {"tanhshrink", "x", "x - tanh(x)"},
    {"softshrink", "x, lambd=0.5", "relu(x - lambd) - relu(-x - lambd)"},
    {"hardshrink", "x, lambd=0.5", "x*(abs(x) > lambd)"},
    {"hardtanh hard_tanh", "x, min=-1, max=1, inplace=False", "clip(x, min, max)"},
    {"hardsigmoid hard_sigmoid", "x, inplace=False", "relu6(x + 3)/6"},
    {"keras.hard_sigmoid", "",
     "it is clip(x/5 + 1/2, 0, 1) in Keras 2, and hardsigmoid(x) in Keras 3"},
    {"hardswish hard_swish hard_silu", "x, inplace=False", "x*hardsigmoid(x)"},
    {"threshold", "x, threshold, value, inplace=False", "where(x > threshold, x, value)"},
    {"squareplus", "x, b=4", "(x + sqrt(x**2 + b))/2"},
    {"sparse_plus", "x", "where(x >= 1, x, relu(x + 1)**2/4)"},
    {"sparse_sigmoid", "x", "clip(x + 1, 0, 2)/2"},
    {"gumbel_softmax dropout", "", "it draws noise of a law that gegen does not have"},

    // Of lists.
    {"softmax", "x, axis=None", "exp(x)/sum(exp(x))"},
    {"softmin", "x, axis=None", "exp(-x)/sum(exp(-x))"},
    {"log_softmax logsoftmax", "x, axis=None", "array(x) - logsumexp(x)"},
    {"logsumexp", "x, axis=None", "log(sum(exp(x)))"},
    {"logmeanexp", "x, axis=None", "log(mean(exp(x)))"},
    {"standardize", "x, axis=None, epsilon=1e-5",
     "(array(x) - mean(x))/sqrt(mean(square(x)) - mean(x)**2 + epsilon)"},
    {"one_hot", "x, num_classes", "array([1*(x == k) for k in range(num_classes)])"},
    {"norm vector_norm", "x, ord=2, axis=None",
     "sqrt(sum(square(x))) if ord == 2 else sum(abs(x)**ord)**(1/ord)"},
    {"cumsum", "x, axis=None", "array([sum(x[:k + 1]) for k in range(len(x))])"},
    {"cumprod", "x, axis=None", "array([prod(x[:k + 1]) for k in range(len(x))])"},
    {"dot inner matmul", "x, other", "x @ other"},
    {"polyval", "p, x", "sum(p[len(p) - 1 - k]*x**k for k in range(len(p)))"},
    {"polynomial.polyval", "x, c", "sum(c[k]*x**k for k in range(len(c)))"},
    {"hermeval", "x, c", "sum(c[k]*He(k, x) for k in range(len(c)))"},
    {"hermval", "x, c", "sum(c[k]*H(k, x) for k in range(len(c)))"},
});

}  // namespace

std::span<const Shorthand> shorthands() { return all_shorthands; }

}  // namespace gegen::syntax
