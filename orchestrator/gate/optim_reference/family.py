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
Slopes = Dict[str, Dict[Dimension, float]]  # by size

FEWEST_ELEMENTS = 1 << 13  # a ladder ends here
SMALLEST_HALF = 8


def elements(shapes: Shapes) -> int:
    return sum(math.prod(shape) for shape in shapes.values())


def growth(before: Shapes, after: Shapes, step: int) -> dict[Dimension, float]:
    return {(place, i): (new - old) / step for place, shape in before.items()
            if len(after.get(place, ())) == len(shape)
            for i, (old, new) in enumerate(zip(shape, after[place])) if new > old}


class Family:
    def __init__(self, path: Path, limit: int) -> None:
        self.file, self.limit = SizedFile(path), limit
        self.own = self.outline({})
        self.shapes = {name: tuple(tensor.shape) for name, tensor in self.own.tensors().items()}
        # For each size that matters: by how much each dimension grows for a step of one.
        slopes = {name: self.measure(name) for name in self.file.own}
        self.slopes = {name: slope for name, slope in slopes.items() if slope}
        self.computed: dict[str, tuple[Shapes, Slopes]] = {}  # the same for each expression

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
        return growth(self.shapes, self.shapes_at({name: 2 * size}) or {}, size)

    def measure_computed(self, expression: str) -> tuple[Shapes, Slopes]:
        """Of an argument that is no tensor of the Model itself, such as a broadcast input."""
        def shapes_at(sizes: Sizes) -> Shapes:
            try:
                return {expression: tuple(self.outline(sizes).evaluate(expression).shape)}
            except Exception:  # a number, or a function of torch that needs values
                return {}

        if expression not in self.computed:
            own = shapes_at({})
            self.computed[expression] = own, {
                name: growth(own, shapes_at({name: 2 * size}), size)
                for name, size in self.file.own.items() if own and name in self.slopes}
        return self.computed[expression]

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

    def wishes(self, name: str, place: str, wanted: tuple[int, ...]) -> list[int]:
        """The values of a size that would give each dimension that follows it alone its wanted
        length. Shapes of another rank meet at their ends."""
        shapes, slopes = ((self.shapes, self.slopes) if place in self.shapes
                          else self.measure_computed(place))
        own, found = shapes.get(place, ()), []
        for index in range(len(own)):
            if [each for each in slopes if (place, index) in slopes[each]] == [name]:
                length = ((1,) * len(own) + wanted)[index - len(own)]
                steps = (length - own[index]) / slopes[name][place, index]
                found.append(max(round(self.file.own[name] + steps), 1))
        return found

    def fit(self, wanted: Shapes, sizes: Sizes) -> Sizes:
        """`sizes`, changed so that the shapes come near those wanted, by place or by expression.
        Weights have the first say, and expressions the last."""
        sizes = dict(sizes)
        places = [place for place in wanted if place in self.shapes]
        ranks = ([place for place in places if not self.is_input(place)], places, list(wanted))
        for name in self.slopes:
            for rank in ranks:
                values = [size for place in rank
                          for size in self.wishes(name, place, wanted[place])]
                if values:
                    sizes[name] = round(math.prod(values) ** (1 / len(values)))
                    break
        return sizes

    def is_bound(self, dimension: Dimension) -> bool:
        """Whether it follows several sizes, as a sum does, or a size that some weight follows."""
        slopes = [slope for slope in self.slopes.values() if dimension in slope]
        return len(slopes) > 1 or any(not self.is_input(place)
                                      for slope in slopes for place, _ in slope)


@functools.lru_cache(maxsize=None)
def family_of(path: Path, limit: int) -> Family:
    """optim sees to it that the file does not change while this process lives."""
    return Family(path, limit)
