"""How long a search may go on."""

from time import thread_time


class Budget:
    """Either iterations, or seconds of the thread's CPU time, which a busy machine does not eat into."""

    def __init__(self, seconds: float, iterations: int | None) -> None:
        self.iterations, self.deadline = iterations, thread_time() + seconds

    def part(self, share: float) -> "Budget":
        """A share of what is left, from now on."""
        iterations = None if self.iterations is None else max(1, round(self.iterations * share))
        return Budget((self.deadline - thread_time()) * share, iterations)

    def is_late(self) -> bool:
        return self.iterations is None and thread_time() >= self.deadline

    def allows(self, done: int) -> bool:
        return not self.is_late() if self.iterations is None else done < self.iterations
