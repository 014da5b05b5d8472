"""What simulation and subdivision need marked on a finished mesh: vertex groups and creases."""

from .creases import with_creases
from .groups import with_groups

__all__ = ["with_creases", "with_groups"]
