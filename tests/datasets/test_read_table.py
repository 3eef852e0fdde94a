"""One made-up table, saved in the ways that people save tables."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rccnrs.datasets import read_table

CLEAN = """\
region,extra cover,rooms,area,class
NA,None,2,51.5,let
EU,?,3,70.25,sold
NA,café,2,,sold
"""
EXPECTED = pd.DataFrame(
    {
        "region": pd.Categorical(["NA", "EU", "NA"]),
        "extra cover": pd.Categorical(["None", None, "café"]),
        "rooms": [2, 3, 2],
        "area": [51.5, 70.25, np.nan],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", target="class", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, target, **options)

    return read


def assert_right(X, y):
    assert_frame_equal(X, EXPECTED)
    assert (y.name, y.tolist()) == ("class", ["let", "sold", "sold"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n"),
        "\n\n" + CLEAN,
        CLEAN.replace("\n", "\n,,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",", " , ").replace("\n", " \n"),
        CLEAN.replace(",", " ; "),
        CLEAN.replace("?", ""),
        CLEAN.replace("2,,", "2, ? ,"),
        CLEAN.replace("EU", '"EU"').replace("region", '"region"'),
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r"),
        "Flats in May\n" + CLEAN,
        "Flats by class, and region\nTarget,class,,,\n\n" + CLEAN,
        "Flats, class\n" + EUROPEAN,
        EUROPEAN,
        CLEAN.replace("51.5", '"51,5"').replace("70.25", '"70,25"'),
        CLEAN.replace("51.5", "5150%").replace("70.25", "7025 %"),
        CLEAN.replace("2,,", "2,n/a,"),
        CLEAN.replace("class", "Class"),
        CLEAN.replace("\nEU", "\n" + CLEAN.split("\n")[0] + "\nEU"),
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    ],
)
def test_forms_that_need_no_option(read, content):
    assert_right(*read(content))


def test_tsv_and_xlsx(read, tmp_path):
    assert_right(*read(CLEAN.replace(",", "\t"), "table.tsv"))
    sheet = EXPECTED.assign(**{"class": ["let ", "sold", " sold"]}).reindex(
        [0, 9, 1, 2]
    )
    sheet.to_excel(tmp_path / "table.xlsx", index=False)
    assert_right(*read_table(tmp_path / "table.xlsx", "class"))


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        (
            CLEAN.replace("2,,", "2,unknown,"),
            "'unknown' on line 4.*na_values",
            {"na_values": ["unknown"]},
        ),
        (CLEAN + "EU,None,1", "only 3 of 5 cells.*skipfooter=1", {"skipfooter": 1}),
        (CLEAN.encode("cp1252"), "encoding=", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "encoding=", {"encoding": "utf-16"}),
        (CLEAN + "EU,None,1,9,?\n", "line 5.*drop_unlabeled", {"drop_unlabeled": True}),
    ],
)
def test_the_message_names_the_option_that_mends_it(read, content, message, remedy):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert_right(*read(content, **remedy))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("class", "kind"), "'class' is not among.*'kind'"),
        (CLEAN + "EU,None,1,9,let,surplus\n", "Line 5 has more cells"),
        (CLEAN.split("\n")[0], "no row"),
        (CLEAN * 100 + "EU,None,1,9,let,surplus\n", "do not form one table.*line 401"),
        ("", "empty"),
    ],
)
def test_files_that_cannot_be_read(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_codes_and_classes_with_leading_zeros_stay_as_they_were_written(read):
    X, y = read(
        "code,id,class\n01,90071992547409931,01\n1,90071992547409932,1\n1,1,001\n"
    )
    assert y.tolist() == ["01", "1", "001"]
    assert X.nunique().to_dict() == {"code": 2, "id": 3}


@pytest.mark.parametrize(
    ("written", "classes"),
    [
        (["1", "0", "1.0"], [1, 0, 1]),
        (["1,0", "0,0"], [1, 0]),
        (["1.000000e+00", "0.000000e+00"], [1, 0]),
        (["TRUE", "False", "true"], [True, False, True]),
        (["1.1", "1.10"], ["1.1", "1.10"]),
        (["None", "some"], ["None", "some"]),
    ],
)
def test_classes_get_a_type_only_if_that_merges_no_two(read, written, classes):
    _, y = read("x;class\n" + "".join(f"a;{label}\n" for label in written))
    assert [(label, type(label)) for label in y] == [(c, type(c)) for c in classes]


@pytest.mark.parametrize(
    ("odd", "cause"), [("Sold", "letter case.*'sold', 'Sold'"), ("NA", "na_values")]
)
def test_a_doubtful_class_stops_it_unless_it_is_kept_as_written(read, odd, cause):
    content = CLEAN + f"EU,None,1,9,{odd}\n"
    with pytest.raises(ValueError, match=f"{cause}.*dtype={{'class': str}}"):
        read(content)
    assert read(content, dtype={"class": str})[1].tolist()[-1] == odd


ROWS = "name,size,class\n" + "a,1,cat\nb,2,dog\n" * 5


@pytest.mark.parametrize(
    "last", [",15,Total", "Total,15,cat", "Gesamt,15,10", "a,1,do", "a,1"]
)
def test_a_last_row_of_totals_or_one_that_was_cut_off(read, last):
    with pytest.raises(
        ValueError, match=r"last (row|line).*skipfooter=1.*skipfooter=0"
    ):
        read(ROWS + last)
    assert len(read(ROWS + last, skipfooter=1)[1]) == 10
    assert len(read(ROWS + last, skipfooter=0, drop_unlabeled=True)[1]) == 10 + (
        last != "a,1"
    )


def test_rows_that_leave_off_their_empty_cells_are_not_cut_off(read):
    X, _ = read("class,a,b\np,1\nq,1,2\np,3")
    assert X["b"].isna().tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("content", "options", "sizes"),
    [
        ("size;class\n1.234;a\n950;b", {"decimal": ","}, [1234, 950]),
        ("size;class\n1.234;a\n950;b", {"thousands": "."}, [1234, 950]),
        ("size;class\n1.234;a\n950;b", {"decimal": "."}, [1.234, 950]),
        ('size,class\n"1,234",a\n950,b', {"thousands": ","}, [1234, 950]),
    ],
)
def test_a_mark_that_may_part_the_thousands(read, content, options, sizes):
    with pytest.raises(ValueError, match=r"'1.234' on line 2.*decimal='\.'"):
        read(content)
    assert read(content, **options)[0]["size"].tolist() == sizes


@pytest.mark.parametrize("prefix", ["", "P-"])
def test_an_id_column_is_kept_with_a_warning(read, prefix):
    content = "key,class\n" + "".join(f"{prefix}{i},{i % 2}\n" for i in range(30))
    with pytest.warns(UserWarning, match="'key' looks like an ID"):
        assert list(read(content)[0]) == ["key"]


@pytest.mark.parametrize("ignore", ["note", ["note"], (" note ",)])
def test_an_ignored_column_can_neither_stop_nor_warn(tmp_path, ignore):
    lines = [f"{i % 2},${i}.50,{'ab'[i % 2]}" for i in range(40)]
    (path := tmp_path / "t.csv").write_text("\n".join(["x,note,class", *lines]))
    with pytest.raises(ValueError, match="note"):
        read_table(path, "class")
    assert list(read_table(path, "class", ignore=ignore)[0]) == ["x"]


@pytest.mark.parametrize(
    ("ignore", "message"),
    [("room", "no column 'room'"), ("class", "cannot be ignored")],
)
def test_what_cannot_be_ignored(tmp_path, ignore, message):
    (path := tmp_path / "t.csv").write_text(CLEAN, "utf-8")
    with pytest.raises(ValueError, match=message):
        read_table(path, "class", ignore=ignore)


def test_a_missing_file_says_where_it_was_sought(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError) as error:
        read_table("mine.csv", "class")
    assert str(tmp_path / "mine.csv") in str(error.value)


def test_lines_of_types_under_the_header_are_no_classes(tmp_path):
    path = tmp_path / "orange.tab"
    rows = "small\tcat\nlarge\tdog\n" * 5
    path.write_text(f"size\tkind\ndiscrete\tdiscrete\n\tclass\n{rows}")
    with pytest.raises(ValueError, match=r"line 2.*skiprows=\[1, 2\].*dtype="):
        read_table(path, "kind")
    assert list(read_table(path, "kind", skiprows=[1, 2])[1]) == ["cat", "dog"] * 5
    assert read_table(path, "kind", dtype={"kind": str})[1].nunique() == 4
