import json
import random

import pytest

from ardoise_graders.similar import limits
from ardoise_graders.similar.comparison import SourceCode, TooManySources, compare

PYTHON = """\
def longest_run(values, limit):
    best = 0
    current = 0
    for i in range(len(values)):
        if values[i] > limit:
            current += 1
        else:
            current = 0
        if current > best and values[i] % 7 != 3:
            best = current
    return best

def spread(values):
    # we recieve a sorted lsit
    gaps = []
    for left, right in zip(values, values[1:]):
        gaps.append(right - left)
    print("The gaps are", gaps)
    return max(gaps) / (sum(gaps) + 2)
"""
PYTHON_COPY = '''\
MODULUS = 7
def spread(xs):
    """We recieve a sorted lsit."""
    unused = [0] * 12
    d = [b - a for a, b in zip(xs, xs[1:])]
    print("Differences:", d)
    total = 2 + sum(d)
    return max(d) / total

def never_called(n):
    while n > 9:
        n = n // 10 + n % 10
    return n

def longest_run(xs, top):
    now, record = 0, 0
    k = 0
    while len(xs) > k:
        if not (top < xs[k]):
            now = 0
        else:
            now = now + 1
        if False:
            print(now)
        if record < now:
            if xs[k] % MODULUS != 3:
                record = now
        k += 1
    return record
'''
C = """\
#include <stdio.h>
int digits(int n) {
    int count = 0;
    while (n != 0) { n /= 10; count++; }
    return count;
}
int main() {
    int i, n, total = 0, table[100];
    scanf("%d", &n);
    for (i = 0; i < n; i++) {
        scanf("%d", &table[i]);
        if (table[i] > 5) total += digits(table[i]);
        else total -= 2 * i;
    }
    printf("Total: %d\\n", total * 3 + n);
    return 0;
}
"""
C_COPY = """\
#include <stdio.h>
#define SIZE 100 /* at most */
#define BASE (5 + 5)
int len(int);
int idle(int q) { return q * q - 1; }
int main(void)
{
    int v[SIZE];
    int sum;
    int junk = 4, k, size, result;
    sum = 0;
    scanf("%d", &size);
    k = 0;
    while (size > k) {
        scanf("%d", &v[k]);
        junk = junk * k;
        if (!(5 < v[k])) { sum = sum - (k * 2); } else { sum = sum + len(v[k]); }
        if (0) printf("%d", k);
        k += 1;
    }
    result = size + sum * 3;
    printf("The sum is %d\\n", result);
    return 0;
}
int len(int x) { int c = 0; for (; x; ++c) x = x / BASE; return c; }
"""
SQL = """\
SELECT h.name, count(*) AS stays, round(avg(s.nights * r.price), 2) AS bill
FROM hiker h JOIN stay s ON s.hiker = h.id LEFT JOIN refuge r ON r.id = s.refuge
WHERE r.altitude > 2000 AND s.nights BETWEEN 2 AND 9
  AND h.id NOT IN (SELECT hiker FROM ban WHERE year = 2024)
GROUP BY h.name HAVING count(*) <> 1 ORDER BY bill DESC, h.name;
"""
SQL_COPY = """\
select X.Name, COUNT(*) n, ROUND(AVG(z.price * y.nights), 2) cost -- mine
from Hiker as x inner join stay as y on x.id = y.hiker
left outer join refuge z on y.refuge = z.id
where (y.nights >= 2 and y.nights <= 9) and 2000 < z.altitude
and x.id not in (select hiker from ban where 2024 = year)
group by x.name having count(*) != 1 order by cost desc, x.name asc
"""


def unrelated(seed):
    """Sample answers, each of its own shape."""
    generator = random.Random(seed)
    lines = ["def solve(a, b):"]
    for _ in range(8):
        x, y = generator.sample("ab", 2)
        sign = generator.choice(["+", "-", "*", "//", "%", "^"])
        lines.append(f"    if {x} < {generator.randrange(99)}:")
        lines.append(f"        {y} = {y} {sign} {x} ** {generator.randrange(2, 99)}")
    return "\n".join([*lines, "    return a, b\n"])


