"""Every variant as a PettingZoo parallel environment. It needs the extra `research`; see docs/research.md."""

try:
    from detente.bots.research.environment import DetenteEnv, parallel_env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"The research environment needs {error.name}: install detente[research].") from error

__all__ = ["DetenteEnv", "parallel_env"]
