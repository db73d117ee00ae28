"""Windows, votes and data, whose mistakes would show only once a player got that far."""

from tests.game.review.edits import assert_all_named, in_game, in_play, told

DECIDED = in_game("def decided(self, winner): print(winner == 'yes')")


def test_mistakes_in_windows_are_named(tmp_path):
    def shown(window):
        return in_play(f"miner.player.show({window})")

    mistakes = [
        (shown("Button('A', self.buy, item='heel')"), "Pass one of 'heal'"),
        (shown("Button('A', self.buy, thing='heal')"), "passes 'thing', which buy does not take"),
        (shown("Button('A', self.buy)"), "Add `item=...`"),
        (shown("Button('A', lambda: 1)"), "takes an action itself"),
        (shown("Button('A', self.open_shop, hotkey='w')"), "only presses 'up'"),
        (shown("Menu('A', ['one', 'two'])"), "Put a * before the list"),
        (shown("'Hello'"), "takes a window, not text"),
        (in_play("miner.player.hide('Shop')"), "Use one of: menu; or give the window `name='Shop'`"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_mistakes_in_actions_are_named(tmp_path):
    mistakes = [
        (
            ('player.show(Menu("Shop", Button("Heal", self.buy, item="heal")))', 'return Menu("Shop")'),
            "a window that is returned is not shown",
        ),
        (
            ("if player.alive:", 'if item == "Heal" and player.alive:'),
            "`item` is never 'Heal'. Use one of: 'heal'",
        ),
        (in_play("rows = ['one']; miner.player.show(Menu('A', rows))"), "Put a * before the list"),
    ]
    assert_all_named(tmp_path, mistakes)


def test_mistakes_in_votes_and_data_are_named(tmp_path):
    mistakes = [
        (DECIDED + in_play("self.room.vote('A?', then=self.decided)"), "no option 'yes'", "winner =="),
        (in_play("self.room.vote('B?', options='a, b', then=print)"), "takes a list of options"),
        (in_play("self.room.vote('C?', then=self.drop_gem)"), "Write `def drop_gem(self, winner)`"),
        (in_play("print(self.room.vote('D?', then=print) == 'Yes')"), "not the winner"),
        (in_play("miner.player.data['found'] = gem"), "Store `gem.id`"),
        (in_play("self.room.keep['seen'] = set()"), "Use a list"),
        (in_play("self.room.vote('E?', options=[1, 2])"), "nothing hears of"),
        (
            in_play("data = self.room.data; self.room.data['wave'] = self.room.data['wvae'] = data['wave']"),
            "'wave'",
        ),
    ]
    assert_all_named(tmp_path, mistakes)


def test_their_lookalikes_pass(tmp_path):
    edits = [
        *DECIDED,
        *in_play("self.room.vote('A?', options=['yes', 'no'], then=self.decided)"),
        *in_play("miner.player.show(Menu('Bag', name='bag')); miner.player.hide('bag')"),
        *in_play("self.room.data['slot1'] = self.room.data['slot2'] = self.room.data['slot1']"),
    ]
    assert told(tmp_path, edits) == []
