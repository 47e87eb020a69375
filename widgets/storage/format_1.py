"""From format 1 to format 2. Apart from what d66 means, heists, house rules and the party only gained keys."""

import re
from typing import Any

Data = dict[str, Any]

_PRIZE = "the prize"
_ANSWERS = ("enter", "choose", "hurry")
# A simulated run's seed was the simulation's, of at most 10⁹, times this, plus the run's number.
_RUNS = 1_000_000
_MOST_PAGE_RUNS = 100_000
# Every key that held dice.
_DICE = (
    *("damage", "held_damage", "wounds", "crush_rounds", "gas_spreads", "condition_turns", "dice", "amount"),
    *("count", "expected", "circuit", "distance", "reaction", "non_lethal", "standard", "supernatural"),
    *("attack_die", "fall_die"),
)


def with_d66_kept(old: Any, key: str = "") -> Any:
    """d66 was a die of 66 sides, which is now d(66)."""
    if isinstance(old, dict):
        return {name: with_d66_kept(value, name) for name, value in old.items()}
    if isinstance(old, list):
        return [with_d66_kept(each) for each in old]
    return re.sub(r"([dD])\s*66(?!\d)", r"\1(66)", old) if isinstance(old, str) and key in _DICE else old


def game(old: Data) -> Data:
    old = with_d66_kept(old)
    steps, heist = old["steps"], old.get("heist") or old["heists"]["1"]
    replay = _is_replay(old["name"], steps[0]["state"]["seed"])
    for step in steps:
        before = steps[step["base"]]["state"] if step["base"] >= 0 else {}
        state = step["state"] = _state(step["state"], heist)
        state |= {"replay": replay, "alarmed": bool(state.get("alarm") or before.get("alarmed"))}
        step["actions"] = [_action(action) for action in step["actions"]]
        if step["actions"] and step["actions"][0]["kind"] in _ANSWERS and before.get("pause"):
            step["actions"][0]["key"] = before["pause"]["key"]
        for event in step["events"] if before and not step["actions"] else ():
            event["what"] = "adopted"
    for rules in old["rulesets"].values():
        rules["rounds"]["haste_is_loud"] = False
    return {key: value for key, value in old.items() if key != "heist"} | {"heists": {"1": heist}}


def _is_replay(name: str, seed: int) -> bool:
    """Nothing marked one but its name and its seed. A real game's seed, one of 2⁶², is all but never so low."""
    simulation, run = divmod(seed, _RUNS)
    return name.endswith(f", run {run}") or (1 <= simulation <= 10**9 and run < _MOST_PAGE_RUNS)


def _action(action: Data) -> Data:
    """Each was stored under its class's name, such as RefereeTurn."""
    return action | {"kind": re.sub(r"(?<=[a-z])(?=[A-Z])", "_", action["kind"]).lower()}


def _state(state: Data, heist: Data) -> Data:
    now, party = state.get("round", 1), {member["name"]: member for member in state["party"]}
    for member in party.values():
        _member(member, state.get("rolls", {}))
    for guard in state.get("guards", ()):
        post, until = guard.pop("post", ""), guard.pop("post_until", 0)
        if until >= now:
            name = "delayed" if post == guard["at"] else "diverted"
            guard |= {"at": post, "effects": [{"name": name, "until": until, "post": post}]}
        if guard.get("saw"):
            guard["knows"] = sorted(name for name, member in party.items() if member["area"] == guard["at"])
    _attempts(state, party, heist)
    for name, who in state.pop("fumbled", {}).items():
        # The disarm has failed, and the trap was to go off in the coming turn.
        party[who].setdefault("checks", []).append({"skill": "remove_traps", "obstacle": name, "rolled": "100"})
    if prize := state.pop("prize", ""):
        state["carried"] = {_PRIZE: prize}
    totals = state.get("totals", {})
    for countdown in state.get("countdowns", ()):
        by_hand = f"{now}|{countdown['name']}|countdown|1" in totals
        countdown["round"] = now if by_hand or "trail" not in state else state["trail"]["round"]
    for dealing in filter(None, (*state.get("hands", {}).values(), state.get("last_hand"), state.get("last_face_up"))):
        dealing |= {"round": int(dealing["key"].partition("|")[0]), "area": party[dealing["who"]]["area"]}
    if (last := state.get("last_hand")) and last["check"].get("obstacle") and _stood_short(last["hand"]):
        state["short_hands"] = [last]
    if pause := state.get("pause"):
        pause["action"] = _action(pause["action"])
    state["cause"] = state.pop("felled_by", "")
    return state | {
        "opened": sorted(state.get("opened", ())),
        "closed": sorted(state.get("closed", ())),
        "revealed": [key.split(":", 1) for key in state.get("revealed", ())],
        "totals": {key: total for key, total in totals.items() if total is not None},
        "answers": {key: [["typed", ""]] for key, total in totals.items() if total is None},
    }


def _member(member: Data, rolls: Data) -> None:
    effects = [{"name": name, "until": until} for name, until in member.pop("conditions", {}).items()]
    held_by, damage = member.pop("held_by", ""), member.pop("held_damage", "")
    member["effects"] = [*effects, {"name": held_by, "still": True, "damage": damage}] if held_by else effects
    member["taking"] = [_PRIZE] if member.get("taking") else []
    member["fuel"] = {light: rounds for light, rounds in member.get("fuel", {}).items() if rounds > 0}
    member["body"] = "" if member["hp"] else "lying"
    member["made"] = [skill for skill in ("move_silently",) if f"{member['name']}|{skill}" in rolls]


def _attempts(state: Data, party: Data, heist: Data) -> None:
    """They were kept by who|skill|obstacle, with the obstacle's name in lower case."""
    names = [f"{link['a']} – {link['b']}" for link in heist.get("links", ())]
    spelling = {name.casefold(): name for name in (*names, *(each["name"] for each in heist.get("hazards", ())))}

    def parts(key: str) -> tuple[str, str, str]:
        who = max((name for name in party if key.startswith(f"{name}|")), key=len, default=key.partition("|")[0])
        skill, _, obstacle = key[len(who) + 1 :].partition("|")
        return who, skill, spelling.get(obstacle, obstacle)

    lost = ((*parts(key), level) for key, level in state.pop("barred", {}).items())
    state["beaten"] = [dict(zip(("who", "skill", "obstacle", "level"), each, strict=True)) for each in lost]
    for key, round in state.pop("retry", {}).items():
        who, skill, obstacle = parts(key)
        if round > state.get("round", 1):
            party[who]["effects"].append({"name": obstacle, "until": round - 1, "skill": skill, "bars": True})


def _stood_short(hand: Data) -> bool:
    total = sum(hand["rules"]["values"][card % 13] for card in hand.get("kept", ()))
    return bool(hand.get("stood") and total < hand["target"] + hand["rules"]["strict"])
