import numpy
import pytest

import gegen
from gegen._verify import as_columns, pairs_text

M = [60, 120]
OVERLAPS = numpy.array([[0.81, 0.82, 0.83], [0.91, 0.92, 0.93]])
ROWS = [("20", str(m), str(q)) for m, row in zip(M, OVERLAPS, strict=True) for q in row]
CLAIM = {"model": "g^2", "algorithm": "spectral", "verdict_only": True}


def rows_of(runs, names=("d", "m", "overlap"), **options):
    columns = as_columns(runs, **options)
    rows = zip(*(columns[name] for name in names), strict=True)
    return sorted(rows, key=lambda row: [float(cell) for cell in row])


@pytest.mark.parametrize(
    "runs",
    [
        {"d": 20, "m": numpy.repeat(M, 3), "overlap": OVERLAPS.ravel().tolist()},
        {"d": 20, "m": M, "overlap": OVERLAPS},
        {"d": [20], "m": M, "overlap": OVERLAPS.T, "seed": range(3)},
        {"d": 20, "m": M, "overlap": OVERLAPS.astype("float32"), "overlap_mean": [0.82, 0.92]},
        numpy.array(ROWS, dtype=[("d", int), ("m", int), ("overlap", float)]),
        [{"d": int(d), "m": int(m), "overlap": float(q)} for d, m, q in ROWS],
        [{"d": 20, "m": m, "overlap": row} for m, row in zip(M, OVERLAPS, strict=True)],
    ],
)
def test_runs_become_the_same_rows(runs):
    assert rows_of(runs) == ROWS


def test_an_npz_is_read_by_its_path_or_loaded(tmp_path):
    path = tmp_path / "runs.npz"
    numpy.savez(path, d=20, m=M, overlap=OVERLAPS)
    assert rows_of(path) == ROWS
    with numpy.load(path) as loaded:
        assert rows_of(loaded) == ROWS
    path.write_text("d,m,overlap\n")
    with pytest.raises(gegen.InputError, match="numpy.savez"):
        as_columns(path)
    with pytest.raises(gegen.InputError, match="cannot read"):
        as_columns(tmp_path / "absent.npz")


def test_each_axis_is_found_by_its_length():
    overlap = numpy.arange(24).reshape(4, 2, 3) / 100
    rows = rows_of({"d": [10, 20], "m": [30, 60, 90], "overlap": overlap})
    assert len(rows) == 24
    assert [q for d, m, q in rows if (d, m) == ("20", "30")] == ["0.03", "0.09", "0.15", "0.21"]


def test_a_square_result_needs_its_axis_shown():
    square = OVERLAPS[:, :2]
    with pytest.raises(gegen.InputError, match=r"square: give it the shape \(2, 1\) or \(1, 2\)"):
        as_columns({"d": 20, "m": M, "overlap": square})
    assert rows_of({"d": 20, "m": [[60], [120]], "overlap": square}) == ROWS[:2] + ROWS[3:5]


def test_an_array_that_fits_no_row_is_never_dropped_silently():
    runs = {"d": 20, "m": M, "q": OVERLAPS, "weights": numpy.zeros((20, 5))}
    with pytest.warns(UserWarning, match=r"'weights' is left out.*\(20, 5\)"):
        assert rows_of(runs, ("d", "m", "q"), columns="overlap=q") == ROWS
    with pytest.raises(gegen.InputError, match="'weights' has the shape"):
        as_columns(runs, columns="overlap=q", where="weights=0")
    with pytest.raises(gegen.InputError, match=r"'alphas' has the shape \(4,\)"):
        as_columns({"d": 20, "alphas": [1, 2, 3, 4], "overlaps": OVERLAPS})
    with pytest.raises(gegen.InputError, match="a dict for each point"):
        as_columns({"d": 20, "m": M, "overlap": [[0.8], [0.9, 0.91]]})
    with pytest.raises(gegen.InputError, match="need names"):
        as_columns(OVERLAPS)


