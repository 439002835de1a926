from ardoise_graders import mistake, query

requete = query("refuges-d-altitude.sql", database="refuges.sql")


@mistake(requete, "Sans `DESC`, le tri va du plus bas au plus haut.")
def tri_croissant():
    return {"altitude DESC": "altitude"}
