"""One movement's outcome, over integers. The build compiles it when it finds a C compiler."""

from detente.resolver.movement import COMPILED, Resolver

__all__ = ["COMPILED", "Resolver"]