def test_a_missing_or_masked_value_is_an_empty_cell():
    assert as_columns([{"m": 60}, {"m": 90, "tag": "a"}, {"m": 120}])["tag"] == ["", "a", ""]
    masked = numpy.ma.array([0.5, 0.6], mask=[False, True])
    assert as_columns({"overlap": masked}) == {"overlap": ["0.5", ""]}


def test_dicts_of_options_become_text():
    where = {"method": "spectral", "sigma": numpy.float32(0.3)}
    assert pairs_text("where", where) == "method=spectral,sigma=0.3"
    with pytest.raises(gegen.InputError, match="one value a name"):
        pairs_text("where", {"sigma": [0.1, 0.2]})


def test_verify_takes_arrays_and_an_npz(tmp_path):
    runs = {"alphas": [3, 6], "overlaps": OVERLAPS}
    numpy.savez(tmp_path / "runs.npz", **runs)
    for source in (runs, tmp_path / "runs.npz"):
        result = gegen.verify(source, d=20, **CLAIM)
        assert result.runs == 6
        assert [point.m for point in result.points] == M
        assert (result.columns["alpha"], result.columns["overlap"]) == ("alphas", "overlaps")


def test_verify_takes_columns_and_where_as_dicts():
    runs = [
        {"method": method, "d": 20, "P": m, "q": [overlap] * 8}
        for method, overlap in (("guess #1", 0.01), ("spectral", 0.9))
        for m in M
    ]
    result = gegen.verify(
        runs, columns={"m": "P", "overlap": "q"}, where={"method": "guess #1"}, **CLAIM
    )
    assert (result.runs, result.columns["m"], result.verdict) == (16, "P", "fail")


def test_verify_takes_means_with_their_number_of_runs():
    means = {"d": 20, "m": M, "overlap2_mean": [0.05, 0.05], "overlap2_std": [0.02, 0.02]}
    with pytest.raises(gegen.InputError, match="how many runs"):
        gegen.verify(means, **CLAIM)
    assert gegen.verify(means, runs=16, **CLAIM).verdict == "fail"


def refusal(runs, **options):
    with pytest.raises(gegen.InputError) as caught:
        gegen.verify(runs, **CLAIM, **options)
    return str(caught.value)


def test_an_error_counts_the_rows_of_the_data_from_zero():
    masked = numpy.ma.masked_equal(OVERLAPS, 0.92)
    assert refusal({"d": 20, "m": M, "overlap": masked}) == "row 4: overlap is missing"
    noted = {"d": 20, "m": M, "overlap": [0.5, 7], "note": ["two\nlines", ""]}
    assert refusal(noted).startswith("row 1: overlap is")
    quoted = {"d": 20, "m": 60, "overlap": ["line 2 --runs"]}
    assert refusal(quoted).startswith('row 0: overlap is "line 2 --runs"')


def test_an_error_counts_the_rows_of_a_frame_under_any_header():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"d": 20, "m": [60, 60, 120, 120], "overlap": [0.5, 0.6, 7, 7]})
    assert refusal(frame).startswith("row 2: overlap is")
    means = frame.groupby(["d", "m"]).agg({"overlap": ["mean", "std", "count"]})
    assert refusal(means).startswith("row 1: overlap_mean is")


def test_an_error_names_keywords_and_no_options():
    assert refusal({"d": 20, "P": M, "overlap": OVERLAPS}) == (
        'there is no column m (or alpha): name it with columns="m=NAME"; '
        'the columns are "d", "P", "overlap"'
    )
    assert "with d=, or" in refusal({"m": M, "overlap": OVERLAPS})
    assert "Give runs=N, or" in refusal({"d": 20, "m": M, "overlap_mean": [0.5, 0.6]})
    assert "keys are numbers" in refusal(dict(zip(M, OVERLAPS, strict=True)), d=20)
