"""What could be meant in another way is named, and what is plain gets no note."""

import pytest

from gdsim.data.columns import choose
from gdsim.data.table import ReadOptions, table_from_text
from gdsim.errors import InputError

ROWS = "".join(f"{n * n % 17}.5,{n * 3 % 11}.25\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("12,5\n13,25\n9,8\n", "“12,5” are read as two whole numbers"),
        ("12,50\n13,25\n9,80\n", "“12,50” are read as two whole numbers"),
        ("12,5\n13\n9,8\n7,1\n", "“12,5” are read as two whole numbers"),
        ("a,x,y\n" + "".join(f"{'neg' * (n % 3 > 0)}{n}.5,{n % 5},{n % 7}\n" for n in range(30)), "“neg1.5”"),
        ("12,2\n" + ROWS, "only gives the table's size"),
        ("12,3,cat,dog\n" + ROWS.replace("\n", ",1,0\n"), "If it gives the table's size"),
        ("1,2,4,5,7,8,9,12\n3,5,9,11,15,17,19,25\n", "transpose"),
        ("x,y\n" + ROWS + "3,-999\n", "In “y”, -999 is read as a number"),
        ("x,y\n" + ROWS + "3,7.5*\n" * 3, "3 of its cells are not numbers, such as “7.5*” on line 14"),
    ],
)
def test_a_doubt_is_named(text, words):
    assert words in table_from_text(text).notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n12,5\n13,25\n9,8\n",
        "x,y;\n12,5;\n13,25;\n9,8;\n",
        "12, 5\n13, 25\n9, 8\n",
        "12,5\n13,-25\n9,8\n",
        "12,5\n13,20\n9,8\n",
        "34,0\n45,1\n51,1\n",
        "2104,399900\n1600,329900\n2400,369000\n",
        "x,y\n1,-999\n2,-870\n3,-512\n",
    ],
)
def test_two_plain_columns_get_no_note(text):
    table = table_from_text(text)
    assert ([column.kind for column in table.columns], table.notes) == (["number", "number"], ())


def test_naming_the_separator_settles_what_a_comma_is():
    text = "12,5\n13,25\n9,8\n"
    assert table_from_text(text, ReadOptions(separator="comma")).notes == ()
    (column,) = table_from_text(text, ReadOptions(separator="semicolon")).columns
    assert column.values.tolist() == [12.5, 13.25, 9.8]


def test_semicolons_still_part_a_mostly_empty_last_column():
    x, y = table_from_text("x;y\n1,5;2\n2,5;\n3,5;\n4,5;\n").columns
    assert (x.values.tolist(), y.missing) == ([1.5, 2.5, 3.5, 4.5], 3)


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("# Source: NASA\n" + ROWS, 2),
        ("Name:,Lab 3\nDate:,2024-01-02\n\n" + ROWS, 2),
        ("data = [\n" + ROWS.replace(",", " ").replace("\n", " 7;\n") + "];\n", 3),
    ],
)
def test_a_statement_above_the_rows_is_no_header(text, width):
    table = table_from_text(text)
    assert (table.names, table.rows) == (("column 1", "column 2", "column 3")[:width], 12)


@pytest.mark.parametrize("remarks", [["checked"] * 4, ["", "redo", "", ""]])
def test_remarks_after_the_labels_do_not_change_the_target(remarks):
    rows = zip(["1.5,7,pass", "2.5,9,fail", "0.5,4,fail", "3.5,6,pass"], remarks, strict=True)
    data = choose(table_from_text("a,b,result,remarks\n" + "".join(f"{r},{note}\n" for r, note in rows)))
    assert (data.feature_names, data.target_names) == (("a", "b"), ("result",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x, y\n(1.5, 2)\n(2.5, 3)\n(4.5, 7)\n", "“(1.5” is not a number"),
        ("".join(f'"{row}"\n' for row in ["x,y", *ROWS.split()]), "whole rows are not in quotes"),
        ("time,heat\n0:01:30,2.5\n0:02:30,3.5\n0:03:30,5\n", "Dates and times cannot be fitted"),
        ("12\n" + ROWS.replace(",", " "), "--skip-rows 1"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError) as refusal:
        choose(table_from_text(text))
    assert cause in str(refusal.value)
