"""The map is 192 by 96, with walls 32 thick."""

from tests.game.review.edits import assert_all_named, declare, in_play, told

CHEST = declare("class Chest(Entity):\n    gold: u8\n    x: f32\n    y: f32\n    look = Box(9, 9)")


def test_places_that_cannot_be_meant_are_named(tmp_path):
    mistakes = [
        (("Miner(at.x, at.y)", "Miner()"), "starts the player in a wall. Use the spawn point"),
        (in_play("self.room.add(Gem(500, 50))"), "Keep x from 0 to 192, and y from 0 to 96"),
        (in_play("self.room.add(Gem(3, y=1))"), "of which a tile has 32"),
        (CHEST + in_play("self.room.add(Chest(gem.x, gem.y))"), "fills `gold` and `x`", "Chest(gem.x"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_a_random_place_that_is_counted_in_tiles_is_named(tmp_path):
    def added(most):
        return in_play(f"self.room.add(Gem(self.room.random.randint(1, {most}), 1))")

    assert_all_named(tmp_path, [(added(4), "is in the wall at the map's corner")])
    assert told(tmp_path, added(160)) == []


def test_a_step_and_a_helpers_numbers_are_not_taken_for_a_place(tmp_path):
    edits = [
        *declare("def gem_at(column, row): return Gem(32 * column + 16, 32 * row + 16)"),
        *in_play("self.room.add(gem_at(self.room.random.randint(1, 4), 1))"),
        *in_play("self.room.add(Gem(self.room.random.randrange(40, 160, 8), 16))"),
    ]
    assert told(tmp_path, edits) == []


def test_a_teleport_off_the_map_is_named(tmp_path):
    assert_all_named(tmp_path, [(in_play("self.room.teleport(miner, -5, 50)"), "is off the map")])


def test_a_short_row_that_opens_the_outer_wall_is_named(tmp_path):
    def with_row(row):
        return "#r..b#", rf"#r..b#\n{row}"

    assert_all_named(tmp_path, [(with_row("#..#"), "rows 1 and 2 differ in length", "text_map")])
    assert told(tmp_path, with_row("#...#")) == []


def test_things_may_hang_on_walls_and_fly_in_from_outside(tmp_path):
    edits = [
        *CHEST,
        *("Miner(at.x, at.y)", "Miner(48, 48)"),
        *in_play("self.room.add(Chest(5, 16, 16)); self.room.add(Chest(x=gem.x, y=gem.y))"),
        *in_play("self.room.add(Gem(-50, 50)); gem.x += 1"),
    ]
    assert told(tmp_path, edits) == []
