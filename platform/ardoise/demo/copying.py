"""Last week, three sample students sent one program. The teacher has compared the class."""

from contextlib import suppress
from datetime import timedelta

from ardoise.base.errors import NotFound
from ardoise.demo.course import COURSE
from ardoise.demo.simulation import Simulation
from ardoise.runtime.course import ItemRef
from ardoise.teaching.similarity.requesting import request_analysis

_PLACE = ItemRef(COURSE, "composantes-principales", "projeter-et-reconstruire")

_COPIED = """def projeter(points, moyenne, axes):
    {out} = []
    for {i} in range(len(points)):
        # exemple inventé : on soustré la moyene avant tout
        {row} = [0.0] * len(axes)
        {j} = 0
        while {j} < len(axes):
            for {c} in range(len(moyenne)):
                {row}[{j}] += (points[{i}][{c}] - moyenne[{c}]) * axes[{j}][{c}]
            {j} += 1
        {out}.append({row})
    return {out}


def reconstruire(scores, moyenne, axes):
    {out} = []
    for {i} in range(len(scores)):
        {row} = [float(m) for m in moyenne]
        {j} = len(axes) - 1
        while {j} >= {last}:
            for {c} in range(len({row})):
                {row}[{c}] += scores[{i}][{j}] * axes[{j}][{c}]
            {j} -= 1
        {out}.append({row})
    return {out}
"""
_PROJECTIONS = (
    "return (np.array(points) - moyenne) @ np.array(axes).T",
    "X = np.asarray(points, dtype=float)\n    return np.dot(X - moyenne, np.transpose(axes))",
    "return [[np.dot(v, np.subtract(x, moyenne)) for v in axes] for x in points]",
    "V = np.array(axes).T\n    origine = np.array(moyenne) @ V\n    return points @ V - origine",
    'ecarts = np.subtract(points, moyenne)\n    return np.einsum("nd,kd->nk", ecarts, axes)',
)
_RECONSTRUCTIONS = (
    "return np.array(scores) @ np.array(axes) + moyenne",
    "Z, V = np.asarray(scores), np.asarray(axes)\n    return np.add(moyenne, Z.dot(V))",
    "return [moyenne + sum(z * np.array(v) for z, v in zip(s, axes)) for s in scores]",
    "return np.array([np.matmul(ligne, axes) + moyenne for ligne in scores])",
    'return np.einsum("nk,kd->nd", scores, axes) + np.array(moyenne)',
)


def copying(stage: Simulation) -> None:
    scripts = [
        [_copy("resultat ligne i j c", last=1), _copy("resultat ligne i j c")],
        [_copy("tab z a b n", last=1), _copy("tab z a b n")],
        [_copy("sortie courant p k col")],
        *(
            [
                f"import numpy as np\n\n\ndef projeter(points, moyenne, axes):\n    {one}\n\n\n"
                f"def reconstruire(scores, moyenne, axes):\n    {other}\n"
            ]
            for one, other in zip(_PROJECTIONS, _RECONSTRUCTIONS, strict=True)
        ),
    ]
    for rank, (actor, script) in enumerate(zip(stage.actors[8:], scripts, strict=False)):
        stage.send(actor.account, _PLACE, script, stage.today - timedelta(days=5, hours=-rank))
    stage.wait_for_grades()
    # A visitor may have removed the exercise meanwhile.
    with suppress(NotFound):
        request_analysis(stage.site, stage.accounts["teacher"], _PLACE)


def _copy(names: str, last: int = 0) -> str:
    roles = ("out", "row", "i", "j", "c")
    return _COPIED.format(**dict(zip(roles, names.split(), strict=True)), last=last)
