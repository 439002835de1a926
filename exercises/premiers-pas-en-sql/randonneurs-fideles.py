from ardoise_graders import mistake, query

requete = query("randonneurs-fideles.sql", database="refuges.sql")


@mistake(requete, "Deux séjours dans le même refuge ne font pas deux refuges.")
def compte_les_sejours():
    return {"DISTINCT refuge_id": "*"}
