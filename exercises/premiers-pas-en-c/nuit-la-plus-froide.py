from ardoise_graders import mistake, program


def releves(rng, size):
    return f"{size + 1}\n" + " ".join(map(str, rng.integers(-6, 12, size + 1))) + "\n"


froide = program(
    "nuit-la-plus-froide.c",
    examples=["4\n3 -2 5 0\n"],
    cases=["1\n7\n", "2\n4 4\n", "2\n5 3\n"],
    inputs=releves,
    draws=20,
    flags=["-Wall", "-Werror"],
)


@mistake(froide, "En cas d’égalité, gardez la première nuit : comparez avec `<`, pas `<=`.")
def garde_la_derniere():
    return {"temperature < minimum": "temperature <= minimum"}


@mistake(froide, "Il ne gèle pas toujours : partez de la première température, pas de 0.")
def part_de_zero():
    return {"&minimum);": "&minimum); if (minimum > 0) minimum = 0;"}
