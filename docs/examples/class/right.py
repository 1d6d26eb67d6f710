def compute_score(deck):
    return sum((len(deck) - place) * card for place, card in enumerate(deck))
