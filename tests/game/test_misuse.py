"""A client's slips get a quick error, and harm no other object."""

import copy

import pytest

from builder_api.library import ListenerQueue, MediaLibrary
from builder_api.library.conversation import Conversation
from tests.support import width_of


@pytest.mark.parametrize(
    "option", [{"timeout": None}, {"memory_budget": "1"}, {"disk_budget": -1}, {"deliver": ListenerQueue()}]
)
def test_an_unusable_option_is_named_at_once(tmp_path, option):
    with pytest.raises((TypeError, ValueError), match=f"{next(iter(option))} must be"):
        MediaLibrary(tmp_path, **option)


def test_no_client_can_change_a_shared_part(game):
    _, media = game.spawn()
    assert media.wait(30)
    for change in (media.parts["texture"].clear, lambda: media.shown["sounds"].update(bark=None)):
        with pytest.raises(TypeError, match="shared"):
            change()
    media.texture.clear()
    copy.copy(media.parts["texture"]).clear()
    assert (list(media.texture), media.sounds) == (["*"], {})


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_game_object_is_another_object(game, copied):
    thing, media = game.spawn(size=2)
    game.objects.append(twin := copied(thing))
    other = game.library.request(twin, ["mesh"])
    twin.appearance |= {"size": 3}
    assert (media.wait(30), other.wait(30)) == (True, True)
    assert (width_of(media.mesh), width_of(other.mesh)) == (2, 3)


def test_a_fault_inside_the_library_is_reported_and_the_next_request_mends_it(game, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Conversation, "run", lambda *_: 1 / 0)
        thing, media = game.spawn(size=77.5)
        assert media.wait(30)
    assert ["ZeroDivisionError" in error.message for error in media.errors] == [True]
    assert game.library.request(thing, ["mesh"]).wait(30)
    assert (media.errors, width_of(media.mesh)) == ([], 77.5)
