from ardoise_graders import mistake, query

requete = query("plus-longs-sejours.sql", database="refuges.sql")


@mistake(requete, "Vous donnez le plus long séjour de chaque client.")
def par_client():
    return "SELECT client, MAX(nuits) FROM sejour GROUP BY client"
