from ardoise_graders import mistake, query

requete = query("hausse-des-tarifs.sql", database="refuges.sql")


@mistake(requete, "Le tarif doit augmenter de 3 euros, et non valoir 3 euros.")
def remplace_le_tarif():
    return {"tarif + 3": "3"}
