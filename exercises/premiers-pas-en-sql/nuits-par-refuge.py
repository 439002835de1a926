from ardoise_graders import mistake, query

requete = query("nuits-par-refuge.sql", database="refuges.sql")


@mistake(requete, "Vous comptez les séjours. Il faut additionner leurs nuits.")
def compte_les_sejours():
    return {"SUM(nuits)": "COUNT(nuits)"}
