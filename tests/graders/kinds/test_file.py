import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ardoise_graders.items.answer_files import read_answer
from ardoise_graders.kinds.file_list import MAX_NAME_BYTES, safe_file_name
from ardoise_graders.question import Unreadable


def sent(*names, content=b"%PDF-1.4"):
    return [(name, io.BytesIO(content)) for name in names]


def names(answer):
    return [file["name"] for file in answer]


def test_with_no_key_it_takes_one_file_of_any_kind_up_to_20_mb(question_of):
    question = question_of("file")
    assert (question.extensions, question.max_bytes, question.max_files) == ((), 20_000_000, 1)
    assert names(question.with_files(None, sent("Makefile"))[0]) == ["Makefile"]


@pytest.mark.parametrize(
    ("written", "size"),
    [
        *((text, 10_000_000) for text in ("10 MB", "10 Mo", "10mb", "10M", "10\u00a0Mo")),
        ("2,5 Mo", 2_500_000),
        ("500 ko", 500_000),
        ("1 MiB", 1_048_576),
        ("0.1 GB", 100_000_000),
    ],
)
def test_a_size_is_read_as_people_write_it(question_of, written, size):
    assert question_of("file", f"max_size: {written}").max_bytes == size


@pytest.mark.parametrize("written", ["[.PDF, Png]", "pdf, png", "'*.pdf; *.png'", ".pdf .png"])
def test_extensions_are_read_as_people_write_them(question_of, written):
    assert question_of("file", f"extensions: {written}").extensions == ("pdf", "png")


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        ("max_size: 10", "Give a number and its unit"),
        ("max_size: 1,000 kB", "Give a number and its unit"),
        ("max_size: 1 GB", "from 1 kB to 100 MB"),
        ("extensions: application/pdf", "is not an extension"),
        ("max_files: 51", "50"),
    ],
)
def test_a_doubtful_key_is_refused_on_its_line(problems_of, key, cause):
    [problem] = problems_of(f"---\ntype: file\n{key}\n---\nSend it.\n")
    assert "item.md:3" in problem
    assert cause in problem


def test_an_extension_matches_in_any_case_and_spelling(question_of):
    question = question_of("file", "extensions: [jpg, tar.gz]\nmax_files: 2")
    assert question.with_files(None, sent("IMG.JPEG", "a.Tar.GZ"))
    for name in ("a.gz", "jpg", "a.jpg.exe"):
        with pytest.raises(Unreadable, match=r"\.jpg, \.jpeg, \.tar\.gz"):
            question.with_files(None, sent(name))


def test_a_new_file_replaces_its_namesake_and_never_one_sent_with_it(question_of):
    question = question_of("file", "max_files: 3")
    first, _ = question.with_files(None, sent("image.jpg", "image.jpg"))
    assert names(first) == ["image.jpg", "2-image.jpg"]
    second, _ = question.with_files(first, sent("IMAGE.jpg", "b.py", content=b"new"))
    assert [(file["name"], file["size"]) for file in second] == [
        ("IMAGE.jpg", 3),
        ("2-image.jpg", 8),
        ("b.py", 3),
    ]
    with pytest.raises(Unreadable, match="4 files, and the limit is 3"):
        question.with_files(second, sent("c.py"))


@pytest.mark.parametrize(
    ("given_name", "name"),
    [
        ("../../etc/passwd", "passwd"),
        ("C:\\Users\\a\\Été 2.pdf", "Été 2.pdf"),
        ("E\u0301te\u0301.pdf", "Été.pdf"),
        ("a\u202efdp.exe", "afdp.exe"),
        ('a"\r\nb: c.pdf', "a_ b_ c.pdf"),
        ("NUL.txt", "_NUL.txt"),
        ("..", "file"),
        ("é" * 200 + ".pdf", "é" * 73 + ".pdf"),
    ],
)
def test_a_name_is_made_safe(given_name, name):
    assert safe_file_name(given_name) == name


@given(st.text(st.sampled_from(list("a./\\ :é\u0301\0\n\ud800")) | st.characters(), max_size=200))
def test_a_safe_name_stays_as_it_is(text):
    name = safe_file_name(text)
    assert safe_file_name(name) == name
    assert 0 < len(name.encode()) <= MAX_NAME_BYTES
    assert not any(each in "/\\" or unicodedata.category(each)[0] == "C" for each in name)


def test_a_command_reads_a_file_as_a_page_would(question_of, tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(b"%PDF-\xff")
    assert names(read_answer(path, question_of("file"))) == ["a.pdf"]
