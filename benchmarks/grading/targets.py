"""One line for each target."""


def report(is_met: bool, text: str) -> bool:
    print(f"  {'met   ' if is_met else 'MISSED'}  {text}", flush=True)
    return is_met
