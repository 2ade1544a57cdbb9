"""A Model at every size: which shapes follow which size, smaller sizes, and sizes to fit a case.

Shapes come from tensors without storage, since many a Model's own take gigabytes.
"""

from __future__ import annotations

import functools
import math
from pathlib import Path
from typing import Dict, Tuple

from .instance import Allocation, Instance, Role, seed_all
from .sizes import SizedFile, Sizes

Shapes = Dict[str, Tuple[int, ...]]  # by place
Dimension = Tuple[str, int]

FEWEST_ELEMENTS = 1 << 13  # a ladder ends here
SMALLEST_HALF = 8


def elements(shapes: Shapes) -> int:
    return sum(math.prod(shape) for shape in shapes.values())


class Family:
    def __init__(self, path: Path, limit: int) -> None:
        self.file, self.limit = SizedFile(path), limit
        self.own = self.outline({})
        self.shapes = {name: tuple(tensor.shape) for name, tensor in self.own.tensors().items()}
        # For each size that matters: by how much each dimension grows for a step of one.
        slopes = {name: self.measure(name) for name in self.file.own}
        self.slopes = {name: slope for name, slope in slopes.items() if slope}

    def outline(self, sizes: Sizes) -> Instance:
        """An instance whose tensors have shapes, and values only if the file cannot do without."""
        seed_all(0)
        try:
            return Instance(self.file, sizes, Allocation("meta", self.limit))
        except (NotImplementedError, RuntimeError, TypeError):
            return Instance(self.file, sizes, Allocation("cpu", self.limit))

    def shapes_at(self, sizes: Sizes) -> Shapes | None:
        try:
            tensors = self.outline(sizes).tensors()
        except Exception:  # such as channels that no longer divide into groups
            return None
        return {name: tuple(tensor.shape) for name, tensor in tensors.items()}

    def measure(self, name: str) -> dict[Dimension, float]:
        size = self.file.own[name]
        other = self.shapes_at({name: 2 * size}) or {}
        return {(place, i): (new - old) / size for place, shape in self.shapes.items()
                if len(other.get(place, ())) == len(shape)
                for i, (old, new) in enumerate(zip(shape, other[place])) if new > old}

    def is_input(self, place: str) -> bool:
        return self.own.places[place].role <= Role.STATE

    def sizes_of_data(self) -> list[str]:
        """Those that leave the weights as they are. The batch, if there is one, comes first."""
        return sorted((name for name, slope in self.slopes.items()
                       if all(self.is_input(place) for place, _ in slope)),
                      key=lambda name: min(index for _, index in self.slopes[name]))

    def ladder(self, names: list[str]) -> list[tuple[Sizes, int]]:
        """Ever smaller sizes, and their elements. Each step halves the largest of `names`; a first
        dimension goes sooner, and down to one."""
        batch = [name for name in self.sizes_of_data()[:1] if name in names]
        sizes = {name: self.file.own[name] for name in names}
        rungs, count = [], elements(self.shapes)
        while names:
            name = max(names, key=lambda each: sizes[each] * (2 if each in batch else 1))
            half = (sizes[name] + 1) // 2
            fits = sizes[name] > 1 and (name in batch or half >= SMALLEST_HALF)
            shapes = self.shapes_at({**sizes, name: half}) if fits else None
            if not shapes:
                names = [each for each in names if each != name]
                continue
            sizes[name], count = half, elements(shapes)
            rungs.append((dict(sorted(sizes.items() - self.file.own.items())), count))
            if count <= FEWEST_ELEMENTS:
                break
        return rungs

    def ladders(self) -> list[tuple[str, list[tuple[Sizes, int]]]]:
        """Each with the size to vary for more cases. An operator may have any size fixed, so there
        are several: the fewer weights and rows a ladder changes the better, as far as it gets."""
        data = self.sizes_of_data()
        choices = [data, data[:1], list(self.slopes)] + [[name] for name in data[1:]]
        distinct = [names for i, names in enumerate(choices) if names and names not in choices[:i]]
        return [(next((name for name in data if name in names), names[0]), self.ladder(names))
                for names in distinct]

    def wishes(self, name: str, wanted: Shapes) -> dict[bool, list[int]]:
        """The values of a size that would give each dimension that follows it alone its wanted
        length, apart for inputs and weights. Shapes of another rank meet at their ends."""
        found: dict[bool, list[int]] = {}
        for (place, index), slope in self.slopes[name].items():
            if place in wanted and sum((place, index) in s for s in self.slopes.values()) == 1:
                own = self.shapes[place]
                length = ((1,) * len(own) + wanted[place])[index - len(own)]
                size = round(self.file.own[name] + (length - own[index]) / slope)
                found.setdefault(self.is_input(place), []).append(max(size, 1))
        return found

    def fit(self, wanted: Shapes, sizes: Sizes) -> Sizes:
        """`sizes`, changed so that the shapes come near those wanted."""
        sizes = dict(sizes)
        for name in self.slopes:
            wishes = self.wishes(name, wanted)
            values = wishes.get(False) or wishes.get(True)
            if values:
                sizes[name] = round(math.prod(values) ** (1 / len(values)))
        return sizes


@functools.lru_cache(maxsize=None)
def family_of(path: Path, limit: int) -> Family:
    """optim sees to it that the file does not change while this process lives."""
    return Family(path, limit)
