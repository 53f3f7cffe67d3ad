"""The example in each command's docstring. The tests run them, and check their types."""

EXAMPLES = {
    "predict": """
        >>> result = gegen.predict("abs(g) + 0.3*noise", d=1000)
        >>> best = result.sample_optimal
        >>> print(best and (best.degree, best.sample_exponent))
        (2, 1.0)
    """,
    "spectrum": """
        >>> gegen.spectrum("sign(g)", d=100, max_degree=3).degrees.xi_norm2.round(4)
        array([0.6398, 0.    , 0.1076])
    """,
    "exponents": """
        >>> result = gegen.exponents("he(3, g)", max_degree=3)
        >>> result.information_exponent, result.generative_exponent
        (3, 1)
    """,
    "transform": """
        >>> xi = gegen.transform("g + noise", l=1)
        >>> xi([-1, 0.5, 3]).round(6)
        array([-0.5 ,  0.25,  1.5 ])
    """,
    "evaluate": """
        >>> gegen.evaluate("relu(g)^2", at=[-1, 0.5, 2]).points.value
        array([0.  , 0.25, 4.  ])
    """,
    "align": """
        >>> gegen.align("sign(g1*g2)", d=100, max_degree=2).sample_optimal.degree
        2
    """,
    "leap": """
        >>> result = gegen.leap("x1 + x1*x2*x3", input="hypercube")
        >>> result.sq_leap, result.sq_chain.directions
        (2, array([1, 2]))
    """,
    "lowdegree": """
        >>> gegen.lowdegree("sign(g)", d=100, degree=4).least_samples
        20
    """,
    "planted": """
        >>> print(gegen.planted("clique", d=10**6, degree=10).least_k)
        630
    """,
    "curve": """
        >>> result = gegen.curve("spectral", "abs(g) + 0.3*noise", alpha=[1, 2, 4])
        >>> result.points.overlap2.round(3)
        array([0.163, 0.523, 0.83 ])
        >>> sweep = gegen.curve("spectral", "abs(g) + s*noise", alpha=2, set={"s": [0, 1]})
        >>> sweep.sweep.threshold.round(3)
        array([0.5  , 1.762])
    """,
    "simulate": """
        >>> points = gegen.simulate("spectral", "abs(g)", d=50, alpha=[2, 8], trials=32).points
        >>> points.m, points.overlap2.round(1)
        (array([100, 400]), array([0.7, 1. ]))
    """,
    "verify": """
        >>> runs = {"d": 20, "m": 200, "overlap2": [0.05, 0.1, 0.02, 0.07, 0.01, 0.04, 0.2, 0.03]}
        >>> gegen.verify(runs, model="abs(g)", algorithm="spectral", verdict_only=True).verdict
        'fail'
    """,
    "powersum": """
        >>> gegen.powersum("t1^3", N=2).inner_product.to_sympy()
        5
    """,
    "deepsets flow": """
        >>> print(gegen.deepsets.flow(s=3, r0=0.1, digits=5).time)
        28.122
    """,
    "deepsets model": """
        >>> result = gegen.deepsets.model(activation="arctan", N=4)
        >>> result.information_exponent, result.M
        (3, 16)
    """,
    "deepsets simulate": """
        >>> result = gegen.deepsets.simulate(N=4, m=500, steps=100, runs=1, loss="correlation")
        >>> result.runs[0].final.step
        100
    """,
    "basis dimension": """
        >>> int(gegen.basis.dimension(d=100, l=2).dimension)
        5049
        >>> gegen.basis.dimension(d="d", l=2).dimension.to_sympy()
        (d - 1)*(d + 2)/2
    """,
    "basis gegenbauer": """
        >>> gegen.basis.gegenbauer(d=3, l=2).to_sympy()
        3*sqrt(5)*t**2/2 - sqrt(5)/2
    """,
    "basis hermite": """
        >>> gegen.basis.hermite(d="d", k=3, l=1).norm2.leading_term
        '18/d'
    """,
    "basis tensor": """
        >>> gegen.basis.tensor(d=3, l=2).norm2.to_sympy()
        15/2
    """,
    "basis smoothing": """
        >>> gegen.basis.smoothing(d=4, l=2, lambda_=2).value.to_fraction()
        Fraction(1, 12)
    """,
    "table": """
        >>> "atlas" in gegen.table().tables.name
        True
    """,
}
