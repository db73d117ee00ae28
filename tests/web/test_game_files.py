def test_hooks_may_be_methods_of_a_class_and_an_unknown_key_is_named(js):
    seen, mistakes = js(
        """async () => {
          const { guarded, unknownKeys } = await import('/vimp_host/web/game-files.js');
          class Hooks {
            #seen = 7;
            entities = { Coin() {}, ship() {} };
            update() { return this.#seen; }
          }
          return [guarded(new Hooks(), '', () => {}).update(), unknownKeys(new Hooks(), ['coin', 'ship'])];
        }"""
    )
    assert seen == 7
    assert mistakes == ["client.js: entities has 'Coin', which is no class's key. Use one of: coin, ship."]
