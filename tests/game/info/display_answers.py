"""Puts the same questions to the display rules in Python and in JavaScript."""

import json

ASK = """async (text) => {
  const { DisplayRules } = await import('/vimp_host/web/room/displays.js');
  return JSON.stringify(JSON.parse(text).map(([displays, submitted, active]) => {
    const rules = new DisplayRules(displays);
    const steps = rules.cycleSteps;
    return {
      groups: Object.fromEntries(rules.groups),
      sanitized: rules.sanitize(submitted),
      validation: rules.validate(submitted),
      groupChoice: rules.groupChoice(active),
      availability: rules.availability(active),
      cycle: { simple: steps.length > 0, steps, next: rules.nextCycleStep(active) },
    };
  }));
}"""


def python_answers(info, submitted, active):
    rules = info.display_rules
    steps = rules.cycle_steps
    return {
        "groups": rules.groups,
        "sanitized": rules.sanitize(submitted),
        "validation": rules.validate(submitted),
        "groupChoice": rules.group_choice(active),
        "availability": rules.availability(active),
        "cycle": {"simple": bool(steps), "steps": steps, "next": rules.next_cycle_step(active)},
    }


def browser_answers(js, questions):
    sent = [[info.to_json()["displays"], submitted, active] for info, submitted, active in questions]
    return json.loads(js(ASK, json.dumps(sent)))
