from ardoise_graders import mistake, program


def horaires(rng, size):
    return " ".join(str(rng.integers(borne)) for borne in (24, 60, 24, 60)) + "\n"


trajet = program(
    "duree-du-trajet.c",
    examples=["8 50 10 55\n", "23 30 1 15\n"],
    cases=["9 0 9 0\n"],
    inputs=horaires,
    draws=20,
    flags=["-Wall", "-Werror"],
)


@mistake(trajet, "Quand le trajet passe minuit, la différence est négative : ajoutez un jour.")
def oublie_minuit():
    return {"duree += 24 * 60": "duree += 0"}


@mistake(trajet, "Les minutes s’écrivent sur deux chiffres : utilisez `%02d`.")
def minutes_sur_un_chiffre():
    return {"%02d": "%d"}
