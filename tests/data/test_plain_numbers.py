"""Numbers read in bulk are, to the last bit, what Python reads."""

import re
from decimal import Context, Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gdsim.data.reading.bulk import split_in_bulk
from gdsim.data.table import table_from_text

PLAIN = re.compile(r"[-+]?\d*\.?\d+([eE][-+]?\d{1,3})?")


def in_bulk(cells, separator=",", mark="point"):
    text = "".join(f"7{separator}{cell}\n" for cell in cells)
    text = text.replace(".", ",") if mark == "comma" else text
    return split_in_bulk(text, separator, [True, True], mark)[1].values


def assert_same_bits(values, cells):
    expected = np.array([*map(float, cells)])
    assert [cells[i] for i in np.flatnonzero(values.view(np.int64) != expected.view(np.int64))] == []


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.text("0123456789.-+eE /:", max_size=12)
    | st.from_regex(r"[-+]?[0-9]{0,15}\.?[0-9]{0,15}([eE][-+]?[0-9]{0,4})?", fullmatch=True),
    st.sampled_from(["-1.5", "-1.23456789", "-1.234567890123457"]),
)
def test_a_cell_is_what_python_reads_or_is_left_unread(cell, neighbour):
    values = in_bulk([cell, *[neighbour] * 20])
    expected = float(cell) if PLAIN.fullmatch(cell.strip()) else np.nan
    assert list(map(repr, values[:2].tolist())) == [repr(expected), neighbour]


@pytest.mark.parametrize("form", ["%.0f", "%.4f", "%.8f", "%.20f", "%.6e", "%.15g", "%.17g", "%.18E", "%r"])
@pytest.mark.parametrize(("separator", "mark"), [(",", "point"), (";", "comma")])
def test_numbers_as_programs_write_them_are_rounded_correctly(form, separator, mark):
    rng = np.random.default_rng(2)
    reach = (-7, 7) if form.endswith("f") else (-323, 307)
    powers = np.concatenate([rng.integers(-3, 3, 10_000), rng.integers(*reach, 10_000)])
    cells = [form % number for number in (rng.normal(size=len(powers)) * 10.0**powers).tolist()]
    assert_same_bits(in_bulk(cells, separator, mark), cells)


@pytest.mark.parametrize("digits", [17, 19, 22, 24, 27])
def test_numbers_halfway_between_two_floats_are_rounded_correctly(digits):
    rng = np.random.default_rng(3)
    below = rng.uniform(1, 10, 3_000) * 10.0 ** rng.integers(-4, 22, 3_000)
    wide, short = Context(prec=200), Context(prec=digits)
    middles = [wide.divide(wide.add(Decimal(x), Decimal(np.nextafter(x, np.inf))), 2) for x in below.tolist()]
    near = [step(middle) for middle in middles for step in (short.plus, short.next_plus, short.next_minus)]
    cells = [cell for number in near if len(cell := str(number)) < 32]
    assert len(cells) > 5_000
    assert_same_bits(in_bulk(cells), cells)


@pytest.mark.parametrize("form", ["%.40f", "%12.3f ", "%40.3f", "%+.12f"])
def test_very_long_and_padded_numbers_are_read_too(form):
    cells = [form % number for number in np.random.default_rng(4).normal(size=12_000).tolist()]
    table = table_from_text("x,y\n" + "".join(f"1,{cell}\n" for cell in cells))
    assert_same_bits(table.columns[1].values, cells)
