"""The quizzes: their form in the chapters, and the file for Moodle."""

import json
from collections import Counter
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest

from rccnrs.cli import main
from rccnrs.teaching._chapters import read_question

CHAPTERS = sorted((Path(__file__).parents[3] / "book").glob("[0-9]*.ipynb"))
QUESTION = """**Question 1.** Is 1 < 2 & "$x$" <b>bold</b>?

<details>
<summary>A. It is <i>not</i>.</summary>

**Wrong.** Since *a* < b.

</details>

<details>
<summary>B. Yes, 是.</summary>

**Right.** Count.

</details>"""


def quiz_of(path):
    cells = json.loads(path.read_bytes())["cells"]
    tagged = [cell for cell in cells if "quiz" in cell["metadata"].get("tags", [])]
    return [read_question("".join(cell["source"])) for cell in tagged]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_every_chapter_has_a_quiz(path):
    quiz = quiz_of(path)
    assert [question.number for question in quiz] in ([1, 2, 3], [1, 2, 3, 4])
    for question in quiz:
        assert "".join(choice.letter for choice in question.choices) in ("ABC", "ABCD")
        assert all(len(choice.why.split()) >= 8 for choice in question.choices)


def test_neither_its_place_nor_its_length_gives_the_answer_away():
    questions = [question for path in CHAPTERS for question in quiz_of(path)]
    rules = Counter()
    for question in questions:
        by_length = sorted(question.choices, key=lambda choice: len(choice.text))
        rules.update(choice.letter for choice in question.choices if choice.is_right)
        rules.update(shortest=by_length[0].is_right, longest=by_length[-1].is_right)
    assert max(rules.values()) < len(questions) / 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("**Wrong.**", "**Right.**", "exactly one"),
        ("**Right.**", "**Wrong.**", "exactly one"),
        ("**Wrong.** Since *a* < b.", "**Wrong.**", "and why"),
        ("A. It", "It", "a letter"),
        ("**Question 1.** ", "", "must open with"),
    ],
)
def test_a_teachers_slip_is_named(old, new, message):
    with pytest.raises(ValueError, match=message):
        read_question(QUESTION.replace(old, new))


def as_moodle_reads(path):
    """Each question, by the paths that Moodle's XML importer follows."""
    found = []
    for entry in ElementTree.parse(path).getroot().findall("question"):
        if entry.get("type") == "category":
            category = entry.findtext("category/text")
            continue
        assert (entry.get("type"), entry.findtext("single")) == ("multichoice", "true")
        answers = [
            (a.findtext("text"), a.get("fraction"), a.findtext("feedback/text"))
            for a in entry.findall("answer")
        ]
        name, text = entry.findtext("name/text"), entry.findtext("questiontext/text")
        found.append((category, name, text, answers))
    return found


def test_moodle_gets_every_question(tmp_path):
    assert main(["quizzes", str(tmp_path / "quizzes.xml")]) == 0
    found = as_moodle_reads(tmp_path / "quizzes.xml")
    questions = [question for path in CHAPTERS for question in quiz_of(path)]
    assert [unescape(text) for _, _, text, _ in found] == [q.text for q in questions]
    assert len({name for _, name, _, _ in found}) == len(found)
    assert len({category for category, *_ in found}) == len(CHAPTERS)
    for *_, answers in found:
        for _, fraction, feedback in answers:
            assert (fraction, feedback.split()[0]) in [
                ("100", "Right."),
                ("0", "Wrong."),
            ]


def test_a_teachers_own_question_stays_text(tmp_path):
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/01-a")
    (tmp_path / "book").mkdir()
    cells = [
        nbformat.v4.new_markdown_cell("# Yes/no"),
        nbformat.v4.new_markdown_cell(QUESTION, metadata={"tags": ["quiz"]}),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "book/01-a.ipynb")
    assert main(["quizzes", str(tmp_path / "q.xml"), "--book", str(tmp_path)]) == 0
    assert as_moodle_reads(tmp_path / "q.xml") == [
        (
            "$course$/top/Judging Classifiers/01 Yes//no",
            "Chapter 01, question 1",
            'Is 1 &lt; 2 &amp; "$x$" &lt;b&gt;bold&lt;/b&gt;?',
            [
                ("It is &lt;i&gt;not&lt;/i&gt;.", "0", "Wrong. Since *a* &lt; b."),
                ("Yes, 是.", "100", "Right. Count."),
            ],
        )
    ]


def test_an_existing_file_is_kept(tmp_path, capsys):
    (path := tmp_path / "quizzes.xml").write_text("my edits")
    assert main(["quizzes", str(path)]) == 1
    assert "Nothing was written" in capsys.readouterr().err
    assert path.read_text() == "my edits"


def test_only_the_chapters_in_the_contents_count(tmp_path):
    main(["book", str(copy := tmp_path / "copy")])
    draft = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# Old")])
    nbformat.write(draft, copy / "book/02-confusion_old.ipynb")
    main(["quizzes", str(own := tmp_path / "own.xml"), "--book", str(copy)])
    main(["quizzes", str(shipped := tmp_path / "shipped.xml")])
    assert own.read_bytes() == shipped.read_bytes()

    (copy / "_toc.yml").write_text("chapters: [")
    assert main(["quizzes", str(tmp_path / "more.xml"), "--book", str(copy)]) == 1
