import re
from pathlib import Path

import pytest
from generate import COMMANDS, DOCS, PAGES, with_tables
from transcripts import BLOCK, ExampleError, with_real_output

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_every_example_runs_and_shows_its_real_output(cli, page, tmp_path):
    text = page.read_text("utf-8")
    assert with_real_output(text, tmp_path) == text, f"run python docs/generate.py {page}"


def test_every_example_in_the_help_runs(cli, tmp_path):
    """They stand alone, and assume runs and files."""
    cli("run", "romania", "--db", "homework.db"), cli("run", "romania"), cli("run", "eight-puzzle-hardest")
    Path("arena.map").write_text("type octile\nheight 12\nwidth 41\nmap\n" + ("." * 41 + "\n") * 12)
    cli("run", "arena.map", "--start", "1,11", "--goal", "40,7")
    cli("export", "last", "-o", "mine.jsonl")
    (imported,) = cli.json("import", "mine.jsonl")
    examples = [line.strip() for one in COMMANDS.values() for line in one.help.partition("\b")[2].strip().splitlines()]
    script = "\n".join(examples).replace("check last", f"check {imported['id']}").replace("-o homework", "-o exported")
    with_real_output(f"```sh\n{script}\n```", tmp_path)
    assert Path("exported.db").exists()


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each_page
def test_a_file_that_the_reader_must_save_is_named_in_the_prose(page):
    """A rendered page does not show the name on a block's fence."""
    text = page.read_text("utf-8")
    for language, name, _ in BLOCK.findall(text):
        assert language == "console" or not name or f"`{name}`" in BLOCK.sub("", text)


def test_the_generated_tables_are_up_to_date():
    for page in PAGES:
        assert with_tables(page.read_text("utf-8")) == page.read_text("utf-8"), "run python docs/generate.py"


def test_the_reference_has_every_command_and_option():
    reference = (DOCS / "commands.md").read_text("utf-8")
    for name, command in COMMANDS.items():
        assert re.search(rf"^\| `{name}[ `]", reference, re.MULTILINE)
        for parameter in command.params:
            if parameter.param_type_name == "option":
                assert re.search(rf"`{parameter.opts[0]}[ ,`]", reference), f"{name} {parameter.opts[0]}"


def console(command, output):
    return f"```console\n$ {command}\n{output}\n```"


def test_stale_output_is_replaced(tmp_path):
    command = 'python -c "print(6 * 7); print(0)" | head -1'
    assert with_real_output(console(command, "41"), tmp_path) == console(command, "42")


def test_another_time_alone_leaves_the_output_as_it_is(tmp_path):
    command = "python -c \"print('5 nodes in 12 ms')\""
    assert "in 0.3 s" in with_real_output(console(command, "5 nodes in 0.3 s"), tmp_path)
    assert "6 nodes" not in with_real_output(console(command, "6 nodes in 0.3 s"), tmp_path)


def test_an_example_gets_the_public_files_that_it_needs_or_is_left_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr("transcripts.DATA", tmp_path)
    stale = console("python answer.py", "41").replace("console", "console needs=public/answer.py")
    assert with_real_output(stale, tmp_path) == stale
    (tmp_path / "public").mkdir()
    (tmp_path / "public" / "answer.py").write_text("print(42)")
    assert with_real_output(stale, tmp_path) == stale.replace("41", "42")


def test_an_example_must_exit_as_its_page_says(tmp_path):
    with pytest.raises(ExampleError, match="exits 2, and not 0"):
        with_real_output(console("search-explorer run nowhere", ""), tmp_path)
