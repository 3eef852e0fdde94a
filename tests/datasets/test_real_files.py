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


def test_a_file_from_r(read):
    lines = ['"","doors","class"', '"1",2,"a"', '"2",NA,"b"', '"3",4,NA']
    with pytest.raises(ValueError, match=r"'NA', first on line 4.*na_values=\['NA'\]"):
        read(lines)
    for options in ({}, {"index_col": 0}, {"ignore": "Unnamed: 0"}):
        X, y = read(lines, na_values=["NA"], drop_unlabeled=True, **options)
        assert_frame_equal(X, pd.DataFrame({"doors": [2, None]}))
        assert y.tolist() == ["a", "b"]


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


def test_a_first_row_is_not_silently_lost_to_the_header(read):
    with pytest.raises(ValueError, match=r"looks like data.*header=None"):
        read(FLOWERS, None)
    assert len(read(FLOWERS, None, header=None)) == 3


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
    assert_frame_equal(read(["Flats, May", "", "a ; b", " x ;1", "?;2"], None), X)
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
        ["USD 12.5", "USD 7"],
        ["12.5 kg", "7 kg"],
        ["12.5kg", "7.1kg", "9.9kg"],
    ],
)
def test_amounts_as_people_write_them_are_not_taken_for_categories(read, values):
    with pytest.raises(ValueError, match=r"'v' holds amounts.*converters.*dtype"):
        read(one_column(values))
    assert read(one_column(values), dtype={"v": str})[0]["v"].tolist() == values


@pytest.mark.parametrize(
    "values",
    [
        ["$5-$10", "$10-$20", "$20+"],
        ["$5", "$10", "$20"] * 3,
        ["1%", "2%", "whole"] * 2,
        ["0.5 l", "1 l"] * 2,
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


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["12.5%", "7%", "0"], [0.125, 0.07, 0]),
        (["57,1 %", "1e1%"], [0.571, 0.1]),
        (["1 200", "950", "13\u202f400"], [1200, 950, 13400]),
        (["1'200.5", "3"], [1200.5, 3]),
        (["1.234,5", "950"], [1234.5, 950]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["−12.5", "+7", "1e-310", "-Inf"], [-12.5, 7, 1e-310, -float("inf")]),
    ],
)
def test_numbers_that_have_only_one_reading(read, values, numbers):
    assert read(one_column(values))[0]["v"].tolist() == numbers


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["0.5", "0,25"], "all written in one way.*another decimal mark"),
        (["50%", "1"], "'1' on line 3 has no % sign"),
        (["01/02/2024", "03/04/2024"], "two ways.*'%d/%m/%Y'.*'%m/%d/%Y'"),
        (["2024-01-02", "2024-01-03", "soon"], "no one format.*'soon'"),
        (["31/01/2024", "01/31/2024"], "no one format"),
    ],
)
def test_columns_that_have_two_readings_or_none(read, values, message):
    with pytest.raises(ValueError, match=message):
        read(one_column(values))


def test_a_converter_gives_the_amounts(read):
    options = {"converters": {"v": lambda text: float(text.strip("$"))}}
    assert read(one_column(["$12.5", "$7"]), **options)[0]["v"].tolist() == [12.5, 7]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT%H:%M",
        "%d/%m/%Y",
        "%m/%d/%Y %H:%M",
        "%d.%m.%Y",
        "%d %b %Y",
    ],
)
def test_dates_are_dates_if_one_reading_fits_them_all(read, form):
    days = pd.date_range("2020-01-01", periods=20)
    lines = one_column([*days.strftime(form), "NA"])
    for options in ({}, {"parse_dates": ["v"], "date_format": form}):
        assert read(lines, **options)[0]["v"].tolist() == [*days, pd.NaT]


@pytest.mark.parametrize("options", [{"date_format": "%d/%m/%Y"}, {"dayfirst": True}])
def test_an_option_settles_the_order_of_day_and_month(read, options):
    assert read(one_column(["01/02/2024"]), **options)[0]["v"][0].month == 2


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


@pytest.mark.parametrize("separator", " |")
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


def test_typed_formats_give_what_text_gives(tmp_path):
    table = pd.DataFrame(
        {
            "code": ["01", "1", None],
            "size": [1.5, None, 2],
            "day": pd.to_datetime(["2024-01-02", "2024-03-04", None]),
            "class": [0, 1, 1],
        }
    )
    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_excel(tmp_path / "t.xlsx", index=False, startrow=2)
    table.to_parquet(tmp_path / "t.parquet")
    table.to_json(tmp_path / "t.jsonl", orient="records", lines=True, date_format="iso")
    X, y = read_table(tmp_path / "t.csv", "class")
    assert [dtype.kind for dtype in [*X.dtypes, y.dtype]] == [*"OfMi"]
    for name in ("t.xlsx", "t.parquet", "t.jsonl"):
        X_typed, y_typed = read_table(tmp_path / name, "Class")
        assert_frame_equal(X_typed.astype({"day": X["day"].dtype}), X)
        assert y_typed.tolist() == y.tolist()
