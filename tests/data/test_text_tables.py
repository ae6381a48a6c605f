"""The same small table, written in the ways that people write tables."""

import numpy as np
import pytest

from gdsim.data.columns import choose
from gdsim.data.table import ReadOptions, read_table, table_from_text
from gdsim.errors import InputError

X, Y = [1.5, 2, -3.25, 4], [10, 2500.5, 30, 0.125]
BODY = "1.5,10\n2,2500.5\n-3.25,30\n4,0.125\n"
CLEAN = "x,y\n" + BODY

SPELLINGS = {
    "invisible marks": "x,y\n1.5,10\u200b\n\ufeff2,2500.5\n\u200e-3.25,30\n4,\u202d0.125\u202c\n",
    "a minus behind": CLEAN.replace("-3.25", "3.25-"),
    "clean": CLEAN,
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas and blanks": CLEAN.replace(",", "  ").replace(".", ","),
    "quoted decimal commas": 'x,y\n"1,5",10\n2,"2.500,5"\n"-3,25",30\n4,"0,125"\n',
    "thousands": CLEAN.replace("2500.5", '"2,500.5"'),
    "typography": CLEAN.replace("2500.5", "2\u202f500.5").replace("-", "−"),
    "money": 'x,y\n1.5,$10\n2,"$2,500.50"\n(3.25),$30\n4,$0.125\n',
    "fortran": "x y\n1.5D+00 10.\n2. 2.5005E3\n-3.25 30\n4 .125\n",
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Results of 2024\n\n" + CLEAN,
    "padded title": "Results,\n,\n" + CLEAN,
    "export details": "Author,Lab\nRows,4\n\n" + CLEAN,
    "comments": '# a 5" disk\nx,y\n1.5,10\n#7,7\n2,2500.5\n# 8,8\n-3.25,30\n4,0.125\n',
    "long comment": "# and so on, 1, 2, 3\n" * 5000 + CLEAN,
    "commented header": "# made by hand\n# x y\n" + BODY.replace(",", " "),
    "footer": CLEAN + "\nSource: the lab, 2024\n",
    "footer of blanks": CLEAN.replace(",", " ") + "4 rows in all\n",
    "empty rows": "\n\n" + CLEAN.replace("30\n", "30\n,\n \n") + ",\n,\n",
    "repeated header": CLEAN.replace("30\n", "30\nx,y\n"),
    "units": "x,y\nm,kg\n" + BODY,
    "groups": "input,\nx,y\n" + BODY,
    "trailing separator": "x,y\n" + BODY.replace("\n", ",\n"),
    "semicolons that a spreadsheet added": CLEAN.replace("\n", ";;\n"),
    "semicolons in empty rows": (CLEAN + "\n\n").replace("\n", ";;\n"),
    "numbered rows and their statistics": "no,x,y\n1,1.5,10\n2,2,2500.5\n3,-3.25,30\n4,4,0.125\n"
    "Average,1.06,635\nSpread,3.1,1243\n",
    "named rows and their statistics": "who,x,y\na,1.5,10\nb,2,2500.5\nc,-3.25,30\nd,4,0.125\n"
    "Mean,1.06,635\nSD,3.1,1243\nSE,1.5,622\nn,4,4\n",
    "rows of a matrix": "x y\n" + BODY.replace(",", " ").replace("\n", ";\n"),
    "markdown": "| x | y |\n|---|--:|\n| 1.5 | 10 |\n| 2 | 2500.5 |\n| -3.25 | 30 |\n| 4 | 0.125 |\n",
    "R write.csv": '"","x","y"\n"3",1.5,10\n"1",2,2500.5\n"9",-3.25,30\n"4",4,0.125\n',
    "R write.table": '"x" "y"\n"3" 1.5 10\n"1" 2 2500.5\n"9" -3.25 30\n"a b" 4 0.125\n',
    "R's repeated rows": '"x" "y"\n"900" 1.5 10\n"7" 2 2500.5\n"7.1" -3.25 30\n"40" 4 0.125\n',
    "R's repeated rows in CSV": '"","x","y"\n"9",1.5,10\n"7",2,2500.5\n"7.1",-3.25,30\n"4",4,0.125\n',
    "pandas' repeated index": ",x,y\n0,1.5,10\n1,2,2500.5\n0,-3.25,30\n1,4,0.125\n",
    "commented header with blanks": "# x y\n" + BODY,
    "commented header with commas": "# x, y\n" + BODY.replace(",", " "),
    "francs": "x;y\n1.5;CHF 10\n2;CHF 2'500.50\n$(3.25);Fr. 30\n4;0.125 EUR\n",
    "German means": "n;x;y\na;1,5;10\nb;2;2500,5\nc;-3,25;30\nd;4;0,125\nMittelwert;1;635\n",
    "bare means": CLEAN + ",\n1.0625,635.156\n",
    "totals": "name,x,y\na,1.5,10\nb,2,2500.5\nc,-3.25,30\nd,4,0.125\nTotal,4.25,2540.625\n",
    "bare totals": CLEAN + "4.25,2540.625\n",
    "aligned text": "town  x  y\nNew York  1.5  10\nRome  2  2500.5\nLa Paz  -3.25  30\nOslo  4  0.125\n",
    "text with numbers": "road\tx\ty\nA 1\t1.5\t10\nB 22\t2\t2500.5\nC 3\t-3.25\t30\nD 4\t4\t0.125\n",
    "addresses": "x,y,where\n" + BODY.replace("\n", ",Flat 1204 at 17500 Main Street 90210\n"),
    "line break in text": 'x,y,note\n1.5,10,"a\nb"\n2,2500.5,"c, ""d"""\n-3.25,30\n4,0.125\n',
    "preamble": "Set 7\n1 response\n4 observations\nb0  0.25  0.01\n\nData: x  y\n" + BODY.replace(",", "  "),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_data(text):
    data = choose(table_from_text(text))
    assert (data.feature_names, data.target_names, data.rows_skipped) == (("x",), ("y",), 0)
    assert (data.features.ravel().tolist(), data.targets.ravel().tolist()) == (X, Y)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "data.csv"
    path.write_bytes(("Größe (°C),coût €\n" + BODY).replace("\n", "\r\n").encode(encoding))
    table = read_table(path)
    assert table.names == ("Größe (°C)", "coût €")
    assert len(table.notes) == (encoding == "cp1252")


def test_another_code_page_gives_the_numbers_and_says_how_to_get_the_names(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("масса;цена\n1,5;2\n2,5;7\n", "cp1251")
    table = read_table(path)
    assert [column.values.tolist() for column in table.columns] == [[1.5, 2.5], [2, 7]]
    assert "save it as UTF-8" in table.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_decoded_however_little_it_is_like_prose(tmp_path, encoding):
    dice, path = np.random.default_rng(0), tmp_path / "data.csv"
    forms = ["–{}", "{} €", "£{}", "{}°", "1’{}"] + ["−{}", "1\u202f{}", "✓"] * (encoding != "cp1252")
    for form in forms:
        for rows in (3, 30):
            cells = [form.format(f"{value:.2f}") for value in dice.uniform(100, 999, rows)]
            path.write_text("\n".join(["€;y", *(f"{cell};{cell}" for cell in cells)]), encoding)
            assert read_table(path).preview == tuple((cell, cell) for cell in cells)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("2104,3,399\n1600,3,329\n2400,4,369\n", ("column 1", "column 2", "column 3"), 3),
        ("5.1,a\n4.9,a\n6.2,b\n", ("column 1", "column 2"), 3),
        ("?,3\n4.9,2\n6.2,1\n", ("column 1", "column 2"), 3),
        ("about 7,3,900\n4,2,800\n6,1,750\n", ("column 1", "column 2", "column 3"), 3),
        ("land,2015,2016\na,1.5,2.5\nb,3.5,4.5\n", ("land", "2015", "2016"), 2),
        ("dose,10,20,30\n1,1.5,2.5,3\n2,3.5,4.5,5\n", ("dose", "10", "20", "30"), 2),
        ("Time,Force\nt,F\ns,N\n0.5,3\n1.5,4\n", ("Time", "Force"), 2),
        ("n,Size,,y\n,a,b,\np,1.5,3,4\nq,2.5,6,1\n", ("n", "a", "b", "y"), 2),
        ("weight\n1,5\n2,25\n3,75\n", ("weight",), 3),
        ("1,5\n2,05\n3,75\n", ("column 1",), 3),
        ("1,5\n2,50\n3,75\n", ("column 1", "column 2"), 3),
        (",0,1\n0,1.5,2.5\n1,3.5,4.5\n", ("row name", "0", "1"), 2),
        ("x,x,\n1,2,3\n4,5,7\n", ("x", "x (2)", "column 3"), 2),
        ("#,x,y\n1,2,3\n2,5,7\n", ("#", "x", "y"), 2),
        ("rank,x\n#1,2.5\n#2,5.5\n", ("rank", "x"), 2),
        ("t (s) v (m/s)\n1.5 2\n2.5 3\n", ("t (s)", "v (m/s)"), 2),
        ("name,x\nAda,1\nBo,2\nMax,4\n", ("name", "x"), 3),
        ("name,x\nAda,1\nBo,2\nMin,1\nMax,2\n", ("name", "x"), 2),
        ("x,y\n1,2\n2,4\n3,6\n4,8\n10,20\n", ("x", "y"), 5),
        ("grade,x\naverage,1\ngood,2\naverage,4\n", ("grade", "x"), 3),
    ],
)
def test_headers(text, names, rows):
    table = table_from_text(text)
    assert (table.names, table.rows) == (names, rows)


