"""Two models in one run. Each request says which of them it is for."""

from collections.abc import Sequence
from contextlib import closing

from evenhand.models.base import Answered, Call, Model
from evenhand.models.spec import as_opponent


class Pair(Model):
    def __init__(self, own: Model, opponent: Model) -> None:
        super().__init__()
        self._models, self._held = (own, opponent), [0, 0]
        self._answered: Answered = []
        self.identity = own.identity | as_opponent(opponent.identity)
        self.window = own.window + opponent.window

    def submit(self, calls: Sequence[Call]) -> None:
        own = [call for call in calls if not call.request.to_opponent]
        # An edit was fitted to the first model's weights.
        others = [call._replace(edit=None) for call in calls if call.request.to_opponent]
        for side, share in enumerate((own, others)):
            if share:
                self._held[side] += len(share)
                self._models[side].submit(share)

    def collect(self) -> Answered:
        # If the second model raises, what the first has answered waits here to be salvaged.
        for side, model in enumerate(self._models):
            if self._held[side]:
                answered = model.collect()
                self._held[side] -= len(answered)
                self._answered += answered
        return self._take()

    def salvage(self, patience: float) -> Answered:
        for model in self._models:
            self._answered += model.salvage(patience)
        return self._take()

    def close(self) -> None:
        with closing(self._models[0]):
            self._models[1].close()

    def _take(self) -> Answered:
        own, opponent = self._models
        self.remarks = own.remarks | {f"The opponent: {remark}" for remark in opponent.remarks}
        answered, self._answered = self._answered, []
        return answered
