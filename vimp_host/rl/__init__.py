"""Any game as a PettingZoo or Gymnasium environment. Agents are real clients, and see only what those see."""

from vimp_host.shell import pip_install

try:
    import gymnasium  # noqa: F401
    import pettingzoo  # noqa: F401
except ImportError as error:
    command = pip_install("gymnasium", "pettingzoo", "pillow")
    raise ImportError(f"Training needs three more packages: {command}") from error

from vimp_host.rl.bot import as_bot
from vimp_host.rl.parallel import ParallelGameEnv
from vimp_host.rl.solo import GameEnv, register_installed_games

__all__ = ["GameEnv", "ParallelGameEnv", "as_bot"]

register_installed_games()
