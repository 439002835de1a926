from ardoise_graders import mistake, reference


@reference(
    examples=[(["Ana", "Bo", "Cy"],)],
    cases=[([],), (["Ana"],), (["Ana", "Bo", "Cy", "Di"],)],
    secret=[(["Flo", "Ed"],), (["Ed", "Flo", "Ed", "Gus", "Hal"],)],
)
def next_turn(players):
    """Move the first player to the end."""
    if players:
        players.append(players.pop(0))


@mistake(next_turn, "The last player went to the front. It is the first who goes to the end.")
def backwards(players):
    if players:
        players.insert(0, players.pop())


@mistake(next_turn, "The first player is now in the list twice. Remove them from the front.")
def only_appends(players):
    if players:
        players.append(players[0])
