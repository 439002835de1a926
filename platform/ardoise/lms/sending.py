from ardoise.site import Site


def send_marks(site: Site) -> bool:
    return False
