"""Made-up tables, in files as other programs and people really write them."""

import gzip

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rccnrs.datasets import read_table


@pytest.fixture
def read(tmp_path):
    def read(lines, target="class", name="table.csv", **options):
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return read_table(tmp_path / name, target, **options)

    return read


def one_column(values):
    return ["v;class", *(f"{value};{'ab'[n % 2]}" for n, value in enumerate(values))]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (["a,class,class", "x,p,p"], {}),
        (["class,a,class ", "p,x,p"], {}),
        (["Title", "a,class,class", "x,p,p"], {"skiprows": 1}),
        (["Title", "a,class,class", "x,p,p"], {"header": 1}),
    ],
)
def test_a_name_that_stands_twice_is_refused(read, lines, options):
    with pytest.raises(ValueError, match="two columns named 'class'"):
        read(lines, **options)


def test_a_name_that_only_looks_like_a_second_copy(read):
    assert list(read(["a,a.1,class", "x,y,p"])[0]) == ["a", "a.1"]
    assert list(read(["a,a,class", "x,y,p"], usecols=[0, 2])[0]) == ["a"]


def test_a_file_from_r(read):
    lines = ['"","doors","class"', '"1",2,"a"', '"2",NA,"b"', '"3",4,NA']
    with pytest.warns(UserWarning, match="na_values|ID") as caught:
        read(lines)
    messages = " ".join(str(warning.message) for warning in caught)
    assert "'Unnamed: 0' looks like an ID" in messages
    assert "'doors' holds numbers, but also ['NA']" in messages
    assert "'class' has the class 'NA'" in messages

    X, y = read(lines, na_values=["", "?", "NA"], drop_unlabeled=True, index_col=0)
    assert_frame_equal(X, pd.DataFrame({"doors": [2, None]}))
    assert y.tolist() == ["a", "b"]


def test_na_as_a_real_class(read):
    assert read(["a,class", "x,NA", "y,EU"])[1].tolist() == ["NA", "EU"]
    assert read(["a,class", "x,NA", "y,b"], dtype={"class": str})[1].nunique() == 2


CARS = ["vhigh,vhigh,2,unacc", "vhigh,low,4,acc", "low,vhigh,2,unacc"]
FLOWERS = ["5.1,3.5,setosa", "4.9,3.0,setosa", "7.0,3.2,versicolor"]


@pytest.mark.parametrize("lines", [CARS, FLOWERS])
def test_a_file_without_a_header(read, lines):
    with pytest.raises(ValueError, match="header=None") as caught:
        read(lines)
    assert "skiprows" not in str(caught.value)
    X, y = read(lines, target=lines[0].count(","), header=None)
    assert (len(X), y[0]) == (3, lines[0].split(",")[-1])
    names = [*"abc"[: X.shape[1]], "class"]
    assert read(lines, names=names)[1].tolist() == y.tolist()


@pytest.mark.parametrize("target", [None, "setosa"])
def test_a_first_row_is_not_silently_lost_to_the_header(read, target):
    with pytest.warns(UserWarning, match=r"looks like data.*header=None"):
        read(FLOWERS, target)


def test_a_row_to_be_predicted_is_kept_though_all_its_values_are_missing(read):
    X = read(["v,w", "a,1", "?,?", ",", "b,2"], None)
    assert X.isna().all(axis=1).tolist() == [False, True, False]


def test_row_names_without_a_header_cell(read):
    lines = ['"doors","class"', '"1",2,"a"', '"2",3,"b"']
    with pytest.raises(ValueError, match="index_col=0"):
        read(lines)
    assert read(lines, index_col=0)[0].to_dict("list") == {"doors": [2, 3]}


def test_headers_that_only_resemble_data(read):
    assert read(["0,1,class", "0,1,p", "1,0,q"])[0].shape == (2, 2)
    assert read(["2021,2022,spam", "3000,4,spam", "5,4100,ham"], "spam")[0].shape == (
        2,
        2,
    )


def test_rows_to_be_predicted_are_cleaned_alike(read):
    X, _ = read(["a ; b;class", " x ;1;p", ";;", "?;2;q"])
    assert_frame_equal(read(["a ; b", " x ;1", ";", "?;2"], None), X)
    for name in ("doors", "first name"):
        assert read([name, "two", "four"], None).to_dict("list") == {
            name: ["two", "four"]
        }


@pytest.mark.parametrize(
    "values",
    [
        ["$12.5", "$7"],
        ["$1,200", "$950", "$30"],
        ["12,50 €", "7,00 €"],
        ["-£3.5", "£4"],
        ["12.5%", "7%"],
        ["12%", "15%", "20%"],
        ["1 200", "950", "13 400", "2 100"],
        ["1\u00a0200", "13\u202f400", "2 100"],
        ["1'200", "3'400", "2'100"],
        ["(12.5)", "7", "3"],
        ["−12.5", "7"],
        ["USD 12.5", "USD 7"],
        ["12.5 kg", "7 kg"],
        ["12.5kg", "7.1kg", "9.9kg"],
    ],
)
def test_amounts_as_people_write_them_are_not_taken_for_categories(read, values):
    with pytest.raises(ValueError, match=r"'v' holds numbers with.*converters.*dtype"):
        read(one_column(values))
    assert read(one_column(values), dtype={"v": str})[0]["v"].tolist() == values


