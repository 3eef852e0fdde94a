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
        ("Flats in May\n" + CLEAN, "title.*skiprows", {"skiprows": 1}),
        ("Flats,,,,\n\n" + CLEAN, "title.*skiprows", {"skiprows": 2}),
        (EUROPEAN, "'area'.*'51,5'.*decimal", {"decimal": ","}),
        (
            CLEAN.replace("2,,", "2,n/a,"),
            "'n/a'.*na_values",
            {"na_values": ["?", "n/a"]},
        ),
        (CLEAN.encode("cp1252"), "encoding=", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), "encoding=", {"encoding": "utf-16"}),
        (CLEAN + "EU,None,1,9,?\n", "row 4 .*drop_unlabeled", {"drop_unlabeled": True}),
        (
            CLEAN + CLEAN.split("\n")[0],
            "repeats the header.*skiprows",
            {"skiprows": [4]},
        ),
    ],
)
def test_the_message_names_the_option_that_mends_it(read, content, message, remedy):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert_right(*read(content, **remedy))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("class", "Class"), "'class' is not among.*'Class'"),
        (CLEAN + "EU,None,1,9,let,surplus\n", "do not form one table"),
        (CLEAN.split("\n")[0], "no row"),
        ("", "empty"),
    ],
)
def test_files_that_cannot_be_read(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_word_among_measurements_is_not_silently_a_category(read):
    content = "size,class\nNA,a\n" + "".join(f"{i}.5,b\n" for i in range(20))
    with pytest.raises(ValueError, match=r"'size'.*\['NA'\].*na_values"):
        read(content)
    assert read(content, na_values=["NA"])[0]["size"].sum() == 200


def test_dtype_keeps_codes_as_text(read):
    X, _ = read("code;class\n01;a\n1;b\n1,2;a\n", dtype={"code": str})
    assert X["code"].tolist() == ["01", "1", "1,2"]


@pytest.mark.parametrize("prefix", ["", "P-"])
def test_an_id_column_is_kept_with_a_warning(read, prefix):
    content = "key,class\n" + "".join(f"{prefix}{i},{i % 2}\n" for i in range(30))
    with pytest.warns(UserWarning, match="'key' looks like an ID"):
        assert list(read(content)[0]) == ["key"]


def test_letter_case_is_kept_with_a_warning(read):
    with pytest.warns(UserWarning, match="'class'.*letter case.*'sold', 'Sold'"):
        assert read(CLEAN + "EU,None,1,9,Sold\n")[1].nunique() == 3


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
