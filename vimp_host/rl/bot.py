"""A trained policy as a live bot."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from vimp_host.client.observation import Action, Observation, Policy
from vimp_host.client.pilot import Call, Pilot, Plan, Vector, VectorLayout
from vimp_host.errors import UserError
from vimp_host.rl.calls import is_call
from vimp_host.rl.parallel import FRAME_SKIP, NEAREST
from vimp_host.rl.scales import Scales


def as_bot(
    policy: Callable[[Vector], Any],
    *,
    frame_skip: int = FRAME_SKIP,
    nearest: int = NEAREST,
    normalize: bool = False,
    actions: Sequence[Call] = (),
) -> Policy:
    """Makes a trained policy the `act` of one live bot. Give it the settings that it was trained with."""
    if not (isinstance(actions, Sequence) and all(map(is_call, actions))):
        raise UserError("A bot cannot look a game's actions up; write as_bot(policy, actions=env.actions).")
    parts: tuple[VectorLayout, Pilot, Scales] | None = None
    plan, decided_at = Plan(Action()), -math.inf

    def act(seen: Observation) -> Action:
        nonlocal parts, plan, decided_at
        if parts is None:
            layout = VectorLayout(seen.config, nearest, actions)
            parts = layout, Pilot(layout), Scales(layout, seen.config)
        layout, pilot, scales = parts
        pilot.see(seen)
        if 0 <= seen.frame - decided_at < frame_skip:
            plan = plan.continued()
        else:
            vector = scales.normalized(pilot.vector(), seen.map) if normalize else pilot.vector()
            plan, decided_at = layout.plan(policy(vector)), seen.frame
        return pilot.action(plan)

    return act