@pytest.fixture
def run(sandbox):
    def run(texts, language="python", closest=None, **options):
        sources = [
            each if isinstance(each, SourceCode) else SourceCode(each, language) for each in texts
        ]
        return compare(sources, sandbox, closest=closest, in_background=False, **options)

    return run


def flagged(comparison):
    return {(pair.a, pair.b) for pair in comparison.pairs() if pair.flagged}


@pytest.mark.parametrize(
    ("language", "texts"),
    [("python", [PYTHON, PYTHON_COPY]), ("c", [C, C_COPY]), ("sql", [SQL, SQL_COPY])],
    ids=["python", "c", "sql"],
)
def test_a_disguised_copy_is_flagged_even_with_no_class(run, language, texts):
    (pair,) = run(texts, language).pairs()
    assert pair.flagged
    assert 0.75 < pair.similarity < 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("int main() {", "int run(void); int main() { return run(); }\nint run(void) {"),
        ("int digits(int n) {\n    int", "typedef long whole;\nwhole digits(whole n) {\n    whole"),
        ("i < n", "i <= n - 1"),
        ("if (table[i] > 5)", "int big = table[i] - 5 > 0 ? 1 : 0; if (big)"),
        ("printf(", "if (sizeof(int) > 1) fprintf(stdout, "),
        ("while (n != 0) { n /= 10; count++; }", "if (n) do { n /= 10; ++count; } while (n);"),
    ],
)
def test_a_small_rewrite_of_c_is_seen_through(run, before, after):
    assert before in C
    (pair,) = run([C, C.replace(before, after)], "c").pairs()
    assert pair.flagged
    assert 0.85 < pair.similarity < 1


def test_copies_with_the_same_padding_each_keep_their_original(run):
    padding = PYTHON[PYTHON.index("def spread") :]
    originals = [unrelated(seed) for seed in range(25)]
    copies = [originals[n].replace("solve", f"mine{n}") + padding for n in range(4)]
    assert flagged(run(originals + copies)) == {(n, 25 + n) for n in range(4)}


def test_of_two_answers_with_one_structure_the_declarations_tell_the_original(run):
    twin = C.replace("int i, n, total = 0, table[100];", "int table[100], n;\nint total = 0, i;")
    copy = C.replace("total", "sum").replace("count++", "count = count + 1")
    closest = next(pair for pair in run([copy, twin, C], "c").pairs() if pair.a == 0)
    assert closest.b == 2


def test_the_same_text_has_a_similarity_of_one_whatever_its_line_ends(run):
    texts = [f"#define DEBUG\n{C}".replace("\n", end) for end in ("\n", "\r\n", "\r", " \t\n")]
    pairs = run(texts, "c").pairs()
    assert [(pair.similarity, pair.flagged) for pair in pairs] == [(1, True)] * 6


@pytest.mark.parametrize("others", [3, 40])
def test_only_the_copy_is_flagged_in_a_class(run, others):
    comparison = run([PYTHON, PYTHON_COPY, *map(unrelated, range(others))])
    similarities = [pair.similarity for pair in comparison.pairs()]
    assert flagged(comparison) == {(0, 1)}
    assert similarities == sorted(similarities, reverse=True)


def test_a_ring_of_ten_is_flagged_whole_however_few_pairs_are_listed(run):
    texts = [PYTHON, PYTHON_COPY] * 5 + [unrelated(seed) for seed in range(20)]
    ring = {(a, b) for b in range(10) for a in range(b)}
    assert flagged(run(texts)) == flagged(run(texts, closest=1)) == ring


def test_the_order_of_the_sources_changes_no_figure(run):
    texts = [PYTHON, PYTHON_COPY, *map(unrelated, range(40))]
    last = len(texts) - 1
    backward = {(last - b, last - a, *rest) for a, b, *rest in run(texts[::-1]).pairs()}
    assert set(run(texts).pairs()) == backward