def test_corrections_win():
    assert table_from_text("1,2\n3,4\n5,7\n", ReadOptions(header=True)).names == ("1", "2")
    assert table_from_text(CLEAN, ReadOptions(header=False)).rows == 5
    assert table_from_text(CLEAN, ReadOptions(skip_rows=2)).preview[0] == ("2", "2500.5")
    assert table_from_text(CLEAN.replace(",", ":"), ReadOptions(separator=":")).names == ("x", "y")


def test_the_table_tells_what_was_understood():
    table = table_from_text("My data\nid;day;v;c;e\n7;2024-01-31;1,5;a;\n9;2024-02-01;?;b;\n")
    assert [(c.kind, c.missing, c.is_id) for c in table.columns] == [
        ("number", 0, True),
        ("date", 0, False),
        ("number", 1, False),
        ("text", 0, False),
        ("empty", 2, False),
    ]
    assert table.options == ReadOptions(separator=";", header=True)
    assert table.preview[1] == ("9", "2024-02-01", "?", "b", "")
    assert "line 1." in table.notes[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\ty\n1.5\t1,234\n2\t987\n", [1234, 987]),
        ("x;y\n1,5;1,234\n2;987\n", [1.234, 987]),
        ("x,y\n1,1.234\n2,987\n", [1.234, 987]),
        ("x;y\n1;1.234\n2;1.234.567\n", [1234, 1234567]),
        ("x\ty\n1\t599.994\n2\t3,995.383\n", [599.994, 3995.383]),
        ("x,y\n1,5%\n2,12.5%\n", [0.05, 0.125]),
        ("x,y\n1,1_0\n2,3\n3,4\n", [np.nan, 3, 4]),
    ],
)
def test_marks_are_settled_by_evidence(text, expected):
    column = table_from_text(text).columns[1]
    assert not column.problem
    np.testing.assert_array_equal(column.values, expected)


