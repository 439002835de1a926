import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from ardoise_graders import UpToSign, mistake, variables

STEPS = ["attente", "preparation", "clonage", "apres_clonage", "cloture"]
JOBS = [
    [1.005, -0.083, 0.048, 0.030, 0.516],
    [-0.083, 1.005, -0.201, -0.276, 0.095],
    [0.048, -0.201, 1.005, 0.794, 0.084],
    [0.030, -0.276, 0.794, 1.005, 0.040],
    [0.516, 0.095, 0.084, 0.040, 1.005],
]


def simulated(seed, count):
    """Only the covariances come from the case study. Means and spreads are invented."""
    scores = np.random.default_rng(seed).normal(size=(count, 5)) @ np.linalg.cholesky(JOBS).T
    seconds = scores * [20, 4, 9, 2, 3] + [90, 25, 45, 10, 15]
    table = pd.DataFrame(seconds.round(1), columns=STEPS)
    table.loc[seed % count, "cloture"] = np.nan
    return table


def standardised(table, ddof=0):
    return (table - table.mean()) / table.std(ddof=ddof)


@variables(
    examples=[(simulated(1, 8), 0.9)],
    cases=[(simulated(2, 10), 0.8), (simulated(3, 12).dropna(), 0.3)],
    secret=[(simulated(4, 40), 0.6), (simulated(5, 186), 0.9), (simulated(6, 60), 0.99)],
    compare={"premier_axe": UpToSign()},
    cpu_seconds=5,
)
def analyse(durees, seuil):
    scaled = standardised(durees.dropna())
    pca = PCA().fit(scaled)
    shares = pca.explained_variance_ratio_
    count = int(np.searchsorted(shares.cumsum(), seuil)) + 1
    return {
        "reduites": scaled,
        "parts": shares,
        "k": count,
        "premier_axe": pd.Series(pca.components_[0], index=scaled.columns),
        "erreur": shares[count:].sum(),
    }


@mistake(analyse, "`std` de pandas divise par $n-1$. Donnez-lui `ddof=0`.")
def sample_deviation(durees, seuil):
    return {"reduites": standardised(durees.dropna(), ddof=1)}


@mistake(analyse, "Écartez les tâches incomplètes **avant** de calculer moyennes et écarts types.")
def dropped_too_late(durees, seuil):
    return {"reduites": standardised(durees).dropna()}


@mistake(analyse, "L’ACP porte sur les durées brutes : l’attente, la plus dispersée, l’emporte.")
def not_scaled(durees, seuil):
    pca = PCA().fit(durees.dropna())
    return {
        "parts": pca.explained_variance_ratio_,
        "premier_axe": pd.Series(pca.components_[0], index=durees.columns),
    }


@mistake(analyse, "Ce sont les variances. Leurs parts sont dans `explained_variance_ratio_`.")
def variances(durees, seuil):
    return {"parts": PCA().fit(standardised(durees.dropna())).explained_variance_}


@mistake(analyse, "C’est l’indice de la dernière composante gardée, compté depuis 0. Ajoutez 1.")
def index_for_count(durees, seuil):
    return {"k": analyse(durees, seuil)["k"] - 1}


@mistake(analyse, "Les axes sont les **lignes** de `components_`, et non ses colonnes.")
def column_for_row(durees, seuil):
    axes = PCA().fit(standardised(durees.dropna())).components_
    return {"premier_axe": pd.Series(axes[:, 0], index=durees.columns)}


@mistake(analyse, "C’est l’erreur par tâche. Divisez aussi par le nombre de colonnes.")
def per_row(durees, seuil):
    return {"erreur": analyse(durees, seuil)["erreur"] * len(STEPS)}