@pytest.mark.parametrize(
    "values",
    [
        ["$5-$10", "$10-$20", "$20+"],
        ["$5", "$10", "$20"] * 3,
        ["1%", "2%", "whole"] * 2,
        ["0.5 l", "1 l"] * 2,
        ["2.5%", "5%"] * 2,
        ["2", "4", "5more"],
        ["10-19", "20-29", "30-39"],
        ["A11", "A12", "A14"],
        ["12A", "13B", "14C"],
        ["1st", "2nd", "3rd"],
        ["1.2.3", "1.2.4", "2.0.1"],
        ["None", "1", "2"],
        [">50K", "<=50K"],
        ["да", "нет", "Ab", "ав"],
    ],
)
def test_categories_with_digits_in_them_raise_no_alarm(read, values):
    assert read(one_column(values))[0]["v"].tolist() == values


def test_a_converter_gives_the_amounts(read):
    options = {"converters": {"v": lambda text: float(text.strip("$"))}}
    assert read(one_column(["$12.5", "$7"]), **options)[0]["v"].tolist() == [12.5, 7]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%d %b %Y"])
def test_dates_are_pointed_out_and_can_be_parsed(read, form):
    days = pd.date_range("2020-01-01", periods=20)
    lines = one_column(days.strftime(form))
    with pytest.warns(UserWarning, match=r"holds dates.*parse_dates=\['v'\]"):
        read(lines)
    assert read(lines, parse_dates=["v"], date_format=form)[0]["v"].tolist() == list(
        days
    )


def test_distinct_amounts_are_no_ids(read):
    incomes = [n * 7919 % 90_001 + 9000 for n in range(50)]
    assert read(one_column(incomes))[0]["v"].tolist() == incomes


@pytest.mark.parametrize(
    "pair",
    [
        ["caf\u00e9", "cafe\u0301"],
        ["New York", "New\u00a0York"],
        ["New York", "New  York"],
        ["yes", "yes\u200b"],
        ["A1", "Ａ１"],
        ["well-off", "well–off"],
        ["cat", "\u0441at"],
        [">50K", ">50K."],
    ],
)
def test_categories_that_look_alike_get_a_warning_that_shows_the_difference(read, pair):
    with pytest.warns(UserWarning, match="'v' has categories that differ") as caught:
        assert read(one_column(pair))[0]["v"].nunique() == 2
    assert ascii(pair) in str(caught[0].message)


@pytest.mark.parametrize("target", ["2022", 2022])
def test_the_headers_of_a_workbook_are_text(tmp_path, target):
    sheet = pd.DataFrame({2021: [1, 2], 2022: [3, 4], "age": [5, 6]})
    sheet.to_excel(tmp_path / "years.xlsx", index=False)
    X, y = read_table(tmp_path / "years.xlsx", target, dtype={type(target)(2021): str})
    assert (X.to_dict("list"), y.name) == ({"2021": ["1", "2"], "age": [5, 6]}, "2022")
    with pytest.raises(ValueError, match="single sheet_name"):
        read_table(tmp_path / "years.xlsx", target, sheet_name=None)


@pytest.mark.parametrize(
    "options",
    [
        {"delimiter": ";", "dtype": str},
        {"converters": {"a": str}},
        {"converters": {0: str}},
        {"dtype": {0: str}},
        {"dtype": {"a": str}, "engine": "c", "usecols": ["a", "class"], "nrows": 2},
    ],
)
def test_the_options_of_pandas_do_what_they_do_there(read, options):
    assert read(["a;class", "01;p", "1;q"], **options)[0]["a"].tolist() == ["01", "1"]


def test_a_given_order_of_grades_and_na_filter_are_kept(read):
    grades = pd.CategoricalDtype(["low", "mid", "high"], ordered=True)
    assert (
        read(one_column(["high", "low"]), dtype={"v": grades})[0]["v"].dtype == grades
    )
    assert read(one_column(["?", "x"]), na_filter=False)[0]["v"].tolist() == ["?", "x"]


@pytest.mark.parametrize("separator", " :|")
def test_rarer_separators(read, separator):
    lines = [line.replace(",", separator) for line in ["a,class", "x,p"]]
    assert read(lines)[0].to_dict("list") == {"a": ["x"]}


def test_a_comma_in_a_name_does_not_hide_the_semicolons(read):
    assert list(read(["a;price, in euros;class", "x;3;p"])[0]) == [
        "a",
        "price, in euros",
    ]


@pytest.mark.parametrize("separator", ",;\t")
def test_quoted_names_may_hold_any_separator(read, separator):
    lines = [separator.join(cells) for cells in [['"a, b; c"', '"class"'], ["x", "p"]]]
    assert list(read(lines)[0]) == ["a, b; c"]


def test_decimal_commas_in_a_file_without_a_header(read):
    X, _ = read(["1,5;2,5;p", "1,6;3,5;q"], 2, header=None, decimal=",")
    assert X.to_numpy().tolist() == [[1.5, 2.5], [1.6, 3.5]]


def test_a_compressed_file(tmp_path):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(b"a;class\nx;p\n"))
    assert read_table(tmp_path / "table.csv.gz", "class")[1].tolist() == ["p"]


@pytest.mark.parametrize("name", ["table.arff", "table.ARFF.gz", "table.parquet"])
def test_other_formats_are_said_not_to_be_read(read, name):
    with pytest.raises(ValueError, match=r"is not read.*not (ARFF|PARQUET)\. Use"):
        read(["@relation r", "@attribute class {p,q}", "@data", "p"], name=name)
