from ardoise_graders import mistake, reference


def script(*lists):
    saves = [f"save_list('list.txt', {items})" for items in lists]
    return "\n".join([*saves, "open('list.txt').read().splitlines()"])


@reference(
    examples=[script(["rice", "green tea"])],
    cases=[script([]), script(["rice"], ["soap"])],
    secret=["save_list('b.txt', ['figs', 'oil', 'figs'])\nopen('b.txt').read().splitlines()"],
)
def save_list(path, items):
    """Write the items to that file, one a line."""
    with open(path, "w") as file:
        for item in items:
            file.write(item + "\n")


@mistake(save_list, 'The items run together: `write` adds no line break. Add `"\\n"` to each.')
def one_line(path, items):
    with open(path, "w") as file:
        file.writelines(items)


@mistake(save_list, 'Mode `"a"` keeps the old list. Mode `"w"` replaces it.')
def appends(path, items):
    with open(path, "a") as file:
        file.writelines(item + "\n" for item in items)
