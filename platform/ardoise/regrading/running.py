from ardoise.site import Site


def advance_regrades(site: Site) -> bool:
    return False
