import pytest

from gdsim.errors import InputError
from gdsim.files import replacing
from gdsim.text import number, parse_number, percent, point


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.5, "0.5"),
        (-0.0, "0"),
        (-2.68321, "−2.683"),
        (12345.6, "12346"),
        (1e-7, "10⁻⁷"),
        (-2.5e12, "−2.5×10¹²"),
    ],
)
def test_numbers_are_written_as_in_a_book(value, text):
    assert number(value) == text


def test_points():
    assert (point([3.0]), point([3.0, -2.0]), point(range(9))) == ("3", "(3, −2)", "(0, 1, 2, 3, …)")


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1,2,3", "1_0", "0x10"])
def test_only_finite_numbers_are_read(text):
    with pytest.raises(InputError, match="not a finite number"):
        parse_number(text)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(InputError, match="No space"), replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("kept.txt", "old")]


def test_percentages_are_rounded_but_never_to_all_or_none():
    shares = [148 / 150, 0.96, 1, 0, 0.99999, 0.00001]
    assert list(map(percent, shares)) == ["98.7%", "96%", "100%", "0%", "99.9%", "0.1%"]
