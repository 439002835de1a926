from ardoise_graders import functions, mistake


def appel(valeurs):
    liens = [f"t + {rang}" for rang in range(1, len(valeurs))] + ["NULL"]
    maillons = ", ".join(f"{{{v}, {lien}}}" for v, lien in zip(valeurs, liens, strict=True))
    return (
        f"maillon t[{len(valeurs)}] = {{{maillons}}};\n"
        "for (maillon *m = retourner(t); m; m = m->suivant)\n"
        '    printf("%d ", m->valeur);'
    )


retourner = functions(
    "retourner-une-liste.c",
    examples=[appel([1, 2, 3])],
    cases=['puts(retourner(NULL) == NULL ? "vide" : "pas vide");'],
    inputs=lambda rng, size: appel(rng.integers(0, 10, size)),
    draws=20,
    forbid=["malloc", "calloc"],
    flags=["-Wall", "-Werror"],
)


@mistake(retourner, "La boucle s’arrête un maillon trop tôt : le dernier est perdu.")
def perd_le_dernier():
    return {"tete != NULL": "tete != NULL && tete->suivant != NULL"}
