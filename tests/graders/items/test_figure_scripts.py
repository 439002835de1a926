"""A figure's script and its imports."""

import pytest

from ardoise_graders.items.compiler import compile_course

LESSON = "---\ntype: lesson\n---\n![A figure](figures/main.js)"


@pytest.mark.parametrize(
    "statement",
    [
        'import { a } from "./kit/a.js";',
        "\ufeffimport {\r\n  a,\r\n} from './kit/a.js'",
        'import * as kit from "../figures/kit/a.js";',
        'export { a } from "./kit/a.js";',
        'import "./kit/a.js";',
    ],
)
def test_imported_modules_are_stored_with_the_item(compile_text, statement):
    files = {"figures/main.js": statement, "figures/kit/a.js": "export const a = 1;"}
    assets = compile_text(LESSON, files=files).assets
    (module, _), (_, script) = assets.items()
    assert assets[module].content == b"export const a = 1;"
    assert f'"ardoise-asset/{module}"'.encode() in script.content


def test_a_comment_or_a_string_imports_nothing(compile_text):
    script = '// import "./gone.js"\nexport const from = "./gone.js";'
    [asset] = compile_text(LESSON, files={"figures/main.js": script}).assets.values()
    assert asset.content == script.encode()


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        ("d3", "is not a script of the course"),
        ("../item.py", "is not a script of the course"),
        ("./main.js", "closes a circle of imports"),
        ("./0.js", "is over 8 scripts deep"),
        ("./gone.js", ""),
        ("../../outside.js", "outside"),
    ],
)
def test_a_bad_import_is_an_error_at_the_figure(problems_of, tmp_path, module, cause):
    (tmp_path / "outside.js").write_text("")
    chain = {f"figures/{depth}.js": f'import "./{depth + 1}.js"' for depth in range(9)}
    [problem] = problems_of(LESSON, files=chain | {"figures/main.js": f'import "{module}"'})
    assert problem.startswith(f'item.md:4: The image "figures/main.js" imports "{module}", which')
    assert cause in problem.partition("which")[2]


def test_editing_a_module_makes_a_new_version(write_files, sandbox):
    files = {"item.md": LESSON, "figures/main.js": 'import "./a.js"', "figures/a.js": "1"}
    before = compile_course(write_files(files), sandbox).versions
    after = compile_course(write_files({"figures/a.js": "2"}), sandbox, previous=before).versions
    assert after["item"].id != before["item"].id
