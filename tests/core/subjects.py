"""Every function of the tools' pure core."""

from tests.core import checker, cli, platforms, solver

SUBJECTS = [*checker.SUBJECTS, *solver.SUBJECTS, *platforms.SUBJECTS, *cli.SUBJECTS]
#: Its subject and its own name, by its full name.
FUNCTIONS = {
    subject.full_name(name): (subject, name) for subject in SUBJECTS for name in subject.names
}
