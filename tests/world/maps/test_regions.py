import numpy as np

from vimp_host.world.maps.regions import label


def flood(mask, start):
    found, frontier = set(), [start]
    while frontier:
        row, column = cell = frontier.pop()
        if cell not in found and min(cell) >= 0 and max(cell) < len(mask) and mask[cell]:
            found.add(cell)
            frontier += [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)]
    return found


def test_cells_share_a_number_when_a_flood_joins_them():
    for seed in range(10):
        mask = np.random.default_rng(seed).random((20, 20)) < 0.6
        labels = label(mask)
        assert ((labels > 0) == mask).all()
        for number in np.unique(labels[mask]):
            cells = set(map(tuple, np.argwhere(labels == number).tolist()))
            assert cells == flood(mask, min(cells))
