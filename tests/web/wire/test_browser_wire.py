import random
from enum import EnumType

from tests.wire.readers import read_in_browser, read_in_python
from tests.wire.scenes import REGISTRY, crowded_scene, exact, random_scene, send
from vimp_host.wire import codes


def test_the_browser_has_the_same_registries(js):
    ours = {name: value for name, value in vars(codes).items() if name.isupper() and not name.startswith("_")}
    for name, value in vars(codes).items():
        if isinstance(value, EnumType) and len(value):
            ours[name] = {member.name: member.value for member in value}
    ours["CLOSE_REASONS"] = {str(code): reason for code, reason in codes.CLOSE_REASONS.items()}
    assert js("async () => ({...await import('/vimp_host/web/wire/codes.js')})") == ours


def test_the_browser_reads_both_formats_as_python_reads_format_5(js):
    scenes = [*map(random_scene, range(12)), crowded_scene(254), crowded_scene(255)]
    pairs = [send(scene, seed) for seed, scene in enumerate(scenes)]
    results = iter(read_in_browser(js, [(REGISTRY, stream) for pair in pairs for stream in pair]))
    for plain, _ in pairs:
        assert exact(next(results)) == exact(next(results)) == exact(read_in_python(REGISTRY, plain))


def test_the_browser_reads_damaged_frames_as_python_does(js):
    dice, streams = random.Random(0), []
    for seed in range(8):
        _, sound = send(random_scene(seed, length=3), seed, behind_rate=0)
        for _ in range(40):
            stream = [bytearray(data) for data in sound]
            victim = dice.choice(stream)
            victim[dice.randrange(len(victim))] = dice.choice([0, 1, 0x7F, 0xFF, dice.randrange(256)])
            del victim[dice.randrange(4 * len(victim)) :]
            streams.append([bytes(data) for data in stream])
    expected = [read_in_python(REGISTRY, stream) for stream in streams]
    assert {result for results in expected for result in results if isinstance(result, str)} >= {
        "badDelta",
        "truncated",
    }
    assert exact(read_in_browser(js, [(REGISTRY, stream) for stream in streams])) == exact(expected)
