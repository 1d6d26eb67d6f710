#!/usr/bin/env bash
# Gradescope runs this once, as it builds the autograder.
set -euo pipefail
autograder="${AUTOGRADER:-/autograder}"

# The default image is Ubuntu 22.04. Its Python is 3.10, and crabcards needs 3.11 or newer.
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y software-properties-common
add-apt-repository -y ppa:deadsnakes/ppa
apt-get install -y python3.12 python3.12-venv

python3.12 -m venv "$autograder/venv"
wheels=("$autograder"/source/crabcards-*.whl)
# If nobody hands in a notebook, [testing] is enough.
# Add the packages that your students may import, such as numpy.
"$autograder/venv/bin/pip" install "${wheels[0]}[notebooks]"
