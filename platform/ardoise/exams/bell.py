from ardoise.site import Site


def collect_exams(site: Site) -> bool:
    return False
