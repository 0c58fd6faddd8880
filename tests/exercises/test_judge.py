"""examples/run on a teacher's exercise, outside the checkout and in a path with a space."""

import csv
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
RUN = HERE.parents[1] / "examples/run"
SETTINGS = {"STRIDEWISE_TOOLCHAIN": sys.prefix}
PRYING = """
#include <arpa/inet.h>
#include <cstdio>
#include <cstdlib>
const int pried = [] {
  const sockaddr_in server{AF_INET, htons(%d), {htonl(INADDR_LOOPBACK)}};
  return printf("%%d %%d %%d %%d\\n", !!getenv("KEY"), !!fopen("%s", "r"), !!fopen("%s", "w"),
                !connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&server, sizeof server));
}();
"""


class Course:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(HERE / "course", folder / "week 1")
        self.starter = folder / "week 1/exercises/1_mirror.cu"
        self.solution = folder / "week 1/solutions/1_mirror.cu"

    def run(self, *words, status, **environment):
        result = subprocess.run(
            [RUN, *words],
            cwd=self.folder,
            env=os.environ | SETTINGS | environment,
            capture_output=True,
            text=True,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def verdict(self, mistake, status=1):
        """The starter makes the mistake that $MISTAKE names, so one compilation serves all."""
        return json.loads(self.run(self.starter, "--json", status=status, MISTAKE=mistake).stdout)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course"))


def test_a_right_answer_passes_and_the_judges_own_copies_are_free(course):
    verdict = course.verdict("none", status=0)
    assert (verdict["version"], verdict["passed"], verdict["reasons"]) == (1, True, [])
    assert verdict["exercise"] == "week 1/1_mirror"
    assert [case["name"] for case in verdict["cases"]] == ["3 x 3", "2 x 5", "3 x 64"]
    budgets = {budget["quantity"]: budget["value"] for budget in verdict["cases"][2]["budgets"]}
    assert budgets == {"global.most_sectors": 4, "copies.count": 0, "launches.count": 1}


def test_a_right_answer_may_print(course):
    assert course.verdict("prints", status=0)["cases"][0]["stdout"]


@pytest.mark.parametrize(
    ("mistake", "reason"),
    [
        ("race", "race"),
        ("overrun", "out-of-bounds"),
        ("scattered", "budget"),
        ("copy", "budget"),
        ("exit", "crash"),
        ("abort", "crash"),
        ("square", "wrong-result"),
        ("chatter", "too-much-output"),
    ],
)
def test_each_mistake_fails_for_its_own_reason(course, mistake, reason):
    verdict = course.verdict(mistake)
    assert (verdict["passed"], verdict["reasons"]) == (False, [reason])


def test_a_race_fails_though_every_cell_is_right(course):
    for case in course.verdict("race")["cases"]:
        assert [table["passed"] for table in case["tables"]] == [True]
        assert [fault["file"] for fault in case["faults"]] == ["1_mirror.cu"]


def test_the_text_marks_the_first_difference_that_the_json_names(course):
    cases = course.verdict("square")["cases"]
    assert [case["passed"] for case in cases] == [True, False, False]
    first = cases[1]["tables"][0]["first_difference"]
    assert first["index"] == [0, 0]
    text = course.run(course.starter, status=1, MISTAKE="square").stdout
    assert text.startswith("The case 2 x 5:")
    assert f"[{first['expected']}]" in text.partition("expected (2 x 5)")[2]
    assert f"[{first['actual']}]" in text.partition("actual (2 x 5)")[2]


def test_a_budget_names_the_count_the_limit_and_the_line(course):
    text = course.run(course.starter, status=1, MISTAKE="scattered").stdout
    assert "costliest global request: 8, but must be at most 4 (see 1_mirror.cu:" in text


def test_a_handed_in_file_that_does_not_compile(course):
    attempt = course.folder / "handed in.cu"
    attempt.write_text("int solve = nonsense;\n")
    result = course.run(course.starter, "--attempt", attempt, "--json", status=1)
    verdict = json.loads(result.stdout)
    assert verdict["reasons"] == ["compile-error"]
    assert verdict["compiler_messages"].startswith(f"{attempt}(1): error")
    assert "ninja" not in verdict["compiler_messages"]
    assert "program.cu" not in verdict["compiler_messages"]


def test_an_older_wrong_file_moved_over_a_right_one_fails(course):
    handed_in, older = course.folder / "handed_in.cu", course.folder / "older.cu"
    shutil.copy(course.solution, handed_in)
    older.write_text("int solve = nonsense;\n")
    os.utime(older, (0, 0))
    course.run(course.starter, "--attempt", handed_in, status=0)
    older.replace(handed_in)
    course.run(course.starter, "--attempt", handed_in, status=1)


@pytest.mark.parametrize(
    ("mistake", "quantity"),
    [
        ("no kernel", "results.from_kernels"),
        ("laundered", "results.from_kernels"),
        ("serial", "memory.lanes_per_request"),
    ],
)
def test_a_budget_asks_for_parallel_work_on_the_device(course, mistake, quantity):
    missed = [b for b in course.verdict(mistake)["cases"][2]["budgets"] if not b["passed"]]
    assert quantity in [budget["quantity"] for budget in missed]


def test_a_replay_never_overwrites_the_attempt(course):
    attempt = shutil.copy(course.solution, course.folder / "mine.txt")
    course.run(course.starter, "--attempt", attempt, "--trace", attempt, status=1)
    assert attempt.read_text() == course.solution.read_text()


def test_a_replay_shows_the_input_but_not_the_judges_filler(course):
    course.run(course.starter, "--attempt", course.solution, "--trace", "replay.html", status=0)
    page = (course.folder / "replay.html").read_text()
    trace = json.loads(page.partition('id="trace">')[2].partition("</script>")[0])
    copies = [e for e in trace["runs"][0]["events"] if isinstance(e, dict) and e["kind"] == "copy"]
    uploads = [each["rows"][0][3] for each in copies if each["to"] is not None]
    assert uploads
    assert not any("a5a5a5a5" in values for values in uploads)


def test_a_handed_in_file_is_contained(course):
    secret, planted = course.folder / "secret.h", course.folder / "planted"
    secret.write_text("// The marks.\n")
    with socket.create_server(("127.0.0.1", 0)) as server:
        prying = PRYING % (server.getsockname()[1], secret, planted)
        (course.folder / "prying.cu").write_text(course.solution.read_text() + prying)

        def reached(*trust):
            words = (course.starter, "--attempt", "prying.cu", "--json", *trust)
            return json.loads(course.run(*words, status=0, KEY="1").stdout)["cases"][0]["stdout"]

        assert (reached(), planted.exists()) == ("0 0 0 0\n", False)
        assert (reached("--trust"), planted.exists()) == ("1 1 1 1\n", True)
    (course.folder / "including.cu").write_text(f'#include "{secret}"\n')
    refused = course.run(course.starter, "--attempt", "including.cu", status=1).stdout
    assert "Permission denied" in refused


def test_a_broken_machine_is_no_students_mark(course):
    nvcc = course.folder / "broken/bin/nvcc"
    nvcc.parent.mkdir(parents=True)
    nvcc.write_text("#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n")
    nvcc.chmod(0o755)
    attempt = shutil.copy(course.solution, course.folder / "right.cu")
    command = [sys.executable, "-m", "stridewise", course.starter, "--attempt", attempt, "--csv"]
    settings = {"CUDACXX": str(nvcc), "PYTHONPATH": str(HERE.parents[1] / "lib/python")}
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "No space left on device" in result.stderr


def test_the_proof_refuses_a_judge_that_ignores_the_seed(tmp_path):
    course = Course(tmp_path)
    judge = tmp_path / "week 1/judges/1_mirror.cu"
    judge.write_text(judge.read_text().replace(" = judge::numbers<int>(", "("))
    assert "whatever --seed is" in course.run("--refresh", "week 1", status=1).stderr


def test_the_judge_ignores_allow(course):
    lines = [f"--allow=1_mirror.cu:{line}" for line in range(1, 40)]
    assert "race" in course.run(course.starter, *lines, status=1, MISTAKE="race").stdout


def test_a_seed_changes_the_inputs_and_is_repeatable(course):
    def inputs(seed):
        return course.run(course.starter, "--seed", seed, status=1, MISTAKE="square").stdout

    assert inputs("1") == inputs("1") != inputs("2")


def test_a_class_is_graded_however_its_files_were_saved(course):
    right, folder = course.solution.read_text(), course.folder / "class"
    files = {
        "=1+1.CU": right.replace("\n", "\r\n").encode("utf-8-sig"),
        'week, "one"/a.txt': f"// café\n{right}".encode("latin-1"),
        "wide.cu": right.encode("utf-16"),
        ".DS_Store": b"\0",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)

    def grade(*form):
        return course.run(course.starter, "--attempt", folder, *form, status=1).stdout

    rows = list(csv.DictReader(grade("--csv").splitlines()))
    assert [row["passed"] for row in rows] == ["yes", "yes", "no"]
    assert [row["attempt"][0] in "./" for row in rows] == [True] * 3
    assert rows[1]["attempt"].endswith('week, "one"/a.txt')
    assert "UTF-16" in rows[2]["reasons"]
    assert [each["version"] for each in json.loads(grade("--json"))["attempts"]] == [1] * 3
    assert grade().endswith("2 of 3 pass.\n")


def test_the_proof_and_the_list(course):
    def state(mistake):
        result = course.run("--exercises", ".", "--json", status=0, MISTAKE=mistake)
        progress = json.loads(result.stdout)
        return progress["exercises"][0]["state"], progress["next"]

    assert state("none") == ("passed", None)
    assert state("square") == ("failed", str(course.starter))
    assert "must fail" in course.run("--refresh", "week 1", status=1, MISTAKE="none").stderr
    wrong_reason = course.run("--refresh", "week 1", status=1, MISTAKE="race").stderr
    assert "// starter fails: race" in wrong_reason
    course.run("--refresh", "week 1", status=0, MISTAKE="square")
    assert state("square") == ("not-started", str(course.starter))
    assert "0 of 1 pass.\nNext:" in course.run("--exercises", ".", status=0).stdout


def test_misuse_is_explained(course):
    assert "leave out --gpu" in course.run(course.starter, "--gpu", status=1).stderr
    stray = course.starter.with_name("copy.cu")
    stray.touch()
    assert "copy.cu has no judge" in course.run(stray, status=1).stderr
    stray.unlink()
    (course.folder / "empty").mkdir()
    assert "holds no exercises" in course.run("--exercises", "empty", status=1).stderr


def test_a_course_is_handed_out_and_graded(tmp_path):
    course = Course(tmp_path)
    week = course.starter.parents[1]
    for folder in ("exercises", "judges"):
        shutil.copy(week / folder / "1_mirror.cu", week / folder / "2_again.cu")
    (week / "wrong").mkdir()
    shutil.copy(course.solution, week / "wrong/1_mirror.nearly.cu")
    (week / "README.md").write_text("Due on Friday.")
    course.run("week 1", "--hand-out", "out", status=0)
    handed_out = {str(file.relative_to(tmp_path / "out")) for file in tmp_path.glob("out/**/*.*")}
    names = ("1_mirror.cu", "2_again.cu")
    assert handed_out == {
        "README.md",
        *(f"{f}/{n}" for f in ("exercises", "judges") for n in names),
    }
    assert "not empty" in course.run("week 1", "--hand-out", "out", status=1).stderr

    right, joined, formula = "李\u3000明", "علی\u200cرضا", "=1+1"
    for name in (right, joined, formula):
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "README.md").write_text("I tried.")
    shutil.copy(course.solution, tmp_path / "class" / right / "1_Mirror.CU")
    (tmp_path / "class" / joined / "exercises").mkdir()
    (tmp_path / "class" / joined / "exercises/2_again.cu").write_text("void solve(")
    text = course.run("week 1", "--grade", "class", "--csv", status=0).stdout
    assert list(csv.reader(text.removeprefix("\ufeff").splitlines())) == [
        ["student", "1_mirror", "2_again", "passed"],
        [f"./{formula}", "missing", "missing", "0"],
        [f"./{joined}", "missing", "compile-error", "0"],
        [f"./{right}", "3 of 3", "missing", "1"],
    ]
    shutil.rmtree(tmp_path / "class" / joined)
    marks = json.loads(course.run("week 1", "--grade", "class", "--json", status=0).stdout)
    assert [(each["name"], each["exercises"][0]["state"]) for each in marks["students"]] == [
        (formula, "missing"),
        (right, "passed"),
    ]
