"""Prints the importable name of every library that Merihari depends on, directly or not."""

from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def with_dependencies(distribution: str) -> set[str]:
    declared = map(Requirement, requires(distribution) or ())
    needed = (each.name for each in declared if not each.marker or each.marker.evaluate({"extra": ""}))
    return {canonicalize_name(distribution)}.union(*map(with_dependencies, needed))


if __name__ == "__main__":
    distributions = with_dependencies("merihari")
    for name, providers in sorted(packages_distributions().items()):
        if name.isidentifier() and not distributions.isdisjoint(map(canonicalize_name, providers)):
            print(name)
