"""``crabcards combat --plot``: the sizes of both decks over the rounds."""

from pathlib import Path

from crabcards import InputError, Split
from crabcards.combat.course import course
from crabcards.combat.words import sizes
from crabcards.contracts import ensure

try:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "--plot needs matplotlib: install crabcards[plot], or run: pip install matplotlib"
    ) from error

SUFFIXES = (".png", ".svg", ".pdf")
# A longer game is sampled at even steps.
MAX_POINTS = 2000
# In a game of at most so many rounds, each round gets a dot.
_MAX_DOTS = 60
_PLAYER_COLOURS = "#0072b2", "#d55e00"


def check_target(target: str, source: str | None) -> None:
    """Refuse a file that cannot take the picture, before any game is played."""
    path = Path(target)
    # ``Path`` drops a slash at the end, with which the name can only be a folder's.
    if path.is_dir() or not target.endswith(path.name):
        raise InputError(f"--plot {target}: that names a folder; give the name of a file")
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"--plot {target}: the name must end in one of {', '.join(SUFFIXES)}")
    if not path.parent.is_dir():
        raise InputError(f"--plot {target}: there is no folder {path.parent}")
    if source and path.resolve() == Path(source).resolve():
        raise InputError(f"--plot {target}: that is the input file")


def save_plot(split: Split, titles: dict[int, str], target: str) -> None:
    """Save a panel for each part that has a title."""
    figure = Figure(figsize=(9, 3.2 * len(titles)), layout="constrained")
    for row, (part, title) in enumerate(titles.items(), start=1):
        axes = figure.add_subplot(len(titles), 1, row)
        draw_game(axes, split, recursive=part == 2)
        axes.set_title(title, loc="left", fontsize="medium")
    figure.savefig(target, dpi=120)


@ensure(
    lambda axes, split: (
        set(map(sum, zip(*(line.get_ydata() for line in axes.lines), strict=True)))
        == {sum(sizes(split))}
    ),
    "In every round, the lines add up to all cards",
)
def draw_game(axes: Axes, split: Split, *, recursive: bool) -> None:
    """Draw the outermost game, and two turns of its cycle if it is endless."""
    game = course(split, recursive, MAX_POINTS)
    rounds = list(game.sizes)
    for index, colour in enumerate(_PLAYER_COLOURS):
        axes.plot(
            rounds,
            [both_sizes[index] for both_sizes in game.sizes.values()],
            color=colour,
            linewidth=1.2,
            marker="o" if rounds[-1] <= _MAX_DOTS else "",
            markersize=3,
            label=f"Player {index + 1}",
        )
    if game.period > 0:
        label = f"Cycle of {game.period:,} rounds"
        axes.axvspan(game.rounds, game.rounds + game.period, color="0.88", label=label)
    axes.set_xlabel("Rounds played in the outermost game" if recursive else "Rounds played")
    axes.set_ylabel("Cards")
    # The scale runs from no cards to all of them, even if no player gets there.
    axes.update_datalim([(0, 0), (0, sum(sizes(split)))])
    axes.margins(x=0.01, y=0.03)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
