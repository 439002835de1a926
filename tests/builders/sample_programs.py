"""Programs that owe nothing to one another, and disguised copies of them."""

import random
import re


def sample_program(seed, *, ends_with="sum(values) / len(values)", functions=1):
    """`mean`, after some twenty lines of arithmetic that no other seed gives."""
    chance = random.Random(seed)
    names = ["total", "count", "lowest", "step"]

    def value(depth=2):
        if not depth or chance.random() < 0.2:
            return chance.choice([*names, "len(values)", "values[0]", str(chance.randrange(2, 99))])
        shape = chance.choice(["({} + {})", "({} - {})", "min({}, {})", "max({}, abs({}))"])
        return shape.format(value(depth - 1), value(depth - 1))

    def statement():
        change = f"{chance.choice(names)} {chance.choice('+-')}= {value()}"
        test = f"{value(1)} {chance.choice(['<', '==', '>='])} {value(1)}"
        opening = chance.choice(["", f"if {test}:", "for each in values:", "for _ in range(3):"])
        return f"    {opening}\n        {change}\n" if opening else f"    {change}\n"

    def function(name, result):
        body = "".join(statement() for _ in range(12))
        result += f" + 0 * max({', '.join(names)})"
        return f"def {name}(values):\n    {' = '.join(names)} = 0\n{body}    return {result}\n"

    helpers = [function(f"helper_{n}", "total") for n in range(1, functions)]
    calls = "".join(f" + 0 * helper_{n}(values)" for n in range(1, functions))
    return "\n\n".join([*helpers, function("mean", ends_with + calls)])


def disguised(program):
    names = {"total": "acc", "count": "n", "lowest": "low", "step": "k", "values": "xs"}
    return "\n\n" + re.sub(r"\w+", lambda word: names.get(word[0], word[0]), program)