@pytest.mark.parametrize(
    ("text", "as_point", "as_comma"),
    [
        ('a,b,y\n"27,3",1,25.461\n29,5,28.972\n', [25.461, 28.972], [25461, 28972]),
        ("a\tb\ty\n7\t1\t1,234\n9\t5\t12\n", [1234, 12], [1.234, 12]),
        ("a;b;y\n7;1;1.234\n9;5;12\n", [1.234, 12], [1234, 12]),
        ("a;b;y\n7;1;1,250\n9;5;2.5\n8;2;3,5\n", [1250, 2.5, 3.5], [1.25, 2.5, 3.5]),
    ],
)
def test_an_ambiguous_column_is_an_error_only_when_chosen(text, as_point, as_comma):
    table = table_from_text(text)
    assert choose(table, ["b"]).feature_names == ("a",)
    for targets in (["y"], []):  # another column must not stand in for the likeliest target
        with pytest.raises(InputError, match=r"“[\d.,]+” on line \d.*--decimal"):
            choose(table, targets)
    for decimal, expected in (("point", as_point), ("comma", as_comma)):
        data = choose(table_from_text(text, ReadOptions(decimal=decimal)), ["y"])
        assert data.targets.ravel().tolist() == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows"),
        ("1,5, 2,5\n3,5, 4,25\n5,5, 6,75\n", "inside the numbers and between"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "2 names, but line 2 has 4 cells"),
        ("x,y\n1,2\n3,4,5\n6,7,8\n9,1,2\n", "2 names, but line 3 has 3 cells"),
        ("House prices\n2104 3 399\n1600 3 329\n2400 4 369\n", "--skip-rows 1"),
        (CLEAN + "1,2,3\n5,6\n", "Line 6 has 3 cells"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "Line 3 has 2 cells.*NA"),
        ('x,y\n1,"2\n3,4\n', "line 2 is never closed"),
        ('x,y\n1,"a\n3,b\n5,"c\n7,d\n', "line 2 is never closed"),
        (CLEAN + "\nu,v\n" + BODY, "second table.*line 7"),
        ("<!DOCTYPE html>\n<p>1,2</p>", "HTML"),
        ("1," * 2500 + "1\n", "2,501 columns"),
        ("1" * 1_100_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        table_from_text(text)


def test_files_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="Cannot read gone"):
        read_table(tmp_path / "gone")
    with pytest.raises(InputError, match="a folder"):
        read_table(tmp_path)
    (tmp_path / "picture").write_bytes(bytes(range(256)) * 9)
    with pytest.raises(InputError, match="neither a workbook nor text"):
        read_table(tmp_path / "picture")
    (tmp_path / "long").write_bytes(b"1\n" * 10_100_000)
    with pytest.raises(InputError, match="10,000,000 rows"):
        read_table(tmp_path / "long")


@pytest.mark.parametrize(
    ("text", "advice"),
    [("0,1\n1.5,2.5\n3.5,4.5\n", "--header"), ("x,1,2,3,4,5,6\ny,4,1,7,3,9,2\n", "transpose")],
)
def test_a_doubtful_layout_gets_a_note(text, advice):
    (note,) = table_from_text(text).notes
    assert advice in note


@pytest.mark.parametrize("form", ["{} kg", "<{}", "{} ± 2"])
def test_numbers_with_words_are_not_passed_over_in_silence(form):
    rows = "".join(f"{i * i},{i % 3},{form.format(i + 0.5)},{10 + i % 2} mg,Row {i}\n" for i in range(8))
    table = table_from_text("a,b,weight,dose,name\n" + rows)
    assert table.notes == (
        f"The column “weight” is read as text: “{form.format(0.5)}” is not a plain number.",
    )
