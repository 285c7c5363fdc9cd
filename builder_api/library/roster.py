"""The objects that were requested, and the default objects that stand in for them."""

import math
import threading
from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

from builder_api.core.errors import describe
from builder_api.library.game_object import GameObject
from builder_api.library.listening import at_once
from builder_api.library.result import part_of
from builder_api.library.round import Site
from builder_api.library.subscription import Subscription
from builder_api.script.parts import PICTURES

GENERIC = "genericObject.py"


class StandIn:
    """A script's default object, which is kept for as long as any object names that script."""

    def __init__(self, script: str, site: Site) -> None:
        self.script = script
        self.subscription = Subscription(GameObject(script), site, is_stand_in=True)
        self.subscription.crew.distance = math.inf
        self.users: set[Subscription] = set()
        self._in_sight: set[Subscription] = set()
        self.nearest: Subscription | None = None
        self.subscription.media.on_change(self._replaced)

    def serve(self, user: Subscription) -> bool:
        """Want what the user wants. True if that is more than before."""
        own = self.subscription
        # Drawing is slow, so for a lone object a default's picture would only double the wait.
        drawn = user.drawn if len(self.users) > 1 else frozenset()
        parts = user.wanted.difference(PICTURES).union(map(part_of, drawn))
        is_more = not (parts <= own.wanted and drawn <= own.drawn)
        if is_more:
            own.want(parts, drawn)
        return is_more

    def note_sight(self, user: Subscription, is_in_sight: bool) -> None:
        """It is out of sight when all its users are, so that its parts can be evicted too."""
        (self._in_sight.add if is_in_sight else self._in_sight.discard)(user)
        self.subscription.set_visible(bool(self._in_sight))

    def _replaced(self, part: str) -> None:
        for user in tuple(self.users):
            if part in user.wanted:
                user.media.note_placeholder(part)


class Roster:
    def __init__(self, site: Site, has_placeholders: bool) -> None:
        self.site, self._has_placeholders = site, has_placeholders
        site.reseat = self._seat
        self._backstage = replace(site, deliver=at_once)
        self._subscriptions: dict[GameObject, Subscription] = {}
        self._early_distances: WeakKeyDictionary[GameObject, float] = WeakKeyDictionary()
        self._stand_ins: dict[str, StandIn] = {}
        self._seats: dict[Subscription, StandIn] = {}
        self._lock = threading.RLock()

    def __getitem__(self, game_object: GameObject) -> Subscription:
        if (subscription := self._subscriptions.get(game_object)) is None:
            raise ValueError(f"{game_object!r} has not been requested.")
        return subscription

    def request(
        self, game_object: GameObject, parts: Iterable[str], drawn: Iterable[str], distance: float | None
    ) -> Subscription:
        distance = None if distance is None else _checked(distance)
        with self._lock:
            if (subscription := self._subscriptions.get(game_object)) is None:
                subscription = self._subscriptions[game_object] = Subscription(game_object, self.site)
                game_object.listeners.append(subscription.note_values)
                subscription.note_name()  # it may have changed before anybody listened
                distance = self._early_distances.pop(game_object, None) if distance is None else distance
            subscription.set_distance(subscription.crew.distance if distance is None else distance)
            subscription.want(parts, drawn)
            self._seat(subscription)
            subscription.note_request()
        return subscription

    def set_distance(self, game_object: GameObject, distance: float) -> None:
        if (subscription := self._subscriptions.get(game_object)) is None:
            self._early_distances[game_object] = _checked(distance)
        elif not subscription.steady[0] <= distance < subscription.steady[1]:
            subscription.set_distance(_checked(distance))
            self._lead(subscription)

    def release(self, game_object: GameObject) -> None:
        with self._lock:
            subscription = self._subscriptions.pop(game_object, None)
        if subscription:
            game_object.listeners.remove(subscription.note_values)
            subscription.end()

    def release_all(self) -> None:
        for game_object in list(self._subscriptions):
            self.release(game_object)
        with self._lock:
            stand_ins, self._stand_ins, self._seats = self._stand_ins, {}, {}
        for stand_in in stand_ins.values():
            stand_in.subscription.end()

    def _seat(self, user: Subscription) -> None:
        """Give it the stand-in that suits the script that it now shows, with the parts that it wants."""
        if not self._has_placeholders:
            return
        with self._lock:
            old, script = self._seats.pop(user, None), _stand_in_for(user)
            if script:
                if script not in self._stand_ins:
                    self._stand_ins[script] = StandIn(script, self._backstage)
                new = self._seats[user] = self._stand_ins[script]
                new.users.add(user)
                self._lead(user)
                if new.serve(user):
                    self._seat(new.subscription)
                    new.subscription.note_request()
                new.note_sight(user, not user.is_resting)
            if not user.is_ended:
                user.media.stand_in = new.subscription.media if script else None
            if old and old.script != script:
                old.users.discard(user)
                old.note_sight(user, False)
                old.nearest = None if old.nearest is user else old.nearest
                if not old.users:
                    del self._stand_ins[old.script]
                    old.subscription.end()

    def _lead(self, user: Subscription) -> None:
        """A stand-in is built as early as the nearest object that it is for."""
        stand_in = self._seats.get(user)
        if stand_in and (stand_in.nearest in (user, None) or user.crew.distance < stand_in.subscription.crew.distance):
            stand_in.nearest = user
            distance = 0.0 if stand_in.script == GENERIC else user.crew.distance if user.is_in_range else math.inf
            self.site.scheduler.set_distance(stand_in.subscription.crew, distance)


def _checked(distance: float) -> float:
    if not distance >= 0:
        raise ValueError(f"A distance is 0 or more metres, not {describe(distance)}.")
    return float(distance)


def _stand_in_for(user: Subscription) -> str | None:
    script = user.holdings.script
    if user.is_ended or (user.is_stand_in and script == GENERIC):
        return None
    return script if isinstance(script, str) and not user.is_stand_in else GENERIC
