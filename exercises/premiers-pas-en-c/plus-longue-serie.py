from ardoise_graders import mistake, program


def saison(rng, size):
    return "".join(rng.choice(list("VVND"), 3 * size)) + "\n"


serie = program(
    "plus-longue-serie.c",
    examples=["VVDVVVNV\n"],
    cases=["D\n", "V\n", "VNV\n", "VDV\n", "DVV\n"],
    inputs=saison,
    draws=20,
    flags=["-Wall", "-Werror"],
)


@mistake(serie, "Vous comptez toutes les victoires. Remettez la série à 0 quand elle s’arrête.")
def compte_tout():
    return {"serie + 1 : 0": "serie + 1 : serie"}


@mistake(serie, "Un match nul arrête aussi la série.")
def ignore_les_nuls():
    return {"serie + 1 : 0": "serie + 1 : lettre == 'N' ? serie : 0"}
