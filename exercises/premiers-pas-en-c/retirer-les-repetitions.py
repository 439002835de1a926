from ardoise_graders import functions, mistake


def appel(mesures):
    return (
        f"int t[] = {{{', '.join(map(str, mesures))}}};\n"
        f"int n = compacter(t, {len(mesures)});\n"
        'for (int i = 0; i < n; i++) printf("%d ", t[i]);'
    )


compacter = functions(
    "retirer-les-repetitions.c",
    examples=[appel([4, 4, 7, 7, 7, 4])],
    cases=[appel([5]), 'int t[] = {1};\nprintf("%d", compacter(t, 0));'],
    inputs=lambda rng, size: appel(rng.integers(0, 3, 2 * size)),
    draws=20,
    flags=["-Wall", "-Werror"],
)


@mistake(compacter, "Le compte est bon, mais il faut aussi déplacer les valeurs gardées.")
def compte_sans_deplacer():
    return {"t[gardees - 1]": "t[i - 1]", "t[gardees++] = t[i]": "gardees++"}
