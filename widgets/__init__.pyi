"""The public names. `__init__.py` loads each from its module on first use."""

from . import actions as actions
from .dashboard import Dashboard as Dashboard
from .dashboard import PlayScreen as PlayScreen
from .deck_dealer import DeckDealer as DeckDealer
from .desk import Desk as Desk
from .frames import dice_odds as dice_odds
from .frames import hand_odds as hand_odds
from .frames import odds as odds
from .frames import trap_odds as trap_odds
from .game import Game as Game
from .party_sheet import PartySheet as PartySheet
from .patrol_timeline import PatrolTimeline as PatrolTimeline
from .round_tracker import RoundTracker as RoundTracker
from .rules.character import Character as Character
from .rules.errors import RulesError as RulesError
from .rules.heist import Heist as Heist
from .rules.ruleset import Ruleset as Ruleset
from .saved_games import SavedGames as SavedGames
from .skill_roller import SkillRoller as SkillRoller
from .storage.heists import heist as heist
from .storage.parties import sample_party as sample_party
from .storage.rulesets import ruleset as ruleset
from .storage.rulesets import save_ruleset as save_ruleset
from .trap_roller import TrapRoller as TrapRoller
