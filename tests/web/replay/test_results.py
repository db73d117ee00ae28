def test_a_replay_does_not_tell_its_watcher_that_they_won(js):
    headlines = js(
        """async () => {
          const { Results } = await import('/vimp_host/web/room/results.js');
          const rows = [{ id: 0, name: 'Ann', score: 1, headline: 'You won!' }];
          return [() => {}, null].map((request) => {
            const results = Object.assign(new Results({}, null, request, () => {}), { drawBody() {} });
            results.update({ you: 0, results: { rows, headline: 'Ann wins', rematch: [], seconds: 9 } });
            return results.dialog.querySelector('h2 span').textContent;
          });
        }"""
    )
    assert headlines == ["You won!", "Ann wins"]
