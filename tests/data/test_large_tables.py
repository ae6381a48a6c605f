"""Files long enough to be read in bulk, and arbitrary input."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdsim.data.columns import choose
from gdsim.data.reading import ahead, delimited
from gdsim.data.reading.bulk import split_in_bulk
from gdsim.data.table import ReadOptions, read_table, table_from_text
from gdsim.errors import InputError

ROWS = 20_000


@pytest.mark.parametrize(
    ("separator", "mark", "quote"),
    [(",", ".", ""), (";", ",", ""), (",", ",", '"'), ("  ", ".", ""), ("\t", ".", '"')],
)
def test_a_long_file_reads_back_exactly(tmp_path, monkeypatch, separator, mark, quote):
    monkeypatch.setattr(delimited, "PIECE", 1 << 17)
    rng = np.random.default_rng(1)
    numbers = rng.normal(size=(ROWS, 2)) * 10.0 ** rng.integers(-30, 30, (ROWS, 2))
    numbers[rng.integers(ROWS, size=50), 0] = np.nan
    labels = rng.integers(2, size=ROWS)
    rows = [
        [repr(a).replace(".", mark), repr(b).replace(".", mark), ("été", "hiver")[label]]
        for (a, b), label in zip(numbers.tolist(), labels, strict=True)
    ]
    lines = [separator.join(quote + cell + quote for cell in row) for row in [["a", "b", "c"], *rows]]
    path = tmp_path / "long.csv"
    path.write_text("\n".join([*lines, "", "The end"]), encoding="utf-8")
    fractions = []
    a, b, c = read_table(path, progress=fractions.append).columns
    np.testing.assert_array_equal(np.column_stack([a.values, b.values]), numbers)
    np.testing.assert_array_equal(c.values, 1 - labels)
    assert len(fractions) > 4
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_an_indented_comment_among_many_rows_is_left_out():
    rows = "1.5,2,3,4\n2.5,1,,7\n" * 50_000
    table = table_from_text(f"a,b,c,d\n{rows} # 9,9,9,9\n{rows}")
    assert [column.missing for column in table.columns] == [0, 0, 100_000, 0]
    assert table.rows == 200_000


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("repeats", [3, 100_000])
def test_semicolons_that_end_rows_are_no_part_of_a_label(separator, repeats):
    text = "x,kind;;\n" + "1.5,low;;\n2.5,high; \n3.5,low\n" * repeats
    x, kind = table_from_text(text.replace(",", separator)).columns
    assert (kind.name, kind.labels, x.values.sum()) == ("kind", ("high", "low"), 7.5 * repeats)


def test_progress_cancels(tmp_path):
    def cancel(fraction):
        raise KeyboardInterrupt

    (tmp_path / "a.csv").write_text("1,2\n" * ROWS)
    with pytest.raises(KeyboardInterrupt):
        read_table(tmp_path / "a.csv", progress=cancel)


def test_late_evidence_settles_early_cells():
    table = table_from_text("x;y\n" + "1;1.234\n" * 100_000 + "2;1.234,5\n")
    assert set(table.columns[1].values.tolist()) == {1234, 1234.5}


def outcome(text, options):
    try:
        table = table_from_text(text, options)
    except InputError as error:
        return str(error)
    columns = [(c.name, c.kind, c.labels, c.strays, bool(c.problem)) for c in table.columns]
    return (
        columns,
        [np.nan_to_num(c.values, nan=-77).tolist() for c in table.columns if not c.problem],
        table.notes,
    )


ODD_CELLS = [
    "",
    " ",
    "NA",
    "-",
    ".5",
    "007",
    "1.",
    "+3",
    "1e5",
    "1e999",
    "2,5",
    "25.000",
    '"1,234"',
    '"7"',
    '""',
]
ODD_CELLS += [
    "é",
    "1 2",
    "#",
    "#N/A",
    "true",
    "[1]",
    '"a\nb"',
    'a"b',
    "1_0",
    "9" * 30,
    "5%",
    "[1",
    "2]3",
    "1-2",
    " 4",
    "4 ",
    "  -1.2345678901234E-5  ",
    "1.2345678901e",
    "-.12345678901",
    "12345678901.",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(",;\t "),
    st.lists(st.tuples(st.integers(0, 39), st.integers(0, 2), st.sampled_from(ODD_CELLS)), max_size=4),
    st.sampled_from([None, "", "# note", "x;y;c", ";;", "1;2", "---"]),
    st.sampled_from([4, 7]),  # for short numbers and long ones
)
def test_bulk_reading_agrees_with_reading_row_by_row(separator, odd_cells, odd_line, divisor):
    rows = [[str(i % 7), f"{i / divisor}", "ab"[i % 2]] for i in range(80)]
    for row, column, cell in odd_cells:
        rows[20 + row][column] = cell
    if odd_line is not None:
        rows.insert(40, odd_line.split(";"))
    text = "".join(separator.join(row) + "\n" for row in [["x", "y", "c"], *rows])
    options = ReadOptions(separator=separator)
    with mock.patch.multiple(delimited, PIECE=60, EDGE=40, _HEAD_LINES=10):
        in_bulk = outcome(text, options)
        with mock.patch.object(ahead, "split_in_bulk", return_value=None):
            assert in_bulk == outcome(text, options)


TOKENS = [
    *',,;\t \n\n\n\r"#.-%|\0(é',
    "1",
    "0",
    "25",
    "1,234",
    "2.5",
    "1e308",
    "x",
    "id",
    "NA",
    "Total",
    "2015",
    "sep=;",
]
OPTIONS = st.builds(
    ReadOptions,
    skip_rows=st.integers(0, 1),
    separator=st.sampled_from([None, None, ",", " ", "."]),
    header=st.sampled_from([None, True, False]),
    decimal=st.sampled_from([None, "point", "comma"]),
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(TOKENS), min_size=5, max_size=60).map(lambda t: "".join(t).encode())
    | st.binary(),
    OPTIONS,
)
def test_any_file_gives_data_or_a_message(tmp_path_factory, content, options):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content)
    try:
        table = read_table(path, options)
        data = choose(table)
    except InputError:
        return
    assert data.rows + data.rows_skipped == table.rows


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("shortest", [1, 3, 7, 15])
def test_cells_of_any_length_are_found_in_bulk(separator, shortest):
    dice = np.random.default_rng(shortest)
    cells = [["7" * dice.integers(shortest, 3 * shortest + 9) for _ in range(3)] for _ in range(200)]
    text = "".join(separator.join(row) + "\n" for row in cells)
    columns = split_in_bulk(text, separator, [True] * 3, "point")
    assert [*map(list, zip(*(column.texts() for column in columns), strict=True))] == cells
    for other in "\n", "\x01":
        assert split_in_bulk(text.replace(separator, other, 1), separator, [True] * 3, "point") is None