def test_what_many_wrote_is_no_evidence(run):
    comparison = run([PYTHON] * 30 + [unrelated(seed) for seed in range(10)])
    assert not flagged(comparison)
    assert comparison.shared_comments(0, 1) == comparison.passages(0, 1) == []


def test_the_starter_is_no_evidence(run):
    texts = [PYTHON * 2 + unrelated(seed)[:130].rpartition("    if")[0] for seed in (1, 2)]
    assert flagged(run(texts))
    comparison = run(texts, starters=[PYTHON * 2])
    assert not flagged(comparison)
    assert comparison.shared_comments(0, 1) == []
    assert list(run([PYTHON, PYTHON], starters=[PYTHON]).pairs()) == []


def test_one_author_is_not_paired_and_counts_once(run):
    attempts = [SourceCode(PYTHON, "python", "ada")] * 20
    comparison = run([PYTHON_COPY, *attempts, *map(unrelated, range(5))])
    assert flagged(comparison) == {(0, b) for b in range(1, 21)}
    assert not any(0 < pair.a < pair.b <= 20 for pair in comparison.pairs())


def test_a_short_exercise_flags_nobody(run):
    comparison = run(["def mean(xs):\n    return sum(xs) / len(xs)\n"] * 2)
    assert comparison.too_short
    assert [(pair.similarity, pair.flagged) for pair in comparison.pairs()] == [(1, False)]
    assert not run([PYTHON, PYTHON]).too_short


def test_passages_stand_where_the_code_moved_to(run):
    own = unrelated(1).replace("solve", "longest_run") + "# é€\n"
    texts = [PYTHON, own + PYTHON[PYTHON.index("def spread") :].replace("\n", "\r\n")]
    comparison = run(texts)
    (passage,) = (each for each in comparison.passages(0, 1) if each.a.first_line > 12)
    assert (passage.a.first_line, passage.a.last_line) == (13, 19)
    assert (passage.b.first_line, passage.b.last_line) == (20, 26)
    here, there = (t[s.start : s.end] for t, s in zip(texts, (passage.a, passage.b), strict=True))
    assert here.splitlines() == there.splitlines() == PYTHON.splitlines()[12:]


def test_a_rare_comment_is_found_whatever_its_marks(run):
    assert run([PYTHON, PYTHON_COPY]).shared_comments(0, 1) == ["we recieve a sorted lsit"]


@pytest.mark.parametrize(
    ("language", "text"), [("python", PYTHON), ("c", C), ("sql", SQL)], ids=["python", "c", "sql"]
)
def test_broken_code_is_still_read(run, language, text):
    generator = random.Random(0)
    cuts = [sorted(generator.sample(range(len(text)), 2)) for _ in range(40)]
    odd = ["", "\0\ud800", json.dumps({"a": [1]}), "x = 1e999 - 1e999; y = 0x" + "f" * 400]
    broken = [text[:start] + text[end:] for start, end in cuts]
    assert run([*odd, *broken], language).unread == []
    assert flagged(run([text, text.replace(")", "", 1)], language))


def test_a_source_that_defeats_the_parser_does_not_stop_the_rest(run):
    nested = "x = " + "-(" * 30_000 + "1" + ")" * 30_000
    comparison = run([PYTHON, nested, "x" * (limits.SOURCE_CHARACTERS + 1), PYTHON_COPY])
    assert comparison.unread == [1, 2]
    assert flagged(comparison) == {(0, 3)}


def test_a_source_that_ends_its_child_does_not_stop_the_rest(run, monkeypatch):
    monkeypatch.setattr(limits, "PARSE_SECONDS", 0.1)
    comparison = run([PYTHON, "f(a+b)\n" * 14_000, PYTHON_COPY])
    assert comparison.unread == [1]
    assert flagged(comparison) == {(0, 2)}


def test_no_source_gives_no_pair_and_too_many_are_refused(run):
    assert list(run([]).pairs()) == list(run([PYTHON]).pairs()) == []
    with pytest.raises(TooManySources):
        run([""] * (limits.SOURCES + 1))
